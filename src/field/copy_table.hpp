#pragma once

#include <span>
#include <vector>

#include "boxfield/device/device.hpp"
#include "boxfield/device/late.hpp"
#include "boxfield/field/element_type.hpp"
#include "boxfield/field/placement.hpp"
#include "boxfield/index/box_indexer.hpp"

namespace boxfield {

/// On the device, a team of threads moves one item, each thread a few of its cells.
inline constexpr int copy_cells_per_thread = 4;

/// A few cells to move. The placements start at the first of them.
struct alignas(16) CopyItem {
    /// As `message`, marks an item whose rows are the gaps between the valid rows of a box: high ghosts, padding, and
    /// the low ghosts of the next row. One store then writes a whole sector, which is twice as fast as two parts.
    static constexpr int gaps = 0xffff;

    Placement to;
    Placement from;
    /// The source of the low ghosts in gaps.
    Placement from_second;
    SmallIndexer indexer;
    std::uint16_t count = 0;
    /// 0 if both ends are fields; otherwise one end is message `message - 1`.
    std::uint16_t message = 0;
};

/// Where the cells of one field are in one peer's message.
struct alignas(16) MessageBlock {
    std::byte* data = nullptr;
    std::int64_t component_stride = 0;
};

/// What a copy table runs on. Tables know offsets only, so they serve any field of their shape.
struct CopyArguments {
    Late to;
    Late from;
    Late components;
    /// The address of the MessageBlocks.
    Late messages;
    std::int64_t to_component_stride = 0;
    std::int64_t from_component_stride = 0;
};

enum class CopyMode {
    /// Messages are the sources.
    copy,
    /// Messages are the destinations.
    pack,
    /// Adds each item's sources to its destination, in their order. Messages are sources.
    add
};

/// Calls `visit` with an unsigned integer of the size of `type`: copies need no more than that.
template <class Visit>
void with_word_of(ElementType type, const Visit& visit) {
    size_of(type) == 4 ? visit(std::uint32_t{}) : visit(std::uint64_t{});
}

/// Copies of boxes of cells that run in one launch. No two write the same cell.
class CopyTable {
public:
    struct Source {
        /// Indexed like the destination.
        Placement placement;
        int message = 0;
    };

    /// `usual_cells` is about how many each appended region will have, and sets the size of the items.
    CopyTable(CopyMode mode, Place place, std::int64_t usual_cells);

    /// Makes room for at least `regions` to be appended.
    void reserve(std::size_t regions) { items_.reserve(regions); }
    /// Only `CopyMode::add` takes several sources.
    void append(const Box& region, const Placement& to, std::span<const Source> sources);
    void append(const Box& region, const Placement& to, const Source& source) { append(region, to, {&source, 1}); }
    /// On the device only. The first and last `layers` cells of each row of `gaps` come from the two sources.
    void append_gaps(const Box& gaps, const Placement& to, const Placement& first, const Placement& last, int layers);

    /// Ends the appending.
    void upload(Device& device);

    [[nodiscard]] bool empty() const { return count_ == 0; }

    void submit(Device& device, std::string_view label, ElementType type, const CopyArguments& arguments) const;

private:
    template <class AddItem>
    void cut_into_items(const Box& region, Index largest_strides, const AddItem& add_item);

    CopyMode mode_;
    Place place_;
    int item_cells_;
    int gap_layers_ = 0;
    int count_ = 0;
    std::int64_t cells_ = 0;
    std::vector<CopyItem> items_;
    /// The sources after the first: those of item n start at `follower_starts_[n]`.
    std::vector<Placement> followers_;
    std::vector<std::uint16_t> follower_messages_;
    std::vector<int> follower_starts_;
    Buffer item_table_;
    Buffer follower_table_;
    Buffer follower_message_table_;
    Buffer follower_start_table_;
};

}  // namespace boxfield
