#pragma once

#include <vector>

#include "boxfield/multigrid/elliptic_solver.hpp"
#include "multigrid/grid.hpp"

namespace boxfield::multigrid {

/// A field on each level.
using Stack = std::vector<Values>;

/// Between fields on the caller's boxes and on the solver's, which differ if it has merged them.
void copy_across(Values& to, const Values& from);

/// Gives each covered cell or face the mean of the finer ones, through temporary fields.
void average_all_down(const OutputLevels& fields);

/// The largest absolute value on any level, or NaN.
[[nodiscard]] double largest(const Stack& stack);
/// The integral of a × b, in cells of level 0. One of the two is zero where a finer level covers it.
[[nodiscard]] double integral_of_product(const Stack& a, const Stack& b);
/// Of a stack that has been averaged down.
[[nodiscard]] double mean_of(const Stack& stack);

void add_multiple(Stack& to, double factor, const Stack& from);
void subtract_constant(Stack& stack, double constant, Stack& scratch);
void scale_all(Stack& stack, double factor);

}  // namespace boxfield::multigrid
