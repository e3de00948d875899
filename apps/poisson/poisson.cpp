// The elliptic equation (alpha - div(beta grad)) phi = rhs, on one level or several.

#include <boxfield/boxfield.hpp>
#include <cmath>
#include <cstdio>
#include <set>
#include <string>
#include <vector>

namespace bf = boxfield;

namespace poisson {

using Levels = std::vector<bf::Field<double>>;

std::vector<bf::Key> keys() {
    using enum bf::KeyType;
    std::vector<bf::Key> own{
        {.name = "poisson.rhs", .type = expression, .required = true, .help = "The right-hand side."},
        {.name = "poisson.exact", .type = expression, .help = "A solution to measure the error against."},
        {.name = "poisson.alpha", .type = expression, .fallback = "0", .help = "The coefficient of phi: at least 0."},
        {.name = "poisson.beta", .type = expression, .fallback = "1", .help = "The coefficient of grad phi: above 0."},

        {.name = "poisson.boundary", .type = expression, .fallback = "0", .help = "The value that the walls hold."},
        {.name = "poisson.tolerance",
         .above = 0,
         .help = "The largest residual, over that of phi = 0. Without it, 1e-10 or the limit of rounding."},
        {.name = "poisson.max_iterations",
         .type = integer,
         .fallback = "1000",
         .at_least = 1,
         .help = "The run fails if this many cycles do not reach the tolerance."},
        {.name = "poisson.max_imbalance",
         .fallback = "0.01",
         .at_least = 0,
         .at_most = 1,
         .help = "In a singular problem, the largest mean of the sources, over their mean size, that is removed."},
    };
    return bf::with_wall_keys("poisson", "phi", std::move(own));
}

bf::Walls walls_of(const bf::Run& run) {
    bf::Walls walls;
    for (int axis = 0; axis < run.domain().dimension(); ++axis) {
        if (run.domain().periodic[axis]) continue;
        for (const bf::Side side : {bf::Side::low, bf::Side::high}) {
            walls.set(axis, side, bf::wall_from(run.settings(), "poisson", axis, side));
        }
    }
    return walls;
}

/// Unless regions are given, each finer level covers the middle half of the one before along each axis.
std::vector<bf::Layout> layouts_of(const bf::Run& run) {
    const bool has_coefficients = run.settings().given("poisson.alpha") || run.settings().given("poisson.beta");
    const int doubles_per_cell = has_coefficients ? 19 : 10;
    bf::HierarchyOptions options = run.hierarchy_options({.bytes_per_cell = 8 * doubles_per_cell, .ghosts = 1});
    if (options.fixed.empty()) {
        bf::Box cells = run.domain().box();
        for (int level = 1; level <= options.max_level; ++level) {
            const bf::Index size = cells.size();
            const bf::Index ratio = run.domain().on_used_axes(bf::Index::all(options.level(level - 1).ratio));
            cells = bf::refine(bf::grow(cells, -bf::Index{size.x / 4, size.y / 4, size.z / 4}),
                               bf::max(ratio, bf::Index::all(1)));
            options.fixed.push_back({level, cells});
        }
    }
    const bf::Hierarchy hierarchy(run.context(), run.domain(), options);
    std::vector<bf::Layout> layouts;
    for (int level = 0; level < hierarchy.levels(); ++level) layouts.push_back(hierarchy.layout(level));
    return layouts;
}

class Poisson : public bf::Problem {
public:
    explicit Poisson(const bf::Run& run)
        : settings_(run.settings()),
          layouts_(layouts_of(run)),
          phi_(layouts_.begin(), layouts_.end()),
          rhs_(evaluated("poisson.rhs")),
          solver_(make_solver(walls_of(run))) {
        if (!settings_.given("poisson.boundary")) return;
        auto boundary = settings_.get<bf::Expression>("poisson.boundary");
        solver_.set_wall_values([&](int, bf::Side, const std::array<double, 3>& position) {
            const double value = boundary(position);
            if (!std::isfinite(value)) settings_.refuse("poisson.boundary", "is not finite on a wall");
            return value;
        });
    }

    /// Returns the number of cells times that of cycles.
    std::int64_t solve() {
        bf::SolveOptions options{.max_iterations = settings_.get<int>("poisson.max_iterations"),
                                 .max_imbalance = settings_.get<double>("poisson.max_imbalance")};
        if (settings_.given("poisson.tolerance")) options.tolerance = settings_.get<double>("poisson.tolerance");

        try {
            result_ = solver_.solve(phi_, rhs_, options);
        } catch (const bf::IncompatibleSourceError& error) {
            settings_.refuse("poisson.rhs", std::string("allows no solution: ") + error.what() +
                                                "; poisson.max_imbalance = 1 removes any mean");
        }
        std::int64_t cells = 0;
        for (const bf::Layout& layout : layouts_) cells += layout.boxes().cell_count();
        return cells * result_.iterations();
    }

