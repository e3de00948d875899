#include "multigrid/grid_layouts.hpp"

#include <algorithm>

namespace boxfield::multigrid {
namespace {

/// A grid with no more cells than this is not worth sharing among ranks.
constexpr std::int64_t cells_of_merged_box = 32 * 32 * 32;

}  // namespace

bool can_coarsen(const Layout& layout, Index ratio) {
    const Box all = layout.domain().box();
    return std::all_of(layout.boxes().begin(), layout.boxes().end(), [&](const Box& box) {
        const Box from_first = shift(box, -all.lo);
        return intersect(refine(coarsen(from_first, ratio), ratio), shift(all, -all.lo)) == from_first;
    });
}

Layout merged_layout(const Context& context, const Domain& domain) {
    const Box all = domain.box();
    if (context.ranks() == 1 || all.count() <= cells_of_merged_box) return {context, domain, {all}, {.owners = {0}}};
    constexpr Index sizes[] = {{1 << 15, 1, 1}, {256, 128, 1}, {32, 32, 32}};
    const Index size = sizes[domain.dimension() - 1];
    std::vector<Box> boxes;
    for_each_index(coarsen(shift(all, -all.lo), size),
                   [&](Index place) { boxes.push_back(intersect(all, Box::of_size(size, all.lo + place * size))); });
    return {context, domain, std::move(boxes)};
}

bool is_worth_merging(const Layout& layout) {
    const std::int64_t cells = layout.domain().box().count();
    const int boxes = layout.boxes().size();
    return boxes > 1 &&
           (layout.context().ranks() == 1 || cells <= cells_of_merged_box || cells < boxes * (cells_of_merged_box / 8));
}

bool is_quicker_in_one_box(const Layout& layout) {
    // A GPU reads other boxes in place, but a host loop first gathers each tile that touches one.
    return layout.context().ranks() == 1 && layout.device().resolve(Memory::automatic) == Memory::host;
}

Layout coarser_layout(const Layout& fine, const Axes& axes, Index ratio) {
    Domain domain = fine.domain();
    for (int axis = 0; axis < domain.dimension(); ++axis) {
        domain.first[axis] = axes[axis].first;
        domain.cells[axis] = axes[axis].count;
    }
    std::vector<Box> boxes;
    for (const Box& box : fine.boxes())
        boxes.push_back(shift(coarsen(shift(box, -fine.domain().first), ratio), domain.first));
    return {fine.context(), domain, std::move(boxes), {.owners = fine.partition().owners()}};
}

}  // namespace boxfield::multigrid
