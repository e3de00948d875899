#pragma once

#include <array>
#include <type_traits>

#include "boxfield/field/view.hpp"

// What `advance_finite_volume` asks of a scheme, and how it calls the optional parts. See docs/finite_volume.md.

namespace boxfield {

/// An axis that the compiler knows. It converts to `int`.
template <int Axis>
using AxisConstant = std::integral_constant<int, Axis>;

/// What a scheme with a `fallback` returns for a face.
template <int N>
struct TrialFlux {
    std::array<double, N> flux;
    /// If not, the fallback's flux is used.
    bool accepted;
};

namespace detail {

template <int N>
using Values = std::array<double, N>;

template <class Scheme>
concept PreparesCells = requires {
    Scheme::reach;
};

template <class Scheme>
concept MeasuresCells = requires {
    typename Scheme::Reducer;
};

struct OptionalMembers {
    int prepare, add_sources, measure;
};

/// A name that the scheme has too is ambiguous here. That finds it whatever its signature is, so that a member with
/// the wrong one is an error, and is not passed over. Of a final scheme, only plain members can be found.
template <class Scheme>
struct NameProbe : std::conditional_t<std::is_final_v<Scheme>, std::false_type, Scheme>, OptionalMembers {};

template <class Scheme>
concept LacksPrepare = requires {
    &NameProbe<Scheme>::prepare;
    requires !(requires { &Scheme::prepare; });
};
template <class Scheme>
concept LacksSources = requires {
    &NameProbe<Scheme>::add_sources;
    requires !(requires { &Scheme::add_sources; });
};
template <class Scheme>
concept LacksMeasure = requires {
    &NameProbe<Scheme>::measure;
    requires !(requires { &Scheme::measure; });
};

template <int N, class Scheme>
concept HasSources = requires(const Scheme& scheme, Values<N> state) {
    scheme.add_sources(0, Index{}, state, state);
};

/// The cells on each side of a face that are prepared for it.
template <class Scheme>
constexpr int reach_of() {
    if constexpr (PreparesCells<Scheme>) {
        static_assert(Scheme::reach >= 1);
        return Scheme::reach;
    } else {
        return 0;
    }
}

/// The number of values that are prepared for each cell.
template <int N, class Scheme>
constexpr int prepared_count() {
    if constexpr (PreparesCells<Scheme>) {
        return std::tuple_size_v<decltype(std::declval<const Scheme&>().prepare(0, Index{}, Values<N>{}))>;
    } else {
        return 0;
    }
}

/// Calls `visit(n)` for n up to `Count` - 1. No compiler can leave this as a loop, which would keep arrays in memory.
template <int Count, int First = 0, class Visit>
BF_INLINE void unrolled(const Visit& visit) {
    if constexpr (First < Count) {
        visit(First);
        unrolled<Count, First + 1>(visit);
    }
}

template <int N, class T>
[[nodiscard]] BF_INLINE Values<N> state_at(const View<T>& view, Index cell) {
    Values<N> state;
    unrolled<N>([&](int component) BF_INLINED { state[component] = view(cell, component); });
    return state;
}

/// A flux, or a TrialFlux.
template <int Axis, class Scheme, class Cells>
[[nodiscard]] BF_INLINE auto first_flux(const Scheme& scheme, int box, Index face,
                                        [[maybe_unused]] const Cells& cells) {
    if constexpr (PreparesCells<Scheme>) {
        return scheme(AxisConstant<Axis>{}, box, face, cells);
    } else {
        return scheme(AxisConstant<Axis>{}, box, face);
    }
}

template <int Axis, class Scheme, class Cells>
[[nodiscard]] BF_INLINE auto fallback_flux(const Scheme& scheme, int box, Index face,
                                           [[maybe_unused]] const Cells& cells) {
    if constexpr (PreparesCells<Scheme>) {
        return scheme.fallback(AxisConstant<Axis>{}, box, face, cells);
    } else {
        return scheme.fallback(AxisConstant<Axis>{}, box, face);
    }
}

template <int Count>
struct CellsLike {
    BF_INLINE Values<Count> operator()(Index /*offset*/) const { return {}; }
};

/// Says in words what is wrong with a scheme, ahead of the compiler's own errors.
template <int N, class Scheme>
constexpr bool check_scheme() {
    static_assert(LacksPrepare<Scheme> || PreparesCells<Scheme>,
                  "a scheme with prepare needs `static constexpr int reach`");
    static_assert(LacksSources<Scheme> || HasSources<N, Scheme>,
                  "the scheme needs `State add_sources(int box, Index cell, State before, State after) const`");
    static_assert(LacksMeasure<Scheme> || MeasuresCells<Scheme>, "a scheme with measure needs `using Reducer`");
    using Flux =
        decltype(first_flux<0>(std::declval<const Scheme&>(), 0, {}, CellsLike<prepared_count<N, Scheme>()>{}));
    static_assert(std::is_convertible_v<Flux, Values<N>> || std::is_same_v<Flux, TrialFlux<N>>,
                  "the flux must return std::array<double, N> or TrialFlux<N>, with the N of advance_finite_volume<N>");
    return true;
}

/// The flux of one face by itself, with the bits that it has in a tile.
template <int N, class Scheme>
struct SingleFaceFlux {
    Scheme scheme;
    Views<const double> in;

    BF_INLINE Values<N> operator()(int axis, int box, Index face) const {
        return axis == 0 ? along<0>(box, face) : axis == 1 ? along<1>(box, face) : along<2>(box, face);
    }

private:
    template <int Axis>
    [[nodiscard]] BF_INLINE Values<N> along(int box, Index face) const {
        const auto cells = [&]([[maybe_unused]] Index offset) BF_INLINED {
            if constexpr (PreparesCells<Scheme>) {
                return scheme.prepare(box, face + offset, state_at<N>(in[box], face + offset));
            }
        };
        const auto first = first_flux<Axis>(scheme, box, face, cells);
        if constexpr (std::is_same_v<decltype(first), const TrialFlux<N>>) {
            return first.accepted ? first.flux : fallback_flux<Axis>(scheme, box, face, cells);
        } else {
            return first;
        }
    }
};

}  // namespace detail
}  // namespace boxfield
