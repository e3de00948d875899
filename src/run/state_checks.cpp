#include "run/state_checks.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "boxfield/field/reductions.hpp"
#include "boxfield/field/typed.hpp"
#include "boxfield/support/hash.hpp"
#include "inputs/text.hpp"
#include "io/names.hpp"

namespace boxfield {
namespace {

template <class T>
std::optional<BadCell> find_non_finite_in(const NamedField& named) {
    const Field<T> field = detail::typed<T>(named.field.get());
    if (std::isfinite(norm_max(field))) return std::nullopt;
    Located<T> worst = maximum(field);
    if (std::isfinite(worst.value)) worst = minimum(field);
    const std::string name = io::describe({named}).front().components[worst.component];
    return BadCell{fmt::format("{} is not finite ({})", name, worst.value), named.level, worst.position};
}

std::string describe_centre(const Domain& domain, Index cell) {
    std::vector<std::string> coordinates;
    for (int axis = 0; axis < domain.dimension(); ++axis) {
        coordinates.push_back(fmt::format("{:.6g}", domain.cell_centre(axis, cell[axis])));
    }
    return "(" + inputs::joined(coordinates, ", ") + ")";
}

}  // namespace

std::optional<BadCell> find_non_finite(const std::vector<NamedField>& fields) {
    for (const NamedField& named : fields) {
        const ElementType type = named.field.get().element_type();
        std::optional<BadCell> found;
        if (type == ElementType::float64) found = find_non_finite_in<double>(named);
        if (type == ElementType::float32) found = find_non_finite_in<float>(named);
        if (found) return found;
    }
    return std::nullopt;
}

std::optional<std::string> run::describe_bad_cell(Problem& problem) {
    const std::optional<BadCell> bad = problem.find_bad_cell();
    if (!bad) return std::nullopt;
    const std::string text = fmt::format("{} at level {}, cell {}", bad->problem, bad->level, to_string(bad->cell));
    for (const NamedField& named : problem.state()) {
        if (named.level == bad->level)
            return text + ", position " + describe_centre(named.field.get().layout().domain(), bad->cell);
    }
    return text;
}

std::string run::state_checksum(const std::vector<NamedField>& fields) {
    std::uint64_t hash = 0;
    for (const NamedField& named : fields) {
        const std::array<std::uint64_t, 2> words{checksum(named.field), static_cast<std::uint64_t>(named.level)};
        hash = hash_bytes(words.data(), sizeof(words), hash);
    }
    return fmt::format("{:016x}", hash);
}

double run::state_bytes(const std::vector<NamedField>& fields) {
    double bytes = 0;
    for (const NamedField& named : fields) {
        const AnyField& field = named.field;
        const double cell_bytes = static_cast<double>(size_of(field.element_type())) * field.components();
        bytes += cell_bytes * static_cast<double>(field.layout().boxes().cell_count());
    }
    return bytes;
}

}  // namespace boxfield
