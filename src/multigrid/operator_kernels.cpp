#include <cmath>

#include "multigrid/equation.hpp"
#include "multigrid/kernels.hpp"

namespace boxfield::multigrid {
namespace {

/// What a cell gains for each unit of its residual.
BF_INLINE double gain(HalfSweep sweep, const Equation& equation, int i, int j, int k) {
    return (((i + j + k) & 1) == sweep.colour ? sweep.relaxation : 0.0) * rough_inverse(equation.diagonal());
}

template <bool Variable>
struct Relax {
    Equations<Variable> equations;
    HalfSweep sweep;

    BF_INLINE void operator()(Output to, Around u, Input rhs, const BoxCoefficients& box, int i, int j, int k) const {
        const Equation equation = equations.at(box, i, j, k);
        to(i, j, k) = fma(gain(sweep, equation, i, j, k), equation.residual(u, rhs(i, j, k)), u(0, 0, 0));
    }
};

template <bool Variable>
struct RelaxFromZero {
    Equations<Variable> equations;
    HalfSweep sweep;

    BF_INLINE void operator()(Output to, Input rhs, const BoxCoefficients& box, int i, int j, int k) const {
        to(i, j, k) = gain(sweep, equations.at(box, i, j, k), i, j, k) * rhs(i, j, k);
    }
};

template <bool Variable>
struct FindResidual {
    Equations<Variable> equations;
    double rhs_weight;

    BF_INLINE void operator()(Output to, Around u, Input rhs, const BoxCoefficients& box, int i, int j, int k) const {
        to(i, j, k) = equations.at(box, i, j, k).residual(u, rhs_weight * rhs(i, j, k));
    }
};

template <template <bool> class Kernel, class Setting, class... Arguments>
void for_each_equation(std::string_view label, const Grid& grid, Setting setting, const Arguments&... arguments) {
    const Lines low = grid.low.lines();
    const Lines high = grid.high.lines();
    if (grid.variable) {
        for_each_cell(label, arguments..., CoefficientsOf{grid}, Kernel<true>{{low, high}, setting});
    } else {
        for_each_cell(label, arguments..., CoefficientsOf{grid}, Kernel<false>{{low, high}, setting});
    }
}

}  // namespace

void relax(const Grid& grid, Values& to, const Values& from, HalfSweep sweep) {
    for_each_equation<Relax>("relax", grid, sweep, write(to), neighbours(from, star<1>), read(grid.rhs));
}

void relax_from_zero(const Grid& grid, Values& to, HalfSweep sweep) {
    for_each_equation<RelaxFromZero>("relax from zero", grid, sweep, write(to), read(grid.rhs));
}

void find_residual(const Grid& grid, Values& residual, const Values& u, const Values& rhs, double rhs_weight) {
    for_each_equation<FindResidual>("residual", grid, rhs_weight, write(residual), neighbours(u, star<1>), read(rhs));
}

}  // namespace boxfield::multigrid
