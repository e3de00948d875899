#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>

#include "boxfield/run/run.hpp"
#include "run/job.hpp"

namespace boxfield {
namespace {

int occurrences(const std::string& text, const std::string& part) {
    int count = 0;
    for (std::size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
    return count;
}

class Heat : public testing::Test {
protected:
    Heat() {
        directory.write("inputs",
                        "amr.n_cell = 30 21 17  amr.max_grid_size = 8  max_step = 25\n"
                        "geometry.is_periodic = 1 0 0  heat.lo_bc = periodic neumann dirichlet\n"
                        "heat.initial = \"1 + sin(40*x*y) + z\"  heat.cfl = 0.01\n");
    }

    std::string checksum(int ranks, const Words& overrides) {
        return run_heat(directory, ranks, overrides).texts.at("/checksum");
    }

    Directory directory;
};

TEST_F(Heat, TheChecksumIsTheSameOnAnyRanksAndBoxes) {
    const std::string expected = checksum(1, {"amr.max_grid_size=64"});
    EXPECT_EQ(checksum(2, {"run.graphs=false"}), expected);
    EXPECT_EQ(checksum(3, {"amr.max_grid_size=5", "run.shared_memory=false"}), expected);
    EXPECT_EQ(checksum(4, {"amr.max_grid_size=64", "amr.max_grid_size_y=11", "run.history_int=1"}), expected);
    EXPECT_EQ(checksum(1, {"amr.max_grid_size=3", "run.history_int=-1"}), expected);
    EXPECT_NE(checksum(1, {"max_step=24"}), expected);
}

TEST_F(Heat, ARestartOnOtherRanksAndBoxesEndsWithTheSameBits) {
    const JobResult whole = run_heat(directory, 4, {"amr.check_int=12"});
    const auto history = directory.history();
    for (const auto& [ranks, box_size] : {std::pair(1, "8"), std::pair(3, "13"), std::pair(7, "8")}) {
        const JobResult rest = run_heat(directory, ranks, {"amr.restart=chk00012.h5", "amr.max_grid_size=", box_size});
        EXPECT_EQ(rest.texts.at("/checksum"), whole.texts.at("/checksum"));
        EXPECT_EQ(rest.numbers.at("/cell_updates"), 13 * 30 * 21 * 17);
        EXPECT_EQ(rest.numbers.at("/ranks"), ranks);
        for (const char* key : {"/steps", "/time", "/initial_totals/u", "/totals/u"}) {
            EXPECT_EQ(rest.numbers.at(key), whole.numbers.at(key)) << key;
        }
        EXPECT_EQ(directory.history(), history);
    }
}

TEST_F(Heat, BadInputGivesOneMessageAndStatusTwoAndTouchesNothing) {
    run_heat(directory, 1, {"amr.check_int=25", "amr.plot_int=25"});
    directory.write("cut.h5", directory.read("chk00025.h5").substr(0, 3000));
    const auto before = directory.contents();
    const Words with_output{"inputs", "amr.check_int=5", "amr.plot_int=5", "run.summary=summary.json"};
    const std::vector<std::pair<Words, std::string>> cases{
        {{}, "usage: boxfield-heat INPUTS"},
        {{"absent"}, "the input file 'absent' does not exist"},
        {with_output + Words{"amr.max_gird_size=8"}, "did you mean 'amr.max_grid_size'?"},
        {with_output + Words{"max_step=1.5"}, "'max_step' must be a whole number"},
        {with_output + Words{"heat.hi_bc=neumann"}, "'heat.hi_bc' has too few values"},
        {with_output + Words{"geometry.is_periodic=0 0 0"}, "inputs:2: 'heat.lo_bc' is periodic along x"},
        {with_output + Words{"heat.initial=x > 0.97 ? 1/0 : 0"}, "cell (29,0,0), position (0.983333, "},
        {with_output + Words{"heat.initial=1e308"}, "the total of u is inf"},
        {with_output + Words{"heat.diffusivity=1e308"}, "the time step is 0"},
        {with_output + Words{"amr.n_cell=1e5 1e5 1e5"}, "is too large for memory"},
        {with_output + Words{"amr.plot_file=absent/plt"}, "'amr.plot_file' is unusable"},
        {with_output + Words{"amr.restart=cut.h5"}, "the newest sound checkpoint is chk00025.h5"},
        {with_output + Words{"amr.restart=latest", "amr.n_cell=8 8 8"}, "chk00025.h5"},
    };
    int turn = 0;
    for (const auto& [arguments, message] : cases) {
        const JobResult result = Job(directory, "boxfield-heat", ++turn % 4 == 0 ? 1 : 3, arguments).finish();
        EXPECT_EQ(result.status, 2) << result.output;
        EXPECT_EQ(occurrences(result.output, message), 1) << result.output;
        EXPECT_EQ(occurrences(result.output, "MPI_ABORT"), 0) << result.output;
        EXPECT_TRUE(directory.contents() == before) << message;
    }
}

TEST_F(Heat, SignalsWriteCheckpointsAndSigtermStopsCleanly) {
    Job job(directory, "boxfield-heat", 3, {"inputs", "max_step=1e9", "heat.cfl=1e-5", "run.summary=summary.json"});
    const auto checkpoints = [&] {
        Words names = directory.names("chk");
        std::erase_if(names, [](const std::string& name) { return !name.ends_with(".h5"); });
        return names;
    };
    job.wait_until([&] { return occurrences(job.output(), " left") > 0; });
    job.signal_ranks(SIGUSR1, 1);
    job.wait_until([&] { return !checkpoints().empty(); });
    job.signal_ranks(SIGTERM, 1);
    const JobResult stopped = job.finish();
    ASSERT_EQ(stopped.status, 0) << stopped.output;
    EXPECT_EQ(stopped.texts.at("/status"), "stopped by SIGTERM");
    EXPECT_GE(checkpoints().size(), 2U);

    const JobResult reread = run_heat(directory, 2, {"amr.restart=latest", "max_step=0"});
    EXPECT_EQ(reread.numbers.at("/steps"), stopped.numbers.at("/steps"));
    EXPECT_EQ(reread.texts.at("/checksum"), stopped.texts.at("/checksum"));
}

TEST_F(Heat, AskingForACheckpointDuringSetUpDoesNotEndTheJob) {
    ASSERT_EQ(mkfifo((directory / "pipe").c_str(), 0600), 0);
    Job job(directory, "boxfield-heat", 1, {"inputs", "FILE=pipe"});
    int pipe = -1;
    job.wait_until([&] { return (pipe = open((directory / "pipe").c_str(), O_WRONLY | O_NONBLOCK)) >= 0; });
    job.signal_ranks(SIGUSR1, 1);
    close(pipe);
    EXPECT_EQ(job.finish().status, 0) << job.output();
}

TEST_F(Heat, TwoJobsAtOnceInOneDirectoryKeepAllTheirFiles) {
    const Words arguments{"inputs", "amr.n_cell=8", "amr.check_int=1", "run.history_int=1"};
    Job first(directory, "boxfield-heat", 1, arguments);
    Job second(directory, "boxfield-heat", 1, arguments);
    for (Job* job : {&first, &second}) EXPECT_EQ(job->finish().status, 0) << job->output();
    EXPECT_EQ(directory.names("chk").size(), 2 * 26U);
    EXPECT_EQ(directory.names("history").size(), 2U);
    EXPECT_EQ(directory.history().size(), 26U);
}

TEST_F(Heat, TheShippedInputsConserveHeatAndNameTheirPicture) {
    directory.write("inputs", contents_of(shipped_inputs("heat")));
    for (const std::string cells : {"48 48 48", "48 48"}) {
        const JobResult result =
            run_heat(directory, 2, {"amr.n_cell=" + cells, "amrex.v=1", "amr.derive_plot_vars=ALL"});
        EXPECT_LT(result.numbers.at("/error_max"), 5e-3);
        EXPECT_NEAR(result.numbers.at("/totals/u"), 1, 1e-14);
        EXPECT_EQ(occurrences(result.output, "ignoring"), 1);
        const std::size_t start = result.output.rfind(' ') + 1;
        EXPECT_TRUE(
            directory.read(result.output.substr(start, result.output.size() - start - 1)).starts_with("\x89PNG"))
            << result.output;
    }
}

TEST_F(Heat, HelpListsEveryKeyOnce) {
    const JobResult result = Job(directory, "boxfield-heat", 2, {"--help"}).finish();
    EXPECT_EQ(result.status, 0);
    EXPECT_EQ(occurrences(result.output, "  heat.diffusivity = 1 "), 1);
    for (const Key& key : run_keys()) EXPECT_EQ(occurrences(result.output, "\n  " + key.name + " "), 1) << key.name;
}

}  // namespace
}  // namespace boxfield
