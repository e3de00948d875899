#pragma once

#include <vector>

#include "boxfield/comm/context.hpp"
#include "boxfield/index/box.hpp"

namespace bench {

/// The boxes of at most `max_box_size` that regridding makes around a spherical shell, on a level of `cells`.
[[nodiscard]] std::vector<boxfield::Box> cluster_shell(const boxfield::Context& context, boxfield::Index cells,
                                                       boxfield::Index max_box_size);

}  // namespace bench
