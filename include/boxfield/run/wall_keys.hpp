#pragma once

#include <string>
#include <vector>

#include "boxfield/exchange/walls.hpp"
#include "boxfield/inputs/settings.hpp"

namespace boxfield {

/// `keys`, followed by `PREFIX.lo_bc` and `PREFIX.hi_bc`: whether each wall holds `quantity` or its derivative.
[[nodiscard]] std::vector<Key> with_wall_keys(const std::string& prefix, const std::string& quantity,
                                              std::vector<Key> keys);

/// What `PREFIX.lo_bc` or `PREFIX.hi_bc` says of an axis that is not periodic. Refuses "periodic".
[[nodiscard]] std::string wall_kind(const Settings& settings, const std::string& prefix, int axis, Side side);

/// The wall that the keys of `with_wall_keys` choose on such an axis, holding `value`.
[[nodiscard]] Wall wall_from(const Settings& settings, const std::string& prefix, int axis, Side side,
                             double value = 0);

}  // namespace boxfield
