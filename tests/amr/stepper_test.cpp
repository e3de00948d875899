#include "boxfield/amr/stepper.hpp"

#include <cmath>
#include <numbers>

#include "amr/samples.hpp"
#include "boxfield/amr/composite.hpp"
#include "boxfield/device/scopes.hpp"
#include "boxfield/exchange/ghosts.hpp"
#include "boxfield/field/algebra.hpp"
#include "boxfield/field/loops.hpp"
#include "boxfield/field/reductions.hpp"
#include "harness/gtest.hpp"
#include "harness/refusal.hpp"

using namespace boxfield;
using namespace amr_samples;

namespace stepper_test {

/// The mean of the cells at a face, or around an edge; nothing on a wall.
struct MeanAround {
    static constexpr int column_height = no_column;

    Index nodal;
    Box off_walls;

    BF_INLINE void operator()(View<double> mean, View<const double> u, int i, int j, int k) const {
        const Index at{i, j, k};
        mean(at) = off_walls.contains(at) ? 0.5 * (u(at) + u(at - nodal)) : 0;
    }
};

struct SubtractDifference {
    static constexpr int column_height = no_column;

    Index step;
    double scale;

    BF_INLINE void operator()(View<double> out, View<const double> flux, int i, int j, int k) const {
        out(i, j, k) -= scale * (flux(Index{i, j, k} + step) - flux(i, j, k));
    }
};

/// du/dt = -div(u, u, u) between closed walls, and db/dt = -curl(u, u, u), refined in places that change at random.
class Drift : public LevelPhysics {
public:
    Drift(const Context& context, const Grids& grids, const StepperOptions& options, double contrast = 1)
        : stepper(context, grids.domain, grids.options, options, *this), contrast_(contrast) {
        stepper.initialise();
    }

    void initialise_level(Field<double>& u, int /*level*/) override {
        set_values(u, [&](Index at, int n) { return 2 + contrast_ * wave(u, at, n); });
    }

    void initialise_faces(FaceField& faces, int /*level*/) override {
        EdgeField potential = make_edge_field(faces[0].layout());
        // Constant along each edge, so that coarse faces are the means of fine ones.
        for (int axis = 0; axis < std::ssize(potential); ++axis) {
            Field<double>& part = potential[axis];
            set_values(part, [&](Index at, int) { return wave(part, at * part.centring().nodal, axis, true); });
        }
        subtract_curl(faces, 0.1, potential);
    }

    void tag(Field<int>& tags, const Field<double>& /*u*/, int /*level*/) override {
        set_values(tags, [&](Index cell, int) { return is_tagged(tags.layout().domain(), cell, seed); });
        ++regrids;
    }

    double stable_step(const Field<double>& u, int /*level*/, double /*time*/) override {
        const Domain& domain = u.layout().domain();
        return 0.1 / (1 / domain.cell_size(0) + 1 / domain.cell_size(1) + 1 / domain.cell_size(2));
    }

    void advance_stage(const Stage& stage) override {
        const Domain& domain = stage.in.layout().domain();
        FaceField fluxes = make_face_field(stage.in.layout(), {.components = stage.in.components()});
        linear_combination(stage.out, stage.keep, stage.start, 1 - stage.keep, stage.in);
        for (int axis = 0; axis < domain.dimension(); ++axis) {
            set_means(fluxes[axis], stage.in);
            for_each_component(
                "update", write(stage.out), read(fluxes[axis]),
                SubtractDifference{Index::along(axis), (1 - stage.keep) * stage.dt / domain.cell_size(axis)});
        }
        for (const FluxFeed& feed : stage.feeds) feed.add(fluxes);
        if (stage.faces == nullptr) return;
        EdgeField edges = make_edge_field(stage.in.layout());
        for (Field<double>& part : edges) set_means(part, stage.in.component(0));
        constrained_transport(stage, edges);
    }

    void step() {
        seed = scramble(seed);
        const double dt = stepper.time_step(time_);
        stepper.advance(time_, dt);
        time_ += dt;
    }

    [[nodiscard]] double total() const {
        Levels levels;
        for (int level = 0; level < stepper.levels(); ++level) levels.emplace_back(stepper.cells(level));
        return integral(levels);
    }

    [[nodiscard]] std::vector<std::uint64_t> checksums() const {
        std::vector<std::uint64_t> all;
        for (int level = 0; level < stepper.levels(); ++level) {
            all.push_back(checksum(stepper.cells(level)));
            for (const Field<double>& part : stepper.faces(level)) all.push_back(checksum(part));
        }
        return all;
    }

