#include "boxfield/field/joint_loops.hpp"

#include <fmt/core.h>

#include "boxfield/support/error.hpp"

namespace boxfield::detail {
namespace {

bool writes_what_is_used(const std::vector<ArgumentUse>& writer, const std::vector<ArgumentUse>& user) {
    return std::ranges::any_of(writer, [&](const ArgumentUse& written) {
        return written.access == Access::write && std::ranges::any_of(user, [&](const ArgumentUse& used) {
                   return used.field != nullptr && used.access != Access::none &&
                          used.field->bytes().overlaps(written.field->bytes());
               });
    });
}

}  // namespace

void check_joint_loops(std::span<LoopPlan* const> plans, std::span<const std::vector<ArgumentUse>> uses) {
    const LoopPlan& first = *plans.front();
    for (std::size_t at = 0; at < plans.size(); ++at) {
        const auto refuse = [&](std::string_view fault) {
            throw ArgumentError(fmt::format("{}: loop {} {}", first.label(), at + 1, fault));
        };
        if (plans[at]->halo()) refuse("takes neighbours; fill the ghosts first, and pass read()");
        if (plans[at]->lead().layout() != first.lead().layout()) refuse("is on another layout than loop 1");
        if (plans[at]->place() != first.place()) refuse("runs at another place than loop 1");
        for (std::size_t other = 0; other < plans.size(); ++other) {
            if (other == at || !writes_what_is_used(uses[at], uses[other])) continue;
            refuse(fmt::format("writes data that loop {} uses", other + 1));
        }
    }
}

}  // namespace boxfield::detail
