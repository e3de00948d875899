#pragma once

#include <tuple>
#include <utility>

#include "boxfield/field/arguments.hpp"
#include "boxfield/support/tuple.hpp"

namespace boxfield::detail {

/// Stands in for a collector of values when a kernel returns none.
struct Discard {};

/// A kernel can choose how it is unrolled on a device, with a member such as `column_height = tall_column`.
template <class Kernel>
constexpr int column_height_of() {
    if constexpr (requires { Kernel::column_height; }) {
        static_assert(Kernel::column_height == no_column || Kernel::column_height == short_column ||
                      Kernel::column_height == tall_column);
        return Kernel::column_height;
    } else {
        return short_column;
    }
}

template <class Bound>
Prefetcher prefetcher_of(const Bound& bound, const Tile& tile, int component) {
    if constexpr (requires { bound.prefetcher(tile, component); }) {
        return bound.prefetcher(tile, component);
    } else {
        return {};
    }
}

template <class Kernel, class Positions, class... Bound>
struct TileKernel;

/// A user's kernel with its bound arguments: all that is needed to run a tile, on a device or on the host.
template <class Kernel, std::size_t... Positions, class... Bound>
struct TileKernel<Kernel, std::index_sequence<Positions...>, Bound...> {
    static constexpr int column_height = column_height_of<Kernel>();

    Kernel kernel;
    Tuple<Bound...> bound;
    TileRange range;

    /// One thread's part of a tile. `collect` gets each value that the kernel returns.
    template <class Collect>
    BF_INLINE void run_on_device(const TileWork& work, const Thread& thread, Collect& collect) const {
        visit_thread(work.tile, thread, collect, get<Positions>(bound).open(work)...);
    }

    /// A whole tile. `collect.room_for(n)` gives space for the values of a row.
    template <class Collect>
    BF_FLATTEN void run_on_host(int position, int component, std::byte* scratch, Collect& collect) const {
        const int number = range.number_at(position);
        const HostTileWork work{{range.tiles[number], number, component}, scratch};
        // The next tile's first cells are read as this one's neighbours, so it is too late for that one.
        const bool looks_ahead = std::is_same_v<Collect, Discard> && position + 2 < range.count;
        const Tile& upcoming = range.tiles[range.number_at(looks_ahead ? position + 2 : position)];
        const Prefetchers ahead{prefetcher_of(get<Positions>(bound), upcoming, component)...};
        visit_rows(work.tile.cells(), ahead, collect, get<Positions>(bound).open(work)...);
    }

private:
    using Prefetchers = Prefetcher[sizeof...(Bound)];

    template <class Collect, class... Opened>
    BF_INLINE void visit_thread(const Tile& tile, const Thread& thread, Collect& collect,
                                const Opened&... opened) const {
        for_each_cell_of_thread<column_height>(tile, thread.index, thread.block_size, [&](const CellInTile& cell) {
            const Index at = cell.index;
            if constexpr (std::is_same_v<Collect, Discard>) {
                kernel(opened.at(cell)..., at.x, at.y, at.z);
            } else {
                collect(cell, kernel(opened.at(cell)..., at.x, at.y, at.z));
            }
        });
    }

    template <class Collect, class... Opened>
    void visit_rows(const Box cells, const Prefetchers& ahead, Collect& collect, const Opened... opened) const {
        // A local copy cannot be changed by the kernel's stores, so its members stay in registers.
        const Kernel local = kernel;
        const int width = cells.size().x;
        for (int k = cells.lo.z; k <= cells.hi.z; ++k) {
            if constexpr (std::is_same_v<Collect, Discard>) {
                for (int j = cells.lo.y; j <= cells.hi.y; ++j) {
                    (ahead[Positions].fetch_row(j - cells.lo.y, k - cells.lo.z), ...);
                    BF_INDEPENDENT
                    for (int i = cells.lo.x; i < cells.lo.x + width; ++i) {
                        local(opened.at(CellInTile{{i, j, k}})..., i, j, k);
                    }
                }
            } else {
                // Long rows go in parts, so that reading and reducing take short turns.
                const int parts = ceil_divide(width, Collect::capacity);
                for (int j = cells.lo.y, part = 0; j <= cells.hi.y;) {
                    const int first = cells.lo.x + part * Collect::capacity;
                    const int count = ++part < parts ? Collect::capacity : cells.hi.x + 1 - first;
                    (ahead[Positions].fetch_beyond(Index{first, j, k} - cells.lo, count), ...);
                    auto* values = collect.room_for(count);
                    BF_INDEPENDENT
                    for (int i = first; i < first + count; ++i) {
                        values[i - first] = local(opened.at(CellInTile{{i, j, k}})..., i, j, k);
                    }
                    if (part == parts) {
                        part = 0;
                        ++j;
                    }
                }
            }
        }
    }
};

/// Calls `work(position, component, scratch, thread)` on the host threads for each tile and layer.
void for_each_host_tile(Device& device, int tiles, int layers, std::size_t scratch_bytes,
                        FunctionRef<void(int, int, std::byte*, int)> work);

/// What the kernel gets for an argument.
template <class Argument>
using KernelValue = decltype(std::declval<const Argument&>()
                                 .bind(std::declval<LoopPlan&>())
                                 .open(std::declval<const TileWork&>())
                                 .at(CellInTile{}));

template <class Use, class Kernel, class... Arguments>
auto with_tile_kernel(std::string_view label, LoopOptions options, bool by_component, const Use& use,
                      const Kernel& kernel, const Arguments&... arguments) {
    static_assert(sizeof...(Arguments) >= 1 && sizeof...(Arguments) <= max_loop_arguments,
                  "a loop names 1 to 32 arguments, such as write(u), ahead of its kernel");
    static_assert(std::is_invocable_v<const Kernel&, KernelValue<Arguments>..., int, int, int>,
                  "the kernel must be const, and take a value for each argument, then int i, j and k: "
                  "View<T> for write(), View<const T> for read(), Neighbours<T, Extent> for neighbours()");
    if constexpr (requires { Use::needs_values; }) {
        static_assert(!std::is_void_v<std::invoke_result_t<const Kernel&, KernelValue<Arguments>..., int, int, int>>,
                      "the kernel of a reduction must return the value to combine");
    }
    const ArgumentUse uses[] = {arguments.use()...};
    options.where = place_of_captures(device_of(label, uses), label, options.where, kernel);
    LoopPlan plan(label, options, by_component, column_height_of<Kernel>(), uses);
    TileKernel<Kernel, std::index_sequence_for<Arguments...>, decltype(arguments.bind(plan))...> tile_kernel{
        kernel, {arguments.bind(plan)...}, {}};
    return use(plan, tile_kernel);
}

/// Takes a loop's arguments, with the kernel last, and calls `use(LoopPlan&, TileKernel&)`.
template <class Use, class... All>
auto plan_loop(std::string_view label, const LoopOptions& options, bool by_component, const Use& use,
               const All&... arguments_then_kernel) {
    const std::tuple<const All&...> all(arguments_then_kernel...);
    return [&]<std::size_t... Positions>(std::index_sequence<Positions...>) {
        return with_tile_kernel(label, options, by_component, use, std::get<sizeof...(All) - 1>(all),
                                std::get<Positions>(all)...);
    }
    (std::make_index_sequence<sizeof...(All) - 1>{});
}

template <class T>
concept LoopArgument = requires(const T& argument) {
    argument.use();
};

}  // namespace boxfield::detail
