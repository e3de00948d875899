#include "boxfield/run/formulas.hpp"

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "boxfield/field/transfer.hpp"

namespace boxfield {
namespace {

constexpr Index largest_patch{256, 8, 16};
constexpr std::size_t points_per_batch = std::size_t{1} << 20U;

void evaluate_region(Expression& expression, const AnyField& field, const Box& region, double time, double* values) {
    const Index size = region.size();
    const std::array varies{expression.varies_along(0), expression.varies_along(1), expression.varies_along(2)};
    for_each_index(Box{region.lo, {region.lo.x, region.hi.y, region.hi.z}}, [&](Index point) {
        double* row = std::exchange(values, values + size.x);
        // Many set-ups are the same in every row or plane, and a copy is far quicker than the parser.
        const int repeats = !varies[2] && point.z > region.lo.z ? size.y : !varies[1] && point.y > region.lo.y ? 1 : 0;
        if (repeats > 0) return static_cast<void>(std::copy_n(row - repeats * size.x, size.x, row));
        for (int i = 0; i < size.x; ++i, ++point.x) {
            row[i] = varies[0] || i == 0 ? expression(coordinates_of(field, point), time) : row[0];
        }
    });
}

}  // namespace

std::array<double, 3> coordinates_of(const AnyField& field, Index point) {
    const Domain& domain = field.layout().domain();
    const Index nodal = field.centring().nodal;
    std::array<double, 3> position{};
    for (int axis = 0; axis < domain.dimension(); ++axis) {
        position[axis] = nodal[axis] != 0 ? domain.node(axis, point[axis]) : domain.cell_centre(axis, point[axis]);
    }
    return position;
}

void evaluate(Field<double>& field, const Expression& expression, EvaluateOptions options) {
    std::vector<std::optional<Expression>> of_thread(field.device().threads());
    std::vector<Patch> patches;
    std::vector<std::size_t> starts{0};
    const Buffer batch =
        field.device().allocate((points_per_batch + product(largest_patch)) * sizeof(double), Memory::host);
    auto* values = batch.data<double>();

    const auto write_batch = [&] {
        field.device().parallel_for(std::ssize(patches), 1, [&](std::int64_t first, std::int64_t last, int thread) {
            std::optional<Expression>& own = of_thread[thread];
            if (!own) own.emplace(expression);
            for (std::int64_t n = first; n < last; ++n) {
                evaluate_region(*own, field, patches[n].region, options.time, values + starts[n]);
            }
        });
        write_patches(field, patches, {options.component, 1}, std::as_bytes(std::span(values, starts.back())));
        patches.clear();
        starts.resize(1);
    };
    for (int local = 0; local < field.layout().local_count(); ++local) {
        for (const Box& region : chop(field.valid_box(local), largest_patch)) {
            patches.push_back({local, region});
            starts.push_back(starts.back() + region.count());
            if (starts.back() >= points_per_batch) write_batch();
        }
    }
    write_batch();
}

}  // namespace boxfield
