#pragma once

#include <optional>
#include <string_view>

#include "boxfield/amr/finite_volume_tile.hpp"
#include "boxfield/amr/stage.hpp"
#include "boxfield/field/reduce.hpp"

namespace boxfield {
namespace detail {

/// Tiles that hold each of a rank's cells once.
struct SweepTiles {
    std::vector<Patch> patches;
    Buffer on_device;
};

/// Tiles of up to `width` × `height` cells in a plane, as deep as is best when `teams` of them run at once.
[[nodiscard]] std::shared_ptr<const SweepTiles> sweep_tiles(const Layout& layout, Place place, int width, int height,
                                                            int teams);

/// Throws ArgumentError unless the fields of `stage` suit a scheme, and tells where it runs.
[[nodiscard]] Place check_stage(std::string_view label, const Stage& stage, int components, int reach, Place where);

/// The largest tile whose scratch memory fits in `Room` bytes.
template <int N, class Scheme, bool HasZ, std::size_t Room, int Width = 16, int Height = 16>
constexpr auto device_scratch() {
    using Scratch = TileScratch<N, Scheme, HasZ, Width, Height>;
    if constexpr (Scratch::bytes <= Room) {
        return Scratch{};
    } else {
        static_assert(Width * Height > 4, "the scheme's values do not fit in a device block's shared memory");
        return device_scratch<N, Scheme, HasZ, Room, Height, Width / 2>();
    }
}

template <class Scheme>
struct ReducerOf {
    using Type = Max<int>;
};
template <MeasuresCells Scheme>
struct ReducerOf<Scheme> {
    using Type = typename Scheme::Reducer;
};

/// The tiles of one stage, on a device or on the host.
template <int N, class Scheme, bool HasZ>
struct StageKernel {
    using Reducer = typename ReducerOf<Scheme>::Type;
    using State = typename Reducer::State;

    // A tile of one plane starts by waiting for memory. Many small blocks hide that best, if their scratch memory fits.
    static constexpr bool is_small = !HasZ && TileScratch<N, Scheme, HasZ, 16, 16>::bytes <= 26 << 10;
    static constexpr int threads = is_small ? 128 : 256;
    static constexpr int resident = is_small ? 8 : 3;

    using DeviceScratch =
        decltype(device_scratch<N, Scheme, HasZ, max_shared_bytes - reduction_bytes<State>(threads)>());
    using HostScratch = TileScratch<N, Scheme, HasZ, HasZ ? 64 : 128, 16>;

    StageArguments<Scheme> stage;
    const Patch* tiles;

    struct Collect {
        State& state;

        BF_INLINE void operator()(const typename Reducer::Value* values, int count) const {
            add_row<Reducer>(state, values, count);
        }
    };

    struct StoreIfMeasured {
        State* states;

        BF_INLINE void operator()(const Thread& thread, const State& state) const {
            if (states != nullptr) states[thread.block] = state;
        }
    };

    BF_INLINE void operator()(const Thread& thread, State& state) const {
        BlockTeam<threads> team(thread);
        TileSweep<N, Scheme, DeviceScratch>(stage, tiles[thread.block], thread.shared).run(team, Collect{state});
    }

    BF_INLINE void operator()(const Thread& thread) const {
        State unused{};
        (*this)(thread, unused);
    }

    /// `states` has room for each tile's measure, or is null.
    void run_on_device(Stream stream, int count, [[maybe_unused]] State* states) const {
        if constexpr (MeasuresCells<Scheme>) {
            const BlockReduction<Reducer, StageKernel, StoreIfMeasured, threads> body{*this, {states}};
            launch_teams<threads, resident>(stream, count, DeviceScratch::bytes, body);
        } else {
            launch_teams<threads, resident>(stream, count, DeviceScratch::bytes, *this);
        }
    }

