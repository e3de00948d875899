// Sound in a closed box: pressure in cells, velocity on faces.

#include <boxfield/exchange/ghosts.hpp>
#include <boxfield/field/joint_loops.hpp>
#include <boxfield/field/reductions.hpp>
#include <numbers>

#include "check.hpp"

using std::numbers::pi;

/// Face i is the low face of cell i, so it lies between cells i - 1 and i.
struct Accelerate {
    bf::Index normal;
    double courant;

    BF_HOST_DEVICE void operator()(bf::View<double> u, bf::View<const double> p, int i, int j, int k) const {
        const bf::Index face{i, j, k};
        u(face) -= courant * (p(face) - p(face - normal));
    }
};

struct Compress {
    double courant;

    BF_HOST_DEVICE void operator()(bf::View<double> p, bf::View<const double> u, bf::View<const double> v, int i, int j,
                                   int /*k*/) const {
        p(i, j) -= courant * (u(i + 1, j) - u(i, j) + v(i, j + 1) - v(i, j));
    }
};

int main(int argc, char** argv) {
    const bf::Context context(argc, argv);
    const bf::Domain domain{.cells = {64, 64}};
    const bf::Layout layout(context, domain, {.max_box_size = 16});
    bf::Field<double> p(layout, {.ghosts = 1});
    bf::Field<double> u(layout, {.centring = bf::Centring::face(0)});
    bf::Field<double> v(layout, {.centring = bf::Centring::face(1)});

    bf::for_each_cell("standing wave", bf::write(p), [=] BF_HOST_DEVICE(bf::View<double> cells, int i, int j, int k) {
        cells(i, j, k) = cos(pi * domain.cell_centre(0, i)) * cos(pi * domain.cell_centre(1, j));
    });
    const double norm = bf::norm_2(p);

    constexpr double courant = 0.5;
    constexpr int steps = 32;
    for (int step = 0; step < steps; ++step) {
        const double kick = step == 0 ? courant / 2 : courant;  // The velocity is half a step ahead.
        bf::fill_ghosts(p, {.walls = bf::Wall::reflect_even()});
        bf::run_together("accelerate", bf::loop(bf::write(u), bf::read(p), Accelerate{{1, 0}, kick}),
                         bf::loop(bf::write(v), bf::read(p), Accelerate{{0, 1}, kick}));
        bf::for_each_cell("compress", bf::write(p), bf::read(u), bf::read(v), Compress{courant});
    }

    const double time = steps * courant * domain.cell_size(0);
    return check(context, "the amplitude", bf::norm_2(p) / norm, std::cos(std::numbers::sqrt2 * pi * time), 1e-4);
}
