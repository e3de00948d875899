#include <cmath>
#include <numbers>

#include "boxfield/amr/composite.hpp"
#include "boxfield/amr/levels.hpp"
#include "boxfield/field/algebra.hpp"
#include "boxfield/field/reductions.hpp"
#include "harness/random.hpp"
#include "harness/refusal.hpp"
#include "multigrid/case.hpp"

namespace boxfield::multigrid_test {
namespace {

/// Refines a random half of the blocks that nest, which gives holes, corners, and levels that touch walls and wrap.
void add_random_level(Case& problem, Random& random) {
    const Layout below = problem.layouts(test_context(), 1024).back();
    Case::Refinement refinement{.ratio = random.pick({2, 2, 4})};
    const int size = random.between(2, 5);
    std::int64_t cells = 0;
    for (const Box& box : below.boxes()) {
        for (const Box& block : chop(box, Index::all(size))) {
            const bool nests =
                uncovered(below.partition(), grow(block, below.domain().on_used_axes(Index::all(1)))).empty();
            if (!nests || random.one_in(2) || cells > 300) continue;
            refinement.regions.push_back(block);
            cells += block.count();
        }
    }
    if (cells > 0) problem.refinements.push_back(refinement);
}

Case random_case(Random& random) {
    const int dimension = random.between(1, 3);
    // Most small domains are the bottom solver's alone.
    const int most_cells = (dimension == 3 ? 8 : 30) * random.pick({1, 2, 2});
    Case problem;
    for (int axis = 0; axis < dimension; ++axis) {
        Domain& domain = problem.domain;
        domain.cells[axis] = random.between(axis == 0 ? most_cells / 3 + 1 : 1, most_cells);
        domain.first[axis] = random.between(-9, 9);
        domain.periodic[axis] = random.one_in(3);
        domain.lower[axis] = -0.25;
        domain.upper[axis] = random.pick({0.75, 1.75, 2.75});
        problem.is_neumann[axis] = {random.one_in(2), random.one_in(2)};
    }
    problem.constant_alpha = random.pick({0.0, 0.0, 0.1, 1000.0});
    problem.constant_beta = random.pick({0.3, 7.0});
    if (random.one_in(3)) problem.alpha = [](const Point& at) { return at[0] > 0 ? 5 + at[1] : 0; };
    if (random.one_in(2)) {
        // It has the period of every domain here.
        problem.beta = [](const Point& at) {
            return std::exp(std::sin(2 * std::numbers::pi * (at[0] + 2 * at[1] - at[2]) + 1));
        };
    }
    if (random.one_in(2))
        problem.wall_value = [](int axis, Side, const Point& at) { return axis + at[0] - at[1] * at[2]; };
    problem.rhs = [](const Point& at) { return 30 * std::sin(1000 * (at[0] + 1.3 * at[1] + 1.7 * at[2])); };
    for (int level = random.between(0, 2); level > 0; --level) add_random_level(problem, random);
    return problem;
}

TEST(EllipticSolver, RandomProblemsSolveTheirEquationsWithTheSameBitsOnAnyBoxesAndRanks) {
    const int seeds = (test_context().ranks() == 1 ? 60 : 20) / (checked_build ? 20 : 1);
    const Context alone(MPI_COMM_SELF);
    for (int seed = 0; seed < seeds; ++seed) {
        SCOPED_TRACE(seed);
        Random random(seed);
        const Case problem = random_case(random);
        const SolveOptions options{
            .method = random.one_in(4) ? EllipticMethod::conjugate_gradients : EllipticMethod::automatic,
            .max_imbalance = 1};
        const int box_size = random.between(3, 12);
        Setting setting(problem, box_size);
        const SolveResult result = setting.solve(options);
        EXPECT_LE(result.residual(), 1e-10);
        EXPECT_LE(result.iterations(), 60);
        EXPECT_NEAR(setting.true_residual(result.removed_mean), result.residual(), 1e-11);
        EXPECT_NEAR(setting.flux_residual(result.removed_mean), result.residual(), 1e-11);

        // The boxes of a refined level limit how far its stretched cells can be coarsened.
        Setting whole(problem, problem.refinements.empty() ? 1024 : box_size, alone);
        EXPECT_EQ(whole.solve(options).history, result.history);
        for (std::size_t level = 0; level < setting.phi.size(); ++level)
            EXPECT_EQ(checksum(whole.phi[level]), checksum(setting.phi[level]));
    }
}

// Small enough for a GPU's sanitizer.
TEST(EllipticSolver, ASmallProblemThatNeedsEveryKernelSolvesItsEquations) {
    Case problem{.domain = {.cells = {9, 8, 8}, .periodic = {false, true, false}},
                 .refinements = {{2, {{{2, 0, 0}, {4, 2, 1}}}}},
                 .wall_value = [](int axis, Side, const Point& at) { return axis + at[1]; }};
    for (const Formula& beta : {Formula(), Formula([](const Point& at) { return 1 + at[0] * at[2]; })}) {
        problem.beta = beta;
        Setting setting(problem, 6);
        const double residual = setting.solve({.tolerance = 1e-4}).residual();
        EXPECT_NEAR(setting.true_residual(), residual, 1e-11);
        EXPECT_NEAR(setting.flux_residual(0), residual, 1e-11);
    }
}

TEST(EllipticSolver, LargeGridsThatSeveralRanksShareHaveTheSameBits) {
    if (checked_build) GTEST_SKIP() << "too slow with index checks";
    const Case problem{.domain = {.cells = {1000, 610}, .periodic = {true, false}}};
    const auto bits = [&](int box_size, const Context& context) {
        Setting setting(problem, box_size, context);
        setting.solve({.tolerance = 1e-3});
        // These turn back at a bottom of their own.
        setting.solve({.tolerance = 1e-4, .method = EllipticMethod::conjugate_gradients});
        return checksum(setting.phi[0]);
    };
    const std::uint64_t on_odd_boxes = bits(125, test_context());
    EXPECT_EQ(bits(200, test_context()), on_odd_boxes);
    EXPECT_EQ(bits(1024, Context(MPI_COMM_SELF)), on_odd_boxes);
}

/// Level 0 is just too large to be the bottom.
Case two_levels() { return {.domain = {.cells = {24, 24}}, .refinements = {{2, {{{6, 0}, {17, 11}}}}}}; }

TEST(EllipticSolver, SolvesAgainWithNoAllocationAndNoMemoryOfEarlierSolves) {
    Setting setting(two_levels(), 8);
    const SolveResult first = setting.solve();
    const std::uint64_t first_bits = checksum(setting.phi[1]);
    EXPECT_EQ(setting.solve().iterations(), 0);

    setting.solver.set_coefficients({.alpha = 3, .beta = 2});
    setting.solve();
    setting.solver.set_coefficients({});
    for (Field<double>& field : setting.phi) fill(field);
    const Counters before = test_context().device().counters();
    EXPECT_EQ(setting.solve().history, first.history);
    const Counters after = test_context().device().counters();
    EXPECT_EQ(after.allocations, before.allocations);
    EXPECT_EQ(after.tables, before.tables);
    EXPECT_EQ(after.graph_captures, before.graph_captures);
    EXPECT_EQ(checksum(setting.phi[1]), first_bits);
}

TEST(EllipticSolver, ACycleIsOneGraphOrGraphsBetweenMessages) {
    Device& device = test_context().device();
    if (!device.has_gpu()) GTEST_SKIP() << "needs a GPU";
    Setting setting(two_levels(), 8);
    setting.solve();
    for (Field<double>& field : setting.phi) fill(field);
    const Counters before = device.counters();
    // Each cycle is followed by a residual, and one comes first.
    const int recordings = 2 * setting.solve().iterations() + 1;
    const std::int64_t graphs = device.counters().graph_replays - before.graph_replays;
    EXPECT_TRUE(test_context().ranks() == 1 ? graphs == recordings : graphs > recordings) << graphs;
    EXPECT_EQ(device.counters().graph_captures, before.graph_captures);
}

TEST(EllipticSolver, ByDefaultItTakesConjugateGradientsOnlyForAHighContrast) {
    if (checked_build) GTEST_SKIP() << "too slow with index checks";
    for (const auto& [contrast, method] :
         {std::pair(2.0, EllipticMethod::cycles), {100.0, EllipticMethod::conjugate_gradients}}) {
        Case problem = two_levels();
        problem.beta = [high = contrast](const Point& at) { return std::pow(high, at[0]); };
        const SolveResult by_default = Setting(problem).solve();
        for (const EllipticMethod asked : {EllipticMethod::cycles, EllipticMethod::conjugate_gradients}) {
            Setting setting(problem);
            EXPECT_EQ(setting.solve({.method = asked}).history == by_default.history, asked == method) << contrast;
            EXPECT_LE(setting.true_residual(), 2e-10);
        }
    }
}

TEST(EllipticSolver, ATinyAlphaSetsTheMeanBetweenInsulatingWalls) {
    for (const EllipticMethod method : {EllipticMethod::cycles, EllipticMethod::conjugate_gradients}) {
        Case problem{.domain = {.cells = {37, 21}}, .constant_alpha = 1e-9};
        problem.is_neumann.fill({true, true});
        Setting setting(problem);
        EXPECT_LE(setting.solve({.method = method}).iterations(), 15);
        EXPECT_NEAR(integral({setting.phi[0]}), 1.5e9, 1);
    }
}

TEST(EllipticSolver, CoefficientsCanChangeBetweenConstantAndVariable) {
    Setting setting(two_levels(), 8);
    for (const double slope : {40.0, 900.0}) {
        setting.problem.alpha = [=](const Point& at) { return slope * at[1]; };
        const Fields alpha = sampled(setting.layouts, setting.problem.alpha);
        setting.solver.set_coefficients({.alpha_on_cells = alpha});
        setting.solve();
        EXPECT_LE(setting.true_residual(), 2e-10);
    }
    setting.problem.alpha = nullptr;
    setting.solver.set_coefficients({setting.problem.constant_alpha = 3, setting.problem.constant_beta = 2});
    setting.solve();
    EXPECT_LE(setting.true_residual(), 2e-10);
}

TEST(EllipticSolver, IgnoresCoveredCellsAndGivesThemTheMeanOfTheFinerOnes) {
    Setting setting(two_levels(), 8);
    const auto spoilt = [](const Formula& formula) {
        return [=](const Point& at) { return std::abs(at[0] - 0.5) < 0.25 && at[1] < 0.5 ? NAN : formula(at); };
    };
    setting.rhs[0] = std::move(sampled(setting.layouts, spoilt(setting.problem.rhs))[0]);
    setting.phi[0] = std::move(sampled(setting.layouts, spoilt([](const Point&) { return 1.0; }))[0]);
    setting.solve();
    EXPECT_LE(setting.true_residual(), 2e-10);
    EXPECT_NEAR(integral({setting.phi[0]}), integral({setting.phi[0], setting.phi[1]}), 1e-15);
}

TEST(EllipticSolver, WallsHoldTheirConstants) {
    const std::vector<Layout> layouts{Layout(test_context(), {.cells = {12, 8}}, {.max_box_size = 4})};
    Fields phi = sampled(layouts, [](const Point&) { return 0.0; });
    const Field<double> zero(layouts[0]);
    EllipticSolver(layouts,
                   Walls(Wall::neumann()).set(0, Side::low, Wall::neumann(-3)).set(0, Side::high, Wall::dirichlet(5)))
        .solve(phi, {zero});
    axpy(phi[0], -1, sampled(layouts, [](const Point& at) { return 2 + 3 * at[0]; })[0]);
    EXPECT_LE(norm_max(phi[0]), 1e-8);
}

TEST(EllipticSolver, TinyHugeAndZeroSourcesScaleTheSolution) {
    Setting setting(two_levels(), 8);
    setting.solve();
    const double usual = norm_max(setting.phi[1]);
    for (const double factor : {1e-250, 1e250, 0.0}) {
        Fields phi(setting.layouts.begin(), setting.layouts.end());
        const Fields rhs = sampled(setting.layouts, [&](const Point& at) { return factor * setting.problem.rhs(at); });
        setting.solver.solve(phi, rhs, {.method = EllipticMethod::conjugate_gradients});
        EXPECT_NEAR(norm_max(phi[1]), factor * usual, factor * 1e-9);
    }
}

TEST(EllipticSolver, SingularProblemsReportTheirImbalanceAndHaveMeanZero) {
    Case problem = two_levels();
    problem.is_neumann.fill({true, true});
    Setting setting(problem, 8);
    fill(setting.phi[0], 7);
    EXPECT_TRUE(refuses<IncompatibleSourceError>("their mean is 1.5,", [&] { setting.solve(); }));
    EXPECT_EQ(minimum(setting.phi[0]).value, 7);
    const SolveResult result = setting.solve({.max_imbalance = 1});
    EXPECT_NEAR(result.removed_mean, 1.5, 1e-14);
    EXPECT_LE(setting.true_residual(1.5), 2e-10);
    EXPECT_NEAR(integral({setting.phi[0], setting.phi[1]}), 0, 1e-14);
}

TEST(EllipticSolver, FailureCarriesTheHistoryAndKeepsTheGuess) {
    Setting setting(two_levels(), 8);
    std::vector<double> history;
    try {
        setting.solve({.max_iterations = 2});
    } catch (const ConvergenceError& error) {
        history = error.history();
    }
    EXPECT_EQ(norm_max(setting.phi[1]), 0);
    const SolveResult result = setting.solve();
    EXPECT_EQ(history, std::vector(result.history.begin(), result.history.begin() + 3));
}

TEST(EllipticSolver, RefusesWhatCannotWork) {
    const auto refuses_case = [](std::string_view text, const Case& problem) {
        return refuses(text, [&] { Setting(problem).solve(); });
    };
    const Domain square{.cells = {16, 16}};
    EXPECT_TRUE(refuses_case("alpha is -1", {.domain = square, .constant_alpha = -1}));
    EXPECT_TRUE(refuses_case("beta is 0 at (0,0,0) of level 0",
                             {.domain = square, .beta = [](const Point& at) { return at[0]; }}));
    EXPECT_TRUE(refuses_case("not finite", {.domain = square, .rhs = [](const Point&) { return NAN; }}));
    Case touching = two_levels();
    touching.refinements.push_back({2, {{{12, 4}, {15, 7}}}});
    EXPECT_TRUE(refuses_case("not a cell away from the edge of level 1", touching));

    Setting setting(two_levels(), 8);
    const Layout odd(test_context(), setting.layouts[1].domain(), {Box{{3, 4}, {7, 7}}});
    EXPECT_TRUE(refuses("splits cells", [&] { EllipticSolver({setting.layouts[0], odd}, Wall::dirichlet()); }));
    EXPECT_TRUE(refuses("does not cover", [&] { EllipticSolver({odd}, Wall::dirichlet()); }));
    EXPECT_TRUE(refuses("each wall of axis 0", [&] { EllipticSolver(setting.layouts, Wall::extrapolate_linear()); }));
    EXPECT_TRUE(refuses("phi has 1 fields for 2 levels", [&] { setting.solver.solve({setting.phi[0]}, setting.rhs); }));
    EXPECT_TRUE(refuses("rhs of level 0 is on another", [&] {
        setting.solver.solve(setting.phi, {setting.rhs[1], setting.rhs[0]});
    }));
    EXPECT_TRUE(refuses("wrong centring", [&] {
        setting.solver.set_coefficients({.beta_on_faces = {setting.rhs, setting.rhs}});
    }));
    EXPECT_TRUE(refuses("need a solve first", [&] { setting.solver.fluxes(0, setting.phi); }));
}

}  // namespace
}  // namespace boxfield::multigrid_test
