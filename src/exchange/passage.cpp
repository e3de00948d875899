#include "exchange/passage.hpp"

#include "boxfield/support/error.hpp"
#include "exchange/courier.hpp"

namespace boxfield {

// Slices keep the values, and not the handles, which the caller may swap or move while the passage is under way.
Leg::Leg(std::shared_ptr<const Route> between, const AnyField& destination, const AnyField& source)
    : route(std::move(between)),
      to(const_cast<AnyField&>(destination).slice({})),
      from(const_cast<AnyField&>(source).slice({})) {}

Passage::Passage(std::vector<Leg> legs, Place place)
    : legs_(std::move(legs)), device_(legs_.front().to.device()), place_(place), recording_(device_.recording()) {
    for (const Leg& leg : legs_) device_.keep_for_recording(leg.route);
    // A lone kernel starts sooner by itself than as a graph whose table must be set first.
    const bool is_worth_a_graph = place == Place::device && recording_ == nullptr && legs_.size() > 1;
    if (legs_.front().to.context().ranks() > 1 || is_worth_a_graph) {
        courier_ = Courier::hire(legs_, place);
        courier_->prepare(legs_);
        courier_->in_use = true;
        device_.keep_for_recording(courier_);
        device_.submit("begin exchange", Step::host_call,
                       [courier = courier_.get()](Stream) { courier->begin_round(); });
    }
    if (recording_ != nullptr) recording_->count_open_exchanges(1);
    run(Phase::pack);
    if (place == Place::device && courier_ && courier_->channel().has_peers()) {
        device_.submit("mark packed", Step::host_call,
                       [courier = courier_.get()](Stream stream) { courier->packed.record(stream); });
    }
}

Passage::~Passage() {
    // An unfinished passage may have messages under way, so its courier is never used again.
    if (courier_ && finished_) courier_->in_use = false;
}

void Passage::overlap_with(FunctionRef<void()> work) {
    const auto send = [&] {
        if (!courier_ || !courier_->channel().has_peers()) return;
        device_.submit("send", Step::host_call, [courier = courier_.get()](Stream) {
            courier->packed.wait();
            courier->channel().send();
        });
    };
    // The host sends before it works; a device is given its work before the host waits for the packing.
    if (place_ == Place::host) send();
    run(Phase::local);
    work();
    if (place_ == Place::device) send();
}

void Passage::finish() {
    if (device_.recording() != recording_) {
        throw ArgumentError("an exchange must start and finish inside the same recording");
    }
    if (courier_ && courier_->channel().has_peers()) {
        device_.submit("wait for messages", Step::host_call,
                       [courier = courier_.get()](Stream) { courier->channel().wait(); });
    }
    run(Phase::unpack);
    if (recording_ != nullptr) recording_->count_open_exchanges(-1);
    finished_ = true;
}

Late Passage::incoming(std::size_t leg) const { return courier_ ? courier_->entry(leg, Courier::incoming) : Late{}; }

void Passage::run(Phase phase) {
    if (!courier_ || recording_ != nullptr || place_ == Place::host || !device_.execution().device_launches) {
        return submit(phase, /*fields_from_table=*/false);
    }
    std::optional<Sequence>& graph = courier_->graphs[static_cast<int>(phase)];
    if (!graph) graph.emplace(device_, "exchange", std::vector<ByteRange>{}, [&] { submit(phase, true); });
    graph->replay();
}

void Passage::submit(Phase phase, bool fields_from_table) const {
    for (std::size_t at = 0; at < legs_.size(); ++at) {
        const auto& [route, to, from] = legs_[at];
        CopyArguments arguments{.to_component_stride = to.shape().component_stride(),
                                .from_component_stride = from.shape().component_stride()};
        arguments.to = fields_from_table ? courier_->entry(at, Courier::to) : to.locate(place_);
        arguments.from = fields_from_table ? courier_->entry(at, Courier::from) : from.locate(place_);
        arguments.components = fields_from_table ? courier_->entry(at, Courier::components) : Late{to.components()};
        if (courier_)
            arguments.messages = courier_->entry(at, phase == Phase::pack ? Courier::outgoing : Courier::incoming);
        switch (phase) {
            case Phase::pack:
                route->pack.submit(device_, "pack", to.element_type(), arguments);
                break;
            case Phase::local:
                route->repeated.submit(device_, "copy between boxes", to.element_type(), arguments);
                route->local.submit(device_, "copy between boxes", to.element_type(), arguments);
                break;
            case Phase::unpack:
                route->unpack.submit(device_, "unpack", to.element_type(), arguments);
        }
    }
}

void run_route(AnyField& to, const AnyField& from, const CopyRule& rule, Place place) {
    run_route(Route::between(to, from, rule, place), to, from, place);
}

void run_route(std::shared_ptr<const Route> route, AnyField& to, const AnyField& from, Place place) {
    std::vector<Leg> legs;
    legs.emplace_back(std::move(route), to, from);
    Passage passage(std::move(legs), place);
    passage.overlap_with([] {});
    passage.finish();
}

}  // namespace boxfield
