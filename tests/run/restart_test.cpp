#include "run/runs.hpp"

namespace boxfield {
namespace {

TEST_F(Runs, ARestartContinuesEveryLevelAndTheHistory) {
    const Summary whole = evolve({"max_step=12", "amr.check_int=5", "run.history_int=2"});
    const std::string history = directory.read("history.csv");
    on_first_rank([&] { directory.write("history.csv", history.substr(0, history.find("\n6,") + 2)); });
    const Summary rest = evolve({"max_step=12", "amr.restart=chk00005", "run.history_int=2", "amr.max_grid_size=4"});
    for (const char* key : {"checksum", "run_id", "calls", "initial_totals", "totals"})
        EXPECT_EQ(rest.at(key), whole.at(key)) << key;
    EXPECT_EQ(directory.read("history.csv"), history);
}

TEST_F(Runs, AHistoryThatWasSavedWithWindowsLineEndsGoesOn) {
    evolve({"max_step=10", "amr.check_int=10"});
    on_first_rank([&] {
        std::string saved;
        for (const char c : directory.read("history.csv")) saved += c == '\n' ? "\r\n" : std::string(1, c);
        directory.write("history.csv", saved);
    });
    evolve({"max_step=20", "amr.restart=latest"});
    EXPECT_EQ(history_steps(), (std::vector<double>{0, 10, 20}));
}

TEST_F(Runs, ASecondRunDestroysNothingOfTheFirst) {
    const Words files{"amr.check_int=2", "amr.plot_int=4", "run.summary=summary.json"};
    on_first_rank([&] { directory.write("plt00004.png", "a holiday photograph"); });
    const Summary first = evolve(files + Words{"max_step=10"});
    const auto first_files = directory.contents();
    const Summary second = evolve(files + Words{"max_step=4", "amr.check_keep=1", "amr.plot_file=./plt"});
    EXPECT_NE(text(second, "run_id"), text(first, "run_id"));

    expect_kept(first_files);
    EXPECT_EQ(directory.read("plt00004.old.png"), "a holiday photograph");
    EXPECT_EQ(directory.names("chk00002"), Words{"chk00002." + text(first, "run_id") + ".h5"});

    // The first run has the higher steps, but the second wrote last.
    const Summary latest = evolve({"max_step=5", "amr.restart=latest"});
    EXPECT_EQ(text(latest, "run_id"), text(second, "run_id"));
    EXPECT_EQ(count(latest, "cell_updates"), 384);

    evolve({"max_step=11", "amr.restart=chk00010.h5", "amr.check_int=1"});
    EXPECT_EQ(history_steps(), (std::vector<double>{0, 10, 11}));
    EXPECT_EQ(text(evolve({"max_step=11", "amr.restart=latest"}), "run_id"), text(first, "run_id"));
}

TEST_F(Runs, GoingBackWithOtherKeysStartsANewRunAndKeepsTheFirst) {
    const Words files{"amr.check_int=2", "amr.plot_int=4"};
    const std::string first = text(evolve(files + Words{"max_step=10"}), "run_id");
    const auto first_files = directory.contents();
    const Words changed = files + Words{"amr.grid_eff=0.5", "amr.check_keep=2"};
    const std::string branch = text(evolve(changed + Words{"max_step=6", "amr.restart=chk00004.h5"}), "run_id");
    EXPECT_NE(branch, first);
    EXPECT_EQ(history_steps(), (std::vector<double>{4, 6}));
    EXPECT_EQ(text(evolve(changed + Words{"max_step=12", "amr.restart=latest"}), "run_id"), branch);
    expect_kept(first_files);

    // From a run's end there is nothing to lose, so it goes on.
    EXPECT_EQ(text(evolve(files + Words{"max_step=13", "amr.restart=chk00012.h5"}), "run_id"), branch);
    EXPECT_EQ(history_steps(), (std::vector<double>{4, 6, 10, 12, 13}));
}

TEST_F(Runs, PlottingAnOldCheckpointLosesNoHistory) {
    evolve({"max_step=30", "amr.check_int=10"});
    const auto before = directory.contents();
    evolve({"max_step=10", "amr.restart=chk00010.h5", "amr.plot_int=1"});
    EXPECT_EQ(directory.names("plt"), (Words{"plt00010.h5", "plt00010.png"}));
    expect_kept(before);
    evolve({"max_step=30", "amr.restart=chk00000.h5"});
    EXPECT_EQ(directory.names("history"), (Words{"history.csv", "history.old.csv"}));
}

TEST_F(Runs, LatestSkipsDamagedFilesAndStopsWhenNoneIsSound) {
    const Words latest{"max_step=6", "amr.restart=latest"};
    const Summary whole = evolve(latest + Words{"amr.check_int=2", "amr.check_keep=3"});
    EXPECT_EQ(directory.names("chk"), (Words{"chk00002.h5", "chk00004.h5", "chk00006.h5"}));
    on_first_rank([&] { std::filesystem::resize_file("chk00006.h5", 2000); });
    flip_a_value("chk00004.h5");
    const Summary rest = evolve(latest);
    EXPECT_EQ(count(rest, "cell_updates"), 4 * 384);
    EXPECT_EQ(text(rest, "checksum"), text(whole, "checksum"));
    EXPECT_HOLDS(failure<InputError>({"max_step=6", "amr.restart=chk00004.h5"}),
                 "the newest sound checkpoint is chk00002.h5");

    flip_a_value("chk00002.h5");
    const auto before = directory.contents();
    EXPECT_HOLDS(failure<InputError>(latest), "finds no sound checkpoint");
    EXPECT_TRUE(directory.contents() == before);
}

TEST_F(Runs, LatestDoesNotFallBackToAnEarlierRun) {
    evolve({"max_step=8", "amr.check_int=8"});
    evolve({"max_step=2", "amr.check_int=2", "amr.check_keep=1"});
    flip_a_value("chk00002.h5");
    EXPECT_HOLDS(failure<InputError>({"max_step=9", "amr.restart=latest"}), "finds no sound checkpoint");
    on_first_rank([&] { directory.write("chk00002.h5", ""); });
    EXPECT_HOLDS(failure<InputError>({"max_step=9", "amr.restart=latest"}), "finds no sound checkpoint");
}

}  // namespace
}  // namespace boxfield
