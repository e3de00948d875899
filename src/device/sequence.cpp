#include "boxfield/device/sequence.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "boxfield/support/error.hpp"
#include "device/runtime.hpp"

namespace boxfield {

Sequence::Sequence(Device& device, std::string label, std::vector<ByteRange> movable, FunctionRef<void()> body)
    : device_(&device),
      label_(std::move(label)),
      movable_(std::move(movable)),
      addresses_(movable_.size()),
      parameters_(device, movable_.size()) {
    device.refuse_recording("another recording");
    check_replay(movable_);
    device.recording_ = this;
    try {
        body();
    } catch (...) {
        device.recording_ = nullptr;
        throw;
    }
    device.recording_ = nullptr;
    if (open_exchanges_ != 0) {
        throw ArgumentError(fmt::format("{}: an exchange must start and finish inside the same recording", label_));
    }
}

void Sequence::add(std::string_view label, Step step, std::function<void(Stream)> work) {
    if (segments_.empty() || segments_.back().step != step) segments_.push_back({step});
    segments_.back().steps.push_back({std::string(label), std::move(work)});
}

bool Sequence::is_movable(ByteRange range) const {
    return std::any_of(movable_.begin(), movable_.end(), [&](ByteRange whole) { return whole.overlaps(range); });
}

Late Sequence::locate(ByteRange range, Place place, const std::shared_ptr<const void>& owner) {
    for (std::size_t at = 0; at < movable_.size(); ++at) {
        const ByteRange& whole = movable_[at];
        if (!whole.overlaps(range)) continue;
        if (range.first < whole.first || range.first + range.size > whole.first + whole.size) {
            throw ArgumentError(fmt::format("{}: field {} is a slice, but the recording uses other components with it",
                                            label_, at + 1));
        }
        Late late = parameters_.entry(at, place);
        late.value = range.first - whole.first;
        return late;
    }
    fixed_.push_back({range, owner});
    return Late::address(range.first);
}

void Sequence::check_replay(std::span<const ByteRange> moved) const {
    for (const FixedRange& fixed : fixed_) {
        if (!fixed.owner.expired()) continue;
        throw ArgumentError(fmt::format(
            "{}: a field or scalar that the recording uses was destroyed or moved to another layout; record again",
            label_));
    }
    // The recorded operations were checked for aliasing with every range distinct.
    for (std::size_t at = 0; at < moved.size(); ++at) {
        const auto overlaps = [&](ByteRange other) { return moved[at].overlaps(other); };
        if (std::any_of(moved.begin(), moved.begin() + at, overlaps) ||
            std::any_of(fixed_.begin(), fixed_.end(), [&](const FixedRange& fixed) { return overlaps(fixed.range); })) {
            throw ArgumentError(
                fmt::format("{}: field {} shares its data with another field of the recording", label_, at + 1));
        }
    }
}

void Sequence::replay(std::span<const ByteRange> moved) {
    device_->refuse_recording("a replay");
    check_replay(moved);
    const Execution& execution = device_->execution();
    const bool has_kernels =
        std::any_of(segments_.begin(), segments_.end(), [](const Segment& run) { return run.step == Step::kernel; });
    if (has_kernels && !execution.device_launches) {
        throw ArgumentError(fmt::format("{}: it was recorded for the device, but device launches are off", label_));
    }
    for (std::size_t at = 0; at < moved.size(); ++at) addresses_[at] = Late::address(moved[at].first).value;
    parameters_.set(addresses_);

    const bool use_graphs = execution.graphs && !execution.timing && ++replays_ > replays_before_capture;
    for (Segment& segment : segments_) {
        if (use_graphs && segment.step == Step::kernel) {
            replay_as_graph(segment);
            continue;
        }
        for (const Recorded& recorded : segment.steps) device_->run(recorded.label, segment.step, recorded.work);
    }
}

void Sequence::replay_as_graph(Segment& segment) {
    device_->run(label_, Step::host_call, [&](Stream stream) {
        if (!segment.graph) {
            segment.graph = runtime::capture_graph(stream, [&] {
                for (const Recorded& recorded : segment.steps) recorded.work(stream);
            });
            ++device_->counters().graph_captures;
        }
        runtime::launch_graph(segment.graph.get(), stream);
        ++device_->counters().graph_replays;
    });
}

}  // namespace boxfield
