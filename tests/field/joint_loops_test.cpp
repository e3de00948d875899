#include "boxfield/field/joint_loops.hpp"

#include "boxfield/exchange/neighbours.hpp"
#include "boxfield/field/recording.hpp"
#include "harness/refusal.hpp"
#include "harness/snapshot.hpp"
#include "harness/trial.hpp"

using namespace boxfield;

namespace {

// It adds, so that a point visited twice shows.
struct AddWeighted {
    double weight;

    template <class T>
    BF_HOST_DEVICE void operator()(View<T> to, View<const double> from, int i, int j, int k) const {
        to(i, j, k) += static_cast<T>(weight * from(i, j, k));
    }
};

struct IgnoreNeighbours {
    BF_HOST_DEVICE void operator()(Neighbours<double, Star<1>> /*u*/, int /*i*/, int /*j*/, int /*k*/) const {}
};

TEST(JointLoops, VisitEachPointOfEachCentringOnceInOneLaunch) {
    for_each_trial(60, [](Trial& trial) {
        const Layout layout = trial.layout();
        Field<double> from(layout, {.ghosts = 1, .centring = Centring::node(), .memory = trial.memory});
        Field<double> first(layout, trial.options(1));
        Field<int> second(layout, trial.options(1));
        const Snapshot added = randomise(from, trial);
        Snapshot expected[] = {randomise(first, trial), randomise(second, trial)};
        const LoopOptions options{.grow = layout.domain().on_used_axes(trial.between({}, Index::all(1))),
                                  .block_size = trial.pick({64, 128, 256})};
        const auto add = [&] {
            run_together("add", options, loop(write(first), read(from), AddWeighted{1}),
                         loop(write(second), read(from), AddWeighted{2}));
        };
        EXPECT_EQ(count_during(trial.context, add).launches, layout.local_count() > 0 ? 1 : 0);
        constexpr int replays = 3;
        Recording recorded("add again", trial.context, {first, second}, add);
        for (int replay = 0; replay < replays; ++replay) recorded.replay({first, second});

        for (const int n : {0, 1}) {
            const auto expect = [&](const Point& p) { expected[n][p] += (1 + replays) * (n + 1) * added[p]; };
            expected[n].for_each(options.grow, expect, {0, 1});
        }
        EXPECT_TRUE(expected[0].matches(first));
        EXPECT_TRUE(expected[1].matches(second));
    });
}

TEST(JointLoops, RefuseLoopsThatCannotRunSideBySide) {
    Field<double> u(small_cube(), {.ghosts = 1});
    Field<double> v = like(u);
    Field<double> w = like(u);
    Field<double> elsewhere(small_cube(8));
    Field<double> also_elsewhere = like(elsewhere);
    const auto beside_first = [&](const auto& second) {
        run_together("pair", loop(write(u), read(v), AddWeighted{1}), second);
    };
    const auto add_beside_first = [&](Field<double>& to, const Field<double>& from) {
        beside_first(loop(write(to), read(from), AddWeighted{1}));
    };
    EXPECT_TRUE(refuses("loop 1 writes data that loop 2 uses", [&] { add_beside_first(w, u); }));
    EXPECT_TRUE(refuses("loop 1 writes data that loop 2 uses", [&] { add_beside_first(u, w); }));
    EXPECT_TRUE(refuses("loop 2 writes data that loop 1 uses", [&] { add_beside_first(v, w); }));
    EXPECT_TRUE(refuses("another layout", [&] { add_beside_first(elsewhere, also_elsewhere); }));
    EXPECT_TRUE(refuses("neighbours", [&] { beside_first(loop(neighbours(v, star<1>), IgnoreNeighbours{})); }));
}

}  // namespace
