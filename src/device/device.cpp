#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "boxfield/device/sequence.hpp"
#include "boxfield/support/error.hpp"
#include "boxfield/support/stopwatch.hpp"
#include "device/device_state.hpp"

namespace boxfield {
namespace {

constexpr int side_stream_count = 4;

class ProfilerRange {
public:
    explicit ProfilerRange(std::string_view label) { runtime::push_range(label); }
    ProfilerRange(const ProfilerRange&) = delete;
    ProfilerRange& operator=(const ProfilerRange&) = delete;
    ~ProfilerRange() { runtime::pop_range(); }
};

}  // namespace

const char* to_string(Place place) {
    return place == Place::host ? "host" : place == Place::device ? "device" : "automatic";
}

const char* to_string(Memory memory) {
    constexpr const char* names[] = {"automatic", "host", "device", "pinned"};
    return names[static_cast<int>(memory)];
}

int Device::gpu_count() { return runtime::gpu_count(); }

Device::Device(int gpu, int threads) : gpu_(gpu), threads_(threads), state_(std::make_unique<State>()) {
    if (threads < 1) throw ArgumentError(fmt::format("threads is {}, but must be at least 1", threads));
    state_->cursors = std::vector<ShareCursor>(threads);
    if (has_gpu()) {
        select_gpu();
        state_->properties = runtime::properties(gpu);
        state_->main_stream = runtime::create_stream();
        stream_ = {state_->main_stream.get()};
    }
    if constexpr (checked_build) {
        state_->fault = allocate(sizeof(Fault), has_gpu() ? Memory::pinned : Memory::host);
        *fault() = {};
    }
}

Device::~Device() = default;

const std::string& Device::name() const { return state_->properties.name; }

int Device::multiprocessors() const { return state_->properties.multiprocessors; }

int Device::warp_size() const { return state_->properties.warp_size; }

Fault* Device::fault() const { return state_->fault.data<Fault>(); }

std::vector<Timing> Device::timings() const {
    std::vector<Timing> all;
    for (const auto& [label, timing] : state_->timings) all.push_back(timing);
    return all;
}

// Another context or library in this process may have selected another GPU.
void Device::select_gpu() const {
    if (has_gpu()) runtime::select_gpu(gpu_);
}

Memory Device::resolve(Memory memory) const {
    if (memory == Memory::automatic) return has_gpu() && execution_.device_launches ? Memory::device : Memory::host;
    if (memory != Memory::host && !has_gpu()) {
        throw ArgumentError(fmt::format("memory is '{}', but this context has no GPU", to_string(memory)));
    }
    return memory;
}

Place Device::resolve(std::string_view label, Place where, std::span<const Memory> arguments) {
    const auto has = [&](Memory memory) { return std::count(arguments.begin(), arguments.end(), memory) > 0; };
    const bool can_launch = has_gpu() && execution_.device_launches;
    if (where == Place::device && !can_launch) {
        throw ArgumentError(fmt::format("{}: where is 'device', but {}", label,
                                        has_gpu() ? "device launches are off" : "this context has no GPU"));
    }
    if (where == Place::automatic) {
        where = can_launch && (has(Memory::device) || !has(Memory::host)) ? Place::device : Place::host;
    }
    for (std::size_t at = 0; at < arguments.size(); ++at) {
        if (can_reach(where, arguments[at])) continue;
        throw ArgumentError(fmt::format("{}: argument {} is in {} memory, but the operation runs on the {}", label,
                                        at + 1, to_string(arguments[at]), to_string(where)));
    }
    if (where == Place::host && has(Memory::pinned)) {
        submit("wait for the device", Step::host_call, [](Stream stream) { runtime::synchronize(stream); });
    }
    return where;
}

Buffer Device::allocate(std::size_t bytes, Memory memory) {
    select_gpu();
    Buffer buffer(state_->pool, bytes, resolve(memory));
    counters_.allocations = state_->pool->system_allocations();
    return buffer;
}

MemoryUse Device::memory_use(Memory memory) const { return state_->pool->use(resolve(memory)); }

std::size_t Device::available_bytes(Memory memory) const {
    select_gpu();
    return free_system_bytes(resolve(memory)) + memory_use(memory).cached;
}

void Device::release_cached_memory() {
    select_gpu();
    state_->pool->release_cached();
}

Buffer Device::make_table(std::span<const std::byte> bytes, Place place) {
    Buffer table = allocate(bytes.size(), place == Place::device ? Memory::device : Memory::host);
    if (bytes.empty()) return table;
    ++counters_.tables;
    if (place == Place::host) {
        std::memcpy(table.data(), bytes.data(), bytes.size());
        return table;
    }
    runtime::copy(table.data(), bytes.data(), bytes.size(), stream_);
    // Other side streams may use the table next.
    if (stream_.native != state_->main_stream.get()) runtime::synchronize(stream_);
    return table;
}

std::shared_ptr<const Buffer> Device::recent_table(std::span<const std::byte> bytes, bool for_any_stream) {
    return state_->recent_tables.find_or_make(*this, bytes, for_any_stream);
}

void Device::copy_and_wait(void* to, const void* from, std::size_t bytes) {
    refuse_recording("a copy that the host waits for");
    if (bytes == 0) return;
    if (!has_gpu()) return static_cast<void>(std::memcpy(to, from, bytes));
    select_gpu();
    runtime::copy(to, from, bytes, stream_);
    runtime::synchronize(stream_);
}

void Device::synchronize() {
    refuse_recording("synchronize");
    if (has_gpu()) runtime::synchronize(stream_);
}

void Device::spread_over_streams(int count, FunctionRef<void(int)> body) {
    const Stream main = stream_;
    if (!has_gpu() || !execution_.device_launches || execution_.single_stream || recording_ != nullptr || count < 2 ||
        main.native != state_->main_stream.get()) {
        for (int turn = 0; turn < count; ++turn) body(turn);
        return;
    }
    select_gpu();
    auto& sides = state_->side_streams;
    while (sides.size() < side_stream_count) sides.push_back(runtime::create_stream());
    Event& event = state_->fork_and_join;
    event.record(main);
    for (const auto& side : sides) event.hold({side.get()});
    state_->pool->hold_returns(true);
    std::exception_ptr failure;
    try {
        for (int turn = 0; turn < count; ++turn) {
            stream_ = {sides[turn % side_stream_count].get()};
            body(turn);
        }
    } catch (...) {
        failure = std::current_exception();
    }
    stream_ = main;
    for (const auto& side : sides) {
        event.record({side.get()});
        event.hold(main);
    }
    state_->pool->hold_returns(false);
    if (failure) std::rethrow_exception(failure);
    if (execution_.synchronize) synchronize();
}

void Device::run(std::string_view label, Step step, FunctionRef<void(Stream)> work) {
    const ProfilerRange range(label);
    select_gpu();
    if (step != Step::host_call) ++counters_.launches;
    if (!checked_build && !execution_.timing && !execution_.synchronize) return work(stream_);

    const auto drain = [&] {
        if (has_gpu()) runtime::synchronize(stream_);
    };
    if (execution_.timing) drain();
    const Stopwatch stopwatch;
    work(stream_);
    drain();
    if (execution_.timing) {
        Timing& timing = state_->timings.try_emplace(std::string(label), Timing{std::string(label)}).first->second;
        ++timing.calls;
        timing.seconds += stopwatch.seconds();
    }
    throw_any_fault(label);
}

void Device::refuse_recording(std::string_view operation) const {
    if (recording_ != nullptr) throw ArgumentError(fmt::format("{} cannot be part of a recording", operation));
}

void Device::keep_for_recording(const std::shared_ptr<const void>& table) {
    if (recording_ != nullptr) recording_->tables_.push_back(table);
}

void Device::add_to_recording(std::string_view label, Step step, std::function<void(Stream)> work) {
    recording_->add(label, step, std::move(work));
}

void Device::throw_any_fault(std::string_view label) {
    if (!checked_build || fault()->raised == 0) return;
    const Fault::Access access = std::exchange(*fault(), {}).access;
    const std::string what = access.kind == Fault::Kind::out_of_bounds
                                 ? fmt::format("component {} is out of bounds", access.component)
                                 : fmt::format("offset {} is beyond the stencil's extent", to_string(access.offset));
    throw Error(fmt::format("{}: box {}, cell {}: {}", label, to_string(access.box), to_string(access.cell), what));
}

}  // namespace boxfield
