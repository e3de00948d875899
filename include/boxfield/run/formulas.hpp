#pragma once

#include <array>

#include "boxfield/field/field.hpp"
#include "boxfield/inputs/expression.hpp"

namespace boxfield {

struct EvaluateOptions {
    double time = 0;
    int component = 0;
};

/// Where a cell, face, edge or node of `field` is. An unused axis has the coordinate 0.
[[nodiscard]] std::array<double, 3> coordinates_of(const AnyField& field, Index point);

/// Sets the valid points of one component to `expression` at their positions, using the host's threads.
void evaluate(Field<double>& field, const Expression& expression, EvaluateOptions options = {});

}  // namespace boxfield
