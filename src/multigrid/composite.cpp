#include "multigrid/composite.hpp"

#include "boxfield/amr/levels.hpp"
#include "boxfield/exchange/ghosts.hpp"
#include "boxfield/field/algebra.hpp"
#include "multigrid/checks.hpp"

namespace boxfield::multigrid {

Composite::Composite(const std::vector<Layout>& layouts, const FixedWalls& fixed) {
    for (std::size_t level = 0; level < layouts.size(); ++level) {
        std::optional<Index> ratio;
        if (level > 0) ratio = ratio_between(layouts[level - 1].domain(), layouts[level].domain());
        Grid& top = ladders_.emplace_back(layouts[level], fixed, ratio).top();
        correction.push_back(top.correction.slice({}));
        // A cycle adds to the right-hand side of each level but the finest.
        residual.push_back(level + 1 == layouts.size() ? top.rhs.slice({}) : like(top.rhs));
    }
    solution = new_stack(/*with_ghosts=*/true);
    rhs = new_stack(/*with_ghosts=*/true);
    for (int level = 1; level < levels(); ++level)
        averagers_.emplace_back(layouts[level - 1].domain(), solution[level]);
}

void Composite::average_covered(Stack& stack) {
    for (int level = levels() - 1; level > 0; --level) averagers_[level - 1](stack[level - 1], stack[level]);
}

Stack Composite::new_stack(bool with_ghosts) const {
    Stack stack;
    for (const Ladder& ladder : ladders_) {
        stack.push_back(with_ghosts ? with_zero_ghosts(ladder.top().layout()) : like(ladder.top().rhs));
    }
    return stack;
}

void Composite::set_coefficients(const EllipticCoefficients& coefficients) {
    const bool is_variable = !coefficients.alpha_on_cells.empty() || !coefficients.beta_on_faces[0].empty();
    const bool changes_kernels = !recorded_residual_ || is_variable != grid(0).variable.has_value();
    const CoefficientBounds bounds = checked_bounds(coefficients);
    for (Ladder& ladder : ladders_)
        ladder.set_constants(coefficients.alpha, is_variable ? 1 : coefficients.beta, is_variable);
    if (is_variable) copy_coefficients(coefficients);
    for (int level = 1; level < levels(); ++level) ladders_[level].interface().survey(ladders_[level - 1].top());

    contrast_ = bounds.beta.largest / bounds.beta.least;
    diagonal_bound_ = bounds.alpha.largest;
    is_singular_ = bounds.alpha.largest == 0;
    const Grid& finest = grid(levels() - 1);
    for (int axis = 0; axis < finest.layout().domain().dimension(); ++axis) {
        const Axis& cells = finest.axes[axis];
        diagonal_bound_ += 4 * bounds.beta.largest / cells.size / cells.size;
        if (!cells.periodic && (cells.is_fixed[0] || cells.is_fixed[1])) is_singular_ = false;
    }
    if (changes_kernels) record();
}

void Composite::copy_coefficients(const EllipticCoefficients& coefficients) {
    const auto set = [&](const InputLevels& given, double constant, auto field_in) {
        OutputLevels fields;
        for (int level = 0; level < levels(); ++level) {
            Values& field = fields.emplace_back(field_in(*ladders_[level].top().variable));
            given.empty() ? fill(field, constant) : copy_across(field, given[level]);
            sync_shared(field);
        }
        average_all_down(fields);
    };
    set(coefficients.alpha_on_cells, coefficients.alpha, [](CoefficientFields& all) -> Values& { return all.alpha; });
    for (int axis = 0; axis < grid(0).layout().domain().dimension(); ++axis) {
        set(coefficients.beta_on_faces[axis], coefficients.beta,
            [&](CoefficientFields& all) -> Values& { return all.beta[axis]; });
    }
    for (Ladder& ladder : ladders_) ladder.coarsen_coefficients();
}

void Composite::record() {
    const Context& context = solution[0].context();
    recorded_residual_ = Recording("multigrid residual", context, {}, [&] { find_residuals(residual, solution, 1); });
    recorded_cycles_.clear();
    for (const CycleShape shape : {CycleShape::v, CycleShape::full, CycleShape::symmetric}) {
        recorded_cycles_.push_back({"multigrid cycle", context, {}, [&] { cycle(shape); }});
    }
}

void Composite::set_interface_ghosts(Stack& u, int level) {
    Interface& interface = ladders_[level].interface();
    interface.fetch(u[level - 1]);
    interface.set_ghosts(grid(level), u[level], u[level], Sides::both);
}

void Composite::set_interface_ghosts() {
    for (int level = 1; level < levels(); ++level) set_interface_ghosts(solution, level);
}

void Composite::find_residuals(Stack& result, Stack& u, double rhs_weight) {
    for (int level = 0; level < levels(); ++level) {
        if (level > 0) set_interface_ghosts(u, level);
        find_residual(grid(level), result[level], u[level], rhs[level], rhs_weight);
        if (level > 0) ladders_[level].interface().reflux(result[level - 1]);
    }
}

void Composite::cycle(CycleShape shape) {
    for (int level = levels() - 1; level > 0; --level) {
        Ladder& ladder = ladders_[level];
        Values& coarse_rhs = ladders_[level - 1].top().rhs;
        ladder.cycle(Sides::neither, shape);
        ladder.find_top_residual(Sides::fine);
        copy(coarse_rhs, residual[level - 1]);
        ladder.interface().reflux_and_restrict(coarse_rhs, ladder.top().spare);
    }
    ladders_[0].cycle(Sides::neither, shape);
    for (int level = 1; level < levels(); ++level) {
        Ladder& ladder = ladders_[level];
        ladder.interface().fetch(correction[level - 1]);
        ladder.interface().add_fetched(correction[level], shape);
        ladder.cycle(Sides::both, shape);
    }
}

}  // namespace boxfield::multigrid
