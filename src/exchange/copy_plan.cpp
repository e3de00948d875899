#include "boxfield/exchange/copy_plan.hpp"

#include <algorithm>
#include <span>
#include <tuple>
#include <unordered_map>
#include <utility>

#include "layout/nearby.hpp"

namespace boxfield {
namespace {

/// The points of `parts` that are not in `holes`.
struct PointSet {
    std::vector<Box> parts;
    std::vector<Box> holes;

    void clear() {
        parts.clear();
        holes.clear();
    }
};

/// The points of one layout's boxes. It remembers the owned ones, which take a search to find.
class BoxPoints {
public:
    BoxPoints(const Partition& partition, Centring centring) : partition_(partition), centring_(centring) {}

    [[nodiscard]] Box valid(int id) const { return points_of(partition_.boxes()[id], centring_); }

    [[nodiscard]] std::span<const Box> owned(int id) {
        if (centring_ == Centring::cell()) return {&partition_.boxes()[id], 1};
        const auto [entry, is_new] = owned_.try_emplace(id);
        if (is_new) entry->second = partition_.owned_points(id, centring_);
        return entry->second;
    }

private:
    const Partition& partition_;
    Centring centring_;
    std::unordered_map<int, std::vector<Box>> owned_;
};

/// Finds the pieces between pairs of boxes. Senders and receivers both use it, so they agree.
class PieceFinder {
public:
    PieceFinder(const Partition& to, const Partition& from, const CopyRule& rule, FunctionRef<Box(int)> window)
        : rule_(rule), window_(window), to_(to, rule.centring), from_(from, rule.centring) {}

    void find(int to_box, int from_box, Index by, std::vector<CopyPiece>& pieces) {
        if (rule_.kind == CopyKind::move) {
            const Box all = grow(to_.valid(to_box), rule_.to_ghosts);
            if (to_box == from_box && by == Index{}) pieces.push_back({to_box, from_box, all, by});
            return;
        }
        if (to_box != wanting_box_) want(to_box);
        const Box valid = shift(from_.valid(from_box), by);
        const auto offer = [&](const Box& offered, bool are_ghosts, std::span<const Box> holes) {
            for (const Box& part : wanted_.parts) {
                const Box common = intersect(part, offered);
                if (common.empty()) continue;
                const auto cuts = [&](const Box& hole) { return overlap(hole, common); };
                if (holes.empty() && std::none_of(wanted_.holes.begin(), wanted_.holes.end(), cuts)) {
                    pieces.push_back({to_box, from_box, common, by, are_ghosts});
                    continue;
                }
                rest_.assign(1, common);
                for (const Box& hole : wanted_.holes) subtract(rest_, hole);
                for (const Box& hole : holes) subtract(rest_, shift(hole, by));
                for (const Box& region : rest_) pieces.push_back({to_box, from_box, region, by, are_ghosts});
            }
        };
        if (rule_.kind == CopyKind::ghost_sum) {
            return offer(grow(valid, rule_.from_ghosts), true, from_.owned(from_box));
        }
        for (const Box& owned : from_.owned(from_box)) offer(shift(owned, by), false, {});
        if (rule_.from_ghosts != Index{}) offer(grow(valid, rule_.from_ghosts), true, {{from_.valid(from_box)}});
    }

private:
    void want(int id) {
        wanting_box_ = id;
        wanted_.clear();
        const Box valid = to_.valid(id);
        if (rule_.kind == CopyKind::ghost_sum) {
            wanted_.parts.assign(to_.owned(id).begin(), to_.owned(id).end());
        } else if (rule_.faces_only) {
            for (int axis = 0; axis < 3; ++axis) {
                for (const Side side : {Side::low, Side::high}) {
                    wanted_.parts.push_back(beyond(valid, axis, side, rule_.to_ghosts[axis]));
                }
            }
        } else {
            wanted_.parts.push_back(grow(valid, rule_.to_ghosts));
            if (rule_.kind == CopyKind::ghost_fill) wanted_.holes.push_back(valid);
            if (rule_.kind == CopyKind::sync) wanted_.holes.assign(to_.owned(id).begin(), to_.owned(id).end());
        }
        for (Box& part : wanted_.parts) part = intersect(part, window_(id));
    }

