#include "amr/tag_blocks.hpp"

#include "boxfield/amr/levels.hpp"
#include "boxfield/amr/patch_loop.hpp"

namespace boxfield {
namespace {

/// A buffer spans some whole blocks and a remainder. For each block this finds the directions, as bits 0 to 26, in
/// which the remainder around a tag reaches one block further. The middle one is set if there is any tag.
struct FindReach {
    Views<const int> tags;
    const Box* valid_boxes;
    const Placement* placements;
    int* reaches;
    Index block;
    Index remainder;

    /// A bit for each of -1, 0 and 1, `spacing` apart.
    [[nodiscard]] BF_INLINE int directions(int axis, int offset, int spacing) const {
        return (offset < remainder[axis] ? 1 : 0) | 1 << spacing |
               (offset >= block[axis] - remainder[axis] ? 1 : 0) << 2 * spacing;
    }

    BF_INLINE void operator()(int box, Index at) const {
        const View<const int> tag = tags[box];
        const Index first = at * block;
        const Box cells = intersect(Box::of_size(block, first), valid_boxes[box]);
        int reach = 0;
        for (int k = cells.lo.z; k <= cells.hi.z; ++k) {
            for (int j = cells.lo.y; j <= cells.hi.y; ++j) {
                int row = 0;
                for (int i = cells.lo.x; i <= cells.hi.x; ++i)
                    row |= tag(i, j, k) != 0 ? directions(0, i - first.x, 1) : 0;
                reach |= row * directions(1, j - first.y, 3) * directions(2, k - first.z, 9);
            }
        }
        reaches[placements[box].offset(at)] = reach;
    }
};

/// Appends the blocks that the `reaches` of a region's blocks stand for. They are at most `margin` outside it.
void add_reached(const int* reaches, const Box& region, Index margin, const Domain& blocks, std::vector<int>& row,
                 std::vector<Strip>& strips) {
    const Placement placement = Placement::dense(region);
    const int width = region.size().x;
    const Box wide = grow(region, margin);
    for_each_index(Box{{region.lo.x, wide.lo.y, wide.lo.z}, {region.lo.x, wide.hi.y, wide.hi.z}}, [&](Index start) {
        // First, which way along x each block of this row is reached from the rows beside it.
        row.assign(width, 0);
        for_each_index(intersect(region, grow(Box{start, start}, {0, margin.y, margin.z})), [&](Index source) {
            const int bit = 3 * (start.y - source.y + 1) + 9 * (start.z - source.z + 1);
            const int* beside = reaches + placement.offset(source);
            for (int x = 0; x < width; ++x) row[x] |= beside[x] >> bit & 7;
        });
        for (int x = 0; x < width; ++x) {
            if (row[x] == 0) continue;
            const Index first = start + Index{x - (row[x] & 1)};
            while (x + 1 < width && row[x + 1] != 0) ++x;
            add_strips(strips, {first, start + Index{x + (row[x] >> 2)}}, blocks);
        }
    });
}

}  // namespace

std::vector<Strip> tagged_blocks(const Field<int>& tags, Index block, int buffer) {
    const Layout& layout = tags.layout();
    Device& device = layout.device();
    const Place place = detail::place_of("tags", tags);
    const Index whole = layout.domain().on_used_axes({buffer / block.x, buffer / block.y, buffer / block.z});
    const Index remainder = layout.domain().on_used_axes(Index::all(buffer)) - whole * block;

    std::vector<Patch> patches;
    std::vector<Placement> placements;
    std::int64_t count = 0;
    for (int local = 0; local < layout.local_count(); ++local) {
        const Box region = coarsen(layout.local_box(local), block);
        patches.push_back({local, region});
        placements.push_back(Placement::dense(region, std::exchange(count, count + region.count())));
    }
    const Buffer table = device.make_table(placements, place);
    const Buffer found = device.allocate(count * sizeof(int), tags.memory());
    detail::PatchLoop(device, place, patches)
        .run("coarsen tags", FindReach{tags.views(), tags.shape().valid_boxes(place), table.data<Placement>(),
                                       found.data<int>(), block, remainder});
    std::vector<int> reaches(count);
    device.copy_and_wait(reaches.data(), found.data(), found.bytes());

    const Domain blocks = coarsen(layout.domain(), block);
    std::vector<Strip> reached;
    std::vector<int> row;
    for (const auto& [local, region] : patches) {
        add_reached(&reaches[placements[local].offset(region.lo)], region, min(remainder, Index::all(1)), blocks, row,
                    reached);
    }
    merge_strips(reached);
    if (whole == Index{}) return reached;
    std::vector<Strip> strips;
    for (const Strip& strip : reached) add_strips(strips, grow(strip.box(), whole), blocks);
    merge_strips(strips);
    return strips;
}

}  // namespace boxfield
