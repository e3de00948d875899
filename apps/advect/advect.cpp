// A scalar carried by a vortex on adaptive levels. The library does the levels; this file is the physics of one.

#include <algorithm>
#include <array>
#include <boxfield/boxfield.hpp>
#include <cmath>
#include <numbers>
#include <vector>

namespace bf = boxfield;
using std::numbers::pi;

namespace advect {

std::vector<bf::Key> keys() {
    using enum bf::KeyType;
    return {
        {.name = "advect.initial", .type = expression, .required = true, .help = "phi at time 0."},
        {.name = "advect.swirl", .fallback = "1", .help = "The strength of the vortex, which fills the x-y plane."},
        {.name = "advect.velocity",
         .shape = bf::KeyShape::per_axis,
         .fallback = "0",
         .help = "A uniform flow besides."},
        {.name = "advect.cfl",
         .fallback = "0.7",
         .above = 0,
         .at_most = 1,
         .help = "The most cells that the flow crosses along an axis in one step."},
        {.name = "advect.subcycle", .type = boolean, .fallback = "true", .help = "Finer levels take shorter steps."},
        {.name = "advect.reflux", .type = boolean, .fallback = "true", .help = "False gives up conservation."},
        {.name = "advect.refine_above",
         .shape = bf::KeyShape::per_level,
         .help = "A level is refined where phi exceeds this."},
    };
}

/// The flow during one step of one level, in cells per step. The vortex has the stream function
/// sin²(πx) sin²(πy) cos(πt/2) / π on the unit square; taken at the nodes, it makes what enters a cell equal what
/// leaves.
struct Flow {
    /// sin² at the nodes of each axis, from node -1 on.
    const double* wave_x;
    const double* wave_y;
    double swirl;
    std::array<double, 3> uniform;

    /// The flow along `axis` at the middle of a face that is normal to `normal`.
    BF_INLINE double at(int axis, int normal, bf::Index face) const {
        const double* x = wave_x + face.x + 1;
        const double* y = wave_y + face.y + 1;
        const double value_x = normal == 0 ? x[0] : 0.5 * (x[0] + x[1]);
        const double value_y = normal == 1 ? y[0] : 0.5 * (y[0] + y[1]);
        const double slope_x = normal == 0 ? 0.5 * (x[1] - x[-1]) : x[1] - x[0];
        const double slope_y = normal == 1 ? 0.5 * (y[1] - y[-1]) : y[1] - y[0];
        if (axis == 2) return uniform[2];
        return uniform[axis] + swirl * (axis == 0 ? -value_x * slope_y : slope_x * value_y);
    }
};

/// Both values are worked out first, so that a CPU chooses between them in vector registers.
BF_INLINE double pick(bool first, double a, double b) { return first ? a : b; }

BF_INLINE double smaller(double a, double b) { return pick(std::abs(a) < std::abs(b), a, b); }

/// The mean of what leaves a cell when the share `courant` of it flows ahead: of the third order, and limited.
BF_INLINE double outflow(double behind, double centre, double ahead, double courant) {
    const double rise = centre - behind;
    const double next_rise = ahead - centre;
    const double stays = 1 - courant;
    const double wanted = stays * ((1 + stays) * next_rise + (1 + courant) * rise) * (1.0 / 6);
    // Along one axis, no more than this keeps both cells between their neighbours.
    const double most = smaller(next_rise, stays * (1 + stays) * rise);
    return centre + pick(rise * next_rise > 0, smaller(wanted, most), 0);
}

/// Corner transport upwind: the value that crosses a face is corrected for what flows along the face meanwhile.
struct Flux {
    bf::Views<const double> phi;
    Flow flow;
    /// The speed of one cell per step.
    std::array<double, 3> unit_speed;

    template <int Normal>
    BF_INLINE std::array<double, 1> operator()(bf::AxisConstant<Normal>, int box, bf::Index face) const {
        constexpr int second = (Normal + 1) % 3;
        constexpr int third = (Normal + 2) % 3;
        const bf::View<const double> values = phi[box];
        const double u = flow.at(Normal, Normal, face);
        const double v = flow.at(second, Normal, face);
        const double w = flow.at(third, Normal, face);

        // The cell that is a, b and c steps downstream of the one upwind of the face.
        const auto at = [&](int a, int b, int c) BF_INLINED {
            const auto in_row = [&](bf::Index cell) BF_INLINED {
                return pick(w > 0, values(cell + bf::Index::along(third, c)),
                            values(cell - bf::Index::along(third, c)));
            };
            const auto in_plane = [&](bf::Index cell) BF_INLINED {
                return pick(v > 0, in_row(cell + bf::Index::along(second, b)),
                            in_row(cell - bf::Index::along(second, b)));
            };
            return pick(u > 0, in_plane(face + bf::Index::along(Normal, a - 1)),
                        in_plane(face - bf::Index::along(Normal, a)));
        };
        const double centre = at(0, 0, 0);
        const auto loss = [&](int b, int c, double courant) BF_INLINED {
            const double behind = at(0, -b, -c);
            return courant * (outflow(behind, centre, at(0, b, c), courant) -
                              outflow(at(0, -2 * b, -2 * c), behind, centre, courant));
        };
        const double corner = centre - at(0, -1, 0) - (at(0, 0, -1) - at(0, -1, -1));
        const double crossing = outflow(at(-1, 0, 0), centre, at(1, 0, 0), std::abs(u)) -
                                0.5 * (loss(1, 0, std::abs(v)) + loss(0, 1, std::abs(w))) +
                                std::abs(v * w) * (1.0 / 3) * corner;
        return {unit_speed[Normal] * u * crossing};
    }
};

struct TagAbove {
    double threshold;

