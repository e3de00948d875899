#include "multigrid/iteration.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "boxfield/device/sequence.hpp"
#include "boxfield/field/algebra.hpp"

namespace boxfield::multigrid {
namespace {

constexpr double default_tolerance = 1e-10;
/// A cycle that leaves more of the residual than this is worth the extra work of conjugate gradients.
constexpr double slow_cycle = 0.2;
/// Across a jump in beta by more than this, linear interpolation can make cycles diverge.
constexpr double high_contrast = 30;

/// Whether the last few iterations have not halved the residual.
bool has_stalled(const std::vector<double>& history) {
    // Conjugate gradients on a hard problem pause for a while now and then.
    const auto patience = std::max<std::ptrdiff_t>(3, std::ssize(history) / 4);
    if (std::ssize(history) <= patience) return false;
    const auto recent = history.end() - patience;
    return *std::min_element(recent, history.end()) > *std::min_element(history.begin(), recent) / 2;
}

/// Rounding the exact solution can leave a residual of this size.
double rounding_limit(const Composite& equation) {
    return 2 * std::numeric_limits<double>::epsilon() * equation.diagonal_bound() * largest(equation.solution);
}

}  // namespace

Iteration::Iteration(const Composite& equation)
    : direction_(equation.new_stack(/*with_ghosts=*/true)), image_(equation.new_stack(/*with_ghosts=*/false)) {}

void Iteration::rehearse(Composite& equation) {
    for (int replay = 0; replay < Sequence::replays_before_capture + 1; ++replay) {
        equation.update_residual();
        equation.find_correction(CycleShape::v);
        equation.find_correction(CycleShape::full);
    }
    add_multiple(equation.solution, 1, equation.correction);
    equation.average_covered(equation.solution);
    static_cast<void>(largest(equation.residual));
}

// Each step is the best along its direction for the true residual, so rounding cannot pile up unseen.
void Iteration::take_conjugate_step(Composite& equation, bool is_first) {
    equation.find_correction(CycleShape::symmetric);
    const double kept = is_first ? 0 : -integral_of_product(equation.correction, image_) / curvature_;
    for (int level = 0; level < equation.levels(); ++level) {
        const Values& correction = equation.correction[level];
        is_first ? copy(direction_[level], correction)
                 : linear_combination(direction_[level], 1, correction, kept, direction_[level]);
    }
    equation.apply_negated(image_, direction_);
    curvature_ = integral_of_product(direction_, image_);
    add_multiple(equation.solution, -integral_of_product(direction_, equation.residual) / curvature_, direction_);
}

std::vector<double> Iteration::run(Composite& equation, double rhs_size, const SolveOptions& options) {
    const double tolerance = options.tolerance.value_or(default_tolerance);
    std::vector<double> history;
    const auto fail = [&](std::string_view cause) {
        throw on_all_ranks(
            ConvergenceError(fmt::format("the residual did not reach {:g}: {}", tolerance, cause), history));
    };
    const bool is_automatic = options.method == EllipticMethod::automatic;
    bool conjugates =
        is_automatic ? equation.contrast() > high_contrast : options.method == EllipticMethod::conjugate_gradients;
    for (int done = 0, conjugate_steps = 0;; ++done) {
        equation.update_residual();
        const double residual = history.emplace_back(largest(equation.residual) / rhs_size);
        if (residual <= tolerance) return history;
        if (!std::isfinite(residual)) fail("it is not finite");
        if (has_stalled(history) && residual * rhs_size <= rounding_limit(equation)) {
            if (!options.tolerance) return history;
            fail("rounding allows no less");
        }
        if (done >= options.max_iterations) fail(fmt::format("{} iterations were not enough", done));
        // The first cycle often leaves a peak beside a wall, which says nothing of the rate.
        if (is_automatic && done > 1 && residual > slow_cycle * history[done - 1]) conjugates = true;

        if (conjugates) {
            take_conjugate_step(equation, conjugate_steps++ == 0);
        } else {
            equation.find_correction(done == 0 ? CycleShape::full : CycleShape::v);
            add_multiple(equation.solution, 1, equation.correction);
        }
    }
}

}  // namespace boxfield::multigrid
