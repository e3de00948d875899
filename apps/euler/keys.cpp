#include "keys.hpp"

#include <boxfield/run/wall_keys.hpp>
#include <string>

namespace bf = boxfield;

namespace euler {

std::vector<bf::Key> keys() {
    using enum bf::KeyType;
    using enum bf::KeyShape;
    const std::vector<std::string> walls{"outflow", "wall", "periodic"};
    return {
        {.name = "euler.gamma", .fallback = "1.4", .above = 1, .help = "The ratio of the specific heats."},
        {.name = "euler.cfl",
         .fallback = "0.3",
         .above = 0,
         .at_most = 1,
         .help = "The share of a cell that the fastest signal crosses in a step. Any flow is stable up to 1 over the "
                 "number of dimensions."},
        {.name = "euler.gravity",
         .shape = list,
         .fallback = "0",
         .help = "The acceleration along each axis. A lone value acts along the last one."},
        {.name = "euler.density", .type = expression, .required = true, .help = "The density at time 0."},
        {.name = "euler.velocity_x", .type = expression, .fallback = "0", .help = "The velocity along x at time 0."},
        {.name = "euler.velocity_y", .type = expression, .fallback = "0", .help = "The same along y."},
        {.name = "euler.velocity_z", .type = expression, .fallback = "0", .help = "The same along z."},
        {.name = "euler.pressure", .type = expression, .required = true, .help = "The pressure at time 0."},
        {.name = "euler.exact_density", .type = expression_in_time, .help = "A solution to measure the error against."},
        {.name = "euler.lo_bc",
         .type = text,
         .shape = per_axis,
         .fallback = "outflow",
         .choices = walls,
         .help = "Whether the low side lets gas pass or reflects it. Periodic axes ignore theirs."},
        {.name = "euler.hi_bc",
         .type = text,
         .shape = per_axis,
         .fallback = "outflow",
         .choices = walls,
         .help = "The same for the high side."},
        {.name = "euler.refine_density_jump",
         .shape = per_level,
         .fallback = "0.01",
         .above = 0,
         .help = "Refine a cell whose density differs from a neighbour's by this much."},
        {.name = "euler.refine_pressure_ratio",
         .shape = per_level,
         .above = 1,
         .help = "Also refine two neighbours whose pressures differ by this factor."},
    };
}

bf::Walls read_walls(const bf::Run& run) {
    bf::Walls walls = bf::Wall::extrapolate_constant();
    for (int axis = 0; axis < run.domain().dimension(); ++axis) {
        if (run.domain().periodic[axis]) continue;
        for (const bf::Side side : {bf::Side::low, bf::Side::high}) {
            if (bf::wall_kind(run.settings(), "euler", axis, side) != "wall") continue;
            walls.set(axis, side, bf::Wall::reflect_even());
            walls.set(axis, side, bf::Wall::reflect_odd(), {.first = 1 + axis, .count = 1});
        }
    }
    return walls;
}

std::array<double, 3> read_gravity(const bf::Run& run) {
    const bf::Settings& settings = run.settings();
    const int dimension = run.domain().dimension();
    const int count = settings.count("euler.gravity");
    if (count > 1 && count < dimension) settings.refuse("euler.gravity", "needs one value, or one for each axis");
    std::array<double, 3> gravity{};
    const int first = count == 1 ? dimension - 1 : 0;
    for (int axis = first; axis < dimension; ++axis)
        gravity[axis] = settings.get<double>("euler.gravity", axis - first);
    return gravity;
}

}  // namespace euler