    CopyRule rule_;
    FunctionRef<Box(int)> window_;
    BoxPoints to_;
    BoxPoints from_;
    int wanting_box_ = -1;
    PointSet wanted_;
    std::vector<Box> rest_;
};

constexpr auto no_window = [](int /*id*/) { return grow(Box{}, Index::all(2 * max_index)); };

/// A box of the destination whose window is empty gets nothing.
template <class Find>
CopyPlan plan_pairs(const Partition& to, const Partition& from, Index reach, FunctionRef<Box(int)> window,
                    const Find& find) {
    constexpr std::size_t usual_neighbours = 26;
    const int rank = to.rank();
    CopyPlan plan;
    plan.local.reserve(usual_neighbours * to.local_boxes().size());
    const auto around_destination = [&](int id) { return window(id).empty() ? Box{} : grow(to.boxes()[id], reach); };
    for_each_nearby(from, to.local_boxes(), around_destination, [&](int to_box, int from_box, Index by) {
        const int owner = from.owners()[from_box];
        find(to_box, from_box, by, owner == rank ? plan.local : plan.receives[owner]);
    });
    if (std::ssize(to.local_boxes()) < to.boxes().size()) {
        const auto around_source = [&](int id) { return grow(from.boxes()[id], reach); };
        for_each_nearby(to, from.local_boxes(), around_source, [&](int from_box, int to_box, Index by) {
            const int owner = to.owners()[to_box];
            if (owner != rank) find(to_box, from_box, -by, plan.sends[owner]);
        });
    }
    for (auto* messages : {&plan.sends, &plan.receives}) {
        std::erase_if(*messages, [](const auto& message) { return message.second.empty(); });
        for (auto& [peer, pieces] : *messages) std::sort(pieces.begin(), pieces.end(), applies_before);
    }
    return plan;
}

/// The usual plan, made quickly: boxes share no cells, so each gives the ghosts of another one whole piece.
CopyPlan plan_cell_ghosts(const Partition& partition, Index layers, FunctionRef<Box(int)> window) {
    const BoxList& boxes = partition.boxes();
    int wanting_box = -1;
    Box wanted;
    return plan_pairs(partition, partition, layers, window,
                      [&](int to_box, int from_box, Index by, std::vector<CopyPiece>& pieces) {
                          const Box& valid = boxes[to_box];
                          if (std::exchange(wanting_box, to_box) != to_box)
                              wanted = intersect(grow(valid, layers), window(to_box));
                          const Box region = intersect(wanted, shift(boxes[from_box], by));
                          if (!region.empty() && !overlap(region, valid))
                              pieces.push_back({to_box, from_box, region, by});
                      });
}

}  // namespace

bool applies_before(const CopyPiece& a, const CopyPiece& b) {
    if (a.to_box != b.to_box) return a.to_box < b.to_box;
    if (a.from_ghosts != b.from_ghosts) return a.from_ghosts;
    return std::tie(a.from_box, a.shift, a.region) < std::tie(b.from_box, b.shift, b.region);
}

std::span<const CopyPiece> pieces_for(const std::vector<CopyPiece>& pieces, int id) {
    const auto [first, end] =
        std::equal_range(pieces.begin(), pieces.end(), CopyPiece{.to_box = id},
                         [](const CopyPiece& a, const CopyPiece& b) { return a.to_box < b.to_box; });
    return {first, end};
}

CopyPlan plan_copy(const Partition& to, const Partition& from, const CopyRule& rule) {
    return plan_copy(to, from, rule, no_window);
}

CopyPlan plan_copy(const Partition& to, const Partition& from, const CopyRule& rule, FunctionRef<Box(int)> window) {
    // Boxes further apart than this, in cells, have no points in common.
    const Index reach = rule.to_ghosts + rule.from_ghosts + rule.centring.nodal;
    if (&to == &from && rule.kind == CopyKind::ghost_fill && reach == rule.to_ghosts && !rule.faces_only) {
        return plan_cell_ghosts(to, reach, window);
    }
    PieceFinder finder(to, from, rule, window);
    return plan_pairs(to, from, reach, window, [&](int to_box, int from_box, Index by, std::vector<CopyPiece>& pieces) {
        finder.find(to_box, from_box, by, pieces);
    });
}

CopyPlan plan_pieces(const Partition& to, const Partition& from, Index reach,
                     FunctionRef<void(int, int, Index, std::vector<CopyPiece>&)> find) {
    return plan_pairs(to, from, reach, no_window, find);
}

}  // namespace boxfield
