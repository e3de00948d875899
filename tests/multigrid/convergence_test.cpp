#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "boxfield/field/algebra.hpp"
#include "boxfield/field/reductions.hpp"
#include "multigrid/case.hpp"

namespace boxfield::multigrid_test {
namespace {

constexpr double two_pi = 2 * std::numbers::pi;

Case::Refinement middle_half(const Domain& domain, int ratio = 2) {
    return {ratio, {grow(domain.box(), -Index{domain.cells.x / 4, domain.cells.y / 4, domain.cells.z / 4})}};
}

/// The largest error on each level, but for a constant if the problem is singular.
std::vector<double> errors_of(const Setting& setting, const Formula& exact) {
    Fields error = sampled(setting.layouts, exact);
    std::vector<double> sizes;
    double mean = 0;
    for (std::size_t level = 0; level < error.size(); ++level) {
        axpy(error[level], -1, setting.phi[level]);
        if (level == 0 && setting.solver.is_singular())
            mean = sum(error[0]) / static_cast<double>(setting.problem.domain.box().count());
        sizes.push_back(std::max(maximum(error[level]).value - mean, mean - minimum(error[level]).value));
    }
    return sizes;
}

enum class Boundary { dirichlet, neumann, periodic, mixed };

/// phi = 2 + sin(2 pi (x + y + z) + 1), which no wall makes zero or flat.
double wave(const Point& at) { return 2 + std::sin(two_pi * (at[0] + at[1] + at[2]) + 1); }

Case wave_case(int dimension, int cells, Boundary boundary, bool is_variable) {
    Case problem{.domain = {.cells = {cells, dimension > 1 ? cells : 0, dimension > 2 ? cells : 0}}};
    if (boundary == Boundary::periodic) problem.domain.periodic = {true, true, true};
    if (boundary == Boundary::neumann) problem.is_neumann.fill({true, true});
    if (boundary == Boundary::mixed) {
        problem.domain.periodic[1] = true;
        problem.is_neumann = {{{false, true}, {}, {true, false}}};
    }
    const double swing = is_variable ? 0.5 : 0;
    const auto alpha = [=](const Point& at) { return swing * (1 + at[0]); };
    const auto beta = [=](const Point& at) { return 1 + swing * std::sin(two_pi * (at[0] - 2 * at[1])); };
    const auto slope = [](const Point& at) { return two_pi * std::cos(two_pi * (at[0] + at[1] + at[2]) + 1); };
    if (is_variable) problem.alpha = alpha;
    if (is_variable) problem.beta = beta;
    problem.rhs = [=](const Point& at) {
        const double beta_slopes = (dimension > 1 ? -1 : 1) * swing * two_pi * std::cos(two_pi * (at[0] - 2 * at[1]));
        return alpha(at) * wave(at) + dimension * two_pi * two_pi * beta(at) * (wave(at) - 2) - beta_slopes * slope(at);
    };
    problem.wall_value = [=, is_neumann = problem.is_neumann](int axis, Side side, const Point& at) {
        return !is_neumann[axis][side == Side::low ? 0 : 1] ? wave(at) : side == Side::low ? -slope(at) : slope(at);
    };
    return problem;
}

class EllipticConvergence : public testing::Test {
    void SetUp() override {
        if (checked_build) GTEST_SKIP() << "too slow with index checks";
    }
};

class EllipticOrder : public EllipticConvergence, public testing::WithParamInterface<std::tuple<int, Boundary>> {};

TEST_P(EllipticOrder, IsSecondOnEveryLevel) {
    const auto [dimension, boundary] = GetParam();
    for (const int ratio : {0, 2, 4}) {
        for (const bool is_variable : {false, true}) {
            if (dimension == 3 && (ratio == 4 || is_variable != (ratio == 0))) continue;
            std::vector<std::vector<double>> errors;
            for (const int cells : {dimension == 3 ? 16 : 32, dimension == 3 ? 32 : 64}) {
                Case problem = wave_case(dimension, cells, boundary, is_variable);
                if (ratio > 0) problem.refinements = {middle_half(problem.domain, ratio)};
                Setting setting(problem);
                EXPECT_LE(setting.solve().iterations(), 16);
                errors.push_back(errors_of(setting, wave));
            }
            for (std::size_t level = 0; level < errors[0].size(); ++level) {
                EXPECT_NEAR(std::log2(errors[0][level] / errors[1][level]), 2, 0.2)
                    << "ratio " << ratio << ", level " << level << (is_variable ? ", variable" : "");
            }
        }
    }
}

INSTANTIATE_TEST_SUITE_P(, EllipticOrder,
                         testing::Combine(testing::Values(1, 2, 3),
                                          testing::Values(Boundary::dirichlet, Boundary::neumann, Boundary::periodic,
                                                          Boundary::mixed)));

double sines(const Point& at, double k) { return std::sin(k * at[0]) * std::sin(k * at[1]) * std::sin(k * at[2]); }

TEST_F(EllipticConvergence, IsAsAccurateAsAmrexOnItsProblem) {
    Case problem{.domain = {.cells = {64, 64, 64}}};
    problem.rhs = [](const Point& at) { return 3 * two_pi * two_pi * (sines(at, two_pi) + sines(at, 2 * two_pi)); };
    const auto errors = [&] {
        Setting setting(problem, 32);
        EXPECT_LE(setting.solve().iterations(), 9);
        return errors_of(setting, [](const Point& at) { return sines(at, two_pi) + sines(at, 2 * two_pi) / 4; });
    };
    EXPECT_NEAR(errors()[0], 1.122e-3, 1e-6);
    problem.refinements = {middle_half(problem.domain)};
    const std::vector<double> on_two_levels = errors();
    EXPECT_LE(on_two_levels[0], 1.05 * 1.257e-3);
    EXPECT_LE(on_two_levels[1], 1.05 * 3.727e-4);
}

TEST_F(EllipticConvergence, CyclesDoNotGrowWithTheGrid) {
    const int on_few = Setting({.domain = {.cells = {32, 32}}}).solve().iterations();
    EXPECT_LE(Setting({.domain = {.cells = {512, 512}}}, 64).solve().iterations(), on_few + 1);
}

TEST_F(EllipticConvergence, AwkwardSizesAndStretchedCellsTakeFewCycles) {
    for (const Index cells :
         {Index{25, 25, 25}, {33, 17, 41}, {48, 48, 3}, {100, 100}, {257, 6}, {1009}, {1, 1, 1}, {2, 1, 37}}) {
        for (const bool periodic : {false, true}) {
            Setting setting({.domain = {.cells = cells, .periodic = {false, periodic, periodic}}});
            EXPECT_LE(setting.solve().iterations(), 11) << to_string(cells);
            EXPECT_LE(setting.true_residual(), 2e-10) << to_string(cells);
        }
    }
}

TEST_F(EllipticConvergence, LargeGridsThatHalveOnlyAFewTimesTakeFewCycles) {
    for (const Index cells : {Index{96, 96, 96}, {100, 100, 100}, {128, 128, 8}}) {
        EXPECT_LE(Setting({.domain = {.cells = cells}}, 32).solve().iterations(), 8) << to_string(cells);
    }
}

// Grids coarser than 8³ join the bubbles, and cycles that go on to those need 46 iterations.
TEST_F(EllipticConvergence, TheBottomSolverKeepsBubblesApart) {
    if (test_context().ranks() > 1) GTEST_SKIP() << "the same on any ranks";
    const Formula bubbles = [](const Point& at) {
        return std::sin(9 * at[0]) * std::sin(10 * at[1]) * std::sin(11 * at[2]) > 0.3 ? 1000 : 1;
    };
    const Formula rhs = [](const Point& at) { return sines(at, two_pi) + sines(at, 2 * two_pi); };
    Setting setting({.domain = {.cells = {128, 128, 128}}, .beta = bubbles, .rhs = rhs}, 64);
    EXPECT_LE(setting.solve().iterations(), 30);
}

TEST_F(EllipticConvergence, JumpsOfAThousandConvergeByDefault) {
    const auto ball = [](const Point& at) { return std::hypot(at[0] - 0.47, at[1] - 0.52, at[2] - 0.5) < 0.28; };
    const std::pair<Formula, int> cases[] = {{[=](const Point& at) { return ball(at) ? 1000 : 1; }, 25},
                                             {[=](const Point& at) { return ball(at) ? 1 : 1000; }, 25},
                                             {[](const Point& at) { return sines(at, 11) > 0 ? 1000 : 1; }, 150}};
    for (const auto& [beta, most] : cases) {
        for (const bool is_refined : {false, true}) {
            Case problem{.domain = {.cells = {20, 20, 20}}, .beta = beta};
            if (is_refined) problem.refinements = {middle_half(problem.domain)};
            Setting setting(problem);
            EXPECT_LE(setting.solve().iterations(), most);
            EXPECT_LE(setting.true_residual(), 2e-10);
        }
    }
}

TEST_F(EllipticConvergence, StopsAtTheLimitOfRoundingUnlessAToleranceIsGiven) {
    Setting setting({.domain = {.cells = {20'000}}}, 4096);
    EXPECT_THROW(setting.solve({.tolerance = 1e-10}), ConvergenceError);
    const SolveResult result = setting.solve();
    EXPECT_GT(result.residual(), 1e-10);
    EXPECT_LE(result.iterations(), 20);
    EXPECT_LE(errors_of(setting, [](const Point& at) { return at[0] * (4 - at[0] * (3 + at[0])) / 6; })[0], 1e-9);
}

}  // namespace
}  // namespace boxfield::multigrid_test
