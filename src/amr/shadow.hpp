#pragma once

#include <optional>
#include <vector>

#include "amr/gaps.hpp"
#include "boxfield/amr/coarse_fine.hpp"
#include "exchange/route.hpp"

namespace boxfield {

/// Coarse values that are brought to the ranks of the fine boxes and interpolated there.
class Shadow {
public:
    /// `cells` are the coarse ones to interpolate in, at most `layers` outside their coarsened boxes. Collective.
    Shadow(const AnyField& coarse, const AnyField& fine, Index layers, const CellsOfBox& cells,
           const CoarseFineOptions& options);

    [[nodiscard]] ElementType element_type() const { return snapshots_.element_type(); }

    void take(const AnyField& coarse, int snapshot);
    void set_weights(const SnapshotWeights& weights);
    void interpolate(AnyField& fine, bool into_ghosts) const;

private:
    Interpolation interpolation_;
    Walls walls_;
    Layout coarse_layout_;
    Index coarse_ghosts_;
    int components_;
    AnyField snapshots_;
    std::vector<bool> taken_;
    Scalar<SnapshotWeights> weights_;
    std::shared_ptr<const Route> route_;
    std::optional<detail::PatchLoop> parents_;
};

}  // namespace boxfield
