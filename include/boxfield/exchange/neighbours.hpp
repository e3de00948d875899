#pragma once

#include "boxfield/exchange/walls.hpp"
#include "boxfield/field/arguments.hpp"

namespace boxfield {

/// How far a stencil reads: `reach` points each way along the axes and, unless it is a star, diagonally too.
template <bool IsStar, int ReachX, int ReachY, int ReachZ>
struct Extent {
    static_assert(ReachX >= 0 && ReachY >= 0 && ReachZ >= 0);
    static constexpr bool is_star = IsStar;

    BF_INLINE static constexpr Index reach() { return {ReachX, ReachY, ReachZ}; }
};

template <int ReachX, int ReachY = ReachX, int ReachZ = ReachY>
using Star = Extent<true, ReachX, ReachY, ReachZ>;
template <int ReachX, int ReachY = ReachX, int ReachZ = ReachY>
using Full = Extent<false, ReachX, ReachY, ReachZ>;

template <int ReachX, int ReachY = ReachX, int ReachZ = ReachY>
inline constexpr Star<ReachX, ReachY, ReachZ> star;
template <int ReachX, int ReachY = ReachX, int ReachZ = ReachY>
inline constexpr Full<ReachX, ReachY, ReachZ> full;

namespace detail {

/// A tile has a placement for itself, first, and one for each direction in which its stencil can leave it.
[[nodiscard]] BF_INLINE constexpr int direction_count(bool is_star) { return is_star ? 7 : 27; }

/// Each entry of `direction` is -1, 0 or 1.
[[nodiscard]] BF_INLINE constexpr int direction_number(bool is_star, Index direction) {
    const Index digit{direction.x < 0 ? 2 : direction.x, direction.y < 0 ? 2 : direction.y,
                      direction.z < 0 ? 2 : direction.z};
    if (!is_star) return digit.x + 3 * digit.y + 9 * digit.z;
    return digit.x != 0 ? digit.x : digit.y != 0 ? 2 + digit.y : digit.z != 0 ? 4 + digit.z : 0;
}

/// Where a tile finds the values around it.
template <class T, bool IsStar>
struct Surroundings {
    const T* data;
    std::int64_t component_stride;
    /// Whether `nearby[0]` reaches everything. The compiler sees this as a constant.
    bool is_in_one_piece;
    /// Read ahead, and then chosen in registers.
    Placement nearby[IsStar ? direction_count(true) : 1];
    AccessCheck check;

    [[nodiscard]] BF_INLINE Placement placement_towards(const CellInTile& cell, Index offset) const {
        Placement chosen = nearby[0];
        if constexpr (IsStar) {
            BF_UNROLL
            for (int axis = 0; axis < 3 && !is_in_one_piece; ++axis) {
                if (offset[axis] > cell.column_above[axis] && offset[axis] > cell.room_above[axis]) {
                    chosen = nearby[direction_number(true, Index::along(axis, 1))];
                }
                if (-offset[axis] > cell.column_below[axis] && -offset[axis] > cell.room_below[axis]) {
                    chosen = nearby[direction_number(true, Index::along(axis, -1))];
                }
            }
        }
        return chosen;
    }
};

}  // namespace detail

/// A kernel's access to the points around its own, by offset: `u(-1, 0, 0)`, `u(0, 0, 1, component)`. They may be in
/// other boxes. Offsets along unused axes are ignored, so a 3-D kernel serves in 1-D and 2-D.
template <class T, class StencilExtent>
class Neighbours {
public:
    using Value = T;

    BF_INLINE Neighbours(const detail::Surroundings<T, StencilExtent::is_star>& around, const CellInTile& cell)
        : around_(around), cell_(cell) {}

    BF_INLINE T operator()(int di, int dj = 0, int dk = 0, int component = 0) const {
        const Index offset{di, dj, dk};
        const Index at = cell_.index + offset;
        if (!around_.check.allows_offset(in_extent(offset), cell_.index, offset) ||
            !around_.check.allows(at, component)) {
            return T{};
        }
        const Placement placement = around_.placement_towards(cell_, offset);
        return load_unchanging(around_.data + (placement.offset(at) + component * around_.component_stride));
    }
    BF_INLINE T operator()(Index offset, int component = 0) const {
        return (*this)(offset.x, offset.y, offset.z, component);
    }

