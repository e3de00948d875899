#include "boxfield/amr/patch_loop.hpp"

#include <algorithm>

namespace boxfield::detail {

PatchLoop::PatchLoop(Device& device, Place place, const std::vector<Patch>& patches) : device_(&device), place_(place) {
    // Small enough to share a rim among the host's threads.
    const int most = place == Place::device ? threads : 8 * threads;
    std::vector<Tile> tiles;
    for (const auto& [box, region] : patches) {
        if (region.empty()) continue;
        const Index size = region.size();
        Index step{std::min(size.x, most)};
        step.y = std::min(size.y, most / step.x);
        step.z = std::min(size.z, most / (step.x * step.y));
        add_tiles(tiles, box, region, step);
    }
    count_ = static_cast<int>(tiles.size());
    tiles_ = std::make_shared<Buffer>(device.make_table(tiles, place));
}

}  // namespace boxfield::detail
