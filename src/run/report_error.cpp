#include "boxfield/run/report_error.hpp"

#include "boxfield/field/reductions.hpp"

namespace boxfield {

void report_error(Summary& summary, const Field<double>& error) {
    const double values = static_cast<double>(error.layout().boxes().cell_count()) * error.components();
    summary["error_max"] = norm_max(error);
    summary["error_l1"] = norm_1(error) / values;
}

}  // namespace boxfield
