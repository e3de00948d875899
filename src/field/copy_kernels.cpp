#include <algorithm>
#include <bit>

#include "boxfield/device/launch.hpp"
#include "field/copy_rows.hpp"
#include "field/copy_table.hpp"
#include "field/pointwise.hpp"

namespace boxfield {
namespace {

/// An array of components: a field, or a message's block.
template <class T>
struct Components {
    T* data;
    std::int64_t stride;

    BF_INLINE T* operator[](int component) const { return data + component * stride; }
};

/// The cells of an item are near enough to each other for 32 bits.
BF_INLINE int near_offset(const Placement& placement, Index cell) {
    return cell.x + cell.y * placement.row_stride + cell.z * placement.plane_stride;
}

template <class T, bool Adds>
struct CopyItems {
    const CopyItem* items;
    const Placement* followers;
    const std::uint16_t* follower_messages;
    const int* follower_starts;
    int count;
    bool packs;
    int gap_layers;
    /// A team has 2 to the power of this threads.
    int team_shift;
    CopyArguments arguments;

    [[nodiscard]] BF_INLINE Components<T> end_of(int message, bool is_destination) const {
        if (message != 0 && message != CopyItem::gaps && is_destination == packs) {
            const MessageBlock block = arguments.messages.pointer<const MessageBlock>()[message - 1];
            return {in_main_memory(reinterpret_cast<T*>(block.data)), block.component_stride};
        }
        if (is_destination) return {arguments.to.pointer<T>(), arguments.to_component_stride};
        return {arguments.from.pointer<T>(), arguments.from_component_stride};
    }

    BF_INLINE void operator()(const Thread& thread) const {
        const int number = thread.block * (default_block_size >> team_shift) + (thread.index >> team_shift);
        if (number >= count) return;
        const CopyItem item = load_unchanging(items + number);
        Components<T> to = end_of(item.message, true);
        Components<T> from = end_of(item.message, false);
        const auto components = static_cast<int>(arguments.components.get());
        BF_NO_UNROLL
        for (int component = 0; component < components; ++component) {
            move_cells(item, number, thread.index & ((1 << team_shift) - 1), component, to.data, from.data);
            to.data += to.stride;
            from.data += from.stride;
        }
    }

    BF_INLINE void move_cells(const CopyItem& item, int number, int first, int component, T* to, const T* from) const {
        Index cells[copy_cells_per_thread];
        const auto for_own_cells = [&](const auto& visit) {
            BF_UNROLL
            for (int turn = 0; turn < copy_cells_per_thread; ++turn) {
                if (first + (turn << team_shift) < item.count) visit(turn, cells[turn]);
            }
        };
        BF_UNROLL
        for (int turn = 0; turn < copy_cells_per_thread; ++turn)
            cells[turn] = item.indexer(first + (turn << team_shift));
        to += item.to.origin;

        // All reads come before the first write, so that they are in flight together.
        T values[copy_cells_per_thread] = {};
        const int width = item.indexer.width();
        const int first_end = !Adds && item.message == CopyItem::gaps ? gap_layers : width;
        for_own_cells([&](int turn, Index cell) {
            const Placement source = Adds || cell.x < first_end ? item.from : item.from_second;
            if (cell.x < first_end || cell.x >= width - gap_layers)
                values[turn] = (from + source.origin)[near_offset(source, cell)];
        });
        if constexpr (Adds) {
            for_own_cells([&](int turn, Index cell) { values[turn] += to[near_offset(item.to, cell)]; });
            BF_NO_UNROLL
            for (int at = follower_starts[number]; at < follower_starts[number + 1]; ++at) {
                const Placement source = load_unchanging(followers + at);
                const T* more = end_of(follower_messages[at], false)[component] + source.origin;
                for_own_cells([&](int turn, Index cell) { values[turn] += more[near_offset(source, cell)]; });
            }
        }
        for_own_cells([&](int turn, Index cell) { to[near_offset(item.to, cell)] = values[turn]; });
    }

    void run_on_host(int number, int component) const {
        const CopyItem& item = items[number];
        const Index size{item.indexer.width(), item.indexer.height(), item.indexer(item.count - 1).z + 1};
        T* to = end_of(item.message, true)[component];
        if constexpr (Adds) {
            const auto add = [&](const Placement& source, int message) {
                const T* from = end_of(message, false)[component];
                for_each_index(Box::of_size(size),
                               [&](Index at) { to[item.to.offset(at)] += from[source.offset(at)]; });
            };
            add(item.from, item.message);
            for (int at = follower_starts[number]; at < follower_starts[number + 1]; ++at)
                add(followers[at], follower_messages[at]);
        } else {
            copy_rows<sizeof(T)>(reinterpret_cast<std::byte*>(to), item.to,
                                 reinterpret_cast<const std::byte*>(end_of(item.message, false)[component]), item.from,
                                 size);
        }
    }
};

template <class Body>
void submit_items(Device& device, std::string_view label, Place place, std::int64_t cells, const Body& body) {
    // Waking the other threads costs about as much as moving this many cells.
    constexpr std::int64_t host_grain_cells = 1 << 13;
    device.submit(label, step_at(place), [=, &device](Stream stream) {
        if (place == Place::device) {
            return launch(stream, {ceil_divide(body.count, default_block_size >> body.team_shift)}, body);
        }
        const auto components = static_cast<int>(body.arguments.components.get());
        const std::int64_t grain = std::max<std::int64_t>(host_grain_cells * body.count / cells, 1);
        for (int component = 0; component < components; ++component) {
            device.parallel_for(body.count, grain, [&](std::int64_t first, std::int64_t last, int /*thread*/) {
                for (auto number = static_cast<int>(first); number < last; ++number)
                    body.run_on_host(number, component);
            });
        }
    });
}

}  // namespace

void CopyTable::submit(Device& device, std::string_view label, ElementType type, const CopyArguments& arguments) const {
    if (empty()) return;
    const auto submit_as = [&](auto zero, auto adds) {
        submit_items(device, label, place_, cells_,
                     CopyItems<decltype(zero), decltype(adds)::value>{
                         item_table_.data<CopyItem>(), follower_table_.data<Placement>(),
                         follower_message_table_.data<std::uint16_t>(), follower_start_table_.data<int>(), count_,
                         mode_ == CopyMode::pack, gap_layers_,
                         std::countr_zero(static_cast<unsigned>(item_cells_ / copy_cells_per_thread)), arguments});
    };
    if (mode_ == CopyMode::add) {
        with_element_type(type, [&](auto zero) { submit_as(Wrapping<decltype(zero)>{}, std::true_type{}); });
    } else {
        with_word_of(type, [&](auto zero) { submit_as(zero, std::false_type{}); });
    }
}

}  // namespace boxfield
