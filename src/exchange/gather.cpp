#include <fmt/core.h>

#include "boxfield/device/scopes.hpp"
#include "boxfield/exchange/redistribute.hpp"
#include "boxfield/field/transfer.hpp"
#include "boxfield/support/error.hpp"

namespace boxfield {

void detail::gather_bytes(const AnyField& field, const Box& region, int root,
                          FunctionRef<void*(std::size_t)> make_room) {
    const Context& context = field.context();
    const Domain& domain = field.layout().domain();
    const Box all_points = points_of(domain.box(), field.centring());
    if (!all_points.contains(region)) {
        throw ArgumentError(
            fmt::format("gather: region {} is not inside the domain {}", to_string(region), to_string(all_points)));
    }
    if (root < 0 || root >= context.ranks()) {
        throw ArgumentError(fmt::format("gather: root is {}, but there are {} ranks", root, context.ranks()));
    }
    if (region.empty()) return;

    const Box cells{min(region.lo, domain.box().hi), min(region.hi, domain.box().hi)};
    const ScopedDeviceLaunches wherever_it_is(field.device(), field.memory() == Memory::device);
    AnyField gathered(Layout(context, domain, {cells}, {.owners = {root}}), field.element_type(),
                      {.components = field.components(), .centring = field.centring(), .memory = field.memory()});
    parallel_copy(gathered, field);
    context.communicator().collectively([&] {
        if (context.rank() != root) return;
        const std::size_t count = region.count() * field.components();
        read_patches(gathered, {{Patch{0, region}}}, {},
                     {static_cast<std::byte*>(make_room(count)), count * size_of(field.element_type())});
    });
}

}  // namespace boxfield
