#include <cmath>
#include <csignal>

#include "boxfield/run/amr_simulation.hpp"
#include "harness/file_limits.hpp"
#include "harness/refusal.hpp"
#include "run/runs.hpp"

namespace boxfield {
namespace {

TEST_F(Runs, FilesFollowTheirIntervalsAndTheLastStepEndsOnStopTime) {
    const Summary summary =
        evolve({"stop_time=1.3", "max_step=99", "amr.plot_per=0.7", "amr.check_int=4", "run.history_int=5"});
    EXPECT_EQ(directory.names("chk"), (Words{"chk00000.h5", "chk00004.h5", "chk00008.h5", "chk00011.h5"}));
    EXPECT_EQ(directory.names("plt"),
              (Words{"plt00000.h5", "plt00000.png", "plt00006.h5", "plt00006.png", "plt00011.h5", "plt00011.png"}));
    EXPECT_EQ(history_steps(), (std::vector<double>{0, 5, 10, 11}));
    for (const auto& row : directory.history()) EXPECT_NEAR(row[2], 0.5 + row[1], 1e-15);
    EXPECT_TRUE(
        directory.read("history.csv").starts_with("step,time,u,run_id\n0,0,0.5," + text(summary, "run_id") + "\n"));
    EXPECT_EQ(std::get<double>(summary.at("time")), 1.3);
    EXPECT_EQ(count(summary, "cell_updates"), 11 * 384);
    EXPECT_HOLDS(StoredFile("chk00011.h5").stamp().inputs, "amr.plot_per = 0.7\n");
}

TEST_F(Runs, SwitchesTurnFilesOffAndRoundingAddsNoStep) {
    const boxfield::Run run = make_run({"stop_time=1", "amr.plot_int=1", "amr.plot_files_output=0", "amr.check_int=1",
                                        "amr.checkpoint_files_output=f", "run.history_int=-1"});
    Growth growth(run);
    growth.dt = 0.1;
    EXPECT_EQ(count(run.evolve(growth), "steps"), 10);
    EXPECT_EQ(directory.names(), Words{"inputs"});
}

TEST_F(Runs, ANanStopsTheRunAndReachesNoFile) {
    const auto spoil_fine = [](Growth& growth, const TimeStep& step) {
        if (step.number == 3) evaluate(growth.fine, Expression("x > 0.7 && y > 0.48 ? 0/0 : 1"));
    };
    EXPECT_HOLDS(failure<Error>({"max_step=9", "amr.check_int=2", "amr.check_keep=1"}, spoil_fine),
                 "step 4: u is not finite (nan) at level 1, cell (22,15,0), position (0.703125, 0.484375)");
    EXPECT_EQ(directory.names("chk"), Words{"chk00002.h5"});
    EXPECT_HOLDS(failure<Error>({"max_step=9"}, spoil_fine), "step 9: u is not finite");

    const auto spoil_coarse = [](Growth& growth, const TimeStep& step) {
        if (step.number == 3) evaluate(growth.coarse, Expression("x > 0.95 ? -1/0 : 1"));
    };
    const std::string message = failure<Error>({"max_step=1e9", "run.history_int=2"}, spoil_coarse);
    EXPECT_HOLDS(message, "(-inf) at level 0, cell (15,0,0)");
    EXPECT_HOLDS(message, "the total of u was finite at step 2 and -inf at step 4");
    EXPECT_EQ(history_steps(), (std::vector<double>{0, 2}));
    EXPECT_HOLDS(failure<Error>({"max_step=999", "run.history_int=1e6"}, spoil_coarse), "-inf at step 100");
    EXPECT_HOLDS(failure<Error>({"max_step=9"}, [](Growth& growth, const TimeStep&) { growth.dt = NAN; }),
                 "step 1: a time step of nan");
}

TEST_F(Runs, TheCellThatIsNamedIsBadAtTheStepThatIsNamed) {
    const auto move_a_nan = [](Growth& growth, const TimeStep& step) {
        const std::string column = std::to_string(step.number);
        if (step.number >= 3)
            evaluate(growth.coarse, Expression("floor(16*x) == " + column + " && y > 0.95 ? 0/0 : 1"));
    };
    const std::string step = context.device().has_gpu() ? "6" : "4";
    EXPECT_HOLDS(failure<Error>({"max_step=15", "run.history_int=2"}, move_a_nan),
                 "step " + step + ": u is not finite (nan) at level 0, cell (" + step + ",15,0)");
}

TEST_F(Runs, AReadOnlyDirectoryIsOneErrorAndPrunesNothing) {
    const Words files{"max_step=9", "amr.check_int=2", "amr.check_keep=1"};
    std::optional<test::ReadOnly> read_only;
    EXPECT_HOLDS(failure<IoError>(files,
                                  [&](Growth&, const TimeStep& step) {
                                      if (step.number == 3 && context.rank() == 0) read_only.emplace(directory.path());
                                  }),
                 "chk00004.h5: cannot be written: Permission denied");
    EXPECT_HOLDS(failure<InputError>(files + Words{"amr.restart=latest"}), "'amr.check_file' is unusable");
    EXPECT_EQ(directory.names("chk"), Words{"chk00002.h5"});
    on_first_rank([&] { read_only.reset(); });
}

TEST_F(Runs, AFailedWriteIsOneErrorAndPrunesNothing) {
    std::optional<test::SizeLimit> limit;
    const std::string message =
        failure<IoError>({"max_step=9", "amr.check_int=2", "amr.check_keep=1"}, [&](Growth&, const TimeStep& step) {
            if (step.number == 4) limit.emplace(1000);
        });
    limit.reset();
    context.communicator().barrier();
    EXPECT_HOLDS(message, "chk00004.h5");
    EXPECT_EQ(directory.names("chk"), Words{"chk00002.h5"});
}

TEST_F(Runs, UnusableSettingsAreRefusedBeforeAnyFileIsWritten) {
    const std::vector<std::pair<Words, std::string>> cases{
        {{"amr.check_file=absent/chk"}, "'amr.check_file' is unusable"},
        {{"run.summary=."}, "'run.summary' is unusable"},
        {{"run.summary=/dev/fd/987"}, "'run.summary' is unusable"},
        {{"run.history_file=inputs/history"}, "'run.history_file' is unusable"},
        {{"amr.check_file=./plt"}, "names the same file as 'amr.plot_file'"},
        {{"amr.plot_file=chk"}, "names the same file as 'amr.plot_file'"},
        {{"amr.restart=absent"}, "absent"},
        {{"amr.n_cell=5e8 5e8 5e8"}, "bytes"},
        {{"amr.n_cell=4 4 4 4"}, "one, two or three values"},
        {{"run.dimension=3"}, "inputs:1: 'amr.n_cell' has too few values"},
        {{"geometry.prob_hi=1 0"}, "y runs from 0 to 0"},
        {{"geometry.prob_hi=1 1", "geometry.prob_extent=2 2"}, "disagrees"},
        {{"geometry.coord_sys=1"}, "must be 0"},
        {{"amr.max_level=1"}, "one level"},
        {{"max_step=-1"}, "would never end"},
    };
    for (const auto& [overrides, message] : cases) {
        EXPECT_HOLDS(failure<InputError>(Words{"max_step=1", "amr.plot_int=1"} + overrides), message);
    }
    context.communicator().barrier();
    EXPECT_EQ(directory.names(), Words{"inputs"});
}

TEST_F(Runs, ASignalToOneRankIsHeededByAllWithinAStep) {
    const Summary summary = evolve({"max_step=99"}, [&](Growth&, const TimeStep& step) {
        if (context.rank() == context.ranks() - 1 && step.number % 4 == 3) raise(step.number == 3 ? SIGUSR1 : SIGTERM);
    });
    EXPECT_EQ(text(summary, "status"), "stopped by SIGTERM");
    EXPECT_GE(count(summary, "steps"), 7);
    EXPECT_LE(count(summary, "steps"), context.ranks() == 1 ? 7 : 8);
    ASSERT_EQ(directory.names("chk").size(), 2U);
    EXPECT_EQ(StoredFile(directory.names("chk").back()).stamp().step, count(summary, "steps"));
}

TEST_F(Runs, MaxSecondsStopsWithACheckpointAndEveryJobMakesProgress) {
    const Words job{"max_step=5", "run.max_seconds=1e-6", "amr.restart=latest"};
    Summary summary = evolve(job);
    EXPECT_EQ(text(summary, "status"), "stopped by run.max_seconds");
    for (int again = 0; again < 4; ++again) summary = evolve(job);
    EXPECT_EQ(text(summary, "status"), "done");
    EXPECT_EQ(text(summary, "checksum"), text(evolve({"max_step=5", "run.max_seconds=1e6"}), "checksum"));
}

TEST_F(Runs, ASolveWritesOnePlotAndASummary) {
    const boxfield::Run run = make_run({"amr.plot_int=1", "run.summary=summary.json", "run.plot_precision=float"});
    Growth problem(run);
    const Summary summary = run.solve(problem, [&] {
        problem.initialise();
        return 384;
    });
    EXPECT_EQ(directory.names(), (Words{"inputs", "plt00000.h5", "plt00000.png", "summary.json"}));
    EXPECT_EQ(StoredFile("plt00000.h5").fields().front().element_type, ElementType::float32);
    EXPECT_EQ(directory.read("summary.json"), to_json(summary));
    EXPECT_EQ(count(summary, "cell_updates"), 384);
}

TEST_F(Runs, AnAmrSimulationRefusesComponentsWithoutNames) {
    struct Idle : AmrSimulation {
        using AmrSimulation::AmrSimulation;
        void initialise_level(Field<double>& /*u*/, int /*level*/) override {}
        double stable_step(const Field<double>& /*u*/, int /*level*/, double /*time*/) override { return 1; }
        void advance_stage(const Stage& /*stage*/) override {}
    };
    EXPECT_TRUE(refuses("stepping.components is 3",
                        [&] { const Idle idle(make_run({"max_step=1"}), {.stepping = {.components = 3}}); }));
}

}  // namespace
}  // namespace boxfield
