// The heat equation, du/dt = diffusivity * laplacian(u): central differences, and explicit or implicit steps.

#include <array>
#include <boxfield/boxfield.hpp>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace bf = boxfield;

namespace heat {

std::vector<bf::Key> keys() {
    using enum bf::KeyType;
    constexpr auto per_axis = bf::KeyShape::per_axis;
    std::vector<bf::Key> own{
        {.name = "heat.diffusivity", .fallback = "1", .above = 0, .help = "The coefficient of the Laplacian."},
        {.name = "heat.initial", .type = expression, .required = true, .help = "u at time 0."},
        {.name = "heat.exact", .type = expression_in_time, .help = "A solution to measure the error against."},
        {.name = "heat.cfl",
         .fallback = "0.5",
         .above = 0,
         .at_most = 1,
         .help = "The time step as a share of the longest stable one. Up to 0.5, nothing oscillates."},
        {.name = "heat.dt",
         .above = 0,
         .help = "The time step, in place of heat.cfl. An implicit one can be of any length."},
        {.name = "heat.method",
         .type = text,
         .fallback = "explicit",
         .choices = {"explicit", "backward_euler", "crank_nicolson"},
         .help = "The last two are implicit, and of first and second order in time."},

        {.name = "heat.lo_value", .shape = per_axis, .fallback = "0", .help = "The value that the low wall holds."},
        {.name = "heat.hi_value", .shape = per_axis, .fallback = "0", .help = "The value that the high wall holds."},
    };
    return bf::with_wall_keys("heat", "u", std::move(own));
}

/// One cell's step. It also returns the new value, so that a reduction can add it up in the same pass.
struct Diffuse {
    static constexpr int column_height = bf::tall_column;

    /// diffusivity * dt / (cell size)^2 along each axis.
    double x, y, z;

    BF_INLINE double operator()(bf::View<double> next, bf::Neighbours<double, bf::Star<1>> u, int i, int j,
                                int k) const {
        const double centre = u(0, 0, 0);
        const double change = x * (u(-1, 0, 0) + u(1, 0, 0) - 2 * centre) +  //
                              y * (u(0, -1, 0) + u(0, 1, 0) - 2 * centre) +  //
                              z * (u(0, 0, -1) + u(0, 0, 1) - 2 * centre);
        return next(i, j, k) = centre + change;
    }
};

/// Steps that solve v - weight * dt * diffusivity * laplacian(v) = u, for the state v at that share of the step.
class ImplicitSteps {
public:
    static constexpr int doubles_per_cell = 8;

    ImplicitSteps(const bf::Layout& layout, const bf::Walls& walls, double diffusivity, double weight, double dt)
        : diffusivity_(diffusivity), weight_(weight), dt_(dt), solver_({layout}, walls, coefficients()) {}

    void advance(bf::Field<double>& u, bf::Field<double>& v, double dt) {
        if (std::exchange(dt_, dt) != dt) solver_.set_coefficients(coefficients());
        bf::copy(v, u);
        solver_.solve({v}, {u});
        bf::linear_combination(u, 1 / weight_, v, 1 - 1 / weight_, u);
    }

private:
    [[nodiscard]] bf::EllipticCoefficients coefficients() const {
        return {.alpha = 1, .beta = weight_ * dt_ * diffusivity_};
    }

