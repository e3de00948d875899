#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "boxfield/device/fault.hpp"
#include "run/job.hpp"

namespace boxfield {
namespace {

JobResult poisson_job(const std::string& inputs, int ranks, const Words& overrides) {
    const Directory directory;
    directory.write("inputs", inputs);
    return Job(directory, "boxfield-poisson", ranks, Words{"inputs", "run.summary=summary.json"} + overrides).finish();
}

double order_between(const JobResult& coarse, const JobResult& fine) {
    EXPECT_EQ(coarse.status + fine.status, 0) << coarse.output << fine.output;
    return std::log2(coarse.numbers.at("/error_max") / fine.numbers.at("/error_max"));
}

TEST(PoissonProgram, HasTheErrorOfAmrexAndOneChecksumOnTwoLevels) {
    if (checked_build) GTEST_SKIP() << "too slow with index checks";
    const Words two_levels{"amr.n_cell=64 64 64", "amr.max_level=1", "amr.plot_int=-1"};
    const JobResult alone = poisson_job(contents_of(shipped_inputs("poisson")), 1, two_levels);
    ASSERT_EQ(alone.status, 0) << alone.output;
    EXPECT_NEAR(alone.numbers.at("/error_max"), 1.257e-3, 1e-6);
    EXPECT_LE(alone.numbers.at("/residual"), 1e-10);
    EXPECT_LT(alone.numbers.at("/solver_setup_seconds"), alone.numbers.at("/setup_seconds"));
    EXPECT_EQ(alone.numbers.at("/cell_updates"), alone.numbers.at("/iterations") * 2 * 64 * 64 * 64);
    const JobResult shared =
        poisson_job(contents_of(shipped_inputs("poisson")), 3, two_levels + Words{"amr.max_grid_size=16"});
    EXPECT_EQ(shared.texts.at("/checksum"), alone.texts.at("/checksum"));
}

TEST(PoissonProgram, VariableCoefficientsAndWallFormulasAreOfSecondOrder) {
    if (checked_build) GTEST_SKIP() << "too slow with index checks";
    const std::string singular =
        "poisson.exact = \"x^3*y\"  poisson.rhs = \"-12*x*y\"  poisson.beta = 2\n"
        "poisson.lo_bc = neumann neumann  poisson.hi_bc = neumann neumann\n"
        "poisson.boundary = \"x == 0 ? 0 : x == 1 ? 3*y : y == 0 ? -x^3 : x^3\"\n";
    for (const std::string& inputs : {contents_of(shipped_inputs("poisson_variable")), singular}) {
        EXPECT_NEAR(
            order_between(poisson_job(inputs, 1, {"amr.n_cell=64 64"}), poisson_job(inputs, 2, {"amr.n_cell=128 128"})),
            2, 0.15);
    }
}

// Between insulating walls, alpha phi adds up to what rhs does. So the error of the mean is that of sampling rhs.
TEST(PoissonProgram, TheMeanErrorBetweenInsulatingWallsIsThatOfTheSumOfTheSources) {
    const std::string inputs =
        "amr.n_cell = 64  amr.max_level = 1  poisson.lo_bc = neumann  poisson.hi_bc = neumann  poisson.alpha = 0.01\n"
        "poisson.exact = \"cos(2*pi*x)\"  poisson.rhs = \"(0.01 + 4*pi^2)*cos(2*pi*x)\"\n";
    // The cells of level 0 alone would give the exact sum, 0. Those of level 1 replace its middle half.
    constexpr double k = 2 * std::numbers::pi;
    const auto middle_half = [](int cells) {
        double sum = 0;
        for (int i = cells / 4; i < 3 * cells / 4; ++i) sum += k * k * std::cos(k * (i + 0.5) / cells) / cells;
        return sum;
    };
    const double shift = std::abs(middle_half(128) - middle_half(64)) / 0.01;
    EXPECT_NEAR(poisson_job(inputs, 1, {}).numbers.at("/error_l1"), shift, 1e-3 * shift);
}

TEST(PoissonProgram, SaysWhyItCannotSolve) {
    const std::vector<std::tuple<Words, int, std::string>> cases{
        {{"poisson.beta=0.75 - x"}, 2, "'poisson.beta' is negative at x = 1.0"},
        {{"poisson.rhs=sqrt(0.9 - y)"}, 2, "'poisson.rhs' is not finite at x = "},
        {{"poisson.boundary=1/(y - 1)"}, 2, "'poisson.boundary' is not finite"},
        {{"geometry.is_periodic=1 1", "poisson.rhs=x"}, 2, "'poisson.rhs' allows no solution"},
        {{"poisson.tolerance=1e-30"}, 1, "rounding allows no less; it went 1.00e+00 "},
    };
    for (const auto& [overrides, status, message] : cases) {
        const JobResult result = poisson_job(contents_of(shipped_inputs("poisson")), 2,
                                             Words{"amr.n_cell=16 16", "amr.max_grid_size=8"} + overrides);
        EXPECT_EQ(result.status, status) << result.output;
        EXPECT_NE(result.output.find(message), std::string::npos) << result.output;
        EXPECT_EQ(result.output.find("MPI_ABORT"), std::string::npos) << result.output;
    }
}

class ImplicitHeat : public testing::Test {
protected:
    // The exact solution is that of the grid's equations, so all the error comes from the time steps.
    ImplicitHeat() {
        directory.write(
            "inputs",
            "amr.n_cell = 32 32  amr.max_grid_size = 12  stop_time = 0.105  heat.diffusivity = 0.5\n"
            "heat.lo_bc = dirichlet neumann  heat.hi_bc = neumann neumann\n"
            "heat.lo_value = 1 0  heat.hi_value = 2 0\n"
            "heat.initial = \"1 + 2*x + sin(pi*x/2)*cos(pi*y)\"\n"
            "heat.exact = \"1 + 2*x + sin(pi*x/2)*cos(pi*y)*exp(-2048*(sin(pi/128)^2 + sin(pi/64)^2)*t)\"\n");
    }

    Directory directory;
};

TEST_F(ImplicitHeat, LongStepsHaveTheOrderOfTheirMethod) {
    if (checked_build) GTEST_SKIP() << "too slow with index checks";
    for (const auto& [method, order] :
         {std::pair("heat.method=backward_euler", 1), {"heat.method=crank_nicolson", 2}}) {
        const JobResult long_steps = run_heat(directory, 1, {method, "heat.dt=0.01"});
        EXPECT_EQ(long_steps.numbers.at("/steps"), 11);
        EXPECT_NEAR(order_between(long_steps, run_heat(directory, 1, {method, "heat.dt=0.005"})), order, 0.1);
    }
    EXPECT_EQ(Job(directory, "boxfield-heat", 1, {"inputs", "heat.dt=0.01"}).finish().status, 2);
}

TEST_F(ImplicitHeat, ARestartOnOtherRanksAndBoxesEndsWithTheSameBits) {
    const Words implicit{"heat.method=crank_nicolson", "heat.dt=0.01"};
    const JobResult whole = run_heat(directory, 1, implicit + Words{"amr.check_int=4"});
    const JobResult rest = run_heat(directory, 3, implicit + Words{"amr.restart=chk00004.h5", "amr.max_grid_size=8"});
    EXPECT_EQ(rest.texts.at("/checksum"), whole.texts.at("/checksum"));
}

}  // namespace
}  // namespace boxfield
