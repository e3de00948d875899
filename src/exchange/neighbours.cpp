#include "boxfield/exchange/neighbours.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "boxfield/support/error.hpp"
#include "boxfield/support/hash.hpp"
#include "exchange/halo_table.hpp"
#include "exchange/passage.hpp"

namespace boxfield::detail {
namespace {

/// A work table's tiles, with those that need no message first.
struct TileOrder {
    Buffer numbers;
    int early = 0;
};

/// Fetches the surroundings for all of a loop's stencil inputs together.
class StencilHalo final : public Halo {
public:
    struct Input {
        const AnyField* field;
        const Walls* walls;
        Reach reach;
        std::shared_ptr<const HaloTable> table;
        /// Where the loop's tiles learn of the messages. Null if they read none.
        std::shared_ptr<Late> messages;
    };

    void add(std::string_view label, Input input) {
        for (const Input& other : inputs_) {
            if (!other.field->bytes().overlaps(input.field->bytes())) continue;
            if (!other.reach.has_walls && !input.reach.has_walls) continue;
            throw ArgumentError(fmt::format("{}: two stencil inputs with walls share their data", label));
        }
        inputs_.push_back(std::move(input));
    }

    void run_around(const LoopPlan& plan, FunctionRef<void(TileRange)> run_tiles) override {
        const TileRange all = plan.all_tiles();
        const auto any_route = [&](auto test) {
            return std::any_of(inputs_.begin(), inputs_.end(),
                               [&](const Input& input) { return test(*input.table->route); });
        };
        if (plan.lead().context().ranks() == 1 &&
            !any_route([](const Route& route) { return !route.local.empty() || !route.repeated.empty(); })) {
            fill_walls(plan.place());
            return run_tiles(all);
        }

        std::vector<Leg> legs;
        for (const Input& input : inputs_) legs.emplace_back(input.table->route, *input.field, *input.field);
        Passage passage(std::move(legs), plan.place());
        for (std::size_t leg = 0; leg < inputs_.size(); ++leg) {
            if (inputs_[leg].messages) *inputs_[leg].messages = passage.incoming(leg);
        }
        TileRange late = all;
        passage.overlap_with([&] {
            if (!any_route([](const Route& route) { return !route.receives.empty(); })) return;
            const TileOrder& order = tile_order(plan);
            run_tiles({all.tiles, order.numbers.data<int>(), order.early});
            late = {all.tiles, order.numbers.data<int>() + order.early, all.count - order.early};
        });
        passage.finish();
        fill_walls(plan.place());
        run_tiles(late);
    }

private:
    void fill_walls(Place place) const {
        for (const Input& input : inputs_) {
            // A stencil's input is const for its valid points; its ghosts are scratch space.
            apply_walls(const_cast<AnyField&>(*input.field), {}, *input.walls, input.reach.layers,
                        input.reach.faces_only, place);
        }
    }

    [[nodiscard]] const TileOrder& tile_order(const LoopPlan& plan) const {
        std::uint64_t key = 0;
        for (const Input& input : inputs_) key = scramble(key ^ input.table->route->serial);
        const auto order = plan.lead().layout().cache().get<TileOrder>({key}, [&] {
            std::vector<int> numbers(plan.tiling()->tiles.size());
            std::iota(numbers.begin(), numbers.end(), 0);
            const auto late = std::stable_partition(numbers.begin(), numbers.end(), [&](int tile) {
                return std::none_of(inputs_.begin(), inputs_.end(),
                                    [&](const Input& input) { return input.table->waits[tile]; });
            });
            return TileOrder{plan.device().make_table(numbers, plan.place()), static_cast<int>(late - numbers.begin())};
        });
        plan.device().keep_for_recording(order);
        return *order;
    }

    std::vector<Input> inputs_;
};

Reach reach_of(const LoopPlan& plan, const AnyField& field, Index extent, bool is_star, const Walls& walls) {
    const Domain& domain = field.layout().domain();
    const Index grown = plan.options().grow;
    // 1 where the loop has one more point than the field, and -1 where it has one fewer.
    const Index surplus = plan.lead().centring().nodal - field.centring().nodal;
    extent = domain.on_used_axes(extent);
    Reach reach{
        .below = max(extent + min(surplus, {}), {}), .above = max(extent - max(surplus, {}), {}), .is_star = is_star};
    reach.layers = max(max(reach.below, reach.above + surplus) + grown, {});
    reach.can_read_in_place = grown == Index{} && all_at_most(surplus, {});
    reach.faces_only = is_star && reach.can_read_in_place;
    reach.has_walls = has_effect(walls, domain);
    return reach;
}

}  // namespace

NeighbourAccess bind_neighbours(LoopPlan& plan, const AnyField& field, Index extent, bool is_star, const Walls& walls) {
    if (plan.options().only != nullptr) {
        throw ArgumentError(fmt::format("{}: a loop over a selection cannot read neighbours", plan.label()));
    }
    const Reach reach = reach_of(plan, field, extent, is_star, walls);
    static_cast<void>(checked_layers(plan.label(), "the stencil's extent", reach.layers, "its input", field));
    check_walls(plan.label(), walls, field);
    const auto table = HaloTable::of(plan, field, reach);
    plan.device().keep_for_recording(table);
    const auto messages = table->message_numbers.empty() ? nullptr : std::make_shared<Late>();
    plan.device().keep_for_recording(messages);
    if (!plan.halo()) plan.halo() = std::make_unique<StencilHalo>();
    static_cast<StencilHalo&>(*plan.halo()).add(plan.label(), {&field, &walls, reach, table, messages});

    const int components = plan.by_component() ? 1 : field.components();
    return {.field = field.access(plan.place(), plan.by_component()),
            .directions = table->directions.data<Placement>(),
            .message_numbers = messages ? table->message_numbers.data() : nullptr,
            .messages = messages.get(),
            .below = reach.below,
            .above = reach.above,
            .staged_components = components,
            .scratch_offset = plan.reserve_scratch(table->most_staged * components * field.shape().element_bytes())};
}

}  // namespace boxfield::detail
