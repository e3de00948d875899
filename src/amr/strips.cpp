#include "amr/strips.hpp"

#include <algorithm>
#include <tuple>

namespace boxfield {

void for_each_wrapped_part(Box box, const Domain& domain, FunctionRef<void(const Box&)> visit) {
    const Box all = domain.box();
    if (box.empty()) return;
    if (all.contains(box)) return visit(box);
    const Index period = domain.period();
    for (int axis = 0; axis < 3; ++axis) {
        if (period[axis] == 0 || box.size()[axis] < period[axis]) continue;
        box.lo[axis] = all.lo[axis];
        box.hi[axis] = all.hi[axis];
    }
    for_each_index(domain.images_under(box), [&](Index image) {
        if (const Box part = intersect(all, shift(box, -(image * period))); !part.empty()) visit(part);
    });
}

void add_strips(std::vector<Strip>& strips, const Box& box, const Domain& domain) {
    for_each_wrapped_part(box, domain, [&](const Box& part) {
        for (int z = part.lo.z; z <= part.hi.z; ++z) {
            for (int y = part.lo.y; y <= part.hi.y; ++y) strips.push_back({z, y, part.lo.x, part.hi.x});
        }
    });
}

void merge_strips(std::vector<Strip>& strips) {
    if (strips.empty()) return;
    std::sort(strips.begin(), strips.end(),
              [](const Strip& a, const Strip& b) { return std::tie(a.z, a.y, a.first) < std::tie(b.z, b.y, b.first); });
    auto open = strips.begin();
    for (const Strip& strip : strips) {
        if (strip.z == open->z && strip.y == open->y && strip.first <= open->last + 1) {
            open->last = std::max(open->last, strip.last);
        } else {
            *++open = strip;
        }
    }
    strips.erase(open + 1, strips.end());
}

void remove_from_strips(std::vector<Strip>& strips, const BoxList& holes) {
    if (holes.empty()) return;
    std::vector<Strip> kept;
    std::vector<Box> rest;
    for (const Strip& strip : strips) {
        rest.assign(1, strip.box());
        holes.for_each_overlap(strip.box(), [&](int id) { subtract(rest, holes[id]); });
        for (const Box& part : rest) kept.push_back({strip.z, strip.y, part.lo.x, part.hi.x});
    }
    strips = std::move(kept);
}

}  // namespace boxfield
