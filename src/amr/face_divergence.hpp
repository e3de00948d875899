#pragma once

#include "boxfield/amr/flux_register.hpp"

namespace boxfield {

/// Sets the fine faces inside each of the coarse `cells` from those on its surface, such that all its fine cells have
/// one divergence. A linear field stays as it is.
void spread_divergence(FaceField& fine, Index ratio, const detail::PatchLoop& cells);

}  // namespace boxfield
