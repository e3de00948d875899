#pragma once

#include <cmath>

#include "multigrid/kernel_arguments.hpp"

namespace boxfield::multigrid {

/// 1 / x to five digits, which is plenty for a smoother, or 0 for 0. A true division has a branch on a GPU, across
/// which the reads of a column's cells could not be issued together.
BF_INLINE double rough_inverse(double x) {
    // Negating the exponent and the fraction together is right to 5%; each Newton step doubles the digits.
    auto inverse = bits_as<double>(std::uint64_t{0x7FDE'6238'0000'0000} - bits_as<std::uint64_t>(x));
    inverse *= fma(-x, inverse, 2.0);
    inverse *= fma(-x, inverse, 2.0);
    return x > 0 ? inverse : 0;
}

/// One cell's equation.
struct Equation {
    double alpha;
    double low_x, high_x, low_y, high_y, low_z, high_z;

    [[nodiscard]] BF_INLINE double diagonal() const {
        return alpha + (low_z + high_z) + (low_y + high_y) + (low_x + high_x);
    }

    /// Differences come first, so that a large constant in u costs no digits.
    [[nodiscard]] BF_INLINE double residual(const Around& u, double rhs) const {
        const double centre = u(0, 0, 0);
        double sum = fma(-alpha, centre, rhs);
        sum = fma(low_x, u(-1, 0, 0) - centre, fma(high_x, u(1, 0, 0) - centre, sum));
        sum = fma(low_y, u(0, -1, 0) - centre, fma(high_y, u(0, 1, 0) - centre, sum));
        return fma(low_z, u(0, 0, -1) - centre, fma(high_z, u(0, 0, 1) - centre, sum));
    }
};

template <bool Variable>
struct Equations {
    Lines low, high;

    [[nodiscard]] BF_INLINE Equation at(const BoxCoefficients& box, int i, int j, int k) const {
        if constexpr (Variable) {
            return {box.alpha(i, j, k),
                    low.x[i] * box.beta_x(i, j, k),
                    high.x[i] * box.beta_x(i + 1, j, k),
                    low.y[j] * box.beta_y(i, j, k),
                    high.y[j] * box.beta_y(i, j + 1, k),
                    low.z[k] * box.beta_z(i, j, k),
                    high.z[k] * box.beta_z(i, j, k + 1)};
        } else {
            return {load_unchanging(box.constants), low.x[i], high.x[i], low.y[j], high.y[j], low.z[k], high.z[k]};
        }
    }
};

}  // namespace boxfield::multigrid
