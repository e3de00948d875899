#pragma once

#include <map>
#include <memory>

#include "boxfield/exchange/copy_plan.hpp"
#include "boxfield/field/field.hpp"
#include "exchange/ghost_patterns.hpp"
#include "field/copy_table.hpp"

namespace boxfield {

/// Calls `visit(piece)` for a plan's local pieces, and then for those of its sends or receives.
template <class Visit>
void for_each_piece(const std::vector<CopyPiece>& local, const std::map<int, std::vector<CopyPiece>>& messages,
                    const Visit& visit) {
    for (const CopyPiece& piece : local) visit(piece);
    for (const auto& [peer, pieces] : messages) {
        for (const CopyPiece& piece : pieces) visit(piece);
    }
}

/// Where a local piece's values are in `from`, by the destination's indices.
[[nodiscard]] inline Placement source_of(const CopyPiece& piece, const AnyField& from) {
    return from.shape().placement(from.layout().partition().local_number(piece.from_box)).from(-piece.shift);
}

/// Calls `visit(piece, its place in its message)` for each piece in turn, and returns the points by peer.
std::map<int, std::int64_t> lay_out_messages(const std::map<int, std::vector<CopyPiece>>& messages,
                                             FunctionRef<void(const CopyPiece&, const CopyTable::Source&)> visit);

/// A copy plan as tables for two shapes at one place. It serves any fields of those shapes.
struct Route {
    /// The route is cached on the destination's layout.
    [[nodiscard]] static std::shared_ptr<const Route> between(const AnyField& to, const AnyField& from,
                                                              const CopyRule& rule, Place place);

    /// `unpacked`, if given, has the part to unpack of each piece that is received, in the order of the messages.
    Route(const CopyPlan& plan, const AnyField& to, const AnyField& from, const CopyRule& rule, Place place,
          std::span<const Box> unpacked = {});
    /// `source(piece)` tells where the values of a piece are, by the destination's indices.
    Route(const CopyPlan& plan, const AnyField& to, FunctionRef<Placement(const CopyPiece&)> source,
          const CopyRule& rule, Place place, std::span<const Box> unpacked = {});

    std::int64_t serial;
    std::int64_t points_per_piece;
    /// The points of one component that go to and come from each peer.
    std::map<int, std::int64_t> sends;
    std::map<int, std::int64_t> receives;
    CopyTable pack;
    /// The local copies are in one of these two.
    GhostPatterns repeated;
    CopyTable local;
    /// Sums do their local part here too, so that the order of their terms does not depend on the ranks.
    CopyTable unpack;
};

}  // namespace boxfield
