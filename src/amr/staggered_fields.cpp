#include "amr/staggered_fields.hpp"

#include <string>

#include "boxfield/support/error.hpp"

namespace boxfield {
namespace {

std::vector<Centring> edge_centrings(const Domain& domain) {
    if (domain.dimension() == 3) return {Centring::edge(0), Centring::edge(1), Centring::edge(2)};
    return std::vector(domain.dimension() - 1, Centring::edge(2));
}

}  // namespace

FaceField make_face_field(const Layout& layout, FieldOptions options) {
    FaceField faces;
    for (int axis = 0; axis < layout.domain().dimension(); ++axis) {
        options.centring = Centring::face(axis);
        faces.emplace_back(layout, options);
    }
    return faces;
}

EdgeField make_edge_field(const Layout& layout, FieldOptions options) {
    EdgeField edges;
    for (const Centring& centring : edge_centrings(layout.domain())) {
        options.centring = centring;
        edges.emplace_back(layout, options);
    }
    return edges;
}

void check_face_field(std::string_view operation, std::string_view name, const FaceField& faces) {
    bool is_whole = !faces.empty() && std::ssize(faces) == faces[0].layout().domain().dimension();
    for (int axis = 0; is_whole && axis < std::ssize(faces); ++axis) {
        is_whole = faces[axis].centring() == Centring::face(axis);
        detail::check_agreement(operation, name, faces[0], "another of its axes", faces[axis],
                                {.centring = false, .ghosts = true});
    }
    if (is_whole) return;
    throw ArgumentError(std::string(operation) + ": " + std::string(name) +
                        " must have a field on the faces of each axis in use, in order");
}

void check_edge_field(std::string_view operation, const EdgeField& edges, const Domain& domain) {
    std::vector<Centring> centrings;
    for (const Field<double>& part : edges) centrings.push_back(part.centring());
    if (centrings == edge_centrings(domain)) return;
    throw ArgumentError(std::string(operation) + ": edges must have the centrings that make_edge_field gives");
}

}  // namespace boxfield