    /// The index of the kernel's own point.
    [[nodiscard]] BF_INLINE Index index() const { return cell_.index; }

private:
    BF_INLINE static bool in_extent(Index offset) {
        const int axes = (offset.x != 0 ? 1 : 0) + (offset.y != 0 ? 1 : 0) + (offset.z != 0 ? 1 : 0);
        return Box{-StencilExtent::reach(), StencilExtent::reach()}.contains(offset) &&
               (!StencilExtent::is_star || axes <= 1);
    }

    const detail::Surroundings<T, StencilExtent::is_star>& around_;
    CellInTile cell_;
};

namespace detail {

/// What a loop needs to read around its tiles in one field.
struct NeighbourAccess {
    FieldAccess field;
    /// `direction_count` placements for each tile.
    const Placement* directions = nullptr;
    /// On the host, some of those are in messages: the number of each one's, or 0, and where the messages are.
    const std::uint16_t* message_numbers = nullptr;
    const Late* messages = nullptr;
    /// On the host, a tile's values are gathered into scratch memory: how far around it, and where.
    Index below;
    Index above;
    int staged_components = 1;
    std::size_t scratch_offset = 0;
};

/// Checks a stencil's input, and makes `plan` bring the values that cannot be read in place.
[[nodiscard]] NeighbourAccess bind_neighbours(LoopPlan& plan, const AnyField& field, Index reach, bool is_star,
                                              const Walls& walls);

/// Values at one placement.
struct Staged {
    const void* data;
    Placement placement;
    std::int64_t component_stride;
};

/// Gathers a host tile and its surroundings into scratch memory, unless they are all in its own box.
[[nodiscard]] Staged stage_tile(const NeighbourAccess& access, const HostTileWork& work, const void* data,
                                int element_bytes, bool is_star);

template <class T, class StencilExtent>
struct BoundNeighbours {
    static constexpr bool is_star = StencilExtent::is_star;

    struct Opened {
        Surroundings<T, is_star> around;

        [[nodiscard]] BF_INLINE Neighbours<T, StencilExtent> at(const CellInTile& cell) const { return {around, cell}; }
    };

    NeighbourAccess access;

    [[nodiscard]] BF_INLINE Opened open(const TileWork& work) const {
        Opened opened{{access.field.start<const T>(work.component),
                       access.field.component_stride,
                       !is_star,
                       {},
                       access.field.checks.of_box(work.tile.box)}};
        if constexpr (is_star) {
            const Placement* directions = access.directions + std::int64_t{work.number} * direction_count(true);
            BF_UNROLL
            for (int at = 0; at < direction_count(true); ++at)
                opened.around.nearby[at] = load_unchanging(directions + at);
        } else {
            opened.around.nearby[0] = load_unchanging(access.field.placements + work.tile.box);
        }
        return opened;
    }

    [[nodiscard]] Prefetcher prefetcher(const Tile& tile, int component) const {
        return {access.field, sizeof(T), tile, component};
    }

    [[nodiscard]] Opened open(const HostTileWork& work) const {
        const Staged staged = stage_tile(access, work, access.field.start<const T>(work.component), sizeof(T), is_star);
        return {{static_cast<const T*>(staged.data),
                 staged.component_stride,
                 true,
                 {staged.placement},
                 access.field.checks.of_box(work.tile.box)}};
    }
};

inline const Walls no_walls;

template <class T, class StencilExtent>
struct NeighboursArgument {
    const AnyField& field;
    const Walls& walls;

    [[nodiscard]] ArgumentUse use() const { return {&field, Access::read}; }
    [[nodiscard]] BoundNeighbours<T, StencilExtent> bind(LoopPlan& plan) const {
        return {bind_neighbours(plan, field, StencilExtent::reach(), StencilExtent::is_star, walls)};
    }
};

}  // namespace detail

/// The kernel gets Neighbours<T, Extent>, and the loop fetches what that needs from other boxes, ranks and walls,
/// which makes it collective. The field needs as many ghosts as the extent reaches. Afterwards they are unspecified,
/// but for those that nothing covers, which are read as they are stored.
/// On an axis where the field's centring is not the loop's, the extent is that many points on each side: a loop over
/// x-faces that has `star<1>` of cell data reads `u(-1)` and `u(0)`.
template <class T, class StencilExtent>
[[nodiscard]] detail::NeighboursArgument<T, StencilExtent> neighbours(const Field<T>& field, StencilExtent /*extent*/,
                                                                      const Walls& walls = detail::no_walls) {
    return {field, walls};
}

}  // namespace boxfield
