#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <set>

#include "boxfield/field/algebra.hpp"
#include "boxfield/field/reductions.hpp"
#include "boxfield/io/stored_file.hpp"
#include "boxfield/run/formulas.hpp"
#include "boxfield/run/program.hpp"
#include "boxfield/support/error.hpp"
#include "harness/harness.hpp"
#include "run/job.hpp"

namespace boxfield {

/// du/dt = 1 on two levels of the unit square, from u = x. Its total is 0.5 + t.
class Growth : public Simulation {
public:
    explicit Growth(const Run& run)
        : coarse(run.single_level({})),
          fine(Layout(run.context(), {.cells = {32, 32}}, std::vector{Box{{8, 8, 0}, {23, 15, 0}}})) {}

    [[nodiscard]] std::vector<NamedField> state() const override { return {{"u", coarse}, {"u", fine, 1}}; }
    void save(Metadata& metadata) const override { metadata.set("calls", calls); }
    void report(Summary& summary, double /*time*/) override { summary["calls"] = calls; }

    void initialise() override {
        evaluate(coarse, Expression("x"));
        evaluate(fine, Expression("x"));
    }
    void restore(const Checkpoint& checkpoint) override {
        checkpoint.read("u", coarse);
        checkpoint.read("u", fine, 1);
        calls = checkpoint.stamp().metadata.get<std::int64_t>("calls");
    }
    double time_step() override { return dt; }
    std::int64_t advance(const TimeStep& step) override {
        for (Field<double>* u : {&coarse, &fine}) {
            Field<double> rate = like(*u);
            fill(rate, 1);
            axpy(*u, step.dt, rate);
        }
        ++calls;
        if (after_step) after_step(*this, step);
        return 256 + 128;
    }
    std::vector<PendingTotal> start_totals() override {
        return {{"u", [sum = start_sum(coarse)] { return sum.get() / 256; }}};
    }

    Field<double> coarse;
    Field<double> fine;
    double dt = 0.125;
    std::int64_t calls = 0;
    std::function<void(Growth&, const TimeStep&)> after_step;
};

/// Runs in a directory of its own, which all ranks share.
class Runs : public testing::Test {
protected:
    Runs() {
        std::filesystem::current_path(directory.path());
        on_first_rank([&] { directory.write("inputs", "amr.n_cell = 16 16  amr.max_grid_size = 8  amr.v = 0"); });
    }
    ~Runs() override { std::filesystem::current_path(first_directory_); }

    [[nodiscard]] boxfield::Run make_run(const Words& overrides) const {
        return {context, read_settings(context, "inputs", overrides, run_keys())};
    }

    Summary evolve(const Words& overrides, decltype(Growth::after_step) after_step = {}) const {
        const boxfield::Run run = make_run(overrides);
        Growth growth(run);
        growth.after_step = std::move(after_step);
        Summary summary = run.evolve(growth);
        context.communicator().barrier();
        return summary;
    }

    /// The message of the error, which must be a `Thrown` on all ranks.
    template <class Thrown>
    std::string failure(const Words& overrides, decltype(Growth::after_step) after_step = {}) const {
        try {
            evolve(overrides, std::move(after_step));
        } catch (const Thrown& error) {
            EXPECT_TRUE(error.on_all_ranks()) << error.what();
            return error.what();
        }
        return "no error";
    }

    /// Spoils the values of a checkpoint, but not its header.
    void flip_a_value(const std::string& name) const {
        on_first_rank([&] {
            const double value = 1.0 / 32 + StoredFile(name).stamp().time;
            std::string bytes = directory.read(name);
            bytes.at(bytes.find(std::string_view(reinterpret_cast<const char*>(&value), sizeof(value)))) ^= 1;
            directory.write(name, bytes);
        });
    }

    /// Each of `files` must still be there, under any name.
    void expect_kept(const std::map<std::string, std::string>& files) const {
        std::set<std::string> now;
        for (const auto& file : directory.contents()) now.insert(file.second);
        for (const auto& [name, bytes] : files) EXPECT_TRUE(now.contains(bytes)) << name;
    }

    [[nodiscard]] std::vector<double> history_steps() const {
        std::vector<double> steps;
        for (const auto& row : directory.history()) steps.push_back(row.front());
        return steps;
    }

    Context context = test_context();
    SharedDirectory directory;

private:
    std::filesystem::path first_directory_ = std::filesystem::current_path();
};

inline std::int64_t count(const Summary& summary, const char* key) { return std::get<std::int64_t>(summary.at(key)); }
inline std::string text(const Summary& summary, const char* key) { return std::get<std::string>(summary.at(key)); }

#define EXPECT_HOLDS(message, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, message)

}  // namespace boxfield
