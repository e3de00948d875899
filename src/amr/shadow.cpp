#include "amr/shadow.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "amr/real_fields.hpp"
#include "boxfield/amr/levels.hpp"
#include "exchange/passage.hpp"

namespace boxfield {
namespace {

constexpr const char* from_coarse = "filling from the coarse level";

AnyField make_snapshots(const AnyField& coarse, const AnyField& fine, Index layers, const CoarseFineOptions& options) {
    detail::check_agreement(from_coarse, "coarse", coarse, "fine", fine, {.layout = false});
    detail::check_walls(from_coarse, options.walls, fine);
    with_real_type(from_coarse, fine, [](auto /*zero*/) {});
    if (options.snapshots < 1 || options.snapshots > 3) {
        throw ArgumentError(fmt::format("{}: snapshots is {}, but must be 1, 2 or 3", from_coarse, options.snapshots));
    }
    return {coarsened(fine.layout(), ratio_between(coarse.layout().domain(), fine.layout().domain())),
            fine.element_type(),
            {.components = options.snapshots * fine.components(),
             .ghosts = layers + Index::all(1),
             .centring = fine.centring(),
             .memory = fine.memory()}};
}

std::int64_t arriving_points(const CopyPlan& plan) {
    std::int64_t points = 0;
    for_each_piece(plan.local, plan.receives, [&](const CopyPiece& piece) { points += piece.region.count(); });
    return points;
}

/// Where there is no rule, the walls of a shadow extrapolate: it has no stored values to fall back on.
Walls with_extrapolation(const Walls& walls) {
    Walls all(Wall::extrapolate_linear());
    for (const auto& [axis, side, components, wall] : walls.rules()) {
        all.set(axis, side, wall.kind == Wall::Kind::as_stored ? Wall::extrapolate_linear() : wall, components);
    }
    return all;
}

}  // namespace

Shadow::Shadow(const AnyField& coarse, const AnyField& fine, Index layers, const CellsOfBox& cells,
               const CoarseFineOptions& options)
    : interpolation_(options.interpolation),
      walls_(with_extrapolation(options.walls)),
      coarse_layout_(coarse.layout()),
      coarse_ghosts_(coarse.ghosts()),
      components_(fine.components()),
      snapshots_(make_snapshots(coarse, fine, layers, options)),
      taken_(options.snapshots),
      weights_(fine.context(), {1}, fine.memory()) {
    const Layout& layout = snapshots_.layout();
    const Centring centring = fine.centring();
    const Place place = detail::place_of(from_coarse, fine);

    // One box around all that a fine box needs makes few pieces, and so a quick plan.
    std::vector<std::optional<Box>> windows(layout.boxes().size());
    const Box inside = detail::WallFinder(layout.domain(), centring).inside;
    const auto add_window = [&](int id, const std::vector<Box>& needed) {
        Box window;
        for (const Box& part : needed) window = hull(window, grow(part, layout.domain().on_used_axes(Index::all(1))));
        return windows[id].emplace(needed.empty() ? window : intersect(points_of(window, centring), inside));
    };
    std::vector<Patch> parents;
    std::int64_t wanted = 0;
    for (int local = 0; local < layout.local_count(); ++local) {
        const int id = layout.local_boxes()[local];
        const std::vector<Box> needed = cells(id);
        wanted += add_window(id, needed).count();
        for (auto part = needed.begin(); part != needed.end(); ++part) {
            std::vector<Box> points{points_of(*part, centring)};
            for (auto earlier = needed.begin(); centring != Centring::cell() && earlier != part; ++earlier) {
                subtract(points, points_of(*earlier, centring));
            }
            for (const Box& region : points) parents.push_back({local, region});
        }
    }
    parents_.emplace(layout.device(), place, parents);

    const CopyRule rule{.kind = CopyKind::copy, .centring = centring, .to_ghosts = snapshots_.ghosts()};
    const CopyPlan plan = plan_copy(layout.partition(), coarse_layout_.partition(), rule,
                                    [&](int id) { return windows[id] ? *windows[id] : add_window(id, cells(id)); });
    if (layout.context().communicator().any(arriving_points(plan) != wanted)) {
        throw on_all_ranks(ArgumentError(fmt::format(
            "{}: fine is not properly nested: the boxes of coarse must cover {} of their cells around its boxes",
            from_coarse, to_string(snapshots_.ghosts()))));
    }
    route_ = std::make_shared<Route>(plan, snapshots_, coarse, rule, place);
}

void Shadow::take(const AnyField& coarse, int snapshot) {
    if (snapshot < 0 || snapshot >= std::ssize(taken_)) {
        throw ArgumentError(fmt::format("take: snapshot is {}, but there are {}", snapshot, taken_.size()));
    }
    AnyField values = snapshots_.slice({snapshot * components_, components_});
    detail::check_agreement("take", "coarse", coarse, "the fine field", values, {.layout = false});
    const Memory memories[] = {coarse.memory(), values.memory()};
    const Place place = values.device().resolve("take", parents_->place(), memories);
    if (coarse.layout() != coarse_layout_ || coarse.ghosts() != coarse_ghosts_) {
        throw ArgumentError("take: coarse has another layout or ghost width than the field that this was made for");
    }
    run_route(route_, values, coarse, place);
    detail::apply_walls(values, {}, walls_, values.ghosts(),
                        /*faces_only=*/false, place);
    taken_[snapshot] = true;
}

void Shadow::set_weights(const SnapshotWeights& weights) {
    for (int snapshot = 0; snapshot < std::ssize(weights); ++snapshot) {
        if (weights[snapshot] == 0 || (snapshot < std::ssize(taken_) && taken_[snapshot])) continue;
        throw ArgumentError(fmt::format("fill: snapshot {} has a weight, but was not taken", snapshot));
    }
    weights_.set(weights);
}

void Shadow::interpolate(AnyField& fine, bool into_ghosts) const {
    interpolation_.run({fine, snapshots_, weights_, *parents_, into_ghosts});
}

}  // namespace boxfield
