#include <fmt/core.h>

#include <algorithm>
#include <cstdio>

#include "boxfield/comm/guarded_main.hpp"
#include "boxfield/comm/timing_report.hpp"
#include "boxfield/device/arrays.hpp"
#include "boxfield/device/scopes.hpp"
#include "boxfield/inputs/settings.hpp"
#include "boxfield/support/error.hpp"
#include "operations.hpp"
#include "pretend_job.hpp"

namespace bench {
namespace {

using bf::KeyShape;
using bf::KeyType;

std::vector<Operation> all_operations() {
    std::vector<Operation> all;
    for (const auto& group :
         {stencil_operations(), exchange_operations(), pointwise_operations(), checkpoint_operations()}) {
        all.insert(all.end(), group.begin(), group.end());
    }
    return all;
}

std::vector<bf::Key> keys() {
    std::vector<std::string> operations{"all"};
    for (const Operation& operation : all_operations()) operations.emplace_back(operation.name);
    return {
        {.name = "cases",
         .type = KeyType::text,
         .shape = KeyShape::list,
         .help = "CELLS/BOX, such as 256/32, 2048x2048/64 or 96x96x8/24x24x2; shell512/32, which is clustered; "
                 "mixed; or ba.max. A suffix such as g2c5 asks for 2 ghost layers and 5 components."},
        {.name = "operations",
         .type = KeyType::text,
         .shape = KeyShape::list,
         .choices = operations,
         .help = "By default heat_step, stencil, exchange, first_exchange, sum_ghosts, axpy and dot."},
        {.name = "boxes", .type = KeyType::text, .fallback = "ba.max", .help = "The box list of the case ba.max."},
        {.name = "seconds", .fallback = "0.2", .above = 0, .help = "Time spent on each measurement."},
        {.name = "share",
         .type = KeyType::boolean,
         .fallback = "false",
         .help = "Measure the copy bandwidth, and add the share of it that each operation reaches."},
        {.name = "run.timing",
         .type = KeyType::boolean,
         .fallback = "false",
         .help = "End with the time of each step of the operations. On a GPU, that makes them wait for each other."},
        {.name = "pretend",
         .type = KeyType::integer,
         .shape = KeyShape::list,
         .at_least = 1,
         .at_most = 1 << 20,
         .help = "Rank counts, powers of two, of jobs for which one rank's plan is timed."},
        {.name = "run.device",
         .type = KeyType::text,
         .fallback = "auto",
         .choices = {"auto", "gpu", "host"},
         .help = "Where to run."},
        {.name = "run.graphs", .type = KeyType::boolean, .fallback = "true", .help = "Replay captured graphs."},
        {.name = "run.shared_memory",
         .type = KeyType::boolean,
         .fallback = "true",
         .help = "Off, the ranks of a node talk as if on different nodes."},
    };
}

std::vector<std::string> words_of(const bf::Settings& settings, const char* key) {
    std::vector<std::string> words(settings.count(key));
    for (int at = 0; at < settings.count(key); ++at) words[at] = settings.get<std::string>(key, at);
    return words;
}

std::vector<Operation> chosen_operations(const bf::Settings& settings) {
    std::vector<std::string> names = words_of(settings, "operations");
    if (names.empty()) names = {"heat_step", "stencil", "exchange", "first_exchange", "sum_ghosts", "axpy", "dot"};
    std::vector<Operation> chosen = all_operations();
    std::erase_if(chosen, [&](const Operation& operation) {
        return std::none_of(names.begin(), names.end(),
                            [&](const std::string& name) { return name == "all" || name == operation.name; });
    });
    return chosen;
}

/// Bytes read and written in a microsecond by a plain copy, far larger than any cache, on all ranks at once.
double copy_bandwidth(const Timer& timer) {
    bf::Device& device = timer.context.device();
    const std::size_t count = (std::size_t{1} << 27U) / timer.context.ranks();
    const bf::Buffer memory = device.allocate(2 * count * sizeof(double), bf::Memory::automatic);
    const std::span from(memory.data<double>(), count);
    const std::span to(memory.data<double>() + count, count);
    bf::fill_arrays<double>(device, {from}, {1.1, 2.3});
    return timer.context.communicator().sum(static_cast<double>(memory.bytes())) /
           timer.median([&] { bf::copy_array(device, to, from); });
}

int run(const std::vector<std::string>& words) {
    const auto no_file = [](const std::string& /*path*/) { return std::optional<std::string>(""); };
    const bf::Settings settings(bf::read_inputs("", words, no_file), keys());
    const std::string device = settings.get<std::string>("run.device");
    const bf::Context context({.device = device == "gpu"    ? bf::DeviceChoice::gpu
                                         : device == "host" ? bf::DeviceChoice::host
                                                            : bf::DeviceChoice::automatic,
                               .graphs = settings.get<bool>("run.graphs"),
                               .shared_memory = settings.get<bool>("run.shared_memory")});
    const auto print = [&](const std::string& text, std::FILE* stream = stdout) {
        if (context.rank() == 0) fmt::print(stream, "{}", text);
        std::fflush(stream);
    };
    std::vector<Case> cases;
    for (const std::string& name : words_of(settings, "cases")) {
        cases.push_back(parse_case(context, name, settings.get<std::string>("boxes")));
    }
    print(context.description() + "\n", stderr);

    const Timer timer{context, settings.get<double>("seconds")};
    const double bandwidth = settings.get<bool>("share") ? copy_bandwidth(timer) : 0;
    if (bandwidth > 0) print(fmt::format("copy bandwidth {:.1f} GB/s\n", bandwidth / 1e3), stderr);
    const bf::ScopedTiming timing(context.device(), settings.get<bool>("run.timing"));
    for (const Case& problem : cases) {
        const Setup setup{problem, timer, {context, problem.domain, problem.boxes}};
        for (const Operation& operation : chosen_operations(settings)) {
            print(fmt::format("{} {} ", problem.name, operation.name));
            const auto [microseconds, bytes] = operation.measure(setup);
            print(fmt::format("{:.1f}", microseconds));
            print(bandwidth * bytes > 0 ? fmt::format(" {:.0f}%\n", 100 * bytes / bandwidth / microseconds) : "\n");
        }
    }
    if (settings.get<bool>("run.timing")) print(timing_report(context), stderr);
    for (int at = 0; at < settings.count("pretend"); ++at) print(measure_pretend_job(settings.get<int>("pretend", at)));
    return 0;
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
    const std::vector<std::string> words(argv + 1, argv + argc);
    if (words.empty() || words.front() == "--help") {
        fmt::print(
            "Usage: boxfield-bench cases=CASE ... [key=value ...]\n"
            "Checks and times operations on fields. Prints lines of: case operation microseconds\n\n{}",
            boxfield::keys_as_text(bench::keys()));
        return words.empty() ? 2 : 0;
    }
    return boxfield::guarded_main(argc, argv, [&] { return bench::run(words); });
}
