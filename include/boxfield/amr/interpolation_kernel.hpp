#pragma once

#include "boxfield/amr/interpolation.hpp"
#include "boxfield/amr/levels.hpp"
#include "boxfield/exchange/walls.hpp"
#include "boxfield/field/typed.hpp"
#include "boxfield/support/error.hpp"

namespace boxfield {
namespace detail {

enum class Slopes { none, central, limited };

/// The values in a coarse cell. Slopes are per coarse cell.
template <class T>
struct Ramp {
    T mean;
    T slopes[3];
};

/// What the interpolation kernels share: reading a parent's ramp, and finding and writing its children.
template <class T>
struct Family {
    Views<T> fine;
    Views<const T> snapshots;
    ScalarView<SnapshotWeights> weights;
    const Box* valid_boxes;
    Box inside;
    Index ratio;
    Index nodal;
    Index layers;
    int components;
    bool into_ghosts;

    explicit Family(const InterpolationJob& job)
        : fine(typed<T>(job.fine).views()),
          snapshots(typed<T>(job.snapshots).views()),
          weights(job.weights.view()),
          valid_boxes(job.fine.shape().valid_boxes(job.parents.place())),
          inside(WallFinder(job.fine.layout().domain(), job.fine.centring()).inside),
          ratio(ratio_between(job.snapshots.layout().domain(), job.fine.layout().domain())),
          nodal(job.fine.centring().nodal),
          layers(job.into_ghosts ? job.fine.ghosts() : Index{}),
          components(job.fine.components()),
          into_ghosts(job.into_ghosts) {}

    [[nodiscard]] BF_INLINE Box children_of(int box, Index parent) const {
        return intersect(intersect(Box::of_size(ratio, parent * ratio), inside), grow(valid_boxes[box], layers));
    }

    /// Calls `visit(child)` for those of `children` that are to be written.
    template <class Visit>
    BF_INLINE void for_each_child(int box, const Box& children, const Visit& visit) const {
        const Box spared = into_ghosts ? valid_boxes[box] : Box{};
        for (int k = children.lo.z; k <= children.hi.z; ++k) {
            for (int j = children.lo.y; j <= children.hi.y; ++j) {
                for (int i = children.lo.x; i <= children.hi.x; ++i) {
                    if (!spared.contains(Index{i, j, k})) visit(Index{i, j, k});
                }
            }
        }
    }

    [[nodiscard]] BF_INLINE bool has_slope(int axis) const { return nodal[axis] == 0 && ratio[axis] > 1; }

    /// How far the centre of child number `offset` is from its parent's, in coarse cells.
    [[nodiscard]] BF_INLINE T distance(int axis, int offset) const {
        return static_cast<T>(2 * offset + 1 - ratio[axis]) * half_child_[axis];
    }

    [[nodiscard]] BF_INLINE T value_of(const Ramp<T>& ramp, Index offset) const {
        return ramp.mean + (ramp.slopes[0] * distance(0, offset.x) + ramp.slopes[1] * distance(1, offset.y) +
                            ramp.slopes[2] * distance(2, offset.z));
    }

    [[nodiscard]] BF_INLINE Ramp<T> ramp_of(int box, Index parent, int component, Slopes method) const {
        const View<const T> coarse = snapshots[box];
        const SnapshotWeights shares = *weights;
        const auto value_at = [&](Index at) {
            T value = 0;
            BF_UNROLL
            for (int snapshot = 0; snapshot < 3; ++snapshot) {
                if (shares[snapshot] == 0) continue;
                value += static_cast<T>(shares[snapshot]) * coarse(at, snapshot * components + component);
            }
            return value;
        };
        Ramp<T> ramp{value_at(parent), {}};
        if (method == Slopes::none) return ramp;

        Range range{ramp.mean, ramp.mean};
        T reach = 0;
        Index spread;
        BF_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            if (!has_slope(axis)) continue;
            spread[axis] = 1;
            const T below = value_at(parent - Index::along(axis));
            const T above = value_at(parent + Index::along(axis));
            ramp.slopes[axis] = method == Slopes::limited ? limited(ramp.mean - below, above - ramp.mean)
                                                          : static_cast<T>(0.5) * (above - below);
            range.add(below);
            range.add(above);
            reach -= magnitude(ramp.slopes[axis]) * distance(axis, 0);
        }
        if (method != Slopes::limited || reach <= range.room(ramp.mean)) return ramp;