    std::uint64_t seed = 1;
    int regrids = 0;
    Stepper stepper;

private:
    static double wave(const AnyField& field, Index at, int phase, bool on_nodes_only = false) {
        const Domain& domain = field.layout().domain();
        const Position position = position_of(field, wrapped(domain, at));
        double value = 1;
        for (int axis = 0; axis < domain.dimension(); ++axis) {
            if (on_nodes_only && field.centring().nodal[axis] == 0) continue;
            value *= std::sin(2 * std::numbers::pi * position[axis] / domain.upper[axis] + phase + axis);
        }
        return value;
    }

    void set_means(Field<double>& means, const Field<double>& u) const {
        const Index nodal = means.centring().nodal;
        const Box inside = detail::WallFinder(u.layout().domain(), means.centring()).inside;
        for_each_component("means", write(means), read(u),
                           MeanAround{nodal, contrast_ != 0 ? grow(inside, -nodal) : inside});
    }

    double contrast_;
    double time_ = 0;
};

StepperOptions random_stepping(Random& random) {
    return {.components = random.between(1, 2),
            .ghosts = random.between(1, 3),
            .walls = Wall::reflect_even(),
            .stages = random.between(1, 3),
            .subcycle = !random.one_in(4),
            .regrid_intervals = {random.between(1, 2), random.between(1, 3)},
            .has_faces = true};
}

TEST(Stepper, KeepsTotalsAndDivergenceWithTheBitsOfOneRank) {
    for_each_trial(14, [](Trial& trial) {
        const bool on_device = trial.memory == Memory::device;
        const ScopedDeviceLaunches where(trial.context.device(), on_device);
        Grids grids = random_grids(trial, 2);
        if (grids.domain.dimension() == 3) grids.options.max_level = 1;
        const StepperOptions options = random_stepping(trial);
        Drift drift(trial.context, grids, options);
        const double total = drift.total();
        for (int step = 0; step < 3; ++step) {
            drift.step();
            EXPECT_NEAR(drift.total(), total, 1e-14 * total);
            for (int level = 0; level < drift.stepper.levels(); ++level) {
                EXPECT_LT(largest_divergence(drift.stepper.faces(level)), 1e-12)
                    << "level " << level << ", step " << step;
            }
        }
        if (trial.context.ranks() == 1) return;
        Drift serial(Context(MPI_COMM_SELF, {.device = on_device ? DeviceChoice::gpu : DeviceChoice::host}), grids,
                     options);
        for (int step = 0; step < 3; ++step) serial.step();
        EXPECT_EQ(drift.checksums(), serial.checksums());
    });
}

const Grids square{{.cells = {16, 16}, .periodic = {true, true}},
                   {.max_level = 2, .levels = {{.max_box_size = 16, .blocking_factor = 4}}}};

TEST(Stepper, LosesBothWithoutReflux) {
    Drift drift(test_context(), square, {.reflux = false, .has_faces = true});
    const double total = drift.total();
    drift.step();
    EXPECT_GT(std::abs(drift.total() - total), 1e-8);
    EXPECT_GT(largest_divergence(drift.stepper.faces(0)), 1e-6);
}

TEST(Stepper, KeepsAConstant) {
    Drift drift(test_context(), square, {.stages = 3, .regrid_intervals = {1}}, /*contrast=*/0);
    for (int step = 0; step < 3; ++step) drift.step();
    ASSERT_EQ(drift.stepper.levels(), 3);
    for (int level = 0; level < 3; ++level) {
        EXPECT_NEAR(minimum(drift.stepper.cells(level)).value, 2, 1e-14);
        EXPECT_NEAR(maximum(drift.stepper.cells(level)).value, 2, 1e-14);
    }
}

TEST(Stepper, MemoryStaysFlatOverAThousandRegrids) {
    const Grids line{{.cells = {64}, .periodic = {true}}, square.options};
    const Context context;
    Drift drift(context, line, {.stages = 2, .regrid_intervals = {1}});
    std::size_t most[2] = {};
    const int regrids = context.ranks() == 1 ? 1000 : 200;
    // Level 0 tags two levels in each of its steps, and level 1 tags one.
    while (drift.regrids < regrids * 3 / 2) {
        drift.step();
        std::size_t& peak = most[drift.regrids < regrids / 2 ? 0 : 1];
        peak = std::max(peak, context.device().memory_use(Memory::automatic).in_use);
    }
    EXPECT_LT(most[1], 1.5 * most[0]);
}

/// du/dt = u everywhere, so a fine ghost should hold what the fine cells hold at every stage.
struct Growth : LevelPhysics {
    double largest_mismatch = 0;

