#include "boxfield/device/stream.hpp"
#include "device/runtime.hpp"

namespace boxfield {

void Event::record(Stream stream) {
    if (!native_) native_ = runtime::create_event();
    runtime::record_event(native_.get(), stream);
}

void Event::wait() const {
    if (native_) runtime::wait_for_event(native_.get());
}

void Event::hold(Stream stream) const {
    if (native_) runtime::hold_for_event(native_.get(), stream);
}

}  // namespace boxfield
