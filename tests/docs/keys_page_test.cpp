#include <gtest/gtest.h>

#include <fstream>

#include "boxfield/run/run.hpp"
#include "run/job.hpp"

namespace boxfield {
namespace {

TEST(KeysPage, IsCurrent) {
    std::string page =
        "# Input keys\n\nThis page is generated from the keys that programs declare; a test says how when it is out of "
        "date.\n[inputs.md](inputs.md) gives the syntax, and [running.md](running.md) what a run does.\n\n"
        "## Every program\n\n" +
        keys_as_markdown(run_keys());
    const Directory directory;
    for (const char* program : {"boxfield-heat", "boxfield-advect", "boxfield-poisson", "boxfield-euler"})
        page += "\n" + Job(directory, program, 1, {"--reference"}).finish().output;
    if (page == contents_of(KEYS_PAGE)) return;
    const std::string current = testing::TempDir() + "boxfield-keys.md";
    std::ofstream(current) << page;
    FAIL() << "docs/keys.md is out of date: cp " << current << " docs/keys.md";
}

}  // namespace
}  // namespace boxfield