    BF_INLINE void operator()(bf::View<int> tags, bf::View<const double> phi, int i, int j, int k) const {
        tags(i, j, k) = phi(i, j, k) > threshold ? 1 : 0;
    }
};

class Advection : public bf::AmrSimulation {
public:
    explicit Advection(const bf::Run& run)
        : AmrSimulation(run, {.name = "phi",
                              .stepping = {.ghosts = 2,
                                           .walls = bf::Wall::extrapolate_constant(),
                                           .subcycle = run.settings().get<bool>("advect.subcycle"),
                                           .reflux = run.settings().get<bool>("advect.reflux")}}),
          settings_(run.settings()),
          swirl_(run.domain().dimension() > 1 ? settings_.get<double>("advect.swirl") : 0) {
        for (int axis = 0; axis < run.domain().dimension(); ++axis) {
            velocity_[axis] = settings_.get<double>("advect.velocity", axis);
        }
    }

    void initialise_level(bf::Field<double>& phi, int /*level*/) override {
        bf::evaluate(phi, settings_.get<bf::Expression>("advect.initial"));
    }

    void tag(bf::Field<int>& tags, const bf::Field<double>& phi, int level) override {
        if (!settings_.given("advect.refine_above")) return;
        bf::for_each_cell("tag", bf::write(tags), bf::read(phi),
                          TagAbove{settings_.get<double>("advect.refine_above", level)});
    }

    double stable_step(const bf::Field<double>& phi, int /*level*/, double time) override {
        const bf::Domain& domain = phi.layout().domain();
        const auto step_at = [&](double moment) {
            double cells_per_time = 0;
            for (int axis = 0; axis < domain.dimension(); ++axis) {
                const double vortex = axis < 2 ? std::abs(strength(moment)) * domain.cells[axis] : 0;
                cells_per_time = std::max(cells_per_time, vortex + std::abs(velocity_[axis]) / domain.cell_size(axis));
            }
            return settings_.get<double>("advect.cfl") / cells_per_time;
        };
        // The vortex may speed up before level 0 ends its step, and as it turns round the steps must still follow it.
        const double steps =
            settings_.get<bool>("advect.subcycle") ? domain.cells.x / cells(0).layout().domain().cells.x : 1;
        const double first_guess = std::min(step_at(time), 0.1 / steps);
        return std::min(first_guess, step_at(time + steps * first_guess));
    }

    void advance_stage(const bf::Stage& stage) override {
        const bf::Domain& domain = stage.in.layout().domain();
        while (std::ssize(waves_) <= stage.level) add_waves();
        const auto& [wave_x, wave_y] = waves_[stage.level];
        // The exact integral of the strength, so that the steps of a fine level carry what the coarse one does.
        const double turned = strength(stage.time + stage.dt / 2) * std::sin(pi * stage.dt / 4) * 4 / pi;
        Flux flux{stage.in.views(),
                  {wave_x.data<double>(), wave_y.data<double>(), turned / pi * domain.cells.x * domain.cells.y}};
        for (int axis = 0; axis < 3; ++axis) {
            flux.unit_speed[axis] = domain.cell_size(axis) / stage.dt;
            flux.flow.uniform[axis] = velocity_[axis] / flux.unit_speed[axis];
        }
        bf::advance_finite_volume<1>("advect", stage, flux);
    }

    /// The vortex brings phi back to its start whenever the time is even.
    void report(bf::Summary& summary, double /*time*/) override {
        bf::Field<double> error(cells(0).layout());
        initialise_level(error, 0);
        bf::axpy(error, -1, cells(0));
        bf::report_error(summary, error);
    }

private:
    [[nodiscard]] double strength(double time) const { return swirl_ * std::cos(pi * time / 2); }

    void add_waves() {
        const bf::Domain& domain = stepper().hierarchy().domain(static_cast<int>(waves_.size()));
        bf::Device& device = cells(0).device();
        const auto along = [&](int count) {
            std::vector<double> wave;
            for (int node = -1; node <= count + 1; ++node)
                wave.push_back(std::pow(std::sin(pi * ((node + count) % count) / count), 2));
            return device.make_table(wave, device.resolve("waves", bf::Place::automatic, {}));
        };
        waves_.push_back({along(domain.box().size().x), along(domain.box().size().y)});
    }

    bf::Settings settings_;
    double swirl_;
    std::array<double, 3> velocity_{};
    std::vector<std::array<bf::Buffer, 2>> waves_;
};

}  // namespace advect

int main(int argc, char** argv) {
    const bf::Program program{.name = "boxfield-advect",
                              .purpose = "Carries a scalar through a vortex, on adaptive levels.",
                              .keys = advect::keys()};
    return bf::run_program(argc, argv, program, [](const bf::Run& run) {
        advect::Advection advection(run);
        run.evolve(advection);
    });
}
