#pragma once

#include <vector>

#include "boxfield/device/intrinsics.hpp"
#include "boxfield/index/box_indexer.hpp"

namespace boxfield {

/// A device thread takes a column of cells. A tall one shares more reads, and suits a light stencil.
/// With none, it takes a few cells one after another, which needs the fewest registers and the least code.
inline constexpr int no_column = 1;
inline constexpr int short_column = 4;
inline constexpr int tall_column = 8;
/// The threads in a block of a fused loop, unless it asks for another number.
inline constexpr int default_tile_threads = 128;

/// Part of one box: the work of one device block, or what a host thread does in one go.
struct alignas(16) Tile {
    Index lo;
    /// The box's local number.
    int box = 0;
    /// With `depth`, numbers the tile's columns.
    SmallIndexer indexer;
    std::uint16_t depth = 0;
    /// A column's cells along y and z. At least one of the two is 1.
    std::uint8_t column_y = 1;
    std::uint8_t column_z = 1;

    Tile() = default;
    Tile(int local_box, const Box& cells, Index column = Index::all(1))
        : lo(cells.lo),
          box(local_box),
          indexer(cells.size().x, cells.size().y / column.y),
          depth(static_cast<std::uint16_t>(cells.size().z / column.z)),
          column_y(static_cast<std::uint8_t>(column.y)),
          column_z(static_cast<std::uint8_t>(column.z)) {}

    [[nodiscard]] BF_INLINE int columns() const { return indexer.width() * indexer.height() * depth; }
    [[nodiscard]] BF_INLINE Index size() const {
        return {indexer.width(), indexer.height() * column_y, depth * column_z};
    }
    [[nodiscard]] BF_INLINE Box cells() const { return Box::of_size(size(), lo); }
};

/// A cell, with how many cells of its tile lie below and above it on each axis.
struct CellInTile {
    Index index;
    Index room_below;
    Index room_above;
    /// The same within its column. These are constants to the compiler, which can then drop tests.
    Index column_below;
    Index column_above;
};

namespace detail {

template <int Axis, int Height, class Visit>
BF_INLINE void for_each_cell_of_column(const Tile& tile, int column, const Visit& visit) {
    const Index first = tile.indexer(column) * (Index::all(1) + Index::along(Axis, Height - 1));
    const Index last = tile.size() - Index::all(1);
    BF_UNROLL
    for (int step = 0; step < Height; ++step) {
        const Index below = Index::along(Axis, step);
        const Index at = first + below;
        visit(CellInTile{tile.lo + at, at, last - at, below, Index::along(Axis, Height - 1 - step)});
    }
}

}  // namespace detail

/// Calls `visit(CellInTile)` for the cells of a device tile that fall to one thread of its block. The tile was made
/// for that `Height` of columns along z.
template <int Height = short_column, class Visit>
BF_INLINE void for_each_cell_of_thread(const Tile& tile, int thread, int block_size, const Visit& visit) {
    if (thread >= tile.columns()) return;
    if constexpr (Height != no_column) {
        if (tile.column_z > 1) return detail::for_each_cell_of_column<2, Height>(tile, thread, visit);
        if (tile.column_y > 1) return detail::for_each_cell_of_column<1, short_column>(tile, thread, visit);
    }
    BF_NO_UNROLL
    for (int cell = thread; cell < tile.columns(); cell += block_size) {
        detail::for_each_cell_of_column<0, 1>(tile, cell, visit);
    }
}

/// Some cells of one of this rank's boxes.
struct Patch {
    /// The box's local number.
    int box = 0;
    Box region;
};

/// Appends tiles of `tile_size` that hold each cell of `region` once. Those at its high ends may be smaller.
void add_tiles(std::vector<Tile>& tiles, int box, const Box& region, Index tile_size, Index column = Index::all(1));

/// Tiles that hold each cell of `patches` once.
[[nodiscard]] std::vector<Tile> make_device_tiles(const std::vector<Patch>& patches, int block_size, int warp_size,
                                                  int column_height);
[[nodiscard]] std::vector<Tile> make_host_tiles(const std::vector<Patch>& patches);

}  // namespace boxfield