    void initialise_level(Field<double>& u, int /*level*/) override { fill(u, 1); }
    double stable_step(const Field<double>& /*u*/, int /*level*/, double /*time*/) override { return 1; }
    void advance_stage(const Stage& stage) override {
        const double inside = maximum(stage.in).value;
        for_each_value(stage.in, stage.in.ghosts(), [&](Index, int, double value) {
            largest_mismatch = std::max(largest_mismatch, std::abs(value - inside));
        });
        linear_combination(stage.out, stage.keep, stage.start, (1 - stage.keep) * (1 + stage.dt), stage.in);
    }
};

TEST(Stepper, GivesEachStageCoarseDataOfItsOwnTime) {
    const auto mismatch = [](int stages, int ratio, bool subcycle, double dt) {
        Growth growth;
        Stepper stepper(test_context(), {.cells = {16}, .periodic = {true}},
                        {.max_level = 1, .levels = {{.ratio = ratio}}, .fixed = {{1, {{8}, {15}}}}},
                        {.stages = stages, .subcycle = subcycle, .reflux = false}, growth);
        stepper.initialise();
        EXPECT_EQ(stepper.advance(0, dt), 16 + 8 * (subcycle ? ratio : 1));
        return test_context().communicator().max(growth.largest_mismatch);
    };
    for (const int stages : {2, 3}) {
        for (const int ratio : {2, 4}) {
            EXPECT_GT(mismatch(stages, ratio, true, 0.02) / mismatch(stages, ratio, true, 0.01), 7.5);
        }
    }
    EXPECT_LT(mismatch(1, 4, true, 0.01), 1e-4);
    EXPECT_EQ(mismatch(2, 2, false, 0.1), 0);
}

/// A stencil writes the ghosts of the field that it reads, by its own walls.
struct TaggedWithOtherWalls : Growth {
    void tag(Field<int>& /*tags*/, const Field<double>& /*u*/, int level) override {
        fill_ghosts(stepper->cells(level), {.walls = Wall::reflect_odd()});
    }

    const Stepper* stepper = nullptr;
};

TEST(Stepper, GivesTheStageAfterARegridItsOwnWalls) {
    TaggedWithOtherWalls physics;
    Stepper stepper(test_context(), {.cells = {16}}, {.max_level = 1},
                    {.walls = Wall::reflect_even(), .regrid_intervals = {1}}, physics);
    physics.stepper = &stepper;
    stepper.initialise();
    for (const double time : {0.0, 0.1}) stepper.advance(time, 0.1);
    EXPECT_EQ(physics.largest_mismatch, 0);
}

TEST(Stepper, RefusesAWallWithoutARule) {
    Growth growth;
    Walls walls;
    walls.set(1, Side::low, Wall::reflect_even()).set(1, Side::high, Wall::reflect_odd(), {.first = 0, .count = 1});
    EXPECT_TRUE(refuses("y is not periodic, but walls has no rule for component 1 on its high side", [&] {
        const Stepper stepper(test_context(), {.cells = {8, 8}, .periodic = {true}}, {},
                              {.components = 2, .walls = walls}, growth);
    }));
}

TEST(Stepper, RefusesALevelThatIsNotThere) {
    Growth growth;
    Stepper stepper(test_context(), {.cells = {16}, .periodic = {true}}, {.max_level = 1}, {}, growth);
    stepper.initialise();
    EXPECT_TRUE(refuses("level 1 does not exist", [&] { static_cast<void>(stepper.cells(1)); }));
}

TEST(Stepper, RefusesAStageThatFeedsNoFluxes) {
    Growth growth;
    Stepper stepper(test_context(), {.cells = {16}, .periodic = {true}}, {.max_level = 1, .fixed = {{1, {{8}, {15}}}}},
                    {}, growth);
    stepper.initialise();
    EXPECT_TRUE(refuses("left a feed of level 0 without fluxes", [&] { stepper.advance(0, 0.1); }));
}

struct TaggedAtThreeQuarters : Growth {
    void tag(Field<int>& tags, const Field<double>& /*u*/, int level) override {
        set_values(tags, [&](Index cell, int) { return cell.x == 48 << level; });
    }
};

TEST(Stepper, StartsWithTagsOnTheFinestLevelBesideAFixedRegion) {
    TaggedAtThreeQuarters physics;
    Stepper stepper(test_context(), {.cells = {64}, .periodic = {true}}, {.max_level = 3, .fixed = {{3, {{64}, {71}}}}},
                    {}, physics);
    stepper.initialise();
    EXPECT_TRUE(covers(stepper.hierarchy().layout(3), {64}));
    EXPECT_TRUE(covers(stepper.hierarchy().layout(3), {48 << 3}));
}

}  // namespace stepper_test
