// Filling a level by a wall or an interpolation that a user has written.
#include "amr/samples.hpp"
#include "boxfield/amr/coarse_fine.hpp"
#include "boxfield/amr/interpolation_kernel.hpp"
#include "boxfield/exchange/custom_wall.hpp"
#include "harness/gtest.hpp"

using namespace boxfield;
using namespace amr_samples;

namespace user_rules_test {

struct HeightOfGhost {
    BF_INLINE double operator()(const Domain& domain, View<const double> /*u*/, int /*i*/, int j, int /*k*/,
                                int /*component*/) const {
        return domain.cell_centre(1, j);
    }
};

TEST(GhostFiller, GivesACustomWallTheDomainOfEachLevel) {
    const Domain domain{.cells = {8, 8}};
    Field<double> coarse(Layout(test_context(), domain));
    Field<double> fine(Layout(test_context(), refine(domain, {2, 2, 1}), {Box{{0, 4}, {7, 11}}}), {.ghosts = 2});
    for (Field<double>* level : {&coarse, &fine}) {
        set_values(*level, [&](Index at, int) { return at.x < 0 ? -1 : position_of(*level, at)[1]; });
    }
    GhostFiller filler(coarse, fine, {Interpolation::linear(), custom_wall<double>(HeightOfGhost{})});
    filler.take(coarse);
    filler.fill(fine);
    for_each_value(fine, fine.ghosts(), [](Index at, int, double value) { EXPECT_EQ(value, (at.y + 0.5) / 16); });
}

struct FirstIsLarger {
    BF_INLINE bool operator()(const std::array<double, 2>& u) const { return u[0] > u[1]; }
};

TEST(Interpolation, FallsBackToConstantWhereAChildIsInadmissible) {
    const Domain domain{.cells = {8}};
    Field<double> coarse(Layout(test_context(), domain), {.components = 2});
    Field<double> fine(Layout(test_context(), refine(domain, {2})), coarse.options());
    // The first component rises by 1 a cell. The second comes within 0.1 of it in cell 4 alone, where it has no slope.
    set_values(coarse, [](Index at, int n) { return n == 0 ? at.x : at.x == 4 ? 3.9 : -9; });
    fill_level(fine, coarse, nullptr, {.interpolation = admissible_interpolation<2>(FirstIsLarger{})});
    for_each_value(fine.component(0), {}, [](Index at, int, double value) {
        EXPECT_EQ(value, at.x / 2 == 4 ? 4 : 0.5 * at.x - 0.25) << at.x;
    });
}

}  // namespace user_rules_test
