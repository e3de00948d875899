#include "boxfield/amr/edge_register.hpp"

#include "amr/staggered_fields.hpp"
#include "boxfield/amr/average_down.hpp"
#include "boxfield/amr/levels.hpp"
#include "boxfield/exchange/redistribute.hpp"
#include "boxfield/field/algebra.hpp"

namespace boxfield {

EdgeRegister::EdgeRegister(const FaceField& coarse, const Layout& fine) {
    check_face_field("EdgeRegister", "coarse", coarse);
    const Layout& layout = coarse[0].layout();
    const FieldOptions options{.components = coarse[0].components(), .memory = coarse[0].memory()};
    fine_sums_ = make_edge_field(coarsened(fine, ratio_between(layout.domain(), fine.domain())), options);
    coarse_sums_ = make_edge_field(layout, options);
    differences_ = make_edge_field(layout, options);
}

void EdgeRegister::add_coarse(const EdgeField& edges, double duration) {
    for (std::size_t at = 0; at < coarse_sums_.size(); ++at) {
        check_edge_field("add_coarse", edges, coarse_sums_[at].layout().domain());
        axpy(coarse_sums_[at], duration, edges[at]);
    }
}

void EdgeRegister::add_fine(const EdgeField& edges, double duration) {
    for (std::size_t at = 0; at < fine_sums_.size(); ++at) {
        check_edge_field("add_fine", edges, fine_sums_[at].layout().domain());
        detail::add_means(fine_sums_[at], 1, duration, edges[at]);
    }
}

void EdgeRegister::reflux(FaceField& coarse) {
    std::vector<FieldRef> sums;
    for (std::size_t at = 0; at < differences_.size(); ++at) {
        copy(differences_[at], coarse_sums_[at]);
        parallel_copy(differences_[at], fine_sums_[at]);
        axpy(differences_[at], -1, coarse_sums_[at]);
        sums.insert(sums.end(), {coarse_sums_[at], fine_sums_[at]});
    }
    subtract_curl(coarse, 1, differences_);
    if (!sums.empty()) fill(sums);
}

}  // namespace boxfield
