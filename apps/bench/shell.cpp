#include "shell.hpp"

#include "boxfield/boxfield.hpp"

namespace bench {
namespace {

namespace bf = boxfield;

/// Off centre, so that the boxes have no symmetry.
struct TagShell {
    bf::Index cells;

    BF_INLINE void operator()(bf::View<int> tags, int i, int j, int k) const {
        const bf::Index at{i, j, k};
        double squared = 0;
        for (int axis = 0; axis < 3 && cells[axis] > 0; ++axis) {
            const double offset = (at[axis] + 0.5) / cells[axis] - (0.47 + 0.02 * axis);
            squared += offset * offset;
        }
        tags(at) = squared > 0.33 * 0.33 && squared < 0.39 * 0.39 ? 1 : 0;
    }
};

}  // namespace

std::vector<bf::Box> cluster_shell(const bf::Context& context, bf::Index cells, bf::Index max_box_size) {
    for (int axis = 0; axis < 3 && cells[axis] > 0; ++axis) {
        if (cells[axis] % 16 == 0 && max_box_size[axis] % 8 == 0) continue;
        throw on_all_ranks(bf::InputError("a shell needs a multiple of 16 cells, and of 8 in a box, along each axis"));
    }
    const bf::Index coarse{cells.x / 2, cells.y / 2, cells.z / 2};
    bf::Hierarchy hierarchy(context, {.cells = coarse}, {.max_level = 1, .levels = {{.max_box_size = max_box_size}}});
    hierarchy.regrid(0, [&](bf::Field<int>& tags, int /*level*/) {
        bf::for_each_cell("tag a shell", write(tags), TagShell{coarse});
    });
    if (hierarchy.levels() == 1) throw on_all_ranks(bf::InputError("the shell falls between the cells"));
    return hierarchy.layout(1).boxes().all();
}

}  // namespace bench
