#include "boxfield/run/formulas.hpp"

#include <gtest/gtest.h>

#include "boxfield/exchange/redistribute.hpp"
#include "boxfield/field/reductions.hpp"
#include "harness/harness.hpp"

namespace boxfield {
namespace {

TEST(Formulas, FillOneComponentAtThePointsOfItsCentring) {
    const Layout layout(test_context(), {.cells = {300, 20}, .lower = {0, 1, 5}, .upper = {300, 21, 6}},
                        {.max_box_size = {512, 8}});
    Field<double> field(layout, {.components = 2, .centring = Centring::face(0)});
    evaluate(field, Expression("x + y + z + t"), {.time = 2, .component = 1});
    EXPECT_EQ(norm_max(field.component(0)), 0);
    EXPECT_EQ(sum(field.component(1)), 301 * 20 * (150 + 11 + 2));
    EXPECT_EQ(maximum(field).position, (Index{300, 19, 0}));
}

TEST(Formulas, RepeatValuesOnlyAlongAxesThatTheyIgnore) {
    Field<double> field(Layout(test_context(), {.cells = {5, 19, 35}, .upper = {5, 19, 35}}));
    for_each_index(Box{{}, Index::all(1)}, [&](Index uses) {
        evaluate(field, Expression(std::string("7") + (uses.x ? "+x" : "") + (uses.y ? "+8*y" : "") +
                                   (uses.z ? "+200*z" : "")));
        const Box all = field.layout().domain().box();
        const std::vector<double> values = gather(field, all);
        for_each_index(values.empty() ? Box{} : all, [&](Index at) {
            ASSERT_EQ(values[Placement::dense(all).offset(at)],
                      7 + uses.x * (at.x + 0.5) + uses.y * 8 * (at.y + 0.5) + uses.z * 200 * (at.z + 0.5));
        });
    });
}

}  // namespace
}  // namespace boxfield
