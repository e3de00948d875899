#pragma once

#include <vector>

#include "boxfield/field/tile_kernel.hpp"

namespace boxfield::detail {

/// A loop over many small regions, such as the rim of a level, with a thread for each point. Unlike those of a
/// Selection, the regions may overlap, and their `box` is any number that the kernel knows what to do with.
class PatchLoop {
public:
    PatchLoop(Device& device, Place place, const std::vector<Patch>& patches);

    [[nodiscard]] Place place() const { return place_; }

    /// Calls `kernel(box, Index)` for each point, in one launch.
    template <class Kernel>
    void run(std::string_view label, const Kernel& kernel) const {
        Device& device = *device_;
        const Place place = device.resolve(label, place_of_captures(device, label, place_, kernel), {});
        if (count_ == 0) return;
        device.keep_for_recording(tiles_);
        const Body<Kernel> body{tiles_->data<Tile>(), kernel};
        device.submit(label, step_at(place), [body, place, count = count_, &device](Stream stream) {
            if (place == Place::device) return launch(stream, {count, threads}, body);
            for_each_host_tile(device, count, 1, 0, [&](int tile, int, std::byte*, int) { body.run_on_host(tile); });
        });
    }

    // nvcc launches no kernel whose type is private.
    template <class Kernel>
    struct Body {
        const Tile* tiles;
        Kernel kernel;

        BF_INLINE void operator()(const Thread& thread) const {
            const Tile tile = load_unchanging(tiles + thread.block);
            if (thread.index < tile.columns()) kernel(tile.box, tile.lo + tile.indexer(thread.index));
        }

        BF_FLATTEN void run_on_host(int number) const {
            const Kernel local = kernel;
            const int box = tiles[number].box;
            for_each_index(tiles[number].cells(), [&](Index at) { local(box, at); });
        }
    };

private:
    static constexpr int threads = 64;

    Device* device_;
    Place place_;
    int count_ = 0;
    std::shared_ptr<const Buffer> tiles_;
};

}  // namespace boxfield::detail
