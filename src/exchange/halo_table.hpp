#pragma once

#include <memory>
#include <vector>

#include "boxfield/field/loop_plan.hpp"
#include "exchange/route.hpp"

namespace boxfield {

/// What a loop reads of one field around each of its points.
struct Reach {
    Index below;
    Index above;
    bool is_star = true;
    /// The ghost layers that this takes, and whether it needs those at faces only.
    Index layers;
    bool faces_only = true;
    /// Whether the loop stays on the field's valid points, so that its tiles can read other boxes directly.
    bool can_read_in_place = true;
    bool has_walls = false;

    /// The points that a stencil on `cells` reads in a direction whose entries are -1, 0 or 1.
    [[nodiscard]] Box towards(const Box& cells, Index direction) const {
        return around(cells, direction, below, above);
    }
    [[nodiscard]] static Box around(Box cells, Index direction, Index below, Index above);
};

/// Calls `visit(direction)` for the tile itself and each direction in which a stencil can leave it.
template <class Visit>
void for_each_direction(bool is_star, const Visit& visit) {
    for_each_index(grow(Box{{}, {}}, Index::all(1)), [&](Index direction) {
        const Index squared = direction * direction;
        if (!is_star || squared.x + squared.y + squared.z <= 1) visit(direction);
    });
}

/// For one work table and one shape: where each tile finds its neighbours, and the copies for those that it cannot
/// read in place, in another box or in a message.
struct HaloTable {
    [[nodiscard]] static std::shared_ptr<const HaloTable> of(const detail::LoopPlan& plan, const AnyField& field,
                                                             const Reach& reach);

    Buffer directions;
    /// For each of `directions`, the message that it points into, or 0 for the field. Empty if all are 0.
    std::vector<std::uint16_t> message_numbers;
    std::shared_ptr<const Route> route;
    /// Whether each tile reads values that are there only after the messages have come.
    std::vector<bool> waits;
    /// The most points that a host tile and its surroundings have.
    std::int64_t most_staged = 0;
};

/// Where a host tile's points and surroundings go in scratch memory; `count` gets how much room that takes.
[[nodiscard]] Placement staging_placement(const Box& cells, Index below, Index above, const Placement& own,
                                          std::int64_t& count);

}  // namespace boxfield
