#include "boxfield/multigrid/elliptic_solver.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "boxfield/field/algebra.hpp"
#include "boxfield/field/reductions.hpp"
#include "boxfield/field/transfer.hpp"
#include "multigrid/checks.hpp"
#include "multigrid/iteration.hpp"

namespace boxfield {
namespace multigrid {
namespace {

std::string with_history(std::string text, const std::vector<double>& history) {
    constexpr std::size_t shown_at_each_end = 8;
    text += "; it went";
    for (std::size_t at = 0; at < history.size(); ++at) {
        if (at < shown_at_each_end || at + shown_at_each_end >= history.size()) {
            text += fmt::format(" {:.2e}", history[at]);
        } else if (at == shown_at_each_end) {
            text += " ...";
        }
    }
    return text;
}

FixedWalls kinds_of(const WallTable& walls) {
    FixedWalls fixed;
    for (int axis = 0; axis < 3; ++axis) {
        for (int side = 0; side < 2; ++side) fixed[axis][side] = walls[axis][side].kind == Wall::Kind::dirichlet;
    }
    return fixed;
}

/// Sets the ghosts of `field` that lie beyond a wall to the value on the face between.
void store_wall_values(Values& field, EllipticSolver::WallValue value) {
    const Domain& domain = field.layout().domain();
    std::vector<Patch> patches;
    std::vector<double> values;
    for (int local = 0; local < field.layout().local_count(); ++local) {
        for (int axis = 0; axis < domain.dimension(); ++axis) {
            for (const Side side : {Side::low, Side::high}) {
                const Box ghosts = beyond(field.valid_box(local), axis, side, 1);
                if (domain.periodic[axis] || domain.box().contains(ghosts)) continue;
                patches.push_back({local, ghosts});
                for_each_index(ghosts, [&](Index ghost) {
                    std::array<double, 3> position{};
                    for (int along = 0; along < domain.dimension(); ++along)
                        position[along] = domain.cell_centre(along, ghost[along]);
                    position[axis] = side == Side::low ? domain.lower[axis] : domain.upper[axis];
                    values.push_back(value(axis, side, position));
                });
            }
        }
    }
    write_patches(field, patches, {}, std::as_bytes(std::span(values)));
}

/// Makes the right-hand side of a singular problem solvable, and returns what that subtracted.
double remove_imbalance(Composite& equation, double max_imbalance) {
    const double mean = mean_of(equation.rhs);
    // Averaging hides detail, so the sizes are taken from the level that has the most of it.
    double mean_size = 0;
    for (const Values& field : equation.rhs) {
        mean_size = std::max(mean_size, norm_1(field) / static_cast<double>(field.layout().domain().box().count()));
    }
    if (max_imbalance < 1 && std::abs(mean) > max_imbalance * mean_size) {
        throw on_all_ranks(IncompatibleSourceError(fmt::format(
            "with alpha zero and no wall that holds a value, the sources and the flow through the walls must add up to "
            "zero, but their mean is {:.3g}, which is {:.3g}% of their mean size",
            mean, 100 * std::abs(mean) / mean_size)));
    }
    subtract_constant(equation.rhs, mean, equation.residual);
    // The first mean was rounded, and what is left of a large one would stay in the residual.
    const double rest = mean_of(equation.rhs);
    subtract_constant(equation.rhs, rest, equation.residual);
    return mean + rest;
}

/// A power of two that keeps the squares in conjugate gradients from overflowing or vanishing; nearly always 1.
double safe_scale(double rhs_size) {
    const int exponent = std::ilogb(rhs_size);
    return std::abs(exponent) < 256 ? 1 : std::ldexp(1, std::clamp(-exponent, -1000, 1000));
}

InputLevels as_inputs(const OutputLevels& fields) { return {fields.begin(), fields.end()}; }

}  // namespace
}  // namespace multigrid

ConvergenceError::ConvergenceError(const std::string& cause, std::vector<double> history)
    : Error(multigrid::with_history(cause, history)), history_(std::move(history)) {}

struct EllipticSolver::State {
    State(const std::vector<Layout>& layouts, const multigrid::FixedWalls& fixed)
        : levels(layouts), equation(layouts, fixed) {}

