#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <sstream>

#include "boxfield/io/stored_file.hpp"
#include "run/job.hpp"

namespace boxfield {
namespace {

using std::numbers::pi;

/// u = slope * x + exp(-rate * t) * product of sin(k * s + phase), with s from 0 to 1 along each axis.
struct Solution {
    const char* name;
    const char* keys;
    double k;
    double phase;
    double slope = 0;
};

void PrintTo(const Solution& solution, std::ostream* out) { *out << solution.name; }

class Convergence : public testing::TestWithParam<std::tuple<Solution, int>> {
protected:
    static constexpr double diffusivity = 0.5;
    static constexpr double stop_time = 0.03;
    static constexpr std::array lower{0.0, -1.0, 2.0};
    static constexpr std::array length{1.0, 1.5, 2.0};

    [[nodiscard]] double exact(const Domain& domain, Index cell) const {
        double wave = 1;
        for (int axis = 0; axis < dimension_; ++axis) {
            const double decay = diffusivity * std::pow(solution_.k / length[axis], 2) * stop_time;
            wave *=
                std::sin(solution_.k * (cell[axis] + 0.5) / domain.cells[axis] + solution_.phase) * std::exp(-decay);
        }
        return solution_.slope * (cell.x + 0.5) / domain.cells.x + wave;
    }

    /// The largest error, worked out from the checkpoint. The summary's errors must agree.
    [[nodiscard]] double error_with(int cells) const {
        std::ostringstream inputs;
        inputs.precision(17);
        std::ostringstream wave;
        wave << "slope*x + 1";
        for (int axis = 0; axis < dimension_; ++axis) {
            wave << "*sin(k*("
                 << "xyz"[axis] << " - (" << lower[axis] << "))/" << length[axis] << " + phase)"
                 << "*exp(-heat.diffusivity*(k/" << length[axis] << ")^2*TIME)";
        }
        const auto at_time = [&](const char* time) {
            std::string text = wave.str();
            while (text.find("TIME") != std::string::npos) text.replace(text.find("TIME"), 4, time);
            return text;
        };
        inputs << "k = " << solution_.k << " phase = " << solution_.phase << " slope = " << solution_.slope
               << "\nheat.initial = \"" << at_time("0") << "\"\nheat.exact = \"" << at_time("t") << "\"\n"
               << "heat.diffusivity = " << diffusivity << " stop_time = " << stop_time << " n = " << cells << "\n"
               << "amr.n_cell = n n n  amr.max_grid_size = 12  amr.check_int = 1e6\n"
               << "geometry.prob_lo = 0 -1 2  geometry.prob_extent = 1 1.5 2\n"
               << solution_.keys;
        const Directory directory;
        directory.write("inputs", inputs.str());
        const JobResult result =
            run_heat(directory, cells == 16 ? 1 : 2, {"run.dimension=" + std::to_string(dimension_)});

        const StoredFile file(directory / directory.names("chk").back());
        const StoredField& u = file.fields().front();
        double largest = 0;
        double sum = 0;
        file.read(u, [&](const StoredValues& values) {
            const auto* value = std::get<std::span<const double>>(values.values).data();
            for_each_index(values.region, [&](Index cell) {
                const double error = std::abs(*value++ - exact(u.domain, cell));
                largest = std::max(largest, error);
                sum += error;
            });
        });
        EXPECT_EQ(result.numbers.at("/time"), stop_time);
        EXPECT_NEAR(result.numbers.at("/error_max"), largest, 1e-13);
        EXPECT_NEAR(result.numbers.at("/error_l1"), sum / std::pow(cells, dimension_), 1e-13);
        return largest;
    }

private:
    Solution solution_ = std::get<0>(GetParam());
    int dimension_ = std::get<1>(GetParam());
};

TEST_P(Convergence, IsOfSecondOrder) {
    const double coarse = error_with(16);
    EXPECT_LT(coarse, 0.01);
    EXPECT_NEAR(std::log2(coarse / error_with(32)), 2, 0.15);
}

constexpr std::array solutions{
    Solution{"Periodic", "geometry.is_periodic = 1 1 1", 2 * pi, 1},
    Solution{"Dirichlet", "", pi, 0},
    Solution{"Neumann",
             "heat.lo_bc = neumann neumann neumann  heat.hi_bc = neumann neumann neumann\n"
             "heat.lo_value = -3 0 0  heat.hi_value = 3 0 0",
             pi, pi / 2, 3},
};
constexpr Solution mixed{"Mixed", "heat.lo_bc = neumann  heat.lo_value = -2  heat.hi_value = 2", pi / 2, pi / 2, 2};

std::string case_name(const testing::TestParamInfo<Convergence::ParamType>& info) {
    return std::get<0>(info.param).name + std::to_string(std::get<1>(info.param)) + "D";
}

INSTANTIATE_TEST_SUITE_P(Heat, Convergence, testing::Combine(testing::ValuesIn(solutions), testing::Values(1, 2, 3)),
                         case_name);
INSTANTIATE_TEST_SUITE_P(HeatWalls, Convergence, testing::Values(std::tuple(mixed, 1)), case_name);

}  // namespace
}  // namespace boxfield
