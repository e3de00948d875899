#include "amr/staggered_fields.hpp"
#include "boxfield/support/error.hpp"

namespace boxfield {
namespace {

struct StoredFlux {
    std::array<Views<const double>, 3> faces;
    int component;

    BF_INLINE std::array<double, 1> operator()(int axis, int box, Index face) const {
        return {faces[axis][box](face, component)};
    }
};

}  // namespace

void FluxFeed::add(const FaceField& fluxes) const {
    check_face_field("FluxFeed::add", "fluxes", fluxes);
    if (fluxes[0].layout() != side_->layout || fluxes[0].components() != side_->sums.components()) {
        throw ArgumentError("FluxFeed::add: fluxes must have the layout and the components of that level");
    }
    for (int component = 0; component < fluxes[0].components(); ++component) {
        add<1>(StoredFlux{views_by_axis(fluxes), component}, component);
    }
}

}  // namespace boxfield
