#include <gtest/gtest.h>

#include <cmath>

#include "run/job.hpp"

namespace boxfield {
namespace {

class Advect : public testing::Test {
protected:
    JobResult try_run(int ranks, const Words& overrides) const {
        const Words common{shipped_inputs("vortex"), "run.summary=summary.json", "amr.plot_per=-1"};
        return Job(directory, "boxfield-advect", ranks, common + overrides).finish();
    }

    JobResult run(int ranks, const Words& overrides) const {
        JobResult result = try_run(ranks, overrides);
        if (result.status != 0) throw std::runtime_error("boxfield-advect failed:\n" + result.output);
        return result;
    }

    static double drift(const JobResult& result) {
        return std::abs(result.numbers.at("/totals/phi") / result.numbers.at("/initial_totals/phi") - 1);
    }

    Directory directory;
    /// A blob that crosses the periodic boundaries in three dimensions.
    Words small{"amr.n_cell=16 16 8",
                "amr.blocking_factor=4",
                "amr.n_error_buf=0",
                "geometry.prob_hi=1 1 0.5",
                "max_step=5",
                "advect.velocity=0.3 0.5 -0.8",
                "advect.initial=\"1 + exp(-((x - 0.5)^2 + (y - 0.9)^2 + (z - 0.1)^2) / 0.01)\"",
                "advect.refine_above=1.1 1.5"};
};

// Nothing varies along z, so the plane has the errors of the whole.
TEST_F(Advect, TheVortexKeepsItsTotalAndComesBack) {
    const JobResult result = run(1, {"run.dimension=2"});
    EXPECT_EQ(result.numbers.at("/time"), 2);
    EXPECT_LT(drift(result), 1e-13);
    EXPECT_LT(result.numbers.at("/error_l1"), 4.94e-4);
    EXPECT_LT(result.numbers.at("/error_max"), 1.56e-2);
}

TEST_F(Advect, TheTotalNeedsRefluxButNotSubcycling) {
    EXPECT_GT(drift(run(1, small + Words{"advect.reflux=false"})), 1e-8);
    EXPECT_LT(drift(run(2, small + Words{"advect.subcycle=false"})), 1e-13);
}

TEST_F(Advect, AConstantStaysConstant) {
    const Words region{"amr.fixed_lo=0.3 0.1 0.2", "amr.fixed_hi=0.4 0.3 0.3", "amr.ref_ratio=4 2", "max_step=2"};
    const JobResult result = run(1, small + region + Words{"advect.initial=0.7"});
    EXPECT_GT(result.numbers.at("/cell_updates"), 10 * 16 * 16 * 8);
    EXPECT_LT(result.numbers.at("/error_max"), 1e-14);
}

TEST_F(Advect, ADiagonalWaveConvergesAtTheLargestStep) {
    const auto error = [&](const char* cells) {
        return run(1, {cells, "amr.max_level=0", "geometry.prob_hi=1 1 1", "stop_time=0.5", "advect.swirl=0",
                       "advect.velocity=2 -1.8 1.6", "advect.cfl=1", "advect.initial=sin(2*pi*(x + 2*y + z))"})
            .numbers.at("/error_l1");
    };
    // In that time the phase moves by 1 - 1.8 + 0.8 periods, which is none.
    EXPECT_GT(error("amr.n_cell=16 16 16") / error("amr.n_cell=32 32 32"), 3.7);
}

TEST_F(Advect, TheChecksumIsTheSameOnAnyRanksAndAfterARestart) {
    const JobResult whole = run(1, small + Words{"amr.check_int=1"});
    const std::string expected = whole.texts.at("/checksum");
    EXPECT_LT(drift(whole), 1e-13);
    for (const int ranks : {2, 3, 4, 5}) {
        // Odd steps lie between regrids.
        const std::string restart =
            ranks < 4 ? "amr.restart=\"\"" : "amr.restart=chk0000" + std::to_string(ranks - 2) + ".h5";
        const JobResult result = run(ranks, small + Words{restart, ranks == 3 ? "run.shared_memory=0" : "amr.v=0"});
        EXPECT_EQ(result.texts.at("/checksum"), expected) << ranks << " ranks";
    }

    const JobResult other_ratio = try_run(2, small + Words{"amr.restart=chk00003.h5", "amr.ref_ratio=4"});
    EXPECT_EQ(other_ratio.status, 2);
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "level 1 of the checkpoint has 32 x 32 x 16", other_ratio.output);
    EXPECT_LT(drift(run(1, small + Words{"amr.restart=chk00003.h5", "amr.max_level=1"})), 1e-13);
}

TEST_F(Advect, SettingsThatCannotWorkAreRefusedWithTheNearestThatWould) {
    const std::pair<const char*, const char*> cases[] = {
        {"amr.n_cell=100 64 8",
         "'amr.n_cell' is 100 along x, but the blocking factor needs a multiple of 8; the nearest is 96 or 104"},
        {"amr.max_grid_size=20", "the nearest is 16 or 24"},
        {"amr.max_grid_size_y=12", "command line: 'amr.max_grid_size_y' is 12 along y"},
        {"amr.ref_ratio=2 3", "'amr.ref_ratio' is 3 on level 1, but must be 2 or 4"},
        {"amr.fixed_lo=0 0 0", "'amr.fixed_hi' must have as many values"}};
    for (const auto& [override, message] : cases) {
        const JobResult result = try_run(2, {override, "amr.plot_int=1"});
        EXPECT_EQ(result.status, 2);
        EXPECT_PRED_FORMAT2(testing::IsSubstring, message, result.output);
        EXPECT_TRUE(directory.names().empty());
    }
}

}  // namespace
}  // namespace boxfield
