#pragma once

#include <array>
#include <memory>

#include "boxfield/amr/patch_loop.hpp"

namespace boxfield {

/// A field for each axis in use, on the faces that are normal to it.
using FaceField = std::vector<Field<double>>;

namespace detail {

/// Coarse cells that lie against one side of a fine box, and where the flux into them is added up.
struct RimPatch {
    Placement sums;
    /// The local number of the box whose fluxes these are.
    int box = 0;
    int axis = 0;
    /// 1 if the cells are above the fine box, otherwise -1.
    int outward = 0;
};

/// One level's side of a flux register.
struct RimSide {
    PatchLoop cells;
    Buffer patches;
    /// Both sides share it.
    Field<double> sums;
    /// This side's cells in a coarse cell.
    Index ratio;
    /// By axis, what one face's flux, acting for a unit of time, does to a coarse cell above it.
    std::array<double, 3> scales;
    Layout layout;
    mutable std::int64_t additions = 0;
};

template <int N, class Flux>
struct AddRimFluxes {
    Flux flux;
    const RimPatch* patches;
    Late sums;
    std::int64_t component_stride;
    Index ratio;
    double scales[3];

    BF_INLINE void operator()(int number, Index cell) const {
        const RimPatch patch = load_unchanging(patches + number);
        const Index first = (cell + Index::along(patch.axis, patch.outward < 0 ? 1 : 0)) * ratio;
        const Index faces = ratio - Index::along(patch.axis, ratio[patch.axis] - 1);
        std::array<double, N> total{};
        BF_NO_UNROLL
        for (int face = 0; face < faces.x * faces.y * faces.z; ++face) {
            const std::array<double, N> part = flux(patch.axis, patch.box, first + offset_in_block(face, faces));
            for (int n = 0; n < N; ++n) total[n] += part[n];
        }
        double* to = sums.pointer<double>() + patch.sums.offset(cell);
        for (int n = 0; n < N; ++n) to[n * component_stride] += patch.outward * scales[patch.axis] * total[n];
    }
};

}  // namespace detail

/// Takes one level's fluxes, for a stretch of time, into a flux register, which must outlive it.
class FluxFeed {
public:
    FluxFeed(const detail::RimSide& side, double duration)
        : side_(&side), duration_(duration), additions_before_(side.additions) {}

    /// Evaluates `flux(int axis, int box, Index face)` on the faces between the two levels. It returns, as a
    /// std::array<double, N>, the flux per unit area of the N components from `first` on. `box` is a local number,
    /// and face i is the low face of cell i.
    template <int N, class Flux>
    void add(const Flux& flux, int first = 0) const {
        const Field<double> sums = side_->sums.slice({first, N});
        ++side_->additions;
        const auto [x, y, z] = side_->scales;
        side_->cells.run("feed a flux register",
                         detail::AddRimFluxes<N, Flux>{flux,
                                                       side_->patches.data<detail::RimPatch>(),
                                                       sums.locate(side_->cells.place()),
                                                       sums.shape().component_stride(),
                                                       side_->ratio,
                                                       {x * duration_, y * duration_, z * duration_}});
    }

    /// The same for fluxes that are stored.
    void add(const FaceField& fluxes) const;

    /// Whether its side of the register has been given any fluxes since it was made.
    [[nodiscard]] bool is_fed() const { return side_->additions > additions_before_; }

private:
    const detail::RimSide* side_;
    double duration_;
    std::int64_t additions_before_;
};

/// Makes a coarse level lose what the next finer one gained through their common faces. It holds values on those
/// faces only. Making one and `reflux` are collective.
class FluxRegister {
public:
    /// For cell-centred fields like `coarse`. Throws ArgumentError unless its boxes cover the cells around `fine`.
    FluxRegister(const Field<double>& coarse, const Layout& fine);
    FluxRegister(FluxRegister&&) noexcept;
    FluxRegister& operator=(FluxRegister&&) noexcept;
    ~FluxRegister();

    /// For fluxes that act for `duration`: the time step of that level, times the weight of a Runge-Kutta stage.
    [[nodiscard]] FluxFeed coarse(double duration) const;
    [[nodiscard]] FluxFeed fine(double duration) const;

    /// In the coarse cells beside the fine level, replaces the effect of the coarse fluxes with that of the fine ones,
    /// and empties the register.
    void reflux(Field<double>& coarse);

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace boxfield
