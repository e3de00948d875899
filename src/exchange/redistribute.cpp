#include "boxfield/exchange/redistribute.hpp"

#include <fmt/core.h>

#include "boxfield/support/error.hpp"
#include "exchange/passage.hpp"

namespace boxfield {
namespace {

void check_domains(std::string_view operation, const Domain& to, const Domain& from) {
    if (to.dimension() != from.dimension()) {
        throw ArgumentError(fmt::format("{}: the domains of to and from have {} and {} dimensions", operation,
                                        to.dimension(), from.dimension()));
    }
    if (to.period() != from.period()) {
        throw ArgumentError(fmt::format("{}: the domains of to and from have the periods {} and {}", operation,
                                        to_string(to.period()), to_string(from.period())));
    }
}

void run_between(std::string_view operation, CopyKind kind, AnyField& to, const AnyField& from,
                 const ParallelCopyOptions& options) {
    detail::check_agreement(operation, "to", to, "from", from, {.layout = false});
    check_domains(operation, to.layout().domain(), from.layout().domain());
    if (to.bytes().overlaps(from.bytes())) {
        throw ArgumentError(fmt::format("{}: to shares its data with from", operation));
    }
    const CopyRule rule{kind, to.centring(),
                        detail::checked_layers(operation, "to_ghosts", options.to_ghosts, "to", to),
                        detail::checked_layers(operation, "from_ghosts", options.from_ghosts, "from", from)};
    const Memory memories[] = {to.memory(), from.memory()};
    run_route(to, from, rule, to.device().resolve(operation, options.where, memories));
}

}  // namespace

void parallel_copy(FieldRef to, const AnyField& from, const ParallelCopyOptions& options) {
    run_between("parallel_copy", CopyKind::copy, *to, from, options);
}

void parallel_add(FieldRef to, const AnyField& from, const ParallelCopyOptions& options) {
    run_between("parallel_add", CopyKind::add, *to, from, options);
}

void redistribute(AnyField& field, const Layout& layout) {
    AnyField moved(layout, field.element_type(), field.options());
    const bool same_boxes = layout.boxes().all() == field.layout().boxes().all();
    run_between("redistribute", same_boxes ? CopyKind::move : CopyKind::copy, moved, field,
                {.to_ghosts = field.ghosts()});
    field = std::move(moved);
}

}  // namespace boxfield
