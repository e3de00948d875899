#include "case.hpp"

#include <cstdio>

#include "boxfield/index/box_list.hpp"
#include "boxfield/inputs/input_table.hpp"
#include "boxfield/layout/layout.hpp"
#include "boxfield/support/error.hpp"
#include "shell.hpp"

namespace bench {
namespace {

/// "256" is a cube, "256x64" a rectangle, "256x64x8" a brick and "256x" a line. Zero if it is none of those.
bf::Index parse_size(const std::string& text) {
    bf::Index size;
    const int entries = std::sscanf(text.c_str(), "%9dx%9dx%9d", &size.x, &size.y, &size.z);
    if (text.find_first_not_of("0123456789x") != std::string::npos) return {};
    return entries == 1 && text.back() != 'x' ? bf::Index::all(size.x) : size;
}

/// Sets the domain from "CELLS/BOX", and returns the box size.
bf::Index parse_sizes(Case& made, const std::string& sizes) {
    const std::size_t slash = sizes.find('/');
    const bf::Index cells = parse_size(sizes.substr(0, slash));
    const bf::Index box = slash == std::string::npos ? bf::Index{} : parse_size(sizes.substr(slash + 1));
    made.domain = {.cells = cells, .periodic = {true, true, true}};
    if (cells.x == 0 || (cells.y == 0 && cells.z > 0) || box[made.domain.dimension() - 1] == 0 || box.x == 0) {
        throw bf::InputError("unknown case '" + made.name + "'; cases look like 256/32, 128/16g2c5, 2048x2048/64, " +
                             "shell512/32, mixed or ba.max");
    }
    const bf::Index size = max(box, bf::Index::all(1));
    validate(made.domain);
    if (made.domain.box().count() / product(min(size, made.domain.box().size())) > bf::max_boxes) {
        throw bf::InputError("case '" + made.name + "' has more than " + std::to_string(bf::max_boxes) + " boxes");
    }
    return size;
}

void read_boxes(Case& made, const std::string& box_file) {
    const auto text = bf::read_input_file(box_file);
    if (!text) throw bf::InputError("case '" + made.name + "' needs the box list '" + box_file + "'; set boxes=FILE");
    made.boxes = bf::parse_boxes(*text);
    const bf::Box bounds = bf::BoxList(made.boxes).bounds();
    made.domain = {.cells = bounds.size(), .first = bounds.lo};
}

}  // namespace

Case parse_case(const bf::Context& context, const std::string& name, const std::string& box_file) {
    Case made{name};
    std::string layout = name;
    if (const std::size_t suffix = name.rfind('g'); suffix != std::string::npos) {
        int length = 0;
        std::sscanf(name.c_str() + suffix, "g%4dc%4d%n", &made.ghosts, &made.components, &length);
        if (suffix + length == name.size() && made.ghosts >= 1 && made.components >= 1) layout.resize(suffix);
        if (layout.ends_with('-')) layout.pop_back();
    }
    if (layout == "ba.max") {
        read_boxes(made, box_file);
    } else if (layout == "mixed") {
        made.domain = {.cells = {256, 128, 128}, .periodic = {true, true, true}};
        made.boxes = chop(bf::Box::of_size(bf::Index::all(128), {128, 0, 0}), bf::Index::all(16));
        made.boxes.push_back(bf::Box::of_size(bf::Index::all(128)));
    } else if (constexpr std::string_view shell = "shell"; layout.starts_with(shell)) {
        const bf::Index box_size = parse_sizes(made, layout.substr(shell.size()));
        made.boxes = cluster_shell(context, made.domain.cells, box_size);
    } else {
        const bf::Index box_size = parse_sizes(made, layout);
        made.boxes = chop(made.domain.box(), box_size);
    }
    return made;
}

}  // namespace bench
