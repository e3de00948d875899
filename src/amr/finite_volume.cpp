#include "boxfield/amr/finite_volume.hpp"

#include <fmt/core.h>

#include <array>
#include <limits>
#include <map>

#include "boxfield/support/error.hpp"

namespace boxfield::detail {
namespace {

/// Deep tiles repeat less work, and shallow ones keep all teams busy. A tile costs its planes and about one more.
int best_sweep_depth(const Layout& layout, int width, int height, int teams) {
    int best = 1;
    if (layout.domain().dimension() < 3) return best;
    std::int64_t least = std::numeric_limits<std::int64_t>::max();
    for (int depth = 1; depth <= 64; depth *= 2) {
        std::int64_t tiles = 0;
        int deepest = 1;
        for (int local = 0; local < layout.local_count(); ++local) {
            const Index size = layout.local_box(local).size();
            const int layers = ceil_divide(size.z, depth);
            tiles += product({ceil_divide(size.x, width), ceil_divide(size.y, height), layers});
            deepest = std::max(deepest, ceil_divide(size.z, layers));
        }
        const std::int64_t cost = ceil_divide<std::int64_t>(tiles, teams) * (deepest + 1);
        if (cost > least) continue;
        least = cost;
        best = depth;
    }
    return best;
}

}  // namespace

std::shared_ptr<const SweepTiles> sweep_tiles(const Layout& layout, Place place, int width, int height, int teams) {
    return layout.cache().get<SweepTiles>({place, width, height, teams}, [&] {
        const Index largest{width, height, best_sweep_depth(layout, width, height, teams)};
        SweepTiles tiles;
        std::map<Index, std::vector<Box>> parts_by_size;
        for (int local = 0; local < layout.local_count(); ++local) {
            const Box& box = layout.local_box(local);
            std::vector<Box>& parts = parts_by_size[box.size()];
            if (parts.empty()) parts = chop(Box::of_size(box.size()), largest);
            for (const Box& part : parts) tiles.patches.push_back({local, shift(part, box.lo)});
        }
        if (place == Place::device) tiles.on_device = layout.device().make_table(tiles.patches, place);
        return tiles;
    });
}

Place check_stage(std::string_view label, const Stage& stage, int components, int reach, Place where) {
    check_agreement(label, "out", stage.out, "in", stage.in);
    check_agreement(label, "out", stage.out, "start", stage.start);
    if (stage.out.centring() != Centring::cell()) {
        throw ArgumentError(fmt::format("{}: the fields must be cell-centred", label));
    }
    if (stage.out.components() != components) {
        throw ArgumentError(fmt::format("{}: the flux has {} components, but the fields have {}", label, components,
                                        stage.out.components()));
    }
    static_cast<void>(checked_layers(label, "the scheme's reach", Index::all(reach), "in", stage.in));
    const ByteRange out = stage.out.bytes();
    if (out.overlaps(stage.in.bytes())) throw ArgumentError(fmt::format("{}: out shares its data with in", label));
    if (out.overlaps(stage.start.bytes()) && out.first != stage.start.bytes().first) {
        throw ArgumentError(fmt::format("{}: out shares some of its components with start, but not all", label));
    }
    const std::array memories{stage.in.memory(), stage.start.memory(), stage.out.memory()};
    return stage.out.device().resolve(label, where, memories);
}

}  // namespace boxfield::detail
