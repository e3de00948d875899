#include "boxfield/amr/coarse_fine.hpp"

#include <fmt/core.h>

#include "amr/face_divergence.hpp"
#include "amr/shadow.hpp"
#include "amr/staggered_fields.hpp"
#include "boxfield/amr/levels.hpp"
#include "boxfield/exchange/ghosts.hpp"
#include "boxfield/exchange/redistribute.hpp"
#include "boxfield/support/error.hpp"
#include "field/argument_checks.hpp"

namespace boxfield {
namespace {

// Levels that are rebuilt every few steps do not live long enough to repay a recording.
constexpr int fills_before_recording = 8;

Index ratio_of(const AnyField& coarse, const AnyField& fine) {
    return ratio_between(coarse.layout().domain(), fine.layout().domain());
}

Index coarse_layers(const AnyField& fine, Index ratio) {
    return coarsen(Box{-fine.ghosts(), {}}, ratio).size() - Index::all(1);
}

detail::PatchLoop loop_over(const Layout& layout, const CellsOfBox& cells, Place place) {
    std::vector<Patch> patches;
    for (int local = 0; local < layout.local_count(); ++local) {
        for (const Box& part : cells(layout.local_boxes()[local])) patches.push_back({local, part});
    }
    return {layout.device(), place, patches};
}

CellsOfBox cells_to_fill(const AnyField& fine, const AnyField* before, Index ratio) {
    return new_cells(coarsened(fine.layout(), ratio),
                     before != nullptr ? &coarsened(before->layout(), ratio) : nullptr);
}

Index face_ratio(std::string_view operation, const FaceField& coarse, const FaceField& fine,
                 std::vector<Walls>& walls) {
    check_face_field(operation, "coarse", coarse);
    check_face_field(operation, "fine", fine);
    if (!walls.empty() && walls.size() != fine.size()) {
        throw ArgumentError(
            fmt::format("{}: walls has {} entries for {} fields", operation, walls.size(), fine.size()));
    }
    walls.resize(fine.size());
    return ratio_of(coarse[0], fine[0]);
}

detail::PatchLoop rim_loop(const AnyField& fine, Index ratio) {
    const Index layers = coarse_layers(fine, ratio);
    if (layers * ratio != fine.ghosts()) {
        throw ArgumentError(fmt::format("FaceGhostFiller: fine has {} ghosts, which is no multiple of the ratio {}",
                                        to_string(fine.ghosts()), to_string(ratio)));
    }
    const Layout& layout = coarsened(fine.layout(), ratio);
    return loop_over(layout, rim_cells(layout, layers), detail::place_of("FaceGhostFiller", fine));
}

}  // namespace

struct GhostFiller::State {
    Layout layout;
    FieldOptions options;
    GhostOptions same_level;
    Shadow shadow;
    int fills = 0;
    std::optional<Sequence> recorded;
};

GhostFiller::GhostFiller(const AnyField& coarse, const AnyField& fine, CoarseFineOptions options) {
    const Index ratio = ratio_of(coarse, fine);
    const Index layers = coarse_layers(fine, ratio);
    Shadow shadow(coarse, fine, layers, rim_cells(coarsened(fine.layout(), ratio), layers), options);
    state_ = std::make_unique<State>(
        State{fine.layout(), fine.options(), {.walls = std::move(options.walls)}, std::move(shadow)});
}

GhostFiller::GhostFiller(GhostFiller&&) noexcept = default;
GhostFiller& GhostFiller::operator=(GhostFiller&&) noexcept = default;
GhostFiller::~GhostFiller() = default;

void GhostFiller::take(const AnyField& coarse, int snapshot) { state_->shadow.take(coarse, snapshot); }

void GhostFiller::fill(FieldRef fine, const SnapshotWeights& weights) {
    State& state = *state_;
    if (const char* difference = first_difference(*fine, state.layout, state.options, state.shadow.element_type())) {
        throw ArgumentError(
            std::string("GhostFiller::fill: fine is unlike the field that this was made for: it has another ") +
            difference);
    }
    state.shadow.set_weights(weights);
    // Shared points that the level's own boxes have too get their values from those, so the copies come second.
    const auto steps = [&] {
        state.shadow.interpolate(*fine, /*into_ghosts=*/true);
        fill_ghosts(fine, state.same_level);
    };
    Device& device = fine->device();
    if (fine->memory() != Memory::device || device.recording() != nullptr || ++state.fills <= fills_before_recording) {
        return steps();
    }
    const std::vector ranges{fine->bytes()};
    if (!state.recorded) state.recorded.emplace(device, "fill ghosts from two levels", ranges, steps);
    state.recorded->replay(ranges);
}

void fill_level(FieldRef fine, const AnyField& coarse, const AnyField* before, const CoarseFineOptions& options) {
    if (before != nullptr) {
        detail::check_agreement("fill_level", "fine", *fine, "before", *before, {.layout = false});
        if (before->layout().domain() != fine->layout().domain()) {
            throw ArgumentError("fill_level: fine and before are on different domains");
        }
    }
    Shadow shadow(coarse, *fine, {}, cells_to_fill(*fine, before, ratio_of(coarse, *fine)),
                  {.interpolation = options.interpolation, .walls = options.walls});
    shadow.take(coarse, 0);
    shadow.interpolate(*fine, /*into_ghosts=*/false);
    if (before != nullptr) parallel_copy(fine, *before);
}

FaceGhostFiller::FaceGhostFiller(const FaceField& coarse, const FaceField& fine, std::vector<Walls> walls,
                                 int snapshots)
    : ratio_(face_ratio("FaceGhostFiller", coarse, fine, walls)),
      walls_(std::move(walls)),
      rim_(rim_loop(fine[0], ratio_)) {
    for (std::size_t axis = 0; axis < fine.size(); ++axis) {
        fillers_.emplace_back(coarse[axis], fine[axis],
                              CoarseFineOptions{.walls = walls_[axis], .snapshots = snapshots});
    }
}

void FaceGhostFiller::take(const FaceField& coarse, int snapshot) {
    check_face_field("take", "coarse", coarse);
    for (std::size_t axis = 0; axis < fillers_.size(); ++axis) fillers_[axis].take(coarse.at(axis), snapshot);
}

void FaceGhostFiller::fill(FaceField& fine, const SnapshotWeights& weights) {
    check_face_field("fill", "fine", fine);
    for (std::size_t axis = 0; axis < fillers_.size(); ++axis) fillers_[axis].fill(fine.at(axis), weights);
    spread_divergence(fine, ratio_, rim_);
    for (std::size_t axis = 0; axis < fillers_.size(); ++axis) {
        detail::apply_walls(fine[axis], {}, walls_[axis], fine[axis].ghosts(), /*faces_only=*/false, rim_.place());
    }
}

void fill_level(FaceField& fine, const FaceField& coarse, const FaceField* before, std::vector<Walls> walls) {
    const Index ratio = face_ratio("fill_level", coarse, fine, walls);
    if (before != nullptr) check_face_field("fill_level", "before", *before);
    const auto part_before = [&](std::size_t axis) { return before != nullptr ? &before->at(axis) : nullptr; };
    for (std::size_t axis = 0; axis < fine.size(); ++axis) {
        fill_level(fine[axis], coarse[axis], part_before(axis), {.walls = walls[axis]});
    }
    spread_divergence(fine, ratio,
                      loop_over(fine[0].layout(), cells_to_fill(fine[0], part_before(0), ratio),
                                detail::place_of("fill_level", fine[0])));
}

}  // namespace boxfield
