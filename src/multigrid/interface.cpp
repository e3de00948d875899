#include "multigrid/interface.hpp"

#include "amr/gaps.hpp"
#include "boxfield/amr/levels.hpp"
#include "boxfield/exchange/redistribute.hpp"
#include "boxfield/field/algebra.hpp"

namespace boxfield::multigrid {
namespace {

Selection cells_outside(const Layout& layout) {
    const CellsOfBox rim_of = face_rim_cells(layout);
    std::vector<Patch> patches;
    for (int local = 0; local < layout.local_count(); ++local) {
        for (const Box& part : rim_of(layout.local_boxes()[local])) patches.push_back({local, part});
    }
    return {layout, Centring::cell(), Index::all(1), std::move(patches)};
}

}  // namespace

Interface::Interface(const Grid& fine, Index ratio)
    : transfer_(fine, boxfield::coarsened(fine.layout(), ratio), ratio),
      outside_(cells_outside(transfer_.layout)),
      coarse_(with_zero_ghosts(transfer_.layout)),
      least_beta_(with_zero_ghosts(transfer_.layout)),
      mismatch_(with_zero_ghosts(transfer_.layout)) {}

void Interface::zero_covered(Values& coarse) {
    fill(mismatch_);
    parallel_copy(coarse, mismatch_);
}

void Interface::survey(Grid& coarse) {
    find_least_beta(coarse, coarse.spare);
    zero_covered(coarse.spare);
    parallel_copy(least_beta_, coarse.spare, {.to_ghosts = 1});
}

void Interface::fetch(const Values& coarse) { parallel_copy(coarse_, coarse, {.to_ghosts = 1}); }

void Interface::set_ghosts(const Grid& fine, Values& u, Values& twin, Sides sides) {
    match_fluxes({fine, transfer_.ratio, outside_, coarse_, least_beta_, mismatch_}, u, twin, sides);
}

void Interface::add_fetched(Values& fine, CycleShape shape) const { add_interpolated(transfer_, fine, coarse_, shape); }

void Interface::reflux(Values& coarse_residual) {
    parallel_add(coarse_residual, mismatch_, {.from_ghosts = 1});
    zero_covered(coarse_residual);
}

void Interface::reflux_and_restrict(Values& coarse_residual, const Values& fine_residual) {
    restrict_to(transfer_, mismatch_, fine_residual);
    parallel_add(coarse_residual, mismatch_, {.from_ghosts = 1});
}

}  // namespace boxfield::multigrid
