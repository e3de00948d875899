#include "boxfield/field/tile.hpp"

#include <algorithm>
#include <limits>
#include <map>

namespace boxfield {
namespace {

// Rows are cut at whole sectors of any element type.
constexpr int row_granule = 8;
constexpr int max_host_row = 1024;

/// The size of equal parts of `length` that are at most `most` long and, if there are several, whole granules.
int even_part(int length, int most, int granule = 1) {
    if (length <= most) return length;
    return round_up(ceil_divide(length, ceil_divide(length, most / granule * granule)), granule);
}

/// How many columns a device tile has along each axis, to cover `columns` with few idle threads.
Index columns_per_tile(Index columns, int block_size, int warp_size, int widest) {
    const int width = even_part(columns.x, std::min(widest, block_size), row_granule);
    Index best;
    std::int64_t best_cost = std::numeric_limits<std::int64_t>::max();
    for (int tallest = std::min(columns.y, block_size / width); tallest >= 1; --tallest) {
        const int height = even_part(columns.y, tallest);
        const int depth = even_part(columns.z, block_size / (width * height));
        // Starting a block costs about as much as one more warp.
        const std::int64_t cost = std::int64_t{ceil_divide(columns.y, height)} * ceil_divide(columns.z, depth) *
                                  (ceil_divide(width * height * depth, warp_size) + 1);
        if (cost >= best_cost) continue;
        best_cost = cost;
        best = {width, height, depth};
    }
    return best;
}

Index host_tile_size(Index size) {
    // With its neighbours and a few fields, a tile stays in the second-level cache.
    constexpr int cells = SmallIndexer::limit;
    const int width = even_part(size.x, max_host_row, row_granule);
    const int rows = cells / width;
    // Whole planes are one stretch of memory, but a stencil on a thin tile reads many more neighbours than cells.
    constexpr int fewest_planes = 4;
    const int depth = even_part(size.z, std::max(fewest_planes, rows / size.y));
    return {width, even_part(size.y, rows / depth), depth};
}

}  // namespace

void add_tiles(std::vector<Tile>& tiles, int box, const Box& region, Index tile_size, Index column) {
    const Index size = region.size();
    const Index counts{ceil_divide(size.x, tile_size.x), ceil_divide(size.y, tile_size.y),
                       ceil_divide(size.z, tile_size.z)};
    for_each_index(Box::of_size(counts), [&](Index part) {
        tiles.emplace_back(box, intersect(region, Box::of_size(tile_size, region.lo + part * tile_size)), column);
    });
}

std::vector<Tile> make_device_tiles(const std::vector<Patch>& patches, int block_size, int warp_size,
                                    int column_height) {
    std::vector<Tile> tiles;
    std::map<std::pair<Index, int>, Index> chosen;
    for (auto [box, rest] : patches) {
        // Columns along z take what they can, then columns along y, then single cells.
        for (int axis = 2; axis >= 0 && !rest.empty(); --axis) {
            const int height = axis == 2 ? std::max(column_height, short_column) : axis == 1 ? short_column : 1;
            const Index column = Index::all(1) + Index::along(axis, height - 1);
            Index columns = rest.size();
            columns[axis] /= height;
            if (columns[axis] == 0) continue;
            const auto [choice, is_new] = chosen.try_emplace({columns, axis});
            if (is_new) {
                // Long rows suit the memory best, but a stencil on a flat tile reads many more neighbours than cells.
                const int threads = axis == 0 ? short_column * block_size : block_size;
                const int widest = axis == 0 ? threads : height == tall_column ? 32 : 64;
                choice->second = columns_per_tile(columns, threads, warp_size, widest);
            }
            add_tiles(tiles, box, Box::of_size(columns * column, rest.lo), choice->second * column,
                      column_height == no_column ? Index::all(1) : column);
            rest.lo[axis] += columns[axis] * height;
        }
    }
    return tiles;
}

std::vector<Tile> make_host_tiles(const std::vector<Patch>& patches) {
    std::vector<Tile> tiles;
    for (const auto& [box, region] : patches) {
        if (!region.empty()) add_tiles(tiles, box, region, host_tile_size(region.size()));
    }
    return tiles;
}

}  // namespace boxfield
