#include "exchange/halo_table.hpp"

#include <algorithm>

#include "boxfield/exchange/neighbours.hpp"
#include "exchange/suppliers.hpp"

namespace boxfield {
namespace {

/// Whether reading other boxes directly is faster than copying ghosts. On a device it is not where each thread would
/// have to choose among 27 boxes; on the host, where rows are long and their ghosts few.
bool reads_in_place(Place place, const Box& valid, const Reach& reach) {
    constexpr int wide_box = 48;
    return reach.can_read_in_place && (place == Place::device ? reach.is_star : valid.size().x < wide_box);
}

/// Walls are filled from a box's own storage, so the points that they mirror must be there.
bool walls_read_ghosts(const Box& valid, const Box& inside, const Reach& reach) {
    if (!reach.has_walls || inside.contains(grow(valid, reach.layers))) return false;
    if (!reach.faces_only) return true;
    for (int axis = 0; axis < 3; ++axis) {
        const int layers = reach.layers[axis];
        for (const int gap : {valid.lo[axis] - inside.lo[axis], inside.hi[axis] - valid.hi[axis]}) {
            if (gap < layers && (gap > 0 || valid.size()[axis] <= layers)) return true;
        }
    }
    return false;
}

HaloTable make_table(const detail::LoopPlan& loop, const AnyField& field, const Reach& reach) {
    const Partition& partition = field.layout().partition();
    const Shape& shape = field.shape();
    const bool on_host = loop.place() == Place::host;
    const CopyRule rule{.centring = field.centring(), .to_ghosts = reach.layers, .faces_only = reach.faces_only};
    CopyPlan plan = plan_copy(partition, partition, rule);
    Suppliers suppliers(plan, field);
    const Box inside = detail::WallFinder(field.layout().domain(), field.centring()).inside;
    const int per_tile = detail::direction_count(reach.is_star);

    HaloTable table;
    std::vector<Placement> directions;
    directions.reserve(loop.tiling()->tiles.size() * per_tile);
    // A device's kernels know one address for each field, and would read pinned messages slowly.
    const bool reads_messages = on_host && !plan.receives.empty();
    if (reads_messages) table.message_numbers.resize(loop.tiling()->tiles.size() * per_tile);
    int current_box = -1;
    for (const Tile& tile : loop.tiling()->tiles) {
        const Box& valid = shape.valid_box(tile.box);
        if (std::exchange(current_box, tile.box) != tile.box) {
            suppliers.turn_to(partition.local_boxes()[tile.box]);
            if (walls_read_ghosts(valid, inside, reach)) suppliers.must_copy(grow(valid, reach.layers));
        }
        const std::size_t first = directions.size();
        directions.resize(first + per_tile, shape.placement(tile.box));
        bool waits = false;
        for_each_direction(reach.is_star, [&](Index direction) {
            // A kernel may step along an unused axis too, which must not change where it reads.
            const Box region = reach.towards(tile.cells(), partition.domain().on_used_axes(direction));
            if (valid.contains(region)) return;
            const bool in_place = reads_in_place(loop.place(), valid, reach);
            auto source = in_place ? suppliers.in_one_box(region) : std::nullopt;
            if (!source) {
                waits = waits || (reach.has_walls && !inside.contains(region)) || suppliers.needs_a_message(region);
                if (in_place && reads_messages) source = suppliers.in_one_message(region);
            }
            if (!source) return suppliers.must_copy(region);
            const std::size_t number = first + detail::direction_number(reach.is_star, direction);
            directions[number] = source->placement;
            if (reads_messages) table.message_numbers[number] = static_cast<std::uint16_t>(source->message);
        });
        table.waits.push_back(waits);
        if (on_host) {
            std::int64_t count = 0;
            static_cast<void>(staging_placement(tile.cells(), reach.below, reach.above, {}, count));
            table.most_staged = std::max(table.most_staged, count);
        }
    }
    for (std::size_t at = 0; at < plan.local.size(); ++at) plan.local[at].region = suppliers.copied()[at];
    std::erase_if(plan.local, [](const CopyPiece& piece) { return piece.region.empty(); });
    if (on_host || reach.is_star) table.directions = field.device().make_table(directions, loop.place());
    table.route = std::make_shared<Route>(plan, field, field, rule, loop.place(), suppliers.unpacked());
    return table;
}

}  // namespace

Box Reach::around(Box cells, Index direction, Index below, Index above) {
    for (int axis = 0; axis < 3; ++axis) {
        if (direction[axis] < 0) cells = beyond(cells, axis, Side::low, below[axis]);
        if (direction[axis] > 0) cells = beyond(cells, axis, Side::high, above[axis]);
    }
    return cells;
}

std::shared_ptr<const HaloTable> HaloTable::of(const detail::LoopPlan& plan, const AnyField& field,
                                               const Reach& reach) {
    const CacheKey key{plan.tiling()->serial, field.shape().element_bytes(),
                       field.ghosts(),        field.centring().nodal,
                       reach.below,           reach.above,
                       reach.is_star,         reach.has_walls};
    return plan.lead().layout().cache().get<HaloTable>(key, [&] { return make_table(plan, field, reach); });
}

}  // namespace boxfield
