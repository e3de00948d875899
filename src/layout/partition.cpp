#include "boxfield/layout/partition.hpp"

#include <algorithm>

namespace boxfield {

Partition::Partition(const Domain& domain, BoxList boxes, std::vector<int> owners, int rank)
    : domain_(domain), boxes_(std::move(boxes)), owners_(std::move(owners)), rank_(rank) {
    for (int id = 0; id < boxes_.size(); ++id) {
        if (owners_[id] == rank) local_boxes_.push_back(id);
    }
}

int Partition::local_number(int id) const {
    const std::size_t if_consecutive = id - local_boxes_.front();
    if (if_consecutive < local_boxes_.size() && local_boxes_[if_consecutive] == id) {
        return static_cast<int>(if_consecutive);
    }
    return static_cast<int>(std::lower_bound(local_boxes_.begin(), local_boxes_.end(), id) - local_boxes_.begin());
}

void Partition::for_each_image(const Box& cells, FunctionRef<void(int, Index)> visit) const {
    const Index period = domain_.period();
    for_each_index(domain_.images_under(cells), [&](Index image) {
        const Index by = image * period;
        boxes_.for_each_overlap(shift(cells, -by), [&](int id) { visit(id, by); });
    });
}

std::vector<Box> Partition::owned_points(int id, Centring centring) const {
    const Box& cells = boxes_[id];
    std::vector<Box> owned{cells};
    if (centring == Centring::cell()) return owned;

    std::vector<Box> near;
    for_each_image(grow(cells, centring.nodal), [&](int other, Index by) { near.push_back(shift(boxes_[other], by)); });
    // A cell claims its corner at each offset in turn, and gets the points that no earlier offset claimed.
    std::vector<Index> earlier;
    for_each_index(Box{{}, centring.nodal}, [&](Index offset) {
        std::vector<Box> claimed;
        if (!earlier.empty()) claimed.push_back(shift(cells, offset));
        for (const Index& before : earlier) {
            for (const Box& other : near) subtract(claimed, shift(other, before));
        }
        owned.insert(owned.end(), claimed.begin(), claimed.end());
        earlier.push_back(offset);
    });
    return owned;
}

}  // namespace boxfield
