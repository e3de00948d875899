#include <gtest/gtest.h>
#include <sys/wait.h>

#include <cstdio>
#include <string>

namespace {

constexpr int timed_out = 124;

struct Outcome {
    int status = 0;
    std::string output;

    [[nodiscard]] bool says_once(const std::string& text) const {
        return output.find(text) != std::string::npos && output.find(text) == output.rfind(text);
    }
};

Outcome run_on_three_ranks(const std::string& arguments) {
    const std::string command = "timeout 100 '" MPIEXEC "' -n 3 '" FAILING_PROGRAM "' " + arguments + " 2>&1";
    std::FILE* pipe = popen(command.c_str(), "r");
    Outcome outcome;
    for (int next = std::fgetc(pipe); next != EOF; next = std::fgetc(pipe)) outcome.output += static_cast<char>(next);
    const int status = pclose(pipe);
    outcome.status = WEXITSTATUS(status);
    return outcome;
}

TEST(Failure, OnOneRankEndsAGuardedJobWithItsMessage) {
    const Outcome outcome = run_on_three_ranks("guarded one");
    EXPECT_EQ(outcome.status, 1);
    EXPECT_TRUE(outcome.says_once("error on rank 1: the pump is dry")) << outcome.output;
}

TEST(Failure, OnAllRanksIsPrintedOnceAndEndsInOrder) {
    const Outcome outcome = run_on_three_ranks("guarded all");
    EXPECT_EQ(outcome.status, 2);
    EXPECT_TRUE(outcome.says_once("the pump is dry")) << outcome.output;
    EXPECT_EQ(outcome.output.find("MPI_ABORT"), std::string::npos) << outcome.output;
}

TEST(Failure, ThatNobodyCatchesEndsTheJobWithItsMessage) {
    const Outcome outcome = run_on_three_ranks("bare one");
    EXPECT_TRUE(outcome.status != 0 && outcome.status != timed_out) << outcome.status;
    EXPECT_TRUE(outcome.says_once("the pump is dry")) << outcome.output;
}

TEST(Failure, ThatMainCatchesEndsTheJobWithItsStatus) {
    const Outcome outcome = run_on_three_ranks("caught one");
    EXPECT_EQ(outcome.status, 7);
    EXPECT_TRUE(outcome.says_once("the pump is dry")) << outcome.output;
}

TEST(Failure, ToFreeMemoryIsReportedByASanitizedBuild) {
#ifndef BOXFIELD_SANITIZE
    GTEST_SKIP() << "not a sanitized build";
#endif
    const Outcome outcome = run_on_three_ranks("guarded leak");
    EXPECT_NE(outcome.status, 0);
    EXPECT_NE(outcome.output.find("LeakSanitizer: detected memory leaks"), std::string::npos) << outcome.output;
}

}  // namespace
