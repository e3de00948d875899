#pragma once

#include "boxfield/device/launch_reduction.hpp"
#include "boxfield/field/pending_reduction.hpp"
#include "boxfield/field/reducers.hpp"
#include "boxfield/field/tile_kernel.hpp"

namespace boxfield {
namespace detail {

/// The part of a reduction that does not depend on its types: the memory for its states, and when they are ready.
class ReductionMemory {
public:
    ReductionMemory(const LoopPlan& plan, std::size_t state_bytes);
    /// For a kernel with tiles of its own, which leaves `partials` states.
    ReductionMemory(Context context, Place place, std::size_t state_bytes, int partials);

    /// Room for the states of the blocks or threads that will run `range`; returns how many there will be.
    [[nodiscard]] int add_partials(const TileRange& range, int resident_blocks);
    [[nodiscard]] int partial_count() const { return partial_count_; }
    [[nodiscard]] void* partials() const { return partials_.data(); }
    /// This rank's merged state, which both the host and the reduction's place can reach.
    [[nodiscard]] void* merged() const { return merged_.data(); }

    [[nodiscard]] const Context& context() const { return context_; }
    [[nodiscard]] Place place() const { return place_; }

    /// Call it once the merged state has been submitted.
    void mark_ready();
    void wait_until_ready() const;
    /// Checks `scalar`, and tells where the result is to be stored from.
    [[nodiscard]] Place place_to_store(const ScalarStorage& scalar) const;

private:
    void allocate(std::size_t state_bytes, int partials);

    Context context_;
    Place place_;
    int most_per_range_ = 0;
    int partial_count_ = 0;
    const Sequence* recording_;
    Buffer partials_;
    Buffer merged_;
    Event ready_;
};

/// Adds the values of a thread's column together, after all of their reads have been issued.
template <class Reducer, int Height>
struct ColumnCollector {
    typename Reducer::State& state;
    typename Reducer::Value values[Height] = {};

    BF_INLINE void operator()(const CellInTile& cell, const typename Reducer::Value& value) {
        const int step = cell.column_below.y + cell.column_below.z;
        values[step] = value;
        if (cell.column_above == Index{}) add_row<Reducer>(state, values, step + 1);
    }
};

/// The blocks that the device holds at once share all tiles, so that there are few states to merge.
template <class Reducer, class Tiles>
struct ReduceTiles {
    Tiles tiles;
    int blocks;
    int layers;

    BF_INLINE void operator()(const Thread& thread, typename Reducer::State& state) const {
        ColumnCollector<Reducer, Tiles::column_height> collect{state};
        const int count = tiles.range.count;
        int number = tiles.range.number_at(thread.block);
        Tile tile = load_unchanging(tiles.range.tiles + number);
        for (int position = thread.block; position < count; position += blocks) {
            // The next tile is fetched while this one runs.
            const int next_number = tiles.range.number_at(position + blocks < count ? position + blocks : position);
            const Tile next = load_unchanging(tiles.range.tiles + next_number);
            BF_NO_UNROLL
            for (int layer = 0; layer < layers; ++layer) tiles.run_on_device({tile, number, layer}, thread, collect);
            number = next_number;
            tile = next;
        }
    }
};

template <class Reducer>
struct MergeStates {
    const typename Reducer::State* states;
    int count;

    BF_INLINE void operator()(const Thread& thread, typename Reducer::State& state) const {
        for (int at = thread.index; at < count; at += thread.block_size) Reducer::merge(state, states[at]);
    }
};

template <class State>
struct StoreBlockState {
    State* states;

    BF_INLINE void operator()(const Thread& thread, const State& state) const { states[thread.block] = state; }
};

template <class Reducer>
struct StoreResult {
    typename Reducer::Result* result;
    const typename Reducer::State* state;

    BF_INLINE void operator()(const Thread& /*thread*/) const { *result = Reducer::finish(*state); }
};

/// Gathers the values of short rows, so that a reducer can vectorise over them.
template <class Reducer>
class RowCollector {
public:
    static constexpr int capacity = 128;

    explicit RowCollector(typename Reducer::State& state) : state_(state) {}

    typename Reducer::Value* room_for(int count) {
        if (size_ + count > capacity) flush();
        return values_ + std::exchange(size_, size_ + count);
    }
    void flush() { add_row<Reducer>(state_, values_, std::exchange(size_, 0)); }

private:
    typename Reducer::State& state_;
    int size_ = 0;
    typename Reducer::Value values_[capacity];
};

template <class Reducer>
class Reduction final : public PendingReduction<typename Reducer::Result>::Source {
public:
    using State = typename Reducer::State;
    using Result = typename Reducer::Result;

    template <class Tiles>
    Reduction(LoopPlan& plan, Tiles& tiles) : memory_(std::make_shared<ReductionMemory>(plan, sizeof(State))) {
        plan.run([&](TileRange range) {
            tiles.range = range;
            submit_tiles(plan, tiles);
        });
        submit_merge();
    }

    /// Takes over once the work that leaves the partial states has been submitted.
    explicit Reduction(std::shared_ptr<ReductionMemory> memory) : memory_(std::move(memory)) { submit_merge(); }

    [[nodiscard]] Result get() const override {
        memory_->wait_until_ready();
        return Reducer::finish(memory_->context().communicator().template merge<Reducer>(*merged()));
    }

