#pragma once

#include <array>
#include <string_view>

#include "boxfield/amr/edge_register.hpp"

namespace boxfield {

/// These throw ArgumentError unless the fields are such as `make_face_field` and `make_edge_field` give.
void check_face_field(std::string_view operation, std::string_view name, const FaceField& faces);
void check_edge_field(std::string_view operation, const EdgeField& edges, const Domain& domain);

/// For a kernel to capture. An unused axis gets the views of the first.
template <class Faces>
[[nodiscard]] auto views_by_axis(Faces& faces) {
    const auto along = [&](std::size_t axis) { return faces[axis < faces.size() ? axis : 0].views(); };
    return std::array{along(0), along(1), along(2)};
}

}  // namespace boxfield
