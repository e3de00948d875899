#include <cmath>

#include "multigrid/kernel_arguments.hpp"
#include "multigrid/kernels.hpp"

namespace boxfield::multigrid {
namespace {

struct FindLeastBeta {
    static constexpr int column_height = no_column;

    int dimension;

    BF_INLINE void operator()(Output least, const BoxCoefficients& box, int i, int j, int k) const {
        const Index cell{i, j, k};
        double value = box.beta(0, cell);
        for (int axis = 0; axis < dimension; ++axis) {
            value = fmin(value, fmin(box.beta(axis, cell), box.beta(axis, cell + Index::along(axis))));
        }
        least(cell) = value;
    }
};

/// A quadratic along the interface, through a coarse cell and those of its neighbours that can be trusted.
struct Profile {
    double centre = 0;
    double slope[2] = {};
    double bend[2] = {};
    double twist = 0;

    /// The position is in coarse cells from the centre.
    [[nodiscard]] BF_INLINE double at(double s, double t) const {
        return centre + s * (slope[0] + s * bend[0] + t * twist) + t * (slope[1] + t * bend[1]);
    }
};

/// A cell is trusted if its least beta is above `threshold`. A step is zero on an unused axis.
BF_INLINE Profile profile_around(Index cell, const Index (&steps)[2], const Input& u, const Input& least_beta,
                                 double threshold) {
    const auto trusts = [&](Index offset) { return least_beta(cell + offset) > threshold; };
    Profile profile{u(cell)};
    if (!trusts({})) return profile;
    bool trusts_all = true;
    BF_UNROLL
    for (int along = 0; along < 2; ++along) {
        const bool has_low = trusts(-steps[along]);
        const bool has_high = trusts(steps[along]);
        const double low = has_low ? profile.centre - u(cell - steps[along]) : 0;
        const double high = has_high ? u(cell + steps[along]) - profile.centre : 0;
        profile.slope[along] = has_low && has_high ? (low + high) / 2 : low + high;
        profile.bend[along] = has_low && has_high ? (high - low) / 2 : 0;
        trusts_all = trusts_all && has_low && has_high;
    }
    const Index rising = steps[0] + steps[1];
    const Index falling = steps[0] - steps[1];
    if (trusts_all && trusts(rising) && trusts(-rising) && trusts(falling) && trusts(-falling)) {
        profile.twist = ((u(cell + rising) + u(cell - rising)) - (u(cell + falling) + u(cell - falling))) / 4;
    }
    return profile;
}

/// Each fine face's gradient runs from the fine cell behind it to the coarse profile in front of it.
struct MatchFluxes {
    static constexpr int column_height = no_column;
    /// Behind a face that conducts this much worse than the interface, a value says little about its neighbours.
    static constexpr double poor_conduction = 0.25;

    const Box* valid_boxes;
    Domain coarse_domain;
    Index ratio;
    Sides sides;

    BF_INLINE void operator()(Output mismatch, Input coarse, Input least_beta, int local, Output u, Output twin,
                              const BoxCoefficients& box, int i, int j, int k) const {
        const Index outside{i, j, k};
        const Index inside = min(max(outside, valid_boxes[local].lo), valid_boxes[local].hi);
        const Index outward = outside - inside;
        const int axis = outward.x != 0 ? 0 : outward.y != 0 ? 1 : 2;
        const int along[] = {axis == 0 ? 1 : 0, axis == 2 ? 1 : 2};
        const Index steps[] = {coarse_domain.on_used_axes(Index::along(along[0])),
                               coarse_domain.on_used_axes(Index::along(along[1]))};
        const int counts[] = {ratio[along[0]], ratio[along[1]]};
        const Index to_face = max(outward, {});
        const Index first = inside * ratio + to_face * (ratio - Index::all(1));
        const auto for_each_fine_cell = [&](const auto& visit) {
            for (int t = 0; t < counts[1]; ++t) {
                for (int s = 0; s < counts[0]; ++s) {
                    const Index cell = first + steps[0] * Index::all(s) + steps[1] * Index::all(t);
                    visit(cell, box.beta(axis, cell + to_face), (s + 0.5) / counts[0] - 0.5,
                          (t + 0.5) / counts[1] - 0.5);
                }
            }
        };

        Profile beyond;
        double coarse_rise = 0;
        if (sides == Sides::both) {
            double largest_beta = 0;
            for_each_fine_cell([&](Index, double beta, double, double) { largest_beta = fmax(largest_beta, beta); });
            beyond = profile_around(outside, steps, coarse, least_beta,
                                    box.is_variable ? poor_conduction * largest_beta : 0);
            coarse_rise = beyond.centre - coarse(inside);
        }
        double excess = 0;
        for_each_fine_cell([&](Index cell, double beta, double s, double t) {
            const double value = sides == Sides::neither ? 0 : u(cell);
            const double rise = (beyond.at(s, t) - value) * 2 / (ratio[axis] + 1);
            u(cell + outward) = twin(cell + outward) = value + rise;
            excess += beta * (coarse_rise - rise * ratio[axis]);
        });
        const double size = coarse_domain.cell_size(axis);
        mismatch(outside) = excess / (counts[0] * counts[1]) / size / size;
    }
};

}  // namespace

void find_least_beta(const Grid& grid, Values& least) {
    for_each_cell("least beta", write(least), CoefficientsOf{grid}, FindLeastBeta{grid.layout().domain().dimension()});
}

void match_fluxes(const InterfaceWork& work, Values& u, Values& twin, Sides sides) {
    const Place place = detail::place_of("match fluxes", u);
    const MatchFluxes kernel{work.coarse.shape().valid_boxes(place), work.coarse.layout().domain(), work.ratio, sides};
    for_each_cell("match fluxes", {.only = &work.cells}, write(work.mismatch), read(work.coarse), read(work.least_beta),
                  box_number(work.coarse), write_finer(u), write_finer(twin), CoefficientsOf{work.grid}, kernel);
}

}  // namespace boxfield::multigrid
