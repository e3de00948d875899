#pragma once

#include "boxfield/field/field.hpp"
#include "boxfield/run/summary.hpp"

namespace boxfield {

/// Sets `error_max` and `error_l1` to the largest and the mean absolute value of `error`, a field of cells. Collective.
void report_error(Summary& summary, const Field<double>& error);

}  // namespace boxfield
