#include "run/job.hpp"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <filesystem>
#include <nlohmann/json.hpp>
#include <sstream>

#include "boxfield/support/stopwatch.hpp"

namespace boxfield {

Words operator+(Words first, const Words& second) {
    first.insert(first.end(), second.begin(), second.end());
    return first;
}

Job::Job(const Directory& directory, const std::string& program, int ranks, const Words& arguments)
    : directory_(directory) {
    const std::string path = std::filesystem::read_symlink("/proc/self/exe").parent_path() / "../bin" / program;
    // Each rank notes its process id and then becomes the program. Open MPI is told not to linger over failed jobs.
    Words command = Words{"env",
                          "OMPI_MCA_odls_base_sigkill_timeout=0",
                          MPIEXEC,
                          NUMPROC_FLAG,
                          std::to_string(ranks),
                          "sh",
                          "-c",
                          R"(echo $$ >> "$0"; exec "$@")",
                          scratch_ / "ranks",
                          path} +
                    arguments;
    std::vector<char*> argv;
    for (std::string& word : command) argv.push_back(word.data());
    argv.push_back(nullptr);
    const std::string output_path = scratch_ / "output";

    launcher_ = fork();
    if (launcher_ < 0) throw std::runtime_error("cannot fork");
    if (launcher_ > 0) return;
    const int output = open(output_path.c_str(), O_WRONLY | O_CREAT | O_APPEND, 0600);
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    if (chdir(directory.path().c_str()) == 0) execvp(argv[0], argv.data());
    _exit(127);
}

Job::~Job() {
    if (has_ended()) return;
    kill(launcher_, SIGTERM);
    waitpid(launcher_, nullptr, 0);
}

bool Job::has_ended() {
    int status = 0;
    if (status_ < 0 && waitpid(launcher_, &status, WNOHANG) == launcher_) {
        status_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
    }
    return status_ >= 0;
}

void Job::wait_until(FunctionRef<bool()> condition) {
    constexpr double hang_seconds = 180;
    for (const Stopwatch clock; clock.seconds() < hang_seconds; usleep(2000)) {
        const bool ended = has_ended();
        if (condition()) return;
        if (ended) throw std::runtime_error("the job ended early:\n" + output());
    }
    throw std::runtime_error("the job hangs:\n" + output());
}

void Job::wait_for_start() {
    wait_until([&] { return output().find(" cells; ") != std::string::npos; });
}

void Job::signal_ranks(int signal, int count) const {
    std::istringstream ids(scratch_.read("ranks"));
    for (pid_t id = 0; count > 0 && ids >> id; --count) kill(id, signal);
}

JobResult Job::finish() {
    wait_until([&] { return has_ended(); });
    JobResult result{.status = status_, .output = output()};
    const std::string summary = directory_.read("summary.json");
    if (status_ != 0 || summary.empty()) return result;
    const nlohmann::json members = nlohmann::json::parse(summary).flatten();
    for (const auto& member : members.items()) {
        if (member.value().is_number()) result.numbers[member.key()] = member.value();
        if (member.value().is_string()) result.texts[member.key()] = member.value();
    }
    return result;
}

std::string shipped_inputs(const std::string& name) { return SHIPPED_INPUTS + name; }

JobResult run_heat(const Directory& directory, int ranks, const Words& overrides) {
    JobResult result =
        Job(directory, "boxfield-heat", ranks, Words{"inputs", "run.summary=summary.json"} + overrides).finish();
    if (result.status != 0) throw std::runtime_error("boxfield-heat failed:\n" + result.output);
    return result;
}

}  // namespace boxfield
