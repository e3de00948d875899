#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "boxfield/index/box_list.hpp"
#include "commands.hpp"

namespace {

/// One component on one level of a file.
struct Component {
    const bf::StoredFile* file = nullptr;
    const bf::StoredField* field = nullptr;
    int index = 0;

    /// Calls `visit(point, value)` for each point of `region` in one box.
    template <class Visit>
    void for_each_value(int box, const bf::Box& region, const Visit& visit) const {
        file->read(*field, index, box, region, [&](const bf::StoredValues& part) {
            const auto visit_all = [&](auto values) {
                for_each_index(intersect(part.region, region),
                               [&](bf::Index at) { visit(at, values[position_in(part.region, at)]); });
            };
            std::visit(visit_all, part.values);
        });
    }
};

struct Difference {
    double largest = 0;
    bf::Index at;
    std::int64_t common_cells = 0;
};

/// Two NaNs agree; a NaN and anything else are as far apart as can be.
double distance(double a, double b) {
    if (a == b || (std::isnan(a) && std::isnan(b))) return 0;
    return std::isnan(a - b) ? INFINITY : std::abs(a - b);
}

/// Not through doubles, which cannot tell large neighbours apart.
double distance(std::int64_t a, std::int64_t b) {
    return static_cast<double>(static_cast<std::uint64_t>(std::max(a, b)) - static_cast<std::uint64_t>(std::min(a, b)));
}

/// Slabs of at most 64 MiB, in the order in which files hold them.
std::vector<bf::Box> tiles_of(const bf::Box& points) {
    constexpr int most = 1 << 23;
    const int rows = most / points.size().x;
    return chop(points, max({most, rows, rows / points.size().y}, bf::Index::all(1)));
}

/// Compares each box of `outer` with the boxes of `inner` that overlap it and have at least `margin` fewer cells.
/// Holding the larger of a pair in memory keeps either from being read many times over.
template <class T>
void compare_with_smaller(const Component& outer, const Component& inner, int margin, Difference& difference) {
    const bf::BoxList inner_boxes(inner.field->boxes);
    const bf::Centring centring = outer.field->centring;
    std::vector<T> held;
    for (int box = 0; box < std::ssize(outer.field->boxes); ++box) {
        const bf::Box cells = outer.field->boxes[box];
        std::vector<int> partners;
        inner_boxes.for_each_overlap(cells, [&](int partner) {
            if (inner_boxes[partner].count() + margin > cells.count()) return;
            partners.push_back(partner);
            difference.common_cells += intersect(cells, inner_boxes[partner]).count();
        });
        if (partners.empty()) continue;
        for (const bf::Box& tile : tiles_of(points_of(cells, centring))) {
            held.resize(tile.count());
            outer.for_each_value(box, tile, [&](bf::Index at, auto value) { held[position_in(tile, at)] = T(value); });
            for (const int partner : partners) {
                const bf::Box common = intersect(tile, points_of(inner_boxes[partner], centring));
                inner.for_each_value(partner, common, [&](bf::Index at, auto value) {
                    const double apart = distance(held[position_in(tile, at)], T(value));
                    if (apart > difference.largest) difference = {apart, at, difference.common_cells};
                });
            }
        }
    }
}

template <class T>
Difference compare(const Component& a, const Component& b) {
    Difference difference;
    compare_with_smaller<T>(a, b, 0, difference);
    compare_with_smaller<T>(b, a, 1, difference);
    return difference;
}

bool holds_integers(const Component& component) {
    const bf::ElementType type = component.field->element_type;
    return type == bf::ElementType::int32 || type == bf::ElementType::int64;
}

struct Verdict {
    bool agree = false;
    std::string text;
};

Verdict judge(const Component& a, const Component& b, double tolerance) {
    if (a.file == nullptr || b.file == nullptr) {
        const Component& only = a.file == nullptr ? b : a;
        return {cells_in(*only.field) == 0, "only in " + only.file->path()};
    }
    const std::array domains{domain_text(a.field->domain), domain_text(b.field->domain)};
    if (domains[0] != domains[1])
        return {false, fmt::format("the domains differ: {} against {}", domains[0], domains[1])};
    if (a.field->centring != b.field->centring) return {false, "the centrings differ"};

    const Difference difference =
        holds_integers(a) && holds_integers(b) ? compare<std::int64_t>(a, b) : compare<double>(a, b);
    Verdict verdict{difference.largest <= tolerance, fmt::format("largest difference {}", difference.largest)};
    if (difference.largest > 0) verdict.text += " at " + to_string(difference.at);
    for (const Component& side : {a, b}) {
        const std::int64_t alone = cells_in(*side.field) - difference.common_cells;
        if (alone == 0) continue;
        verdict = {false, fmt::format("{}; {} cells are only in {}", verdict.text, alone, side.file->path())};
    }
    return verdict;
}

}  // namespace

bool print_differences(const bf::StoredFile& a, const bf::StoredFile& b, double tolerance) {
    // Components are matched by level and name, so that a checkpoint can be compared with a plot file.
    std::map<std::pair<int, std::string>, std::array<Component, 2>> pairs;
    for (const int side : {0, 1}) {
        const bf::StoredFile& file = side == 0 ? a : b;
        for (const bf::StoredField& field : file.fields()) {
            for (int index = 0; index < std::ssize(field.components); ++index) {
                pairs[{field.level, field.components[index]}].at(side) = {&file, &field, index};
            }
        }
    }
    bool agree = true;
    for (const auto& [key, pair] : pairs) {
        const Verdict verdict = judge(pair[0], pair[1], tolerance);
        fmt::print("level {}, '{}': {}\n", key.first, key.second, verdict.text);
        agree = agree && verdict.agree;
    }
    const bf::Stamp& first = a.stamp();
    const bf::Stamp& second = b.stamp();
    if (first.step != second.step || first.time != second.time) {
        fmt::print("note: step {} at time {} against step {} at time {}\n", first.step, first.time, second.step,
                   second.time);
    }
    fmt::print("the files {}\n", agree ? "agree" : "differ");
    return agree;
}
