#pragma once

#include <cstdint>
#include <string>

#include "run/moment.hpp"

namespace boxfield::run {

/// Decides when to report, and words each report. Times are wall seconds since the first step began.
class Progress {
public:
    Progress(Limits limits, Moment start) : limits_(limits), last_{start} {}

    /// Reports come each second at first and each minute in the end, so that a week's log stays readable.
    [[nodiscard]] bool due(double seconds) const;

    /// The rate and the time left are those since the last report.
    [[nodiscard]] std::string report(Moment now, std::int64_t cell_updates, double seconds);

private:
    struct Mark {
        Moment moment;
        std::int64_t cell_updates = 0;
        double seconds = 0;
    };

    Limits limits_;
    Mark last_;
};

}  // namespace boxfield::run
