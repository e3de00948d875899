#include "field/copy_table.hpp"

#include <algorithm>
#include <bit>

#include "boxfield/device/launch.hpp"

namespace boxfield {

namespace {

// A team larger than its region idles; small teams make large tables.
int item_cells_for(Place place, std::int64_t usual_cells) {
    if (place == Place::host) return 1 << 12;
    constexpr std::int64_t bulk = 1 << 14;
    const std::int64_t team =
        usual_cells >= bulk ? default_block_size : std::clamp<std::int64_t>(usual_cells / copy_cells_per_thread, 4, 64);
    return copy_cells_per_thread * static_cast<int>(std::bit_floor<std::uint64_t>(team));
}

Index strides_of(const Placement& placement) {
    return max({1, placement.row_stride, placement.plane_stride}, Index::all(1));
}

CopyItem make_item(const Box& cells, const Placement& to, const Placement& from, int message) {
    const Index size = cells.size();
    return {.to = to.from(cells.lo),
            .from = from.from(cells.lo),
            .indexer = SmallIndexer(size.x, size.y),
            .count = static_cast<std::uint16_t>(product(size)),
            .message = static_cast<std::uint16_t>(message)};
}

}  // namespace

CopyTable::CopyTable(CopyMode mode, Place place, std::int64_t usual_cells)
    : mode_(mode), place_(place), item_cells_(item_cells_for(place, usual_cells)) {}

template <class AddItem>
void CopyTable::cut_into_items(const Box& region, Index largest_strides, const AddItem& add_item) {
    if (region.empty()) return;
    cells_ += region.count();
    // An item's cells must be within 2^31 elements of each other.
    constexpr int near = 1 << 29;
    const Index size = region.size();
    if (region.count() <= item_cells_ && std::max(largest_strides.y, largest_strides.z) < near / item_cells_)
        return add_item(region);
    Index step{std::min(size.x, item_cells_)};
    step.y = std::min({size.y, item_cells_ / step.x, near / largest_strides.y + 1});
    step.z = std::min({size.z, item_cells_ / (step.x * step.y), near / largest_strides.z + 1});
    for (Index at; at.z < size.z; at.z += step.z) {
        for (at.y = 0; at.y < size.y; at.y += step.y) {
            for (at.x = 0; at.x < size.x; at.x += step.x) add_item(Box::of_size(min(step, size - at), region.lo + at));
        }
    }
}

void CopyTable::append(const Box& region, const Placement& to, std::span<const Source> sources) {
    Index strides = strides_of(to);
    for (const Source& source : sources) strides = max(strides, strides_of(source.placement));
    cut_into_items(region, strides, [&](const Box& cells) {
        items_.push_back(make_item(cells, to, sources.front().placement, sources.front().message));
        if (mode_ != CopyMode::add) return;
        follower_starts_.push_back(static_cast<int>(followers_.size()));
        for (const auto& [from, message] : sources.subspan(1)) {
            followers_.push_back(from.from(cells.lo));
            follower_messages_.push_back(static_cast<std::uint16_t>(message));
        }
    });
}

void CopyTable::append_gaps(const Box& gaps, const Placement& to, const Placement& first, const Placement& last,
                            int layers) {
    gap_layers_ = layers;
    cut_into_items(gaps, max(strides_of(to), max(strides_of(first), strides_of(last))), [&](const Box& cells) {
        items_.emplace_back(make_item(cells, to, first, CopyItem::gaps)).from_second = last.from(cells.lo);
    });
}

void CopyTable::upload(Device& device) {
    count_ = static_cast<int>(items_.size());
    if (!follower_starts_.empty()) follower_starts_.push_back(static_cast<int>(followers_.size()));
    item_table_ = device.make_table(std::exchange(items_, {}), place_);
    follower_table_ = device.make_table(std::exchange(followers_, {}), place_);
    follower_message_table_ = device.make_table(std::exchange(follower_messages_, {}), place_);
    follower_start_table_ = device.make_table(std::exchange(follower_starts_, {}), place_);
}

}  // namespace boxfield
