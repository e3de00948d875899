#include "boxfield/index/box_list.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace boxfield {
namespace {

constexpr std::size_t boxes_per_leaf = 8;

// Compares interleaved bits without forming them: the axis whose highest differing bit is highest decides.
bool precedes_on_curve(Index a, Index b) {
    int deciding_axis = 2;
    auto highest = static_cast<unsigned>(a.z ^ b.z);
    for (int axis = 1; axis >= 0; --axis) {
        const auto differing = static_cast<unsigned>(a[axis] ^ b[axis]);
        if (highest < differing && highest < (highest ^ differing)) {
            deciding_axis = axis;
            highest = differing;
        }
    }
    return a[deciding_axis] < b[deciding_axis];
}

}  // namespace

BoxList::BoxList(std::vector<Box> boxes) : boxes_(std::move(boxes)), curve_(boxes_.size()) {
    if (boxes_.empty()) return;
    boxes_.shrink_to_fit();
    Index corner = boxes_.front().lo;
    for (const Box& box : boxes_) corner = min(corner, box.lo);
    std::iota(curve_.begin(), curve_.end(), 0);
    const auto precedes = [&](int a, int b) { return precedes_on_curve(boxes_[a].lo - corner, boxes_[b].lo - corner); };
    // The boxes of refined levels come in this order.
    if (!std::is_sorted(curve_.begin(), curve_.end(), precedes))
        std::stable_sort(curve_.begin(), curve_.end(), precedes);

    const std::size_t leaves = std::bit_ceil(ceil_divide(boxes_.size(), boxes_per_leaf));
    tree_.resize(2 * leaves);
    for (std::size_t at = 0; at < curve_.size(); ++at) {
        Box& leaf = tree_[leaves + at / boxes_per_leaf];
        leaf = hull(leaf, boxes_[curve_[at]]);
    }
    for (std::size_t node = leaves - 1; node > 0; --node) tree_[node] = hull(tree_[2 * node], tree_[2 * node + 1]);
}

std::int64_t BoxList::cell_count() const {
    std::int64_t cells = 0;
    for (const Box& box : boxes_) cells += box.count();
    return cells;
}

void BoxList::for_each_overlap(const Box& region, FunctionRef<void(int)> visit) const {
    if (!overlap(bounds(), region)) return;
    const std::size_t leaves = tree_.size() / 2;
    std::array<std::size_t, 32> pending;
    pending[0] = 1;
    for (std::size_t depth = 1; depth > 0;) {
        const std::size_t node = pending[--depth];
        if (node < leaves) {
            if (overlap(tree_[2 * node + 1], region)) pending[depth++] = 2 * node + 1;
            if (overlap(tree_[2 * node], region)) pending[depth++] = 2 * node;
            continue;
        }
        const std::size_t first = (node - leaves) * boxes_per_leaf;
        for (std::size_t at = first; at < std::min(first + boxes_per_leaf, curve_.size()); ++at) {
            if (overlap(boxes_[curve_[at]], region)) visit(curve_[at]);
        }
    }
}

std::size_t BoxList::bytes() const {
    return (boxes_.capacity() + tree_.capacity()) * sizeof(Box) + curve_.capacity() * sizeof(int);
}

}  // namespace boxfield
