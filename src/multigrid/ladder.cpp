#include "multigrid/ladder.hpp"

#include <algorithm>
#include <array>

#include "boxfield/exchange/redistribute.hpp"
#include "boxfield/field/algebra.hpp"
#include "multigrid/grid_layouts.hpp"

namespace boxfield::multigrid {
namespace {

constexpr int sweeps = 2;

/// Up to this size the bottom solver is quicker than further grids. Solving it better would not save a cycle.
constexpr BottomChoice usual_bottom{512, 1e-2};

/// Conjugate gradients slow down unless their preconditioner is the same linear map each time. And they meet rough
/// coefficients, which lose detail on each coarser grid, so the bottom is as large as costs little beside the cycle.
BottomChoice symmetric_bottom(const Layout& top) {
    return {std::max<std::int64_t>(64, top.boxes().cell_count() / 4096), 1e-10};
}

/// Whether the top grid of level 0 can have the caller's boxes.
bool suits_top(const Layout& layout, const Axes& axes) {
    if (layout.boxes().size() == 1) return true;
    return can_coarsen(layout, next_ratio(axes)) && !BottomSolver::takes(axes, usual_bottom.most_cells) &&
           !is_quicker_in_one_box(layout);
}

/// Over-relaxing damps short waves better, and the more so the more axes they have.
std::array<double, sweeps> relaxations_for(const Axes& axes, CycleShape shape, Way way) {
    const Index halved = next_ratio(axes) - Index::all(1);
    const int count = halved.x + halved.y + halved.z;
    // Unequal factors each damp other waves. These came from a search over smooth, peaked and random sources.
    if (count == 3 && shape != CycleShape::symmetric)
        return way == Way::down ? std::array{1.52, 1.25} : std::array{1.33, 1.0};
    constexpr double by_axes[] = {1, 1, 1.2, 1.28};
    return {by_axes[count], by_axes[count]};
}

}  // namespace

Ladder::Ladder(const Layout& layout, const FixedWalls& fixed, std::optional<Index> ratio) {
    const Axes axes = axes_of(layout.domain(), fixed);
    grids_.emplace_back(ratio || suits_top(layout, axes) ? layout : merged_layout(layout.context(), layout.domain()),
                        axes);
    if (ratio) {
        interface_.emplace(top(), *ratio);
        descend_towards(*ratio);
    } else {
        bottom_ = descend_to(usual_bottom);
        symmetric_bottom_ = descend_to(symmetric_bottom(layout));
    }
}

Ladder::Bottom Ladder::descend_to(const BottomChoice& choice) {
    std::size_t depth = 0;
    for (; !BottomSolver::takes(grids_[depth].axes, choice.most_cells); ++depth) {
        if (depth == descents_.size()) add_grid(next_ratio(grids_.back().axes));
    }
    return {depth, BottomSolver(grids_[depth], choice.tolerance)};
}

void Ladder::descend_towards(Index ratio) {
    Index reached = Index::all(1);
    while (true) {
        const Index step = next_ratio(grids_.back().axes);
        reached = reached * step;
        if (step == Index::all(1) || all_at_most(ratio, reached) || !can_coarsen(grids_.back().layout(), step)) return;
        add_grid(step);
    }
}

void Ladder::add_grid(Index ratio) {
    const Axes axes = coarsened(grids_.back().axes, ratio);
    const Layout halved = coarser_layout(grids_.back().layout(), axes, ratio);

    descents_.push_back({Transfer(grids_.back(), halved, ratio)});
    const bool merges = !interface_ && (is_worth_merging(halved) || !can_coarsen(halved, next_ratio(axes)));
    if (merges) descents_.back().relay = with_zero_ghosts(halved);
    grids_.emplace_back(merges ? merged_layout(halved.context(), halved.domain()) : halved, axes);
}

void Ladder::set_constants(double alpha, double beta, bool is_variable) {
    for (Grid& grid : grids_) {
        grid.set_constants(alpha, beta);
        if (!is_variable) grid.variable.reset();
        if (is_variable && !grid.variable) grid.variable.emplace(grid.layout());
    }
}

void Ladder::coarsen_coefficients() {
    for (std::size_t depth = 0; depth < descents_.size(); ++depth) {
        const CoefficientFields& fine = *grids_[depth].variable;
        CoefficientFields& coarse = *grids_[depth + 1].variable;
        restrict_from(depth, fine.alpha, coarse.alpha);
        for (std::size_t axis = 0; axis < fine.beta.size(); ++axis)
            restrict_from(depth, fine.beta[axis], coarse.beta[axis]);
    }
}

void Ladder::restrict_from(std::size_t depth, const Values& fine, Values& coarse) {
    auto& [transfer, relay] = descents_[depth];
    if (!relay) return restrict_to(transfer, coarse, fine);
    Values halved = fine.centring() == Centring::cell() ? relay->slice({}) : Values(transfer.layout, fine.options());
    restrict_to(transfer, halved, fine);
    parallel_copy(coarse, halved);
}

void Ladder::interpolate_to(std::size_t depth, CycleShape shape) {
    auto& [transfer, relay] = descents_[depth];
    const Values& coarse = grids_[depth + 1].correction;
    if (relay) parallel_copy(*relay, coarse);
    add_interpolated(transfer, grids_[depth].correction, relay ? *relay : coarse, shape);
}

void Ladder::set_ghosts(std::size_t depth, Sides sides) {
    if (depth == 0 && interface_) interface_->set_ghosts(top(), top().correction, top().spare, sides);
}

void Ladder::smooth(std::size_t depth, Sides sides, CycleShape shape, Way way) {
    Grid& grid = grids_[depth];
    const int first_colour = shape == CycleShape::symmetric && way == Way::up ? 1 : 0;
    for (const double relaxation : relaxations_for(grid.axes, shape, way)) {
        set_ghosts(depth, sides);
        if (sides == Sides::neither) {
            relax_from_zero(grid, grid.spare, {first_colour, relaxation});
            sides = Sides::fine;
        } else {
            relax(grid, grid.spare, grid.correction, {first_colour, relaxation});
        }
        relax(grid, grid.correction, grid.spare, {1 - first_colour, relaxation});
    }
}

void Ladder::find_residual_at(std::size_t depth, Sides sides) {
    Grid& grid = grids_[depth];
    set_ghosts(depth, sides);
    find_residual(grid, grid.spare, grid.correction, grid.rhs);
}

void Ladder::find_top_residual(Sides sides) { find_residual_at(0, sides); }

void Ladder::v_cycle(std::size_t depth, Sides sides, CycleShape shape) {
    Grid& grid = grids_[depth];
    const std::optional<Bottom>& bottom = shape == CycleShape::symmetric ? symmetric_bottom_ : bottom_;
    if (bottom && depth == bottom->depth) return bottom->solver.solve(grid);
    if (depth == descents_.size()) {
        // A lone grid is smoothed once before the level below has its turn, and once after.
        if (depth == 0) return smooth(depth, sides, shape, sides == Sides::both ? Way::up : Way::down);
        smooth(depth, sides, shape, Way::down);
        return smooth(depth, Sides::fine, shape, Way::up);
    }
    smooth(depth, sides, shape, Way::down);
    sides = std::max(sides, Sides::fine);
    find_residual_at(depth, sides);
    restrict_from(depth, grid.spare, grids_[depth + 1].rhs);
    v_cycle(depth + 1, Sides::neither, shape);
    interpolate_to(depth, shape);
    smooth(depth, sides, shape, Way::up);
}

void Ladder::cycle(Sides sides, CycleShape shape) {
    if (shape != CycleShape::full || interface_) return v_cycle(0, sides, shape);
    const std::size_t bottom = bottom_->depth;
    for (std::size_t depth = 0; depth < bottom; ++depth) restrict_from(depth, grids_[depth].rhs, grids_[depth + 1].rhs);
    v_cycle(bottom, Sides::neither, shape);
    for (std::size_t depth = bottom; depth-- > 0;) {
        fill(grids_[depth].correction);
        interpolate_to(depth, shape);
        v_cycle(depth, Sides::fine, shape);
    }
}

}  // namespace boxfield::multigrid