    void store(const ScalarStorage& scalar) const override {
        const Place place = memory_->place_to_store(scalar);
        const Communicator& communicator = memory_->context().communicator();
        Device& device = scalar.device();
        StoreResult<Reducer> store{static_cast<Result*>(scalar.address(place)), merged()};
        if (communicator.ranks() > 1) {
            store.state = merged() + 1;
            device.submit("merge ranks", Step::host_call, [own = merged(), &device, &communicator](Stream) {
                device.synchronize();
                own[1] = communicator.merge<Reducer>(own[0]);
            });
        }
        device.submit("store a result", step_at(place), [=](Stream stream) {
            if (place == Place::device) return launch(stream, {.threads = 1}, store);
            store({});
        });
    }

private:
    [[nodiscard]] State* merged() const { return static_cast<State*>(memory_->merged()); }

    template <class Tiles>
    void submit_tiles(const LoopPlan& plan, const Tiles& tiles) {
        Device& device = plan.device();
        const Place place = plan.place();
        const int layers = plan.layers();
        const std::size_t scratch_bytes = plan.scratch_bytes();
        State* states = static_cast<State*>(memory_->partials()) + memory_->partial_count();
        const int threads = plan.options().block_size;
        const int resident =
            place == Place::device
                ? resident_reduction_blocks<Reducer, ReduceTiles<Reducer, Tiles>, StoreBlockState<State>>(threads)
                : 0;
        const LaunchShape shape{memory_->add_partials(tiles.range, resident), threads};
        device.submit(plan.label(), step_at(place), [=, &device](Stream stream) {
            if (place == Place::device) {
                return launch_reduction<Reducer>(stream, shape,
                                                 ReduceTiles<Reducer, Tiles>{tiles, shape.blocks, layers},
                                                 StoreBlockState<State>{states});
            }
            for (int thread = 0; thread < shape.blocks; ++thread) states[thread] = Reducer::identity();
            for_each_host_tile(device, tiles.range.count, layers, scratch_bytes,
                               [&](int position, int component, std::byte* scratch, int thread) {
                                   State state = states[thread];
                                   RowCollector<Reducer> collector(state);
                                   tiles.run_on_host(position, component, scratch, collector);
                                   collector.flush();
                                   states[thread] = state;
                               });
        });
    }

    void submit_merge() {
        const MergeStates<Reducer> merge{static_cast<State*>(memory_->partials()), memory_->partial_count()};
        const Place place = memory_->place();
        Device& device = memory_->context().device();
        device.keep_for_recording(memory_);
        device.submit("merge states", step_at(place), [merge, place, all = merged()](Stream stream) {
            if (place == Place::device) {
                return launch_reduction<Reducer>(stream, {}, merge, StoreBlockState<State>{all});
            }
            merge({.block_size = 1}, *all = Reducer::identity());
        });
        memory_->mark_ready();
    }

    std::shared_ptr<ReductionMemory> memory_;
};

template <class Reducer>
struct StartReduction {
    static constexpr bool needs_values = true;

    template <class Tiles>
    PendingReduction<typename Reducer::Result> operator()(LoopPlan& plan, Tiles& tiles) const {
        return PendingReduction<typename Reducer::Result>(std::make_shared<Reduction<Reducer>>(plan, tiles));
    }
};

template <class Reducer, class... ArgumentsThenKernel>
auto start_reduction(std::string_view label, LoopOptions options, bool by_component,
                     const ArgumentsThenKernel&... rest) {
    options.owned_only = options.owned_only || (options.grow == Index{} && options.only == nullptr);
    return plan_loop(label, options, by_component, StartReduction<Reducer>{}, rest...);
}

}  // namespace detail

/// Queues a loop like `for_each_cell` whose kernel returns a value, and combines those over all ranks with `Reducer`:
/// `Sum<double>`, `Max<int>`, `MinAt<float>`, `Fused<...>` of several, or your own. The kernel may write fields too.
template <class Reducer, class... ArgumentsThenKernel>
[[nodiscard]] auto start_reduction(std::string_view label, const LoopOptions& options,
                                   const ArgumentsThenKernel&... rest) {
    return detail::start_reduction<Reducer>(label, options, /*by_component=*/false, rest...);
}
template <class Reducer, detail::LoopArgument First, class... ArgumentsThenKernel>
[[nodiscard]] auto start_reduction(std::string_view label, const First& first, const ArgumentsThenKernel&... rest) {
    return start_reduction<Reducer>(label, LoopOptions{}, first, rest...);
}

/// The same over every component, like `for_each_component`.
template <class Reducer, class... ArgumentsThenKernel>
[[nodiscard]] auto start_component_reduction(std::string_view label, const LoopOptions& options,
                                             const ArgumentsThenKernel&... rest) {
    return detail::start_reduction<Reducer>(label, options, /*by_component=*/true, rest...);
}

/// `start_reduction(...).get()`
template <class Reducer, class... ArgumentsThenKernel>
[[nodiscard]] auto reduce_cells(std::string_view label, const LoopOptions& options,
                                const ArgumentsThenKernel&... rest) {
    return start_reduction<Reducer>(label, options, rest...).get();
}
template <class Reducer, detail::LoopArgument First, class... ArgumentsThenKernel>
[[nodiscard]] auto reduce_cells(std::string_view label, const First& first, const ArgumentsThenKernel&... rest) {
    return start_reduction<Reducer>(label, first, rest...).get();
}

}  // namespace boxfield
