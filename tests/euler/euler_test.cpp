#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <sstream>

#include "boxfield/io/stored_file.hpp"
#include "euler/exact_riemann.hpp"
#include "run/job.hpp"

namespace boxfield {
namespace {

/// One component of one level of a plot file.
struct Plotted {
    Domain domain;
    std::map<Index, double> values;

    [[nodiscard]] double least() const {
        const auto is_less = [](const auto& a, const auto& b) { return a.second < b.second; };
        return std::min_element(values.begin(), values.end(), is_less)->second;
    }
    [[nodiscard]] double mean_error(FunctionRef<double(Index)> exact) const {
        double sum = 0;
        for (const auto& [cell, value] : values) sum += std::abs(value - exact(cell));
        return sum / static_cast<double>(values.size());
    }
};

template <class... Parts>
std::string word(const Parts&... parts) {
    std::ostringstream text;
    text.precision(17);
    (text << ... << parts);
    return text.str();
}

/// One run of a shipped input file, in a directory of its own.
struct EulerRun {
    Directory directory;
    JobResult result;

    EulerRun(const std::string& inputs, const Words& overrides, int ranks = 1, int status = 0)
        : result(Job(directory, "boxfield-euler", ranks,
                     Words{shipped_inputs(inputs), "run.summary=summary.json"} + overrides)
                     .finish()) {
        if (result.status != status) throw std::runtime_error(word("status ", result.status, ":\n", result.output));
    }

    [[nodiscard]] double number(const std::string& name) const { return result.numbers.at("/" + name); }
    [[nodiscard]] std::string checksum() const { return result.texts.at("/checksum"); }
    [[nodiscard]] double drift(const std::string& name) const {
        return std::abs(number("totals/" + name) / number("initial_totals/" + name) - 1);
    }

    /// From the last plot file, by level.
    [[nodiscard]] std::vector<Plotted> plotted(const std::string& name) const {
        Words files = directory.names("plt");
        std::erase_if(files, [](const std::string& file) { return !file.ends_with(".h5"); });
        const StoredFile file(directory / files.at(files.size() - 1));
        std::vector<Plotted> levels;
        for (const StoredField& field : file.fields()) {
            Plotted& level = levels.emplace_back(Plotted{field.domain});
            file.read(field, [&](const StoredValues& stored) {
                if (field.components[stored.component] != name) return;
                const auto* value = std::get<std::span<const double>>(stored.values).data();
                for_each_index(stored.region, [&](Index cell) { level.values[cell] = *value++; });
            });
        }
        return levels;
    }

    void expect_positive() const {
        for (const char* name : {"density", "pressure"}) {
            for (const Plotted& level : plotted(name)) EXPECT_GT(level.least(), 0) << name;
        }
    }
};

struct Tube {
    const char* name;
    double gamma;
    ExactRiemann::Side left, right;
    double time;
    /// The largest mean error of the density on 128 cells.
    double bound;

    [[nodiscard]] Words keys(int axis) const {
        const auto split = [&](double low, double high) {
            return word("=\"", "xyz"[axis], " < 0.5 ? ", low, " : ", high, '"');
        };
        return {word("euler.gamma=", gamma), word("stop_time=", time),
                "euler.density" + split(left.density, right.density),
                word("euler.velocity_", "xyz"[axis], split(left.velocity, right.velocity)),
                "euler.pressure" + split(left.pressure, right.pressure)};
    }

