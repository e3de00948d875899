#pragma once

#include <functional>
#include <vector>

#include "boxfield/layout/layout.hpp"

namespace boxfield {

/// Disjoint cells that belong to one box, given by its id. Any rank can ask for any box, and all get the same list.
using CellsOfBox = std::function<std::vector<Box>(int)>;

/// The cells within `layers` of each box of `layout` that no box covers.
[[nodiscard]] CellsOfBox rim_cells(const Layout& layout, Index layers);

/// Those of the first layer that touch a face of the box.
[[nodiscard]] CellsOfBox face_rim_cells(const Layout& layout);

/// The cells of each box of `layout` that `before`, which may be null, does not cover.
[[nodiscard]] CellsOfBox new_cells(const Layout& layout, const Layout* before);

}  // namespace boxfield
