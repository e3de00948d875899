// Most boxes of a level lie side by side in large rectangles. One search for the gaps around such a rectangle serves
// all of its boxes.
#include "amr/gaps.hpp"

#include <optional>

#include "boxfield/amr/levels.hpp"

namespace boxfield {
namespace {

/// The cells of a layout in fewer boxes.
struct JoinedBoxes {
    Partition rectangles;
    /// By box id.
    std::vector<int> rectangle_of;
};

bool make_a_rectangle(const Box& low, const Box& high) {
    for (int axis = 0; axis < 3; ++axis) {
        if (beyond(low, axis, Side::high, high.size()[axis]) == high) return true;
    }
    return false;
}

/// Joins stretches of the curve for as long as they make a rectangle.
JoinedBoxes join_boxes(const Layout& layout) {
    const BoxList& boxes = layout.boxes();
    std::vector<Box> joined;
    std::vector<int> ends;
    for (int at = 0; at < boxes.size(); ++at) {
        Box box = boxes[boxes.curve()[at]];
        while (!joined.empty() && make_a_rectangle(joined.back(), box)) {
            box = hull(joined.back(), box);
            joined.pop_back();
            ends.pop_back();
        }
        joined.push_back(box);
        ends.push_back(at + 1);
    }
    std::vector<int> rectangle_of(boxes.size());
    for (int at = 0, rectangle = 0; at < boxes.size(); ++at) {
        if (at == ends[rectangle]) ++rectangle;
        rectangle_of[boxes.curve()[at]] = rectangle;
    }
    return {{layout.domain(), BoxList(std::move(joined)), std::vector<int>(ends.size()), 0}, std::move(rectangle_of)};
}

std::shared_ptr<const JoinedBoxes> joined_boxes(const Layout& layout) {
    return layout.cache().get<JoinedBoxes>({}, [&] { return join_boxes(layout); });
}

CellsOfBox gaps_around(const Layout& layout, Index layers, const Layout& cover) {
    const auto own = joined_boxes(layout);
    using Found = std::vector<std::optional<std::vector<Box>>>;
    return
        [=, covering = joined_boxes(cover), found = std::make_shared<Found>(own->rectangles.boxes().size())](int id) {
            const int rectangle = own->rectangle_of[id];
            std::optional<std::vector<Box>>& gaps = (*found)[rectangle];
            if (!gaps) gaps = uncovered(covering->rectangles, grow(own->rectangles.boxes()[rectangle], layers));
            std::vector<Box> cells;
            for (const Box& gap : *gaps) {
                const Box part = intersect(gap, grow(layout.boxes()[id], layers));
                if (!part.empty()) cells.push_back(part);
            }
            return cells;
        };
}

}  // namespace

CellsOfBox rim_cells(const Layout& layout, Index layers) { return gaps_around(layout, layers, layout); }

CellsOfBox face_rim_cells(const Layout& layout) {
    return [=, around = rim_cells(layout, layout.domain().on_used_axes(Index::all(1)))](int id) {
        std::vector<Box> rim;
        for (const Box& part : around(id)) {
            for (int face = 0; face < 6; ++face) {
                const Side side = face % 2 == 0 ? Side::low : Side::high;
                const Box cells = intersect(part, beyond(layout.boxes()[id], face / 2, side, 1));
                if (!cells.empty()) rim.push_back(cells);
            }
        }
        return rim;
    };
}

CellsOfBox new_cells(const Layout& layout, const Layout* before) {
    if (before != nullptr) return gaps_around(layout, {}, *before);
    return [=](int id) { return std::vector{layout.boxes()[id]}; };
}

}  // namespace boxfield
