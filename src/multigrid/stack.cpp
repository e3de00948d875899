#include "multigrid/stack.hpp"

#include <cmath>

#include "boxfield/amr/average_down.hpp"
#include "boxfield/exchange/redistribute.hpp"
#include "boxfield/field/algebra.hpp"
#include "boxfield/field/reductions.hpp"

namespace boxfield::multigrid {

void copy_across(Values& to, const Values& from) {
    to.layout() == from.layout() ? copy(to, from) : parallel_copy(to, from);
}

void average_all_down(const OutputLevels& fields) {
    for (std::size_t level = fields.size() - 1; level > 0; --level)
        average_down(fields[level - 1].get(), fields[level].get());
}

double largest(const Stack& stack) {
    std::vector<PendingReduction<double>> pending;
    for (const Values& field : stack) pending.push_back(start_norm_max(field));
    double result = 0;
    for (const auto& of_level : pending) {
        const double value = of_level.get();
        if (value > result || std::isnan(value)) result = value;
    }
    return result;
}

double integral_of_product(const Stack& a, const Stack& b) {
    std::vector<PendingReduction<double>> pending;
    for (std::size_t level = 0; level < a.size(); ++level) pending.push_back(start_dot(a[level], b[level]));
    double total = 0;
    for (std::size_t level = 0; level < a.size(); ++level) {
        total +=
            pending[level].get() * (a[level].layout().domain().cell_volume() / a[0].layout().domain().cell_volume());
    }
    return total;
}

void add_multiple(Stack& to, double factor, const Stack& from) {
    for (std::size_t level = 0; level < to.size(); ++level) axpy(to[level], factor, from[level]);
}

double mean_of(const Stack& stack) {
    return sum(stack[0]) / static_cast<double>(stack[0].layout().domain().box().count());
}

void subtract_constant(Stack& stack, double constant, Stack& scratch) {
    for (std::size_t level = 0; level < stack.size(); ++level) {
        fill(scratch[level], constant);
        axpy(stack[level], -1, scratch[level]);
    }
}

void scale_all(Stack& stack, double factor) {
    if (factor == 1) return;
    for (Values& field : stack) scale(field, factor);
}

}  // namespace boxfield::multigrid