        // The slopes add up in the corners, whose bounds come from the diagonal neighbours too.
        const Index count = spread + spread + Index::all(1);
        BF_NO_UNROLL
        for (int at = 0; at < count.x * count.y * count.z; ++at) {
            range.add(value_at(parent - spread + offset_in_block(at, count)));
        }
        const T share = reach > range.room(ramp.mean) ? range.room(ramp.mean) / reach : 1;
        for (T& slope : ramp.slopes) slope *= share;
        return ramp;
    }

private:
    struct Range {
        T lowest;
        T highest;

        BF_INLINE void add(T value) {
            lowest = value < lowest ? value : lowest;
            highest = value > highest ? value : highest;
        }
        [[nodiscard]] BF_INLINE T room(T value) const { return smaller(value - lowest, highest - value); }
    };

    BF_INLINE static T magnitude(T value) { return value < 0 ? -value : value; }
    BF_INLINE static T smaller(T a, T b) { return a < b ? a : b; }

    /// The monotonised central difference.
    BF_INLINE static T limited(T below, T above) {
        const T size = smaller(magnitude(below + above) / 2, 2 * smaller(magnitude(below), magnitude(above)));
        return (below > 0) != (above > 0) ? 0 : below > 0 ? size : -size;
    }

    T half_child_[3] = {static_cast<T>(0.5 / ratio.x), static_cast<T>(0.5 / ratio.y), static_cast<T>(0.5 / ratio.z)};
};

template <int N, class Test>
struct InterpolateAdmissibly {
    Family<double> family;
    Test is_admissible;

    BF_INLINE void operator()(int box, Index parent) const {
        Ramp<double> ramps[N];
        BF_NO_UNROLL
        for (int n = 0; n < N; ++n) ramps[n] = family.ramp_of(box, parent, n, Slopes::limited);

        // All children are tested, so that each box that has some of them decides alike.
        bool sloped = true;
        const Index ratio = family.ratio;
        for (int at = 0; at < ratio.x * ratio.y * ratio.z; ++at) {
            const Index offset = offset_in_block(at, ratio);
            std::array<double, N> child;
            for (int n = 0; n < N; ++n) child[n] = family.value_of(ramps[n], offset);
            sloped = sloped && is_admissible(child);
        }
        const View<double> fine = family.fine[box];
        family.for_each_child(box, family.children_of(box, parent), [&](Index child) {
            for (int n = 0; n < N; ++n) {
                fine(child, n) = sloped ? family.value_of(ramps[n], child - parent * ratio) : ramps[n].mean;
            }
        });
    }
};

}  // namespace detail

/// `Interpolation::limited_linear` for cells with N components of doubles, but constant in each coarse cell that would
/// get a fine one for which `is_admissible(std::array<double, N>)` is false, such as one of negative pressure.
template <int N, class Test>
[[nodiscard]] Interpolation admissible_interpolation(const Test& is_admissible) {
    return {[is_admissible](const detail::InterpolationJob& job) {
        if (job.fine.components() != N || job.fine.centring() != Centring::cell()) {
            throw ArgumentError("admissible_interpolation: the field must be cell-centred, with " + std::to_string(N) +
                                " components");
        }
        job.parents.run("interpolate",
                        detail::InterpolateAdmissibly<N, Test>{detail::Family<double>(job), is_admissible});
    }};
}

}  // namespace boxfield
