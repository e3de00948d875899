#pragma once

#include "boxfield/field/field.hpp"

namespace boxfield {

/// Names what `field` has otherwise than one made with these arguments; null if nothing.
[[nodiscard]] const char* first_difference(const AnyField& field, const Layout& layout, const FieldOptions& options,
                                           ElementType type);

}  // namespace boxfield
