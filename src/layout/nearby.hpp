#pragma once

#include <span>
#include <vector>

#include "boxfield/layout/partition.hpp"

namespace boxfield {

/// For each of `ids` in turn, does as `among.for_each_image(region_of(id), ...)` would, and calls
/// `visit(id, other, shift)`. Regions that follow each other mostly lie side by side, and then share one search.
template <class RegionOf, class Visit>
void for_each_nearby(const Partition& among, std::span<const int> ids, const RegionOf& region_of, const Visit& visit) {
    constexpr std::size_t largest_group = 8;
    struct Seeker {
        int id;
        Box region;
    };
    struct Image {
        Box cells;
        int id;
        Index by;
    };
    std::vector<Seeker> group;
    std::vector<Image> images;
    Box around;
    double sought = 0;
    const auto serve_group = [&] {
        if (group.empty()) return;
        images.clear();
        among.for_each_image(around, [&](int id, Index by) {
            images.push_back({shift(among.boxes()[id], by), id, by});
        });
        for (const auto& [id, region] : group) {
            for (const Image& image : images) {
                if (all_at_most(image.cells.lo, region.hi) && all_at_most(region.lo, image.cells.hi))
                    visit(id, image.id, image.by);
            }
        }
        group.clear();
        around = {};
        sought = 0;
    };
    const auto volume = [](const Box& box) { return 1.0 * box.size().x * box.size().y * box.size().z; };
    for (const int id : ids) {
        const Box region = region_of(id);
        if (region.empty()) continue;
        if (group.size() == largest_group || volume(hull(around, region)) > 2 * (sought + volume(region)))
            serve_group();
        group.push_back({id, region});
        around = hull(around, region);
        sought += volume(region);
    }
    serve_group();
}

}  // namespace boxfield
