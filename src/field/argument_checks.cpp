#include "field/argument_checks.hpp"

#include <fmt/core.h>

#include "boxfield/support/error.hpp"

namespace boxfield {

const char* first_difference(const AnyField& field, const Layout& layout, const FieldOptions& options,
                             ElementType type) {
    return field.layout() != layout                   ? "layout"
           : field.element_type() != type             ? "element type"
           : field.components() != options.components ? "number of components"
           : field.ghosts() != options.ghosts         ? "ghost width"
           : field.centring() != options.centring     ? "centring"
           : field.memory() != options.memory         ? "kind of memory"
                                                      : nullptr;
}

namespace detail {

void check_element_type(const AnyField& field, ElementType expected) {
    if (field.element_type() == expected) return;
    throw ArgumentError(
        fmt::format("the field holds {}, not {}", to_string(field.element_type()), to_string(expected)));
}

void check_agreement(std::string_view operation, std::string_view first_name, const AnyField& first,
                     std::string_view second_name, const AnyField& second, Agreement on) {
    const auto fail = [&](std::string_view what, const auto& of_first, const auto& of_second) {
        throw ArgumentError(fmt::format("{}: {} and {} differ in {}: {} and {}", operation, first_name, second_name,
                                        what, of_first, of_second));
    };
    if (first.context() != second.context()) {
        throw ArgumentError(fmt::format("{}: {} and {} are on different contexts", operation, first_name, second_name));
    }
    if (on.layout && first.layout() != second.layout()) {
        throw ArgumentError(
            fmt::format("{}: {} and {} are on different layouts; parallel_copy moves data between those", operation,
                        first_name, second_name));
    }
    if (on.centring && first.centring() != second.centring()) {
        fail("centring", to_string(first.centring().nodal), to_string(second.centring().nodal));
    }
    if (on.element_type && first.element_type() != second.element_type()) {
        fail("element type", to_string(first.element_type()), to_string(second.element_type()));
    }
    if (on.components && first.components() != second.components()) {
        fail("components", first.components(), second.components());
    }
    if (on.ghosts && first.ghosts() != second.ghosts()) {
        fail("ghosts", to_string(first.ghosts()), to_string(second.ghosts()));
    }
}

Index checked_layers(std::string_view operation, std::string_view option, Index wanted, std::string_view field_name,
                     const AnyField& field) {
    const Index layers = field.layout().domain().on_used_axes(wanted);
    if (Box{{}, field.ghosts()}.contains(layers)) return layers;
    throw ArgumentError(fmt::format("{}: {} needs {} ghost layers, but {} has {}", operation, option, to_string(layers),
                                    field_name, to_string(field.ghosts())));
}

}  // namespace detail
}  // namespace boxfield