    [[nodiscard]] double error_of(const EulerRun& run, int axis) const {
        const ExactRiemann exact(gamma, left, right);
        const Plotted density = run.plotted("density").front();
        return density.mean_error(
            [&](Index cell) { return exact.density((density.domain.cell_centre(axis, cell[axis]) - 0.5) / time); });
    }
};

void PrintTo(const Tube& tube, std::ostream* out) { *out << tube.name; }

TEST(Euler, SodIsAsSharpAsRequiredAlongEachAxis) {
    const Tube sod{"sod", 1.4, {1, 0, 1}, {0.125, 0, 0.1}, 0.2, 3.39e-3};
    EXPECT_NEAR(ExactRiemann(sod.gamma, sod.left, sod.right).middle_pressure(), 0.30313, 1e-5);
    const EulerRun shipped("sod", {"amr.n_cell=128 2 2"});
    const double error = sod.error_of(shipped, 0);
    EXPECT_LE(error, sod.bound);
    EXPECT_NEAR(shipped.number("error_l1"), error, 1e-10);
    EXPECT_FALSE(shipped.directory.read(word("plt00", shipped.number("steps"), ".png")).empty());

    const EulerRun along_y("sod", sod.keys(1) + Words{"amr.n_cell=2 128 2", "geometry.is_periodic=1 0 1"});
    const EulerRun along_z("sod", sod.keys(2) + Words{"amr.n_cell=2 2 128", "geometry.is_periodic=1 1 0"});
    EXPECT_NEAR(sod.error_of(along_y, 1), error, 1e-15);
    EXPECT_NEAR(sod.error_of(along_z, 2), error, 1e-15);
}

class HardTube : public testing::TestWithParam<Tube> {};

// Three dimensions leave the least room for the check that keeps cells physical.
TEST_P(HardTube, StaysPositiveAndNearTheExactSolution) {
    const Tube& tube = GetParam();
    const EulerRun uniform("sod", tube.keys(0) + Words{"amr.n_cell=128 1 1"});
    uniform.expect_positive();
    EXPECT_LT(tube.error_of(uniform, 0), tube.bound);

    const EulerRun refined("sod", tube.keys(0) + Words{"amr.n_cell=32", "amr.max_level=2", "amr.ref_ratio=4",
                                                       "euler.refine_pressure_ratio=1.1"});
    refined.expect_positive();
    EXPECT_LT(tube.error_of(refined, 0), 3 * tube.bound);
}

INSTANTIATE_TEST_SUITE_P(Euler, HardTube,
                         testing::Values(Tube{"blast", 1.4, {1, 0, 1000}, {1, 0, 0.01}, 0.012, 0.1},
                                         Tube{"cold collision", 5.0 / 3, {1, 1, 1e-9}, {1, -1, 1e-9}, 0.6, 0.05},
                                         Tube{"opening vacuum", 1.4, {1, -20, 0.4}, {1, 20, 0.4}, 0.015, 0.06},
                                         Tube{"into a vacuum", 1.4, {1, 0, 1}, {1e-12, 0, 1e-12}, 0.05, 0.003},
                                         Tube{"LeBlanc", 5.0 / 3, {1, 0, 0.0667}, {1e-3, 0, 6.67e-11}, 0.4, 0.003}));

TEST(Euler, SoundWavesConvergeAtSecondOrder) {
    using std::numbers::pi;
    EXPECT_GT(EulerRun("sound_wave", {"amr.n_cell=64"}).number("error_l1"),
              3.9 * EulerRun("sound_wave", {}).number("error_l1"));

    const auto diagonal_error = [](int cells) {
        const std::string wave = "amplitude*sin(2*pi*(x + y + z))";
        Words keys{word("amr.n_cell=", cells, ' ', cells, ' ', cells), "stop_time=0.1",
                   "euler.density=\"1 + " + wave + '"', "euler.pressure=\"1/1.4 + " + wave + '"'};
        for (const char axis : {'x', 'y', 'z'})
            keys.push_back(word("euler.velocity_", axis, "=\"", wave, "/sqrt(3)\""));
        return EulerRun("sound_wave", keys).plotted("density").front().mean_error([&](Index cell) {
            return 1 + 1e-6 * std::sin(2 * pi * ((cell.x + cell.y + cell.z + 1.5) / cells - std::sqrt(3) * 0.1));
        });
    };
    EXPECT_GT(diagonal_error(16), 3.9 * diagonal_error(32));
}

/// The shock is where the density falls through the middle of its peak and 1, on each ray from the centre.
void expect_sedov_shock(const Plotted& finest, double radius) {
    const Domain& domain = finest.domain;
    const Index centre = domain.on_used_axes(Index::all(domain.cells.x / 2));
    for (const Index ray : {Index{1, 0, 0}, Index{1, 1, 0}, domain.on_used_axes({1, 1, 1})}) {
        double peak = 1;
        int shock = 0;
        for (int step = 0; step < centre.x; ++step) {
            const auto found = finest.values.find(centre + ray * Index::all(step));
            if (found == finest.values.end()) continue;
            peak = std::max(peak, found->second);
            if (found->second > (1 + peak) / 2) shock = step + 1;
        }
        EXPECT_NEAR(shock * std::hypot(ray.x, ray.y, ray.z), radius / domain.cell_size(0), 2) << to_string(ray);
    }
}

TEST(Euler, TheSedovShockIsRoundAndInPlaceOnAdaptiveLevels) {
    const EulerRun run("sedov", {"run.dimension=2", "amr.n_cell=32 32", "amr.blocking_factor=4", "width=0.012"});
    run.expect_positive();
    expect_sedov_shock(run.plotted("density").at(2), 1.004 * std::sqrt(0.05));
}

TEST(Euler, TheSedovBlastKeepsItsSymmetry) {
    const EulerRun run("sedov", {"amr.n_cell=24 24 24", "amr.max_level=0", "amr.max_grid_size=13", "width=0.05"});
    const Plotted density = run.plotted("density").front();
    expect_sedov_shock(density, 1.033 * std::pow(0.05, 0.4));
    EXPECT_LT(density.mean_error([&](Index at) { return density.values.at({23 - at.x, at.y, at.z}); }), 1e-13);
    EXPECT_LT(density.mean_error([&](Index at) { return density.values.at({at.y, at.z, at.x}); }), 1e-13);
    EXPECT_LT(density.mean_error([&](Index at) { return density.values.at({at.y, at.x, at.z}); }), 1e-13);
}

// With HLLC alone, the sideways momentum grows to 0.24.
TEST(Euler, ARippleInAStrongShockDiesOut) {
    const EulerRun run("sod", {"amr.n_cell=256 8", "geometry.prob_hi=256 8", "stop_time=38",
                               "euler.density=\"x < 8 ? 7.3756 : 1.4 + 0.01*(y < 1)*(x < 16)\"",
                               "euler.velocity_x=\"x < 8 ? 4.8611 : 0\"", "euler.pressure=\"x < 8 ? 41.8333 : 1\""});
    EXPECT_GT(run.plotted("momentum_y").front().least(), -0.02);
}

TEST(Euler, GravityAcceleratesEvenAColdGas) {
    const Words keys{"amr.n_cell=8 8", "euler.density=2", "euler.velocity_x=0", "euler.gravity=3 -4"};
    // The pressure that the energy of a fall through one cell would give.
    const double one_cell_fall = 0.4 * 2 * 5 / 8;
    for (const double pressure : {1.0, 1e-6}) {
        const EulerRun run("sound_wave", keys + Words{word("euler.pressure=", pressure)});
        EXPECT_NEAR(run.number("totals/momentum_x"), 6, 1e-12);
        EXPECT_NEAR(run.number("totals/momentum_y"), -8, 1e-12);
        EXPECT_NEAR(run.plotted("pressure").front().least(), pressure, pressure == 1 ? 1e-12 : one_cell_fall / 4);
        run.expect_positive();
    }
}

TEST(Euler, WallsHoldTheGasAndHeavyGasSinks) {
    const EulerRun run("rayleigh_taylor", {"run.dimension=2", "amr.n_cell=16 32", "stop_time=1.3"});
    EXPECT_LT(run.drift("density"), 1e-13);
    EXPECT_GT(run.plotted("density").front().values.at({8, 14, 0}), 1.5);
    EXPECT_LT(run.plotted("density").front().values.at({0, 16, 0}), 1);
}

/// A blast in a cold wind that crosses the periodic boundaries and outruns its grids.
Words windy_blast() {
    return {"amr.n_cell=8 8 8",
            "amr.max_level=2",
            "amr.blocking_factor=4",
            "amr.max_grid_size=12",
            "amr.n_error_buf=0",
            "amr.regrid_int=4",
            "max_step=6",
            "geometry.is_periodic=1 1 1",
            "euler.velocity_x=1",
            "euler.velocity_y=-2",
            "euler.velocity_z=3",
            "euler.pressure=\"(x - 0.45)^2 + (y + 0.4)^2 + z^2 < 0.01 ? 1e4 : 1e-5\""};
}

TEST(Euler, AdaptiveRunsConserveAndHaveTheSameBitsOnAnyRanksAndAfterARestart) {
    const EulerRun whole("sedov", windy_blast() + Words{"amr.check_int=3"});
    EXPECT_GT(whole.number("repairs"), 0) << "this run is meant to make refluxing overdraw a cell";
    whole.expect_positive();
    for (const char* name : {"density", "momentum_x", "momentum_y", "momentum_z", "energy"}) {
        EXPECT_LT(whole.drift(name), 1e-13) << name;
    }
    // The totals come from level 0, which must therefore hold the means of level 1.
    const std::vector<Plotted> energy = whole.plotted("energy");
    std::map<Index, double> means;
    for (const auto& [cell, value] : energy.at(1).values) means[{cell.x / 2, cell.y / 2, cell.z / 2}] += value / 8;
    for (const auto& [cell, mean] : means) ASSERT_NEAR(energy[0].values.at(cell) / mean, 1, 1e-12);

    EXPECT_EQ(EulerRun("sedov", windy_blast(), 3).checksum(), whole.checksum());
    const Words restart{"amr.restart=" + whole.directory / "chk00003.h5"};
    EXPECT_EQ(EulerRun("sedov", windy_blast() + restart, 2).checksum(), whole.checksum());
}

TEST(Euler, OneLevelHasTheSameBitsForAnyBoxes) {
    const Words keys = windy_blast() + Words{"amr.max_level=0", "amr.n_cell=70 19 9", "euler.gravity=-1",
                                             "geometry.is_periodic=1 0 0", "euler.lo_bc=wall wall wall"};
    const EulerRun one_box("sedov", keys + Words{"amr.max_grid_size=70"});
    EXPECT_EQ(EulerRun("sedov", keys + Words{"amr.max_grid_size=7"}, 2).checksum(), one_box.checksum());
}

TEST(Euler, TheShearLayerConservesOnThreeLevels) {
    const EulerRun run("kelvin_helmholtz", {"amr.n_cell=32 32", "max_step=3"});
    EXPECT_EQ(run.plotted("density").size(), 3U);
    EXPECT_LT(std::max(run.drift("density"), run.drift("energy")), 1e-13);
}

TEST(Euler, RefusesUnusableInputsBeforeItWritesAnything) {
    const std::map<std::string, std::string> messages{
        {"euler.density=\"x < 0.75 ? 1 : -2\"",
         "density is not positive (-2) at level 0, cell (6,0,0), position (0.8125"},
        {"euler.pressure=\"y > 0.5 ? 0 : 1\"", "pressure is not positive (0) at level 0, cell (0,2,0)"},
        {"euler.velocity_y=\"sqrt(0.5 - x)\"", "momentum_y is not finite"},
        {"euler.gravity=1 2", "one for each axis"},
        {"euler.lo_bc=periodic wall wall", "is periodic along x, but the domain is not"}};
    for (const auto& [key, message] : messages) {
        const EulerRun run("sod", {"amr.n_cell=8 4 4", key}, 1, /*status=*/2);
        EXPECT_NE(run.result.output.find(message), std::string::npos) << run.result.output;
        EXPECT_EQ(run.directory.names(), Words{});
    }
}

TEST(Euler, AStateThatTurnsUnphysicalStopsTheRunAndReachesNoCheckpoint) {
    const Words keys = windy_blast() + Words{"amr.max_level=0", "amr.check_int=1", "max_step=200"};
    const EulerRun failed("sedov", keys + Words{"euler.cfl=1"}, 2, /*status=*/1);
    // Checkpoints start at step 0, so their number is that of the step that failed.
    const Words checkpoints = failed.directory.names("chk");
    const std::string& output = failed.result.output;
    const std::size_t message = output.find(word("step ", checkpoints.size(), ": "));
    EXPECT_NE(output.find("at level 0, cell (", message), std::string::npos) << output;

    const Words restart{"amr.restart=" + failed.directory / checkpoints.back(), word("max_step=", checkpoints.size())};
    EulerRun("sedov", keys + restart).expect_positive();
}

}  // namespace
}  // namespace boxfield
