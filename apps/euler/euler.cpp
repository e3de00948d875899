// The Euler equations of an ideal gas under constant gravity, on adaptive levels.

#include <algorithm>
#include <array>
#include <boxfield/boxfield.hpp>
#include <optional>
#include <sstream>
#include <string>
#include <vector>

#include "cell_kernels.hpp"
#include "keys.hpp"
#include "repair.hpp"

namespace euler {

bf::AmrOptions amr_options(const bf::Run& run, const Gas& gas) {
    return {.name = "state",
            .components = {"density", "momentum_x", "momentum_y", "momentum_z", "energy"},
            .stepping = {.ghosts = Scheme::reach,
                         .walls = read_walls(run),
                         .interpolation = bf::admissible_interpolation<components>(gas),
                         .stages = 2}};
}

class Euler : public bf::AmrSimulation {
public:
    Euler(const bf::Run& run, const Gas& gas)
        : AmrSimulation(run, amr_options(run, gas)),
          settings_(run.settings()),
          gas_(gas),
          gravity_(read_gravity(run)),
          cfl_(settings_.get<double>("euler.cfl")) {}

    void initialise_level(bf::Field<double>& u, int /*level*/) override {
        int component = 0;
        for (const std::string name : {"density", "velocity_x", "velocity_y", "velocity_z", "pressure"}) {
            bf::evaluate(u, settings_.get<bf::Expression>("euler." + name), {.component = component++});
        }
        bf::for_each_cell("make conserved", bf::write(u), MakeConserved{gas_});
    }

    void tag(bf::Field<int>& tags, const bf::Field<double>& u, int level) override {
        bf::for_each_cell("tag density", bf::write(tags), bf::read(u),
                          TagDensityJumps{settings_.get<double>("euler.refine_density_jump", level)});
        if (!settings_.given("euler.refine_pressure_ratio")) return;
        bf::for_each_cell("tag pressure", bf::write(tags), bf::read(u),
                          TagPressureJumps{gas_, settings_.get<double>("euler.refine_pressure_ratio", level)});
    }

    /// NaN if a cell is not physical, which makes the run ask for `find_bad_cell`.
    double stable_step(const bf::Field<double>& u, int level, double time) override {
        const bf::Domain& domain = u.layout().domain();
        double pull = 0;
        for (int axis = 0; axis < domain.dimension(); ++axis) {
            pull = std::max(pull, std::abs(gravity_[axis]) / domain.cell_size(axis));
        }
        // This solves (rate + pull * dt) * dt = cfl, for gravity speeds the gas up during the step.
        const double rate = crossing_rate(level);
        const double dt = 2 * cfl_ / (rate + std::hypot(rate, 2 * std::sqrt(pull * cfl_)));
        // A jump in the initial state breaks into waves that are faster than any in it, and a fine level must not take
        // many steps before those are measured. So level 0 starts with one step of the finest level, and doubles that.
        const double substeps = bf::ratio_between(cells(0).layout().domain(), domain).x;
        return std::min(dt, (dt + time) / substeps);
    }

    void advance_stage(const bf::Stage& stage) override {
        pressures_.clear();
        const Scheme scheme(gas_, gravity_, stage.in.layout().domain(), stage.dt);
        rates_[stage.level] = bf::advance_finite_volume<components>("euler stage", stage, scheme);
    }

    void after_reflux(bf::Field<double>& /*u*/, int level) override {
        rates_[level].reset();
        for (const Blocks blocks : {Blocks{2, 0}, {2, 1}, {4, 0}, {4, 2}, {8, 0}, {8, 4}}) {
            if (!std::isnan(crossing_rate(level))) return;
            mix_around_bad_cells(stepper(), level, gas_, blocks);
            std::fill(rates_.begin() + level, rates_.end(), std::nullopt);
            ++repairs_;
        }
    }

    /// Finer levels come first, because coarser ones inherit their faults.
    std::optional<bf::BadCell> find_bad_cell() override {
        for (int level = levels() - 1; level >= 0; --level) {
            if (!std::isnan(crossing_rate(level))) continue;
            if (auto bad = bf::find_non_finite({state()[level]})) return bad;
            if (auto bad = find_non_positive("density", cells(level).component(0), level)) return bad;
            const bf::Field<double> pressure = pressure_of(level);
            if (auto bad = bf::find_non_finite({{"pressure", pressure, level}})) return bad;
            if (auto bad = find_non_positive("pressure", pressure, level)) return bad;
        }
        return std::nullopt;
    }

    std::vector<bf::NamedField> plot_fields() override {
        std::vector<bf::NamedField> fields = AmrSimulation::plot_fields();
        pressures_.clear();
        for (int level = 0; level < levels(); ++level) pressures_.push_back(pressure_of(level));
        for (int level = 0; level < levels(); ++level) fields.push_back({"pressure", pressures_[level], level});
        return fields;
    }

    void report(bf::Summary& summary, double time) override {
        summary["repairs"] = repairs_;
        if (!settings_.given("euler.exact_density")) return;
        bf::Field<double> error(cells(0).layout());
        bf::evaluate(error, settings_.get<bf::Expression>("euler.exact_density"), {.time = time});
        bf::axpy(error, -1, cells(0).component(0));
        bf::report_error(summary, error);
    }

private:
    /// The largest on a level. Its last stage has measured that, unless something changed the level since.
    double crossing_rate(int level) {
        std::optional<bf::PendingReduction<double>>& rate = rates_[level];
        if (!rate) {
            rate = bf::start_reduction<Scheme::Reducer>("crossing rate", bf::read(cells(level)),
                                                        CellCrossingRate{{gas_, cells(level).layout().domain()}});
        }
        return rate->get();
    }

    [[nodiscard]] bf::Field<double> pressure_of(int level) const {
        bf::Field<double> pressure(cells(level).layout());
        bf::for_each_cell("pressure", bf::write(pressure), bf::read(cells(level)), StorePressure{gas_});
        return pressure;
    }

    static std::optional<bf::BadCell> find_non_positive(const char* name, const bf::Field<double>& values, int level) {
        const bf::Located<double> least = bf::minimum(values);
        if (least.value > 0) return std::nullopt;
        std::ostringstream problem;
        problem << name << " is not positive (" << least.value << ")";
        return bf::BadCell{problem.str(), level, least.position};
    }

    bf::Settings settings_;
    Gas gas_;
    std::array<double, 3> gravity_;
    double cfl_;
    /// By level.
    std::array<std::optional<bf::PendingReduction<double>>, bf::deepest_level + 1> rates_;
    /// They live from `plot_fields` to the next step.
    std::vector<bf::Field<double>> pressures_;
    std::int64_t repairs_ = 0;
};

}  // namespace euler

int main(int argc, char** argv) {
    const boxfield::Program program{
        .name = "boxfield-euler",
        .purpose = "Solves the Euler equations of an ideal gas on adaptive levels, in one, two or three dimensions.",
        .keys = euler::keys()};
    return boxfield::run_program(argc, argv, program, [](const boxfield::Run& run) {
        euler::Euler simulation(run, euler::Gas(run.settings().get<double>("euler.gamma")));
        run.evolve(simulation);
    });
}
