#include "run/progress.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace boxfield::run {
namespace {

/// "42 s", "7 min", "3.5 h"
std::string describe_duration(double seconds) {
    if (seconds < 100) return fmt::format("{:.0f} s", std::ceil(seconds));
    if (seconds < 6000) return fmt::format("{:.0f} min", seconds / 60);
    return fmt::format("{:.1f} h", seconds / 3600);
}

}  // namespace

bool Progress::due(double seconds) const {
    return seconds - last_.seconds >= std::clamp(last_.seconds / 10, 1.0, 60.0);
}

std::string Progress::report(Moment now, std::int64_t cell_updates, double seconds) {
    const double interval = seconds - last_.seconds;
    double intervals_left = std::numeric_limits<double>::infinity();
    if (limits_.max_step >= 0) {
        intervals_left =
            static_cast<double>(limits_.max_step - now.step) / static_cast<double>(now.step - last_.moment.step);
    }
    if (limits_.stop_time >= 0) {
        intervals_left = std::min(intervals_left, (limits_.stop_time - now.time) / (now.time - last_.moment.time));
    }
    std::string line = fmt::format("step {}, time {:.6g}, {:.4g} million cell updates/s", now.step, now.time,
                                   static_cast<double>(cell_updates - last_.cell_updates) / interval / 1e6);
    if (std::isfinite(intervals_left)) line += fmt::format(", {} left", describe_duration(intervals_left * interval));
    last_ = {now, cell_updates, seconds};
    return line;
}

}  // namespace boxfield::run
