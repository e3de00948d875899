// A vectorised row cannot choose a box for each of its cells. So the host gathers a tile and its surroundings, from
// wherever they are, into memory that stays in cache, and the kernel runs on that.
#include <algorithm>

#include "boxfield/exchange/neighbours.hpp"
#include "exchange/halo_table.hpp"
#include "field/copy_rows.hpp"

namespace boxfield {

Placement staging_placement(const Box& cells, Index below, Index above, const Placement& own, std::int64_t& count) {
    // The first cell of each row starts a cache line, whatever the element type.
    constexpr int line = 16;
    const Index size = cells.size() + below + above;
    const int row = round_up(size.x, line / 2);
    const int start = round_up(below.x, line);
    count = start + round_up<std::int64_t>(std::int64_t{row} * size.y * size.z, line);
    const Placement placement{start, own.row_stride != 0 ? row : 0, own.plane_stride != 0 ? row * size.y : 0};
    return placement.from(Index{0, below.y, below.z} - cells.lo);
}

detail::Staged detail::stage_tile(const NeighbourAccess& access, const HostTileWork& work, const void* data,
                                  int element_bytes, bool is_star) {
    const int count = direction_count(is_star);
    const std::int64_t first = std::int64_t{work.number} * count;
    const Placement* directions = access.directions + first;
    const auto message_of = [&](int number) {
        return access.message_numbers != nullptr ? access.message_numbers[first + number] : 0;
    };
    const Placement& own = directions[0];
    int in_own_box = 0;
    while (in_own_box < count && directions[in_own_box] == own && message_of(in_own_box) == 0) ++in_own_box;
    if (in_own_box == count) return {data, own, access.field.component_stride};

    const Box cells = work.tile.cells();
    std::int64_t stride = 0;
    const Placement staged = staging_placement(cells, access.below, access.above, own, stride);
    std::byte* scratch = work.scratch + access.scratch_offset;
    const auto copy = element_bytes == 4 ? copy_rows<4> : copy_rows<8>;
    const int first_component = access.field.loop_stride != 0 ? work.component : 0;
    const auto values_of = [&](int message, int component) -> const std::byte* {
        if (message == 0) {
            return static_cast<const std::byte*>(data) + component * access.field.component_stride * element_bytes;
        }
        const MessageBlock& block = access.messages->pointer<const MessageBlock>()[message - 1];
        return block.data + (first_component + component) * block.component_stride * element_bytes;
    };
    for (int component = 0; component < access.staged_components; ++component) {
        for_each_direction(is_star, [&](Index direction) {
            const Box region = Reach::around(cells, direction, access.below, access.above);
            if (region.empty()) return;
            const int number = direction_number(is_star, direction);
            copy(scratch + component * stride * element_bytes, staged.from(region.lo),
                 values_of(message_of(number), component), directions[number].from(region.lo), region.size());
        });
    }
    return {scratch, staged, stride};
}

}  // namespace boxfield