    BF_FLATTEN void run_on_host(int tile, std::byte* scratch, State* states) const {
        // A local copy cannot be changed by the kernel's stores, so its members stay in registers.
        const StageArguments<Scheme> local = stage;
        RowTeam<HostScratch::cell_row + 1> team;
        State state = Reducer::identity();
        TileSweep<N, Scheme, HostScratch>(local, tiles[tile], scratch).run(team, Collect{state});
        if (states != nullptr) states[tile] = state;
    }
};

template <int N, bool HasZ, class Scheme>
auto submit_stage(std::string_view label, const Stage& stage, const Scheme& scheme, Place place) {
    using Kernel = StageKernel<N, Scheme, HasZ>;
    using State = typename Kernel::State;
    using OnDevice = typename Kernel::DeviceScratch;
    using OnHost = typename Kernel::HostScratch;
    const Layout& layout = stage.out.layout();
    Device& device = layout.device();
    const auto tiles =
        place == Place::device
            ? sweep_tiles(layout, place, OnDevice::width, OnDevice::height, device.multiprocessors() * Kernel::resident)
            : sweep_tiles(layout, place, OnHost::width, OnHost::height, device.threads());
    const int count = static_cast<int>(tiles->patches.size());
    const Domain& domain = layout.domain();
    const auto ratio = [&](int axis) { return axis < domain.dimension() ? stage.dt / domain.cell_size(axis) : 0; };
    const Kernel kernel{{.scheme = scheme,
                         .in = stage.in.access(place),
                         .start = stage.start.access(place),
                         .out = stage.out.access(place),
                         .ratios = {ratio(0), ratio(1), ratio(2)},
                         .keep = stage.keep,
                         .dimension = domain.dimension(),
                         .measure = MeasuresCells<Scheme> && stage.is_last},
                        place == Place::device ? tiles->on_device.template data<Patch>() : tiles->patches.data()};

    const auto measures = kernel.stage.measure
                              ? std::make_shared<ReductionMemory>(layout.context(), place, sizeof(State), count)
                              : nullptr;
    State* states = measures ? static_cast<State*>(measures->partials()) : nullptr;
    device.keep_for_recording(tiles);
    device.submit(label, step_at(place), [=, &device](Stream stream) {
        if (count == 0) return;
        if (place == Place::device) return kernel.run_on_device(stream, count, states);
        for_each_host_tile(device, count, 1, round_up<std::size_t>(OnHost::bytes, 256),
                           [&](int tile, int /*layer*/, std::byte* scratch, int /*thread*/) {
                               kernel.run_on_host(tile, scratch, states);
                           });
    });

    if constexpr (MeasuresCells<Scheme>) {
        std::optional<PendingReduction<typename Kernel::Reducer::Result>> result;
        if (measures) result.emplace(std::make_shared<Reduction<typename Kernel::Reducer>>(measures));
        return result;
    }
}

}  // namespace detail

/// Does one Runge-Kutta stage of a conservation law with N components in a single pass over memory, and feeds the
/// stage's flux registers. `scheme(AxisConstant<axis>, box, face)` returns the flux per unit area through the low face
/// of cell `face`, as a `std::array<double, N>`. It captures the views that it needs, and reads nothing of `stage.out`.
///
/// A scheme may also prepare values for each cell, fall back on a second flux, add sources, and measure the new cells;
/// see docs/finite_volume.md. If it measures, the result is an optional PendingReduction, which the last stage sets.
template <int N, class Scheme>
auto advance_finite_volume(std::string_view label, const Stage& stage, const Scheme& scheme) {
    static_assert(detail::check_scheme<N, Scheme>());
    Device& device = stage.out.device();
    const Place place = detail::check_stage(label, stage, N, detail::reach_of<Scheme>(),
                                            place_of_captures(device, label, Place::automatic, scheme));

    for (const FluxFeed& feed : stage.feeds) feed.add<N>(detail::SingleFaceFlux<N, Scheme>{scheme, stage.in.views()});
    return stage.out.layout().domain().dimension() == 3 ? detail::submit_stage<N, true>(label, stage, scheme, place)
                                                        : detail::submit_stage<N, false>(label, stage, scheme, place);
}

}  // namespace boxfield
