#include "boxfield/field/element_type.hpp"

#include <fmt/core.h>

#include <cmath>

#include "boxfield/support/error.hpp"

namespace boxfield {

std::int64_t Number::exact_integer(ElementType type, const char* what) const {
    const bool whole = is_integer_ || (std::trunc(real_) == real_ && std::abs(real_) < 0x1p63);
    const std::int64_t value = is_integer_ || !whole ? integer_ : static_cast<std::int64_t>(real_);
    if (whole && (type == ElementType::int64 || value == static_cast<std::int32_t>(value))) return value;
    throw ArgumentError(fmt::format("{} is {}, which a field of {} cannot hold", what, real_, to_string(type)));
}

}  // namespace boxfield
