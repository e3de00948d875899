#include "exchange/route.hpp"

#include <algorithm>
#include <numeric>

#include "boxfield/support/error.hpp"
#include "exchange/arrivals.hpp"

namespace boxfield {
namespace {

bool adds(CopyKind kind) { return kind == CopyKind::add || kind == CopyKind::ghost_sum; }

bool overlaps(const CopyRule& rule) { return adds(rule.kind) || rule.from_ghosts != Index{}; }

/// The mean size of the plan's pieces.
std::int64_t usual_points(const CopyPlan& plan) {
    std::int64_t points = 0;
    std::int64_t count = 0;
    const auto add = [&](const CopyPiece& piece) {
        points += piece.region.count();
        ++count;
    };
    for_each_piece(plan.local, plan.sends, add);
    for_each_piece({}, plan.receives, add);
    return count > 0 ? points / count : 0;
}

/// Of the arrivals at a point, a sum takes all, in a fixed order, and a copy the last.
void append_overlapping(std::vector<Arrival>& arrivals, const AnyField& to, bool is_sum, CopyTable& table) {
    std::sort(arrivals.begin(), arrivals.end(),
              [](const Arrival& a, const Arrival& b) { return applies_before(*a.piece, *b.piece); });
    Overlay overlay;
    for (auto first = arrivals.begin(), end = first; first != arrivals.end(); first = end) {
        while (end != arrivals.end() && end->piece->to_box == first->piece->to_box) ++end;
        const Placement& destination = to.shape().placement(to.layout().partition().local_number(first->piece->to_box));
        overlay.for_each_region({first, end}, [&](const Box& region, std::span<const CopyTable::Source> sources) {
            table.append(region, destination, is_sum ? sources : sources.last(1));
        });
    }
}

}  // namespace

std::map<int, std::int64_t> lay_out_messages(const std::map<int, std::vector<CopyPiece>>& messages,
                                             FunctionRef<void(const CopyPiece&, const CopyTable::Source&)> visit) {
    if (messages.size() >= CopyItem::gaps) {
        throw Error("a rank would exchange data with more than 65,534 others");
    }
    std::map<int, std::int64_t> points;
    for (const auto& [peer, pieces] : messages) {
        std::int64_t& position = points[peer];
        for (const CopyPiece& piece : pieces) {
            visit(piece, CopyTable::Source{Placement::dense(piece.region, position), static_cast<int>(points.size())});
            position += piece.region.count();
        }
    }
    return points;
}

std::shared_ptr<const Route> Route::between(const AnyField& to, const AnyField& from, const CopyRule& rule,
                                            Place place) {
    const CacheKey key{from.layout().serial(), place,          to.shape().element_bytes(), to.ghosts(),
                       from.ghosts(),          rule.kind,      rule.centring.nodal,        rule.to_ghosts,
                       rule.from_ghosts,       rule.faces_only};
    const auto make = [&] {
        return Route(plan_copy(to.layout().partition(), from.layout().partition(), rule), to, from, rule, place);
    };
    return to.layout().cache().get<Route>(key, make, from.layout().lifetime());
}

Route::Route(const CopyPlan& plan, const AnyField& to, const AnyField& from, const CopyRule& rule, Place place,
             std::span<const Box> unpacked)
    : Route(
          plan, to, [&](const CopyPiece& piece) { return source_of(piece, from); }, rule, place, unpacked) {}

Route::Route(const CopyPlan& plan, const AnyField& to, FunctionRef<Placement(const CopyPiece&)> source,
             const CopyRule& rule, Place place, std::span<const Box> unpacked)
    : serial(to.context().next_serial()),
      points_per_piece(usual_points(plan)),
      pack(CopyMode::pack, place, points_per_piece),
      local(CopyMode::copy, place, points_per_piece),
      unpack(adds(rule.kind) ? CopyMode::add : CopyMode::copy, place, points_per_piece) {
    const auto destination = [&](const CopyPiece& piece) {
        return to.shape().placement(to.layout().partition().local_number(piece.to_box));
    };
    sends = lay_out_messages(plan.sends, [&](const CopyPiece& piece, const CopyTable::Source& in_message) {
        pack.append(piece.region, in_message.placement, {source(piece), in_message.message});
    });
    std::vector<Arrival> arrivals;
    std::size_t received = 0;
    receives = lay_out_messages(plan.receives, [&](const CopyPiece& piece, const CopyTable::Source& in_message) {
        if (overlaps(rule)) return arrivals.push_back({&piece, in_message});
        unpack.append(unpacked.empty() ? piece.region : unpacked[received++], destination(piece), in_message);
    });

    if (overlaps(rule)) {
        for (const CopyPiece& piece : plan.local) arrivals.push_back({&piece, {source(piece)}});
        append_overlapping(arrivals, to, adds(rule.kind), unpack);
    } else if (place == Place::device && rule.kind == CopyKind::ghost_fill) {
        const auto find_arrivals = [&](int box, std::vector<Arrival>& found) {
            found.clear();
            for (const CopyPiece& piece : pieces_for(plan.local, to.layout().local_boxes()[box]))
                found.push_back({&piece, {source(piece)}});
        };
        std::vector<int> boxes(to.layout().local_count());
        std::iota(boxes.begin(), boxes.end(), 0);
        repeated.take_repeated(boxes, find_arrivals, to.shape(), to.device());
        GapJoiner joiner(to.shape(), rule.to_ghosts);
        for (const int box : boxes) {
            find_arrivals(box, arrivals);
            joiner.append(arrivals, box, local);
        }
    } else {
        local.reserve(plan.local.size());
        for (const CopyPiece& piece : plan.local) local.append(piece.region, destination(piece), {source(piece)});
    }
    for (CopyTable* table : {&pack, &local, &unpack}) table->upload(to.device());
}

}  // namespace boxfield
