#include "amr/staggered_fields.hpp"
#include "boxfield/amr/stage.hpp"
#include "boxfield/field/algebra.hpp"
#include "boxfield/field/loops.hpp"
#include "boxfield/support/error.hpp"
#include "field/pointwise.hpp"

namespace boxfield {
namespace {

/// For the faces of one axis, with the two that follow it in turn called `next` and `last`.
struct SubtractCurl {
    static constexpr int column_height = no_column;

    Index next;
    Index last;
    /// dt over the cell size, or 0 on an unused axis.
    double by_next;
    double by_last;
    double keep;

    BF_INLINE void operator()(View<double> out, View<const double> in, View<const double> start,
                              View<const double> along_next, View<const double> along_last, int i, int j, int k) const {
        const Index at{i, j, k};
        const double change = by_next * (along_last(at + next) - along_last(at)) -  //
                              by_last * (along_next(at + last) - along_next(at));
        out(at) = keep * start(at) + (1 - keep) * (in(at)-change);
    }
};

}  // namespace

void subtract_curl(FaceField& out, const FaceField& in, double dt, const EdgeField& edges, double keep,
                   const FaceField& start) {
    constexpr const char* label = "subtract_curl";
    check_face_field(label, "out", out);
    check_face_field(label, "in", in);
    check_face_field(label, "start", start);
    const Domain& domain = out[0].layout().domain();
    check_edge_field(label, edges, domain);
    const int dimension = domain.dimension();
    if (dimension == 1) return linear_combination(out[0], keep, start[0], 1 - keep, in[0]);

    const auto along = [&](int axis) { return read(edges[dimension == 3 ? axis : 0]); };
    const auto step = [&](int axis) { return domain.on_used_axes(Index::along(axis)); };
    const auto rate = [&](int axis) { return axis < dimension ? dt / domain.cell_size(axis) : 0; };
    for (int axis = 0; axis < dimension; ++axis) {
        const int next = (axis + 1) % 3;
        const int last = (axis + 2) % 3;
        for_each_component(label, write(out[axis]), read_as<double>(in.at(axis)), read_as<double>(start.at(axis)),
                           along(next), along(last),
                           SubtractCurl{step(next), step(last), rate(next), rate(last), keep});
    }
}

void constrained_transport(const Stage& stage, const EdgeField& edges) {
    if (stage.faces == nullptr) throw ArgumentError("constrained_transport: the state has no face field");
    const FaceStage& faces = *stage.faces;
    subtract_curl(faces.out, faces.in, stage.dt, edges, stage.keep, faces.start);
    if (faces.with_coarser != nullptr) faces.with_coarser->add_fine(edges, faces.duration);
    if (faces.with_finer != nullptr) faces.with_finer->add_coarse(edges, faces.duration);
}

}  // namespace boxfield
