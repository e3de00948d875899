#pragma once

#include "boxfield/layout/layout.hpp"
#include "multigrid/axis.hpp"

// The boxes of the solver's grids.

namespace boxfield::multigrid {

/// Whether each box holds whole cells of the grid that is `ratio` times coarser.
[[nodiscard]] bool can_coarsen(const Layout& layout, Index ratio);
/// The boxes of `fine`, with their ids and owners, in the cells of `axes`, which are `ratio` times coarser.
[[nodiscard]] Layout coarser_layout(const Layout& fine, const Axes& axes, Index ratio);

/// Covers `domain` with boxes that can be halved several times: with one, if it is small or there is one rank.
[[nodiscard]] Layout merged_layout(const Context& context, const Domain& domain);
/// Whether a coarse grid gains more from such boxes than it costs to copy it there in each cycle.
[[nodiscard]] bool is_worth_merging(const Layout& layout);
/// The same for the top grid, which is copied in each solve.
[[nodiscard]] bool is_quicker_in_one_box(const Layout& layout);

}  // namespace boxfield::multigrid
