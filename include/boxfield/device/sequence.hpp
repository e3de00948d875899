#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "boxfield/device/device.hpp"
#include "boxfield/device/late.hpp"

namespace boxfield {

/// A stretch of memory that an operation uses.
struct ByteRange {
    const std::byte* first = nullptr;
    std::size_t size = 0;

    [[nodiscard]] bool overlaps(const ByteRange& other) const {
        return size > 0 && other.size > 0 && std::less<>()(first, other.first + other.size) &&
               std::less<>()(other.first, first + size);
    }
};

/// Steps that are submitted once and replayed often. Each run of kernels between two host steps becomes a graph.
class Sequence {
public:
    /// A capture costs about as much as ten direct replays, so a sequence that runs once or twice is not captured.
    static constexpr int replays_before_capture = 2;

    /// Collects what `body` submits, and runs none of it. A replay may move each of `movable` elsewhere.
    Sequence(Device& device, std::string label, std::vector<ByteRange> movable, FunctionRef<void()> body);

    /// Does the steps, with the movable ranges at these addresses.
    void replay(std::span<const ByteRange> moved = {});

    /// During the recording: the address of `range` for a step at `place`. `owner` keeps that memory allocated.
    [[nodiscard]] Late locate(ByteRange range, Place place, const std::shared_ptr<const void>& owner);
    [[nodiscard]] bool is_movable(ByteRange range) const;

    /// During the recording: counts the exchanges that have been started and not finished.
    void count_open_exchanges(int change) { open_exchanges_ += change; }

private:
    friend class Device;

    struct Recorded {
        std::string label;
        std::function<void(Stream)> work;
    };
    struct Segment {
        Step step;
        std::vector<Recorded> steps;
        std::shared_ptr<void> graph;
    };
    struct FixedRange {
        ByteRange range;
        std::weak_ptr<const void> owner;
    };

    void add(std::string_view label, Step step, std::function<void(Stream)> work);
    void check_replay(std::span<const ByteRange> moved) const;
    void replay_as_graph(Segment& segment);

    Device* device_;
    std::string label_;
    std::vector<ByteRange> movable_;
    std::vector<FixedRange> fixed_;
    std::vector<std::int64_t> addresses_;
    ParameterTable parameters_;
    std::vector<Segment> segments_;
    std::vector<std::shared_ptr<const void>> tables_;
    std::int64_t replays_ = 0;
    int open_exchanges_ = 0;
};

/// The address of `range` as a kernel argument, which follows the range if a recording can move it.
[[nodiscard]] inline Late locate(Device& device, ByteRange range, Place place,
                                 const std::shared_ptr<const Buffer>& owner) {
    Sequence* recording = device.recording();
    return recording != nullptr ? recording->locate(range, place, owner) : Late::address(range.first);
}

}  // namespace boxfield
