#pragma once

#include <algorithm>

#include "boxfield/field/loops.hpp"

namespace boxfield {
namespace detail {

/// The arguments and the kernel of a loop that has not been started.
template <class... ArgumentsThenKernel>
struct HeldLoop {
    std::tuple<const ArgumentsThenKernel&...> parts;

    void list_uses(std::vector<ArgumentUse>& uses) const {
        const auto add = [&](const auto& part) {
            if constexpr (LoopArgument<decltype(part)>) uses.push_back(part.use());
        };
        std::apply([&](const auto&... part) { (add(part), ...); }, parts);
    }
};

/// Throws ArgumentError unless loops with these plans and arguments can share a launch.
void check_joint_loops(std::span<LoopPlan* const> plans, std::span<const std::vector<ArgumentUse>> uses);

template <class Positions, class... Tiles>
struct JointTiles;

/// Each loop's tiles are spread evenly over the same turns, so all loops are at about the same place at any time, and
/// what one has read is still in cache for the others.
template <std::size_t... Positions, class... Tiles>
struct JointTiles<std::index_sequence<Positions...>, Tiles...> {
    static constexpr int loops = sizeof...(Tiles);

    Tuple<OneTilePerBlock<Tiles>...> parts;
    /// The tiles that each loop runs in a turn, times 2^32: at most one.
    std::uint64_t paces[loops];

    /// The tile of a loop that is due in a turn, or -1.
    [[nodiscard]] BF_INLINE int due(int loop, int turn) const {
        const std::uint64_t done = turn * paces[loop];
        return (done + paces[loop]) >> 32 > done >> 32 ? static_cast<int>(done >> 32) : -1;
    }

    BF_INLINE void operator()(const Thread& thread) const { (run_on_device<Positions>(thread), ...); }

    template <int Loop>
    BF_INLINE void run_on_device(Thread thread) const {
        if (thread.block % loops != Loop) return;
        thread.block = due(Loop, thread.block / loops);
        if (thread.block >= 0) get<Loop>(parts)(thread);
    }

    void run_on_host(int turn) const {
        Discard discard;
        const auto run = [&](const auto& part, int tile) {
            if (tile >= 0) part.tiles.run_on_host(tile, 0, nullptr, discard);
        };
        (run(get<Positions>(parts), due(Positions, turn)), ...);
    }
};

template <class... Tiles>
void submit_joint_loops(const LoopPlan& plan, const Tiles&... tiles) {
    const int turns = std::max({tiles.range.count...});
    if (turns == 0) return;
    const JointTiles<std::index_sequence_for<Tiles...>, Tiles...> joint{
        {OneTilePerBlock<Tiles>{tiles}...},
        {ceil_divide<std::uint64_t>(static_cast<std::uint64_t>(tiles.range.count) << 32, turns)...}};
    const LaunchShape shape{turns * joint.loops, plan.options().block_size};
    Device& device = plan.device();
    device.submit(plan.label(), step_at(plan.place()), [=, place = plan.place(), &device](Stream stream) {
        if (place == Place::device) return launch(stream, shape, joint);
        for_each_host_tile(device, turns, 1, 0, [&](int turn, int, std::byte*, int) { joint.run_on_host(turn); });
    });
}

/// Plans the loops from number `Next` on, and calls `use(tiles...)` while all plans are alive.
template <std::size_t Next, class Loops, class Use, class... Tiles>
void plan_joint_loops(std::string_view label, const LoopOptions& options, const Loops& loops, LoopPlan** plans,
                      const Use& use, const Tiles&... planned) {
    if constexpr (Next == std::tuple_size_v<Loops>) {
        use(planned...);
    } else {
        const auto go_on = [&](LoopPlan& plan, auto& tiles) {
            plans[Next] = &plan;
            tiles.range = plan.all_tiles();
            plan_joint_loops<Next + 1>(label, options, loops, plans, use, planned..., tiles);
        };
        std::apply([&](const auto&... parts) { plan_loop(label, options, /*by_component=*/false, go_on, parts...); },
                   std::get<Next>(loops).parts);
    }
}

}  // namespace detail

/// The arguments and the kernel of a `for_each_cell`, for `run_together`. It refers to them, so make it in that call.
template <detail::LoopArgument First, class... ArgumentsThenKernel>
[[nodiscard]] detail::HeldLoop<First, ArgumentsThenKernel...> loop(const First& first,
                                                                   const ArgumentsThenKernel&... rest) {
    return {{first, rest...}};
}

/// Runs several loops on one layout in one launch, side by side, so that a field that more than one of them reads
/// comes from memory once. Each has its own centring. None may use what another writes, nor take `neighbours`.
template <class... Loops>
void run_together(std::string_view label, const LoopOptions& options, const Loops&... loops) {
    std::vector<detail::ArgumentUse> uses[sizeof...(Loops)];
    auto* next = uses;
    (loops.list_uses(*next++), ...);
    detail::LoopPlan* plans[sizeof...(Loops)] = {};
    detail::plan_joint_loops<0>(label, options, std::tie(loops...), plans, [&](const auto&... tiles) {
        detail::check_joint_loops(plans, uses);
        detail::submit_joint_loops(*plans[0], tiles...);
    });
}
template <class... First, class... Loops>
void run_together(std::string_view label, const detail::HeldLoop<First...>& first, const Loops&... loops) {
    run_together(label, LoopOptions{}, first, loops...);
}

}  // namespace boxfield
