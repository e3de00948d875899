#pragma once

#include <array>

#include "boxfield/index/box.hpp"

namespace boxfield {

/// The cells of a whole problem and the space they cover. Kernels can use it.
struct Domain {
    /// One, two or three counts; their number sets the dimension.
    Index cells;
    std::array<bool, 3> periodic{};
    /// The index of the first cell.
    Index first;
    std::array<double, 3> lower{0, 0, 0};
    std::array<double, 3> upper{1, 1, 1};

    [[nodiscard]] BF_INLINE constexpr int dimension() const { return cells.z != 0 ? 3 : cells.y != 0 ? 2 : 1; }
    [[nodiscard]] BF_INLINE constexpr Box box() const { return Box::of_size(max(cells, Index::all(1)), first); }

    /// `values` with 0 on the unused axes.
    [[nodiscard]] BF_INLINE constexpr Index on_used_axes(Index values) const {
        return {values.x, cells.y != 0 ? values.y : 0, cells.z != 0 ? values.z : 0};
    }
    /// The distance between periodic images, or 0 on axes that have none.
    [[nodiscard]] BF_INLINE constexpr Index period() const {
        return {periodic[0] ? cells.x : 0, periodic[1] ? cells.y : 0, periodic[2] ? cells.z : 0};
    }
    /// The periodic images that `region` touches, counted in periods from the domain itself.
    [[nodiscard]] BF_INLINE constexpr Box images_under(const Box& region) const {
        Box images{{}, {}};
        for (int axis = 0; axis < 3; ++axis) {
            if (period()[axis] == 0) continue;
            images.lo[axis] = floor_divide(region.lo[axis] - first[axis], cells[axis]);
            images.hi[axis] = floor_divide(region.hi[axis] - first[axis], cells[axis]);
        }
        return images;
    }

    [[nodiscard]] BF_INLINE constexpr double cell_size(int axis) const {
        return (upper[axis] - lower[axis]) / box().size()[axis];
    }
    [[nodiscard]] BF_INLINE constexpr double cell_centre(int axis, int index) const {
        return lower[axis] + (index - first[axis] + 0.5) * cell_size(axis);
    }
    /// The position of the low face of a cell.
    [[nodiscard]] BF_INLINE constexpr double node(int axis, int index) const {
        return lower[axis] + (index - first[axis]) * cell_size(axis);
    }
    /// A cell's length, area or volume.
    [[nodiscard]] BF_INLINE constexpr double cell_volume() const {
        double volume = 1;
        for (int axis = 0; axis < dimension(); ++axis) volume *= cell_size(axis);
        return volume;
    }

    friend constexpr bool operator==(const Domain&, const Domain&) = default;
};

/// Indices stay within this of zero, which leaves room for ghosts and periodic images.
inline constexpr int max_index = 1 << 29;

/// Throws ArgumentError, naming the member, unless `domain` makes sense.
void validate(const Domain& domain);

}  // namespace boxfield
