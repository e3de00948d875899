#pragma once

#include "boxfield/field/field.hpp"

namespace boxfield::detail {

/// Another handle to the values of `field`. Throws ArgumentError unless they are of type T.
template <Element T>
[[nodiscard]] Field<T> typed(AnyField& field) {
    return Field<T>(field.slice({}));
}
template <Element T>
[[nodiscard]] const Field<T> typed(const AnyField& field) {
    return typed<T>(const_cast<AnyField&>(field));
}

}  // namespace boxfield::detail
