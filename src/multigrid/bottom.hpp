#pragma once

#include "multigrid/grid.hpp"

namespace boxfield::multigrid {

/// Solves the equations of a small grid by conjugate gradients, in one launch of one team. The grid is one box that
/// covers its domain.
class BottomSolver {
public:
    /// Whether a grid is small enough, and has at most `most_cells`.
    [[nodiscard]] static bool takes(const Axes& axes, std::int64_t most_cells);

    /// It will stop once the residual has fallen by the factor `tolerance`.
    BottomSolver(const Grid& grid, double tolerance);

    /// Sets the correction of `grid` to the solution for its rhs. If the problem is singular, that is one of the
    /// solutions for the part of rhs that has any.
    void solve(Grid& grid) const;

private:
    double tolerance_;
    Buffer vectors_;
};

}  // namespace boxfield::multigrid