    double diffusivity_;
    double weight_;
    double dt_;
    bf::EllipticSolver solver_;
};

bf::Layout layout_of(const bf::Run& run) {
    const bool is_explicit = run.settings().get<std::string>("heat.method") == "explicit";
    return run.single_level(
        {.bytes_per_cell = 8 * (2 + (is_explicit ? 0 : ImplicitSteps::doubles_per_cell)), .ghosts = 1});
}

class Heat : public bf::Simulation {
public:
    explicit Heat(const bf::Run& run)
        : settings_(run.settings()), u_(layout_of(run), {.ghosts = 1}), next_(bf::like(u_)) {
        const bf::Domain& domain = run.domain();
        for (int axis = 0; axis < domain.dimension(); ++axis) {
            rates_[axis] = settings_.get<double>("heat.diffusivity") / domain.cell_size(axis) / domain.cell_size(axis);
            if (domain.periodic[axis]) continue;
            for (const auto& [side, key] :
                 {std::pair(bf::Side::low, "heat.lo_value"), {bf::Side::high, "heat.hi_value"}}) {
                walls_.set(axis, side, bf::wall_from(settings_, "heat", axis, side, settings_.get<double>(key, axis)));
            }
        }
        const double stiffness = 2 * (rates_[0] + rates_[1] + rates_[2]);
        dt_ = settings_.given("heat.dt") ? settings_.get<double>("heat.dt")
                                         : settings_.get<double>("heat.cfl") / stiffness;
        if (dt_ == 0) settings_.refuse("heat.diffusivity", "is too large for cells of this size: the time step is 0");

        if (const auto method = settings_.get<std::string>("heat.method"); method != "explicit") {
            implicit_.emplace(u_.layout(), walls_, settings_.get<double>("heat.diffusivity"),
                              method == "crank_nicolson" ? 0.5 : 1, dt_);
            return;
        }
        if (dt_ > 1 / stiffness) {
            settings_.refuse(
                "heat.dt",
                "is too long for explicit steps to be stable; set heat.cfl instead, or an implicit heat.method");
        }
        // A loop builds its plan and loads its kernel on first use. That belongs to the set-up.
        for (const bool with_sum : {true, false}) diffuse(0, with_sum);
    }

    std::vector<bf::NamedField> state() const override { return {{"u", u_}}; }
    void initialise() override { bf::evaluate(u_, settings_.get<bf::Expression>("heat.initial")); }
    void restore(const bf::Checkpoint& checkpoint) override { checkpoint.read("u", u_); }
    double time_step() override { return dt_; }

    std::int64_t advance(const bf::TimeStep& step) override {
        implicit_ ? implicit_->advance(u_, next_, step.dt) : diffuse(step.dt, step.totals_wanted);
        return u_.layout().domain().box().count();
    }

    std::vector<bf::PendingTotal> start_totals() override {
        const bf::PendingReduction<double> sum = sum_ ? *sum_ : bf::start_sum(u_);
        return {{"u", [sum, volume = u_.layout().domain().cell_volume()] { return sum.get() * volume; }}};
    }

    void report(bf::Summary& summary, double time) override {
        if (!settings_.given("heat.exact")) return;
        bf::Field<double>& error = next_;
        bf::evaluate(error, settings_.get<bf::Expression>("heat.exact"), {.time = time});
        bf::axpy(error, -1, u_);
        bf::report_error(summary, error);
    }

private:
    void diffuse(double dt, bool with_sum) {
        const Diffuse kernel{rates_[0] * dt, rates_[1] * dt, rates_[2] * dt};
        const auto u = bf::neighbours(u_, bf::star<1>, walls_);
        if (with_sum) {
            sum_ = bf::start_reduction<bf::Sum<double>>("diffuse and sum", bf::write(next_), u, kernel);
        } else {
            sum_.reset();
            bf::for_each_cell("diffuse", bf::write(next_), u, kernel);
        }
        swap(u_, next_);
    }

    bf::Settings settings_;
    bf::Field<double> u_;
    bf::Field<double> next_;
    bf::Walls walls_;
    std::array<double, 3> rates_{};
    double dt_ = 0;
    std::optional<ImplicitSteps> implicit_;
    /// The sum of `u_`, if the last step took it.
    std::optional<bf::PendingReduction<double>> sum_;
};

}  // namespace heat

int main(int argc, char** argv) {
    const bf::Program program{.name = "boxfield-heat",
                              .purpose = "Solves the heat equation in one, two or three dimensions.",
                              .keys = heat::keys()};
    return bf::run_program(argc, argv, program, [](const bf::Run& run) {
        heat::Heat heat(run);
        run.evolve(heat);
    });
}