    std::vector<Layout> levels;
    multigrid::Composite equation;
    multigrid::Iteration iteration{equation};
    bool walls_hold_zero = true;
    bool has_solution = false;
};

EllipticSolver::EllipticSolver(const std::vector<Layout>& levels, const Walls& walls,
                               const EllipticCoefficients& coefficients) {
    multigrid::check_levels(levels);
    const multigrid::WallTable table = multigrid::checked_walls(walls, levels[0].domain());
    state_ = std::make_unique<State>(levels, multigrid::kinds_of(table));
    set_coefficients(coefficients);
    if (state_->equation.rhs[0].memory() == Memory::device) multigrid::Iteration::rehearse(state_->equation);
    if (std::all_of(table.begin(), table.end(), [](const auto& two) { return two[0].value == 0 && two[1].value == 0; }))
        return;
    set_wall_values([&](int axis, Side side, const std::array<double, 3>&) {
        return table[axis][side == Side::low ? 0 : 1].value;
    });
}

EllipticSolver::EllipticSolver(EllipticSolver&&) noexcept = default;
EllipticSolver& EllipticSolver::operator=(EllipticSolver&&) noexcept = default;
EllipticSolver::~EllipticSolver() = default;

void EllipticSolver::set_coefficients(const EllipticCoefficients& coefficients) {
    multigrid::check_fields(coefficients, state_->levels);
    state_->equation.set_coefficients(coefficients);
    state_->has_solution = false;
}

void EllipticSolver::set_wall_values(WallValue value) {
    state_->walls_hold_zero = false;
    state_->has_solution = false;
    state_->levels[0].context().communicator().collectively([&] {
        for (Field<double>& field : state_->equation.rhs) multigrid::store_wall_values(field, value);
    });
}

bool EllipticSolver::is_singular() const { return state_->equation.is_singular(); }

SolveResult EllipticSolver::solve(const OutputLevels& phi, const InputLevels& rhs, const SolveOptions& options) {
    using namespace multigrid;
    check_fields("phi", as_inputs(phi), state_->levels, Centring::cell());
    check_fields("rhs", rhs, state_->levels, Centring::cell());
    Composite& equation = state_->equation;
    state_->has_solution = false;
    for (int level = 0; level < equation.levels(); ++level) {
        copy_across(equation.solution[level], phi[level]);
        copy_across(equation.rhs[level], rhs[level]);
        if (!state_->walls_hold_zero) add_wall_sources(equation.grid(level), equation.rhs[level]);
    }
    equation.average_covered(equation.solution);
    equation.average_covered(equation.rhs);

    SolveResult result{.history = {0}};
    if (is_singular()) result.removed_mean = remove_imbalance(equation, options.max_imbalance);
    const double rhs_size = largest(equation.rhs);
    if (!std::isfinite(rhs_size))
        throw on_all_ranks(ArgumentError("EllipticSolver: rhs or a wall's value is not finite"));
    if (rhs_size == 0) {
        for (Values& field : equation.solution) fill(field);
    } else {
        const double factor = safe_scale(rhs_size);
        scale_all(equation.solution, factor);
        scale_all(equation.rhs, factor);
        result.history = state_->iteration.run(equation, rhs_size * factor, options);
        scale_all(equation.solution, 1 / factor);
    }

    equation.average_covered(equation.solution);
    if (is_singular()) subtract_constant(equation.solution, mean_of(equation.solution), equation.residual);
    for (int level = 0; level < equation.levels(); ++level) copy_across(phi[level], equation.solution[level]);
    state_->has_solution = true;
    return result;
}

void EllipticSolver::fluxes(int axis, const OutputLevels& flux) {
    using namespace multigrid;
    if (!state_->has_solution) throw on_all_ranks(ArgumentError("EllipticSolver: fluxes need a solve first"));
    if (axis < 0 || axis >= state_->levels[0].domain().dimension()) {
        throw on_all_ranks(ArgumentError(fmt::format("EllipticSolver: the domain has no axis {}", axis)));
    }
    check_fields("flux", as_inputs(flux), state_->levels, Centring::face(axis));
    Composite& equation = state_->equation;
    equation.set_interface_ghosts();
    for (int level = 0; level < equation.levels(); ++level) {
        const Grid& grid = equation.grid(level);
        Values& wanted = flux[level];
        const bool is_direct = grid.layout() == wanted.layout();
        Values found = is_direct ? wanted.slice({}) : Values(grid.layout(), {.centring = wanted.centring()});
        find_flux(grid, axis, found, equation.solution[level], equation.rhs[level]);
        if (!is_direct) copy_across(wanted, found);
    }
    average_all_down(flux);
}

}  // namespace boxfield
