#include "multigrid/bottom.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

#include "boxfield/exchange/redistribute.hpp"
#include "boxfield/field/reductions.hpp"
#include "boxfield/field/transfer.hpp"
#include "harness/harness.hpp"
#include "harness/random.hpp"

namespace boxfield::multigrid {
namespace {

void assign(Values& field, const std::function<double(Index)>& value) {
    if (field.layout().local_count() == 0) return;
    std::vector<double> values;
    const Patch all[] = {{0, field.valid_box(0)}};
    for_each_index(all[0].region, [&](Index at) { values.push_back(value(at)); });
    write_patches(field, all, {}, std::as_bytes(std::span(values)));
}

/// A random solution on a grid with narrow last cells, and its sources, from a balance of fluxes that shares no code
/// with the solver.
class BottomCase {
public:
    BottomCase(Index cells, std::uint64_t seed, bool is_singular) : seed_(seed), domain_{.cells = cells} {
        Random random(seed);
        is_variable_ = random.one_in(2);
        alpha_ = is_singular ? 0 : random.pick({0.0, 1e-3, 50.0});
        for (int axis = 0; axis < domain_.dimension(); ++axis) {
            const double size = random.pick({0.1, 0.13});
            axes_[axis] = {.first = domain_.first[axis] = random.between(-5, 5),
                           .count = cells[axis],
                           .size = size,
                           .last_size = size * random.pick({1.0, 0.75, 0.125}),
                           .periodic = domain_.periodic[axis] = random.one_in(3),
                           .is_fixed = {!is_singular && random.one_in(2), !is_singular && random.one_in(2)}};
        }
        if (!is_singular && alpha_ == 0) axes_[0].periodic = domain_.periodic[0] = !(axes_[0].is_fixed[1] = true);
    }

    /// `scale` multiplies the coefficients, and `offset` is added to the sources.
    [[nodiscard]] Grid grid(double scale = 1, double offset = 0) const {
        Grid made(Layout(test_context(), domain_, {domain_.box()}), axes_);
        made.set_constants(scale * alpha_, is_variable_ ? 1 : scale * beta(0, {}));
        assign(made.rhs, [&](Index cell) { return scale * source(cell) + offset; });
        if (!is_variable_) return made;
        CoefficientFields& fields = made.variable.emplace(made.layout());
        assign(fields.alpha, [&](Index cell) { return scale * alpha(cell); });
        for (int axis = 0; axis < domain_.dimension(); ++axis)
            assign(fields.beta[axis], [&](Index face) { return scale * beta(axis, face); });
        return made;
    }

    /// The least and the largest error.
    [[nodiscard]] std::pair<double, double> errors(const Grid& grid) const {
        std::vector<double> error = gather(grid.correction, domain_.box());
        test_context().communicator().broadcast(error);
        auto at = error.begin();
        for_each_index(domain_.box(), [&](Index cell) { *at++ -= solution(cell); });
        EXPECT_TRUE(std::isfinite(std::accumulate(error.begin(), error.end(), 0.0)));
        const auto [least, largest] = std::minmax_element(error.begin(), error.end());
        return {*least, *largest};
    }

private:
    /// Between 0 and 1, and periodic.
    [[nodiscard]] double noise(int which, Index at) const {
        std::uint64_t bits = scramble(seed_ * 8 + which);
        for (int axis = 0; axis < 3; ++axis) {
            const int from_first = at[axis] - axes_[axis].first + axes_[axis].count;
            bits = scramble(bits + (axes_[axis].periodic ? from_first % axes_[axis].count : from_first));
        }
        return static_cast<double>(bits % 1024) / 1024;
    }
    [[nodiscard]] double solution(Index cell) const { return noise(3, cell); }
    [[nodiscard]] double alpha(Index cell) const { return is_variable_ ? alpha_ * (0.5 + noise(4, cell)) : alpha_; }
    [[nodiscard]] double beta(int axis, Index face) const {
        return is_variable_ ? std::pow(100, noise(axis, face)) : 3;
    }

    [[nodiscard]] double source(Index cell) const {
        double sum = alpha(cell) * solution(cell);
        for (int axis = 0; axis < domain_.dimension(); ++axis) {
            const Axis& cells = axes_[axis];
            const auto width = [&](int index) {
                return (index - cells.first + 1) % cells.count == 0 ? cells.last_size : cells.size;
            };
            for (const int high : {0, 1}) {
                const Index beyond = cell + Index::along(axis, 2 * high - 1);
                const double per_width = beta(axis, cell + Index::along(axis, high)) / width(cell[axis]);
                if (cells.periodic || domain_.box().contains(beyond)) {
                    sum +=
                        per_width * (solution(cell) - solution(beyond)) * 2 / (width(cell[axis]) + width(beyond[axis]));
                } else if (cells.is_fixed[high]) {
                    sum += per_width * solution(cell) * 2 / width(cell[axis]);
                }
            }
        }
        return sum;
    }

    std::uint64_t seed_;
    Domain domain_;
    Axes axes_;
    bool is_variable_ = false;
    double alpha_ = 0;
};

TEST(BottomSolver, FindsTheSolutionThatMadeTheSourcesInOneLaunch) {
    std::uint64_t seed = 0;
    for (const Index cells : {Index{1},
                              {2},
                              {31},
                              {1, 1, 1},
                              {2, 2, 2},
                              {7, 5},
                              {32, 32},
                              {1, 19},
                              {8, 8, 8},
                              {7, 3, 5},
                              {17, 1, 2},
                              {3, 2, 32},
                              {13, 13, 13},
                              {16, 16, 16}}) {
        for (int trial = 0; trial < (checked_build ? 2 : 12); ++trial) {
            SCOPED_TRACE(to_string(cells) + ", seed " + std::to_string(++seed));
            const bool is_singular = trial % 2 == 0;
            const BottomCase problem(cells, seed, is_singular);
            Grid grid = problem.grid();
            const BottomSolver solver(grid, 1e-12);
            const std::int64_t launches = test_context().device().counters().launches;
            solver.solve(grid);
            EXPECT_EQ(test_context().device().counters().launches, launches + grid.layout().local_count());
            const auto [least, largest] = problem.errors(grid);
            EXPECT_LE(largest - least, 1e-8);
            EXPECT_TRUE(is_singular || std::abs(least) <= 1e-7) << least;
        }
    }
}

TEST(BottomSolver, TakesCoefficientsOfAnySize) {
    for (const double scale : {1e-290, 1e290}) {
        const BottomCase problem({6, 5, 4}, 1, /*is_singular=*/false);
        Grid grid = problem.grid(scale);
        BottomSolver(grid, 1e-12).solve(grid);
        const auto [least, largest] = problem.errors(grid);
        EXPECT_LE(std::max(-least, largest), 1e-7) << scale;
    }
}

TEST(BottomSolver, StaysBoundedOnSingularProblemsThatHaveNoSolution) {
    for (std::uint64_t seed = 0; seed < 6; ++seed) {
        const BottomCase problem({8, 7, 3}, seed, /*is_singular=*/true);
        Grid grid = problem.grid(1, /*offset=*/1e-3);
        BottomSolver(grid, 1e-12).solve(grid);
        const auto [least, largest] = problem.errors(grid);
        EXPECT_LE(largest - least, 1e-3) << seed;

        assign(grid.rhs, [](Index) { return 0; });
        BottomSolver(grid, 1e-12).solve(grid);
        EXPECT_EQ(norm_max(grid.correction), 0);
    }
}

}  // namespace
}  // namespace boxfield::multigrid
