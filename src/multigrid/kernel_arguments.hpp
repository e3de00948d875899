#pragma once

#include "boxfield/exchange/neighbours.hpp"
#include "boxfield/field/loops.hpp"
#include "multigrid/grid.hpp"

// Arguments of fused loops for fields whose boxes are the loop's, but perhaps finer.

namespace boxfield::multigrid {

using Input = View<const double>;
using Output = View<double>;
using Around = Neighbours<double, Star<1>>;

template <class T>
struct FinerField {
    const AnyField& field;

    struct Bound {
        detail::FieldAccess access;

        [[nodiscard]] BF_INLINE detail::SameInTile<View<T>> open(const detail::TileWork& work) const {
            return {access.view<T>(work.tile.box, 0, /*unchanging=*/std::is_const_v<T>)};
        }
    };

    [[nodiscard]] detail::ArgumentUse use() const { return {.memory = field.memory()}; }
    [[nodiscard]] Bound bind(detail::LoopPlan& plan) const { return {field.access(plan.place())}; }
};

inline FinerField<const double> read_finer(const Values& field) { return {field}; }
inline FinerField<double> write_finer(Values& field) { return {field}; }

/// The coefficients in one box. Unless they are variable, the views show nothing of use.
struct BoxCoefficients {
    bool is_variable;
    const double* constants;
    Input alpha;
    Input beta_x, beta_y, beta_z;

    [[nodiscard]] BF_INLINE double beta(int axis, Index face) const {
        if (!is_variable) return load_unchanging(constants + 1);
        return axis == 0 ? beta_x(face) : axis == 1 ? beta_y(face) : beta_z(face);
    }
};

/// The kernel gets BoxCoefficients.
struct CoefficientsOf {
    const Grid& grid;

    struct Bound {
        bool is_variable;
        const double* constants;
        detail::FieldAccess fields[4];

        [[nodiscard]] BF_INLINE detail::SameInTile<BoxCoefficients> open(const detail::TileWork& work) const {
            return {of_box(work.tile.box)};
        }
        [[nodiscard]] BF_INLINE BoxCoefficients of_box(int box) const {
            return {is_variable, constants, view(0, box), view(1, box), view(2, box), view(3, box)};
        }
        [[nodiscard]] BF_INLINE Input view(int field, int box) const {
            return fields[field].view<const double>(box, 0, /*unchanging=*/true);
        }
    };

    [[nodiscard]] detail::ArgumentUse use() const { return {.memory = grid.rhs.memory()}; }
    [[nodiscard]] Bound bind(detail::LoopPlan& plan) const { return at(plan.place()); }
    [[nodiscard]] Bound at(Place place) const {
        Bound bound{grid.variable.has_value(), grid.constants.data<double>(), {}};
        for (int which = 0; which < 4; ++which) bound.fields[which] = field(which).access(place);
        return bound;
    }

private:
    /// An unused axis has weight zero, so any finite values serve as its beta.
    [[nodiscard]] const Values& field(int which) const {
        if (!grid.variable) return grid.rhs;
        const CoefficientFields& all = *grid.variable;
        return which == 0 || which > std::ssize(all.beta) ? all.alpha : all.beta[which - 1];
    }
};

}  // namespace boxfield::multigrid
