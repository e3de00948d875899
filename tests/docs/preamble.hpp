#pragma once

// What the examples in the docs use without declaring it.

#include <boxfield/boxfield.hpp>
#include <cmath>
#include <cstdio>
#include <utility>

namespace bf = boxfield;

extern int argc;
extern char** argv;
extern const bf::Context context;
extern const bf::Domain domain;
extern const bf::Layout layout;
extern bf::Field<double> u, next, velocity, flux, coarse, fine;
extern double dt;

namespace amr_page {
struct Flux {
    bf::Views<const double> u;

    std::array<double, 1> operator()(int axis, int box, bf::Index face) const;
};
}  // namespace amr_page

namespace finite_volume_page {
extern const bf::Stage& stage;
}

namespace multigrid_page {
extern bf::EllipticSolver solver;
}
