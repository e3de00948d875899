#include "boxfield/amr/hierarchy.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "amr/cluster.hpp"
#include "amr/hierarchy_options.hpp"
#include "amr/owners.hpp"
#include "amr/tag_blocks.hpp"
#include "boxfield/amr/coarse_fine.hpp"
#include "boxfield/amr/levels.hpp"
#include "boxfield/support/error.hpp"

namespace boxfield {
namespace {

Index quotient(Index a, Index b) { return {a.x / b.x, a.y / b.y, a.z / b.z}; }

/// Appends the cells of a box of blocks, cut to the size limit between blocks.
void add_chopped(const Box& blocks, Index block, Index max_box_size, std::vector<Box>& boxes) {
    for (const Box& part : chop(blocks, max(quotient(max_box_size, block), Index::all(1)))) {
        boxes.push_back(refine(part, block));
    }
}

}  // namespace

Hierarchy::Hierarchy(const Context& context, const Domain& domain, HierarchyOptions options)
    : options_(std::move(options)), domains_{domain} {
    context.communicator().collectively([&] {
        validate(domain);
        if (const auto fault = find_fault(domain, options_)) {
            throw ArgumentError(fmt::format("Hierarchy: {} {}", fault->member, fault->problem));
        }
    });
    for (int level = 0; level < options_.max_level; ++level) {
        domains_.push_back(refine(domains_.back(), Index::all(ratio(level))));
    }
    const Index block = block_of(domain, options_, 0);
    const Index max_box_size = options_.level(0).max_box_size;
    std::vector<Box> boxes;
    add_chopped(coarsen(domain.box(), block), block, max_box_size, boxes);
    layouts_.emplace_back(context, domain, std::move(boxes));
    rebuild(0, nullptr);
}

int Hierarchy::nesting(int level) const {
    return std::max(options_.nesting, nesting_for(options_.ghosts, ratio(level)));
}

void Hierarchy::regrid(int base, Tagger tag) {
    if (base < 0 || base >= levels()) {
        throw ArgumentError(fmt::format("regrid: base is {}, but there are {} levels", base, levels()));
    }
    rebuild(base, &tag);
}

void Hierarchy::rebuild(int base, const Tagger* tag) {
    const int max_level = options_.max_level;
    const Context context = layout(0).context();
    // The blocks of level + 1 are the units of all that follows.
    const auto block_on = [&](int level) {
        return quotient(block_of(domain(level), options_, level + 1), ratio_between(domain(level), domain(level + 1)));
    };
    const auto blocks_around = [&](const Box& cells, int level) {
        return coarsen(grow(cells, domain(level).on_used_axes(Index::all(nesting(level)))), block_on(level));
    };

    // Where a level cannot go, because `base` stays as it is.
    std::vector<BoxList> forbidden(max_level);
    std::vector<Box> outside = base > 0 ? uncovered(layout(base).partition(), domain(base).box()) : std::vector<Box>{};
    for (int level = base; level < max_level; ++level) {
        std::vector<Box> blocks;
        for (const Box& cells : outside) {
            for_each_wrapped_part(blocks_around(cells, level), coarsen(domain(level), block_on(level)),
                                  [&](const Box& part) { blocks.push_back(part); });
        }
        outside = blocks;
        for (Box& box : outside) box = refine(box, block_of(domain(level), options_, level + 1));
        forbidden[level] = BoxList(std::move(blocks));
    }

    // From the top down, so that each level makes room for the one above it.
    std::vector<std::vector<Box>> boxes(max_level + 2);
    for (int level = max_level - 1; level >= base; --level) {
        const Domain blocks = coarsen(domain(level), block_on(level));
        const Index fine_block = block_of(domain(level), options_, level + 1);
        std::vector<Strip> strips;
        if (tag != nullptr && level < levels()) {
            Field<int> tags(layout(level));
            (*tag)(tags, level);
            strips = context.communicator().concatenate<Strip>(
                tagged_blocks(tags, block_on(level), options_.level(level).buffer));
        }
        for (const auto& [fixed_level, cells] : options_.fixed) {
            if (fixed_level == level + 1 && !cells.empty()) add_strips(strips, coarsen(cells, fine_block), blocks);
        }
        for (const Box& finer : boxes[level + 2]) {
            const Box cells = coarsen(finer, ratio_between(domain(level + 1), domain(level + 2)));
            const Index room = domain(0).on_used_axes(Index::all(nesting(level + 1)));
            add_strips(strips, coarsen(grow(cells, room), fine_block), blocks);
        }
        merge_strips(strips);
        remove_from_strips(strips, forbidden[level]);
        for (const Box& group : cluster(std::move(strips), options_.efficiency, forbidden[level])) {
            add_chopped(group, fine_block, options_.level(level + 1).max_box_size, boxes[level + 1]);
        }
    }

    std::vector<Layout> layouts(layouts_.begin(), layouts_.begin() + base + 1);
    for (int level = base + 1; !boxes[level].empty(); ++level) layouts.push_back(make_layout(level, boxes[level]));
    layouts_ = std::move(layouts);
}

void Hierarchy::assign(const std::vector<std::vector<Box>>& finer_boxes) {
    if (std::ssize(finer_boxes) > options_.max_level) {
        throw on_all_ranks(ArgumentError(
            fmt::format("there are boxes for level {}, but max_level is {}", finer_boxes.size(), options_.max_level)));
    }
    std::vector<Layout> layouts{layout(0)};
    for (int level = 0; level < std::ssize(finer_boxes); ++level) {
        const Layout fine = make_layout(level + 1, finer_boxes[level]);
        const Index by = ratio_between(domain(level), domain(level + 1));
        const int needed = nesting_for(options_.ghosts, ratio(level));
        fine.context().communicator().collectively([&] {
            for (const int id : fine.local_boxes()) {
                const Box cells = coarsen(fine.boxes()[id], by);
                const Box around = grow(cells, domain(0).on_used_axes(Index::all(needed)));
                if (refine(cells, by) == fine.boxes()[id] && uncovered(layouts.back().partition(), around).empty())
                    continue;
                throw ArgumentError(fmt::format("box {} of level {} is not whole cells of level {} with {} more around",
                                                to_string(fine.boxes()[id]), level + 1, level, needed));
            }
        });
        layouts.push_back(fine);
    }
    layouts_ = std::move(layouts);
}

Layout Hierarchy::make_layout(int level, std::vector<Box> boxes) const {
    // The order of boxes sets the order of sums, so it must not depend on how they were found.
    const BoxList unordered(boxes);
    std::transform(unordered.curve().begin(), unordered.curve().end(), boxes.begin(),
                   [&](int id) { return unordered[id]; });
    const Context& context = layout(0).context();
    if (level >= levels()) return {context, domain(level), std::move(boxes)};
    if (boxes == layout(level).boxes().all()) return layout(level);
    if (context.ranks() == 1) return {context, domain(level), std::move(boxes)};
    std::vector<int> owners = balance_in_place(BoxList(boxes), layout(level).partition(), context.ranks());
    return {context, domain(level), std::move(boxes), {.owners = std::move(owners)}};
}

}  // namespace boxfield
