#include "boxfield/amr/flux_register.hpp"

#include <algorithm>
#include <optional>
#include <unordered_map>

#include "amr/gaps.hpp"
#include "boxfield/amr/levels.hpp"
#include "boxfield/field/algebra.hpp"
#include "boxfield/support/error.hpp"
#include "exchange/passage.hpp"

namespace boxfield {
namespace {

/// The coarse cells that touch a face of each fine box and are not under another, each found once.
class Rims {
public:
    explicit Rims(const Layout& coarsened_fine)
        : find_(face_rim_cells(coarsened_fine)), known_(coarsened_fine.boxes().size()) {}

    const std::vector<Box>& of(int id) { return known_[id] ? *known_[id] : known_[id].emplace(find_(id)); }

private:
    CellsOfBox find_;
    std::vector<std::optional<std::vector<Box>>> known_;
};

/// Pieces that are marked `from_ghosts` carry the fine level's sums. The others carry the coarse level's, which are
/// where the coarse cells are.
CopyPlan plan_reflux(const Layout& coarse, const Layout& fine) {
    Rims rims(fine);
    CopyPlan plan = plan_pieces(coarse.partition(), fine.partition(), fine.domain().on_used_axes(Index::all(1)),
                                [&](int to_box, int from_box, Index by, std::vector<CopyPiece>& pieces) {
                                    for (const Box& rim : rims.of(from_box)) {
                                        const Box cells = intersect(coarse.boxes()[to_box], shift(rim, by));
                                        if (!cells.empty()) pieces.push_back({to_box, from_box, cells, by, true});
                                    }
                                });
    std::int64_t missing = 0;
    for (const int id : fine.local_boxes()) {
        for (const Box& rim : rims.of(id)) missing += rim.count();
    }
    std::vector<CopyPiece> arriving;
    for_each_piece(plan.local, plan.receives, [&](const CopyPiece& piece) { arriving.push_back(piece); });
    for (CopyPiece& piece : arriving) {
        missing -= piece.region.count();
        piece.from_ghosts = false;
        plan.local.push_back(piece);
    }
    if (coarse.context().communicator().sum(missing) == 0) return plan;
    throw on_all_ranks(ArgumentError("FluxRegister: fine is not properly nested: no coarse box is beside part of it"));
}

/// The pieces whose sums this rank keeps.
std::vector<const CopyPiece*> own_pieces(const CopyPlan& plan) {
    std::vector<const CopyPiece*> own;
    for_each_piece(plan.local, plan.sends, [&](const CopyPiece& piece) { own.push_back(&piece); });
    return own;
}

/// A field with one row of `count` values on each rank.
Field<double> make_rows(const Field<double>& like, std::int64_t count) {
    const Context& context = like.context();
    const std::vector<std::int64_t> counts = context.communicator().all_gather(std::max<std::int64_t>(count, 1));
    const std::int64_t longest = *std::max_element(counts.begin(), counts.end());
    if (longest > max_index) throw on_all_ranks(ArgumentError("FluxRegister: a rank has more than 2^29 faces"));
    std::vector<Box> rows;
    BalanceOptions options;
    for (int rank = 0; rank < context.ranks(); ++rank) {
        rows.push_back(Box::of_size({static_cast<int>(counts[rank]), 1, 1}, {0, rank, 0}));
        options.owners.push_back(rank);
    }
    return Field<double>(Layout(context, {.cells = {static_cast<int>(longest), context.ranks()}}, rows, options),
                         {.components = like.components(), .memory = like.memory()});
}

detail::RimPatch rim_patch(const CopyPiece& piece, const Box& fine_box, const Placement& sums, int box) {
    const Index cell = piece.region.lo - piece.shift;
    int axis = 0;
    while (cell[axis] >= fine_box.lo[axis] && cell[axis] <= fine_box.hi[axis]) ++axis;
    return {sums, box, axis, cell[axis] > fine_box.hi[axis] ? 1 : -1};
}

}  // namespace

struct FluxRegister::State {
    Field<double> sums;
    Index coarse_ghosts;
    /// Coarse, then fine.
    std::vector<detail::RimSide> sides;
    std::shared_ptr<const Route> route;
};

FluxRegister::FluxRegister(const Field<double>& coarse, const Layout& fine) {
    if (coarse.centring() != Centring::cell() || coarse.context() != fine.context()) {
        throw ArgumentError("FluxRegister: coarse must be cell-centred, and on the context of fine");
    }
    const Domain& domain = coarse.layout().domain();
    const Index ratio = ratio_between(domain, fine.domain());
    const Layout& shadow = coarsened(fine, ratio);
    const Place place = detail::place_of("FluxRegister", coarse);
    const CopyPlan plan = plan_reflux(coarse.layout(), shadow);

    const std::vector<const CopyPiece*> pieces = own_pieces(plan);
    std::int64_t count = 0;
    for (const CopyPiece* piece : pieces) count += piece->region.count();
    state_ = std::make_unique<State>(State{make_rows(coarse, count), coarse.ghosts()});
    std::int64_t next = state_->sums.shape().placement(0).offset(state_->sums.valid_box(0).lo);
    std::unordered_map<const CopyPiece*, Placement> sums_of;

    for (const bool is_fine : {false, true}) {
        const Layout& layout = is_fine ? fine : coarse.layout();
        std::vector<detail::RimPatch> rim;
        std::vector<Patch> patches;
        for (const CopyPiece* piece : pieces) {
            if (piece->from_ghosts != is_fine) continue;
            const Placement sums = sums_of[piece] = Placement::dense(piece->region, next);
            next += piece->region.count();
            // Each side works in the indices of its own box, not those of a periodic image.
            const Index by = is_fine ? piece->shift : Index{};
            patches.push_back({static_cast<int>(rim.size()), shift(piece->region, -by)});
            rim.push_back(rim_patch(*piece, shadow.boxes()[piece->from_box], sums.from(by),
                                    layout.partition().local_number(is_fine ? piece->from_box : piece->to_box)));
        }
        std::array<double, 3> scales{};
        for (int axis = 0; axis < 3; ++axis) {
            scales[axis] = (is_fine ? ratio[axis] / static_cast<double>(product(ratio)) : -1) / domain.cell_size(axis);
        }
        state_->sides.push_back({{layout.device(), place, patches},
                                 layout.device().make_table(rim, place),
                                 state_->sums.slice({}),
                                 is_fine ? ratio : Index::all(1),
                                 scales,
                                 layout});
    }
    state_->route = std::make_shared<Route>(
        plan, coarse, [&](const CopyPiece& piece) { return sums_of.at(&piece); }, CopyRule{.kind = CopyKind::add},
        place);
}

FluxRegister::FluxRegister(FluxRegister&&) noexcept = default;
FluxRegister& FluxRegister::operator=(FluxRegister&&) noexcept = default;
FluxRegister::~FluxRegister() = default;

FluxFeed FluxRegister::coarse(double duration) const { return {state_->sides.front(), duration}; }

FluxFeed FluxRegister::fine(double duration) const { return {state_->sides.back(), duration}; }

void FluxRegister::reflux(Field<double>& coarse) {
    const detail::RimSide& side = state_->sides.front();
    detail::check_agreement("reflux", "coarse", coarse, "the register", state_->sums, {.layout = false});
    if (coarse.layout() != side.layout || coarse.ghosts() != state_->coarse_ghosts) {
        throw ArgumentError("reflux: coarse has another layout or ghost width than the field that this was made for");
    }
    const Memory memories[] = {coarse.memory(), state_->sums.memory()};
    run_route(state_->route, coarse, state_->sums, coarse.device().resolve("reflux", side.cells.place(), memories));
    fill(state_->sums);
}

}  // namespace boxfield
