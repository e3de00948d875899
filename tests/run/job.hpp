#pragma once

#include <sys/types.h>

#include <map>
#include <string>

#include "boxfield/support/function_ref.hpp"
#include "harness/directory.hpp"

namespace boxfield {

struct JobResult {
    int status = 0;
    /// Standard output and error together.
    std::string output;
    /// The members of "summary.json" by JSON pointer: "/steps", "/totals/u".
    std::map<std::string, double> numbers;
    std::map<std::string, std::string> texts;
};

/// A program of this build, running under mpiexec in `directory`.
class Job {
public:
    Job(const Directory& directory, const std::string& program, int ranks, const Words& arguments);
    Job(const Job&) = delete;
    Job& operator=(const Job&) = delete;
    ~Job();

    [[nodiscard]] std::string output() const { return scratch_.read("output"); }

    /// Throws if the job ends first.
    void wait_until(FunctionRef<bool()> condition);
    /// Waits until the program has read its inputs and handles signals.
    void wait_for_start();

    /// Signals the first `count` ranks to have started.
    void signal_ranks(int signal, int count) const;

    JobResult finish();

private:
    [[nodiscard]] bool has_ended();

    const Directory& directory_;
    Directory scratch_;
    pid_t launcher_;
    int status_ = -1;
};

/// Joins lists of arguments.
[[nodiscard]] Words operator+(Words first, const Words& second);

/// The path of a file in `inputs/`.
[[nodiscard]] std::string shipped_inputs(const std::string& name);

/// Runs boxfield-heat on the file "inputs" to its end, with a summary. Throws unless it succeeds.
JobResult run_heat(const Directory& directory, int ranks, const Words& overrides);

}  // namespace boxfield