    std::vector<bf::NamedField> state() const override {
        std::vector<bf::NamedField> fields;
        for (int level = 0; level < std::ssize(phi_); ++level) fields.push_back({"phi", phi_[level], level});
        return fields;
    }

    void report(bf::Summary& summary, double /*time*/) override {
        if (layouts_[0].context().rank() == 0 && settings_.get<int>("amr.v") > 0) {
            for (int cycle = 1; cycle <= result_.iterations(); ++cycle) {
                std::printf("cycle %d, residual %.3e\n", cycle, result_.history[cycle]);
            }
        }
        summary["iterations"] = std::int64_t{result_.iterations()};
        summary["residual"] = result_.residual();
        summary["solver_setup_seconds"] = solver_setup_seconds_;
        if (solver_.is_singular()) summary["removed_mean"] = result_.removed_mean;
        if (!settings_.given("poisson.exact")) return;

        bf::Field<double>& error = rhs_[0];
        bf::evaluate(error, settings_.get<bf::Expression>("poisson.exact"));
        bf::axpy(error, -1, phi_[0]);
        if (solver_.is_singular()) {  // Any constant may be added to a solution.
            bf::Field<double> mean = bf::like(error);
            bf::fill(mean, bf::sum(error) / static_cast<double>(layouts_[0].boxes().cell_count()));
            bf::axpy(error, -1, mean);
        }
        bf::report_error(summary, error);
    }

private:
    /// The values of a formula on every level. Refuses any that are not finite.
    Levels evaluated(const char* key, bf::Centring centring = bf::Centring::cell()) const {
        Levels fields;
        for (const bf::Layout& layout : layouts_) {
            bf::Field<double>& field = fields.emplace_back(layout, bf::FieldOptions{.centring = centring});
            bf::evaluate(field, settings_.get<bf::Expression>(key));
            if (const auto bad = bf::find_non_finite({{key, field}})) refuse_at(key, "is not finite", field, bad->cell);
        }
        return fields;
    }

    [[noreturn]] void refuse_at(const char* key, std::string problem, const bf::AnyField& field, bf::Index at) const {
        const std::array<double, 3> position = bf::coordinates_of(field, at);
        for (int axis = 0; axis < field.layout().domain().dimension(); ++axis) {
            problem += std::string(axis == 0 ? " at " : ", ") + "xyz"[axis] + " = " + std::to_string(position[axis]);
        }
        settings_.refuse(key, problem);
    }

    /// Checks the sign of a coefficient, and adds its least and largest values to `extremes`.
    Levels coefficient(const char* key, bf::Centring centring, bool may_be_zero, std::set<double>& extremes) const {
        Levels fields = evaluated(key, centring);
        for (const bf::Field<double>& field : fields) {
            const auto least = bf::minimum(field);
            if (least.value < 0) refuse_at(key, "is negative", field, least.position);
            if (least.value == 0 && !may_be_zero) refuse_at(key, "is zero", field, least.position);
            extremes.insert({least.value, bf::maximum(field).value});
        }
        return fields;
    }

    bf::EllipticSolver make_solver(const bf::Walls& walls) {
        bf::EllipticCoefficients coefficients;
        Levels alpha;
        if (settings_.given("poisson.alpha")) {
            std::set<double> extremes;
            alpha = coefficient("poisson.alpha", bf::Centring::cell(), /*may_be_zero=*/true, extremes);
            coefficients.alpha = *extremes.begin();
            if (extremes.size() > 1) coefficients.alpha_on_cells = alpha;
        }
        std::array<Levels, 3> beta;
        if (settings_.given("poisson.beta")) {
            std::set<double> extremes;
            for (int axis = 0; axis < layouts_[0].domain().dimension(); ++axis) {
                beta[axis] = coefficient("poisson.beta", bf::Centring::face(axis), /*may_be_zero=*/false, extremes);
            }
            coefficients.beta = *extremes.begin();
            if (extremes.size() > 1) coefficients.beta_on_faces = {beta[0], beta[1], beta[2]};
        }
        const bf::Context& context = layouts_[0].context();
        context.synchronize();
        const bf::Stopwatch clock;
        bf::EllipticSolver solver(layouts_, walls, coefficients);
        context.synchronize();
        solver_setup_seconds_ = context.communicator().max(clock.seconds());
        return solver;
    }

    bf::Settings settings_;
    std::vector<bf::Layout> layouts_;
    Levels phi_;
    Levels rhs_;
    double solver_setup_seconds_ = 0;
    bf::EllipticSolver solver_;
    bf::SolveResult result_;
};

}  // namespace poisson

int main(int argc, char** argv) {
    const bf::Program program{.name = "boxfield-poisson",
                              .purpose = "Solves (alpha - div(beta grad)) phi = rhs in one, two or three dimensions.",
                              .keys = poisson::keys()};
    return bf::run_program(argc, argv, program, [](const bf::Run& run) {
        poisson::Poisson poisson(run);
        run.solve(poisson, [&] { return poisson.solve(); });
    });
}
