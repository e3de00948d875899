#include "amr/face_divergence.hpp"

#include "amr/staggered_fields.hpp"

namespace boxfield {
namespace {

/// Were the faces of each axis linear along it, each axis would add to the divergence a term that varies across the
/// other two. The inner faces of each of those carry off the term's variation along them, and half of what depends on
/// both.
struct SpreadDivergence {
    std::array<Views<double>, 3> faces;
    Index ratio;
    double cell_size[3];
    int components;

    /// The term of `axis` in the row of fine cells through `at`, whose offset along that axis is 0.
    [[nodiscard]] BF_INLINE double term(int box, int axis, Index at, int n) const {
        const View<double> u = faces[axis][box];
        return (u(at + Index::along(axis, ratio[axis]), n) - u(at, n)) / (ratio[axis] * cell_size[axis]);
    }

    /// How much more of that term than their share the first `count` cells along `along` have, in the row at `at`.
    [[nodiscard]] BF_INLINE double excess(int box, int axis, int along, Index at, int count, int n) const {
        double part = 0;
        double all = 0;
        for (int cell = 0; cell < ratio[along]; ++cell) {
            const double value = term(box, axis, at + Index::along(along, cell), n);
            all += value;
            part += cell < count ? value : 0;
        }
        return part - all * count / ratio[along];
    }

    BF_INLINE void set_face(int box, int along, Index first, Index offset, int n) const {
        double carried = 0;
        BF_NO_UNROLL
        for (int axis = 0; axis < 3; ++axis) {
            if (axis == along || ratio[axis] == 1) continue;
            const int across = 3 - axis - along;
            for (int row = 0; row < ratio[across]; ++row) {
                const double share = 0.5 / ratio[across] + (row == offset[across] ? 0.5 : 0);
                carried += share * excess(box, axis, along, first + Index::along(across, row), offset[along], n);
            }
        }
        const View<double> u = faces[along][box];
        const Index low = first + offset - Index::along(along, offset[along]);
        u(first + offset, n) = u(low, n) + cell_size[along] * (offset[along] * term(box, along, low, n) - carried);
    }

    BF_INLINE void operator()(int box, Index cell) const {
        BF_NO_UNROLL
        for (int child = 0; child < ratio.x * ratio.y * ratio.z; ++child) {
            const Index offset = offset_in_block(child, ratio);
            BF_NO_UNROLL
            for (int along = 0; along < 3; ++along) {
                for (int n = 0; n < components && offset[along] > 0; ++n) set_face(box, along, cell * ratio, offset, n);
            }
        }
    }
};

}  // namespace

void spread_divergence(FaceField& fine, Index ratio, const detail::PatchLoop& cells) {
    const Domain& domain = fine[0].layout().domain();
    cells.run("spread the divergence", SpreadDivergence{views_by_axis(fine),
                                                        ratio,
                                                        {domain.cell_size(0), domain.cell_size(1), domain.cell_size(2)},
                                                        fine[0].components()});
}

}  // namespace boxfield
