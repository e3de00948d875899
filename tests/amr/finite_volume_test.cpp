#include "boxfield/amr/finite_volume.hpp"

#include <algorithm>
#include <limits>

#include "boxfield/device/arithmetic.hpp"
#include "boxfield/device/run_on_device.hpp"
#include "boxfield/field/loops.hpp"
#include "harness/refusal.hpp"
#include "harness/snapshot.hpp"
#include "harness/trial.hpp"

// All values are small whole numbers or halves, so the oracle's order of additions does not matter.

namespace boxfield {
namespace {

using FluxPair = std::array<double, 2>;

/// Reads diagonally from a view of its own.
struct DiagonalFlux {
    Views<const double> weights;

    template <int Axis>
    BF_INLINE std::array<double, 1> operator()(AxisConstant<Axis> /*axis*/, int box, Index face) const {
        return {(Axis + 1) * weights[box](face) + 3 * weights[box](face - Index::all(1))};
    }
};

/// Has every optional part, and reads the farthest cells that it may.
struct CompleteScheme {
    static constexpr int reach = 2;
    using Reducer = Max<double>;

    BF_INLINE static std::array<double, 3> prepare(int /*box*/, Index cell, const FluxPair& state) {
        return {state[0], state[1] + cell.x, state[0] - state[1]};
    }

    template <class Cells>
    BF_INLINE TrialFlux<2> operator()(int axis, int /*box*/, Index face, const Cells& cells) const {
        const Index normal = Index::along(axis);
        const Index sideways = Index::all(1) - normal;
        return {{cells(-normal - normal - sideways)[0] + 2 * cells(normal + sideways)[1], cells(-normal)[2] + face.x},
                cells({})[0] > cells(-normal)[1] - face.x};
    }

    template <class Cells>
    BF_INLINE static FluxPair fallback(int axis, int /*box*/, Index /*face*/, const Cells& cells) {
        return {cells(Index::along(axis))[2], 7.0 + axis};
    }

    BF_INLINE static FluxPair add_sources(int /*box*/, Index cell, const FluxPair& before, const FluxPair& after) {
        return {after[0] + before[1], 2 * after[1] - cell.x};
    }

    BF_INLINE static double measure(int /*box*/, Index /*cell*/, const FluxPair& state) { return state[0] - state[1]; }
};

/// `advance_finite_volume` must not take this for a scheme without sources.
struct MistypedSources {
    template <class State>
    State add_sources(State after);
};
static_assert(!detail::LacksSources<MistypedSources> && !detail::HasSources<2, MistypedSources>);
static_assert(detail::LacksSources<DiagonalFlux> && detail::LacksMeasure<DiagonalFlux>);
static_assert(!detail::LacksPrepare<CompleteScheme> && !detail::LacksMeasure<CompleteScheme>);

/// Random fields for a stage. In half of the trials it works in place.
struct RandomStage {
    Layout layout;
    Field<double> in;
    Field<double> start;
    Field<double> separate;
    Snapshot in_values;
    Snapshot start_values;
    Field<double>& out;
    Snapshot expected;
    double keep;
    double dt = 1;

    RandomStage(Trial& trial, int components)
        : layout(trial.layout()),
          in(layout, {.components = components, .ghosts = trial.between(2, 3), .memory = trial.memory}),
          start(layout, {.components = components, .ghosts = trial.between(0, 2), .memory = trial.memory}),
          separate(layout, {.components = components, .ghosts = 1, .memory = trial.memory}),
          in_values(randomise(in, trial)),
          start_values(randomise(start, trial)),
          out(trial.one_in(2) ? start : separate),
          expected(&out == &start ? start_values : randomise(separate, trial)),
          keep(trial.pick({0.0, 0.5, 0.75})) {
        for (int axis = 0; axis < layout.domain().dimension(); ++axis) dt *= layout.domain().cell_size(axis);
    }

    [[nodiscard]] Stage stage(bool is_last) const {
        return {.dt = dt, .is_last = is_last, .keep = keep, .in = in, .start = start, .out = out};
    }

    /// `flux(axis, face)` is that of the point's box and component.
    [[nodiscard]] double advanced(const Point& point, FunctionRef<double(int, Index)> flux) const {
        double value = in_values[point];
        for (int axis = 0; axis < layout.domain().dimension(); ++axis) {
            value -= dt / layout.domain().cell_size(axis) *
                     (flux(axis, point.at + Index::along(axis)) - flux(axis, point.at));
        }
        return value;
    }

    void expect(const Point& point, double value) { expected[point] = keep * start_values[point] + (1 - keep) * value; }
};

FluxPair pair_at(const Snapshot& values, int box, Index cell) {
    const Index stored = values.domain().on_used_axes(cell);
    return {values[{box, stored, 0}], values[{box, stored, 1}]};
}

FluxPair complete_flux(const Snapshot& values, int axis, int box, Index face) {
    const auto cells = [&](Index offset) {
        return CompleteScheme::prepare(box, face + offset, pair_at(values, box, face + offset));
    };
    const TrialFlux<2> trial = CompleteScheme{}(axis, box, face, cells);
    return trial.accepted ? trial.flux : CompleteScheme::fallback(axis, box, face, cells);
}

TEST(FiniteVolume, APlainFluxGivesItsDivergence) {
    for_each_trial(40, [](Trial& trial) {
        RandomStage fields(trial, 1);
        Field<double> weights(fields.layout, {.ghosts = 1, .memory = trial.memory});
        const Snapshot weight = randomise(weights, trial);
        advance_finite_volume<1>("plain", fields.stage(true), DiagonalFlux{std::as_const(weights).views()});

        fields.expected.for_each({}, [&](const Point& point) {
            fields.expect(point, fields.advanced(point, [&](int axis, Index face) {
                const Around around{weight, {point.box, face}};
                return (axis + 1) * around({}) + 3 * around(Index::all(-1));
            }));
        });
        EXPECT_TRUE(fields.expected.matches(fields.out));
    });
}

TEST(FiniteVolume, PreparesFallsBackAddsSourcesAndMeasures) {
    for_each_trial(40, [](Trial& trial) {
        RandomStage fields(trial, 2);
        const bool is_last = !trial.one_in(4);
        const auto measured = advance_finite_volume<2>("complete", fields.stage(is_last), CompleteScheme{});

        double largest = -std::numeric_limits<double>::infinity();
        const auto expect_cell = [&](const Point& first) {
            FluxPair after{};
            for (const int n : {0, 1}) {
                after[n] = fields.advanced({first.box, first.at, n}, [&](int axis, Index face) {
                    return complete_flux(fields.in_values, axis, first.box, face)[n];
                });
            }
            after = CompleteScheme::add_sources(0, first.at, pair_at(fields.in_values, first.box, first.at), after);
            for (const int n : {0, 1}) fields.expect({first.box, first.at, n}, after[n]);
            largest = std::max(largest, CompleteScheme::measure(0, {}, pair_at(fields.expected, first.box, first.at)));
        };
        fields.expected.for_each({}, expect_cell, {0, 1});
        EXPECT_TRUE(fields.expected.matches(fields.out));
        ASSERT_EQ(measured.has_value(), is_last);
        EXPECT_EQ(measured ? measured->get() : largest, largest);
    });
}

struct StoreSingleFaces {
    detail::SingleFaceFlux<2, CompleteScheme> flux;
    int axis;

    BF_INLINE void operator()(View<double> out, int box, int i, int j, int k) const {
        const FluxPair value = flux(axis, box, {i, j, k});
        for (int n = 0; n < 2; ++n) out(i, j, k, n) = value[n];
    }
};

TEST(FiniteVolume, RegistersGetTheFluxOfTheUpdate) {
    for_each_trial(12, [](Trial& trial) {
        RandomStage fields(trial, 2);
        const int axis = trial.between(0, fields.layout.domain().dimension() - 1);
        for_each_cell("single faces", write(fields.out), box_number(fields.out),
                      StoreSingleFaces{{{}, std::as_const(fields.in).views()}, axis});
        fields.expected.for_each({}, [&](const Point& point) {
            fields.expected[point] = complete_flux(fields.in_values, axis, point.box, point.at)[point.component];
        });
        EXPECT_TRUE(fields.expected.matches(fields.out));
    });
}

TEST(FiniteVolume, RefusesFieldsThatDoNotFit) {
    const Layout layout = small_cube();
    const auto advance = [](const Field<double>& in, const Field<double>& start, Field<double>& out) {
        advance_finite_volume<2>("step", {.dt = 1, .in = in, .start = start, .out = out}, CompleteScheme{});
    };
    Field<double> u(layout, {.components = 2, .ghosts = 2});
    Field<double> thin(layout, {.components = 2, .ghosts = 1});
    Field<double> wide(layout, {.components = 3, .ghosts = 2});
    Field<double> other_wide = like(wide);
    Field<double> elsewhere(small_cube(8), u.options());
    Field<double> last_two = wide.slice({1, 2});
    EXPECT_TRUE(refuses("shares its data with in", [&] { advance(u, u, u); }));
    EXPECT_TRUE(refuses("reach", [&] { advance(thin, thin, u); }));
    EXPECT_TRUE(refuses("the flux has 2 components", [&] { advance(wide, wide, other_wide); }));
    EXPECT_TRUE(refuses("layout", [&] { advance(u, u, elsewhere); }));
    EXPECT_TRUE(refuses("some of its components", [&] { advance(u, wide.slice({0, 2}), last_two); }));
}

struct WorstReciprocal {
    BF_INLINE double operator()() const {
        double worst = 0;
        for (int step = 0; step < 20000; ++step) {
            const double x = ldexp(1 + step * 0.6180339887498949, step % 1800 - 900);
            worst = fmax(worst, fabs(reciprocal(x) / (1 / x) - 1));
            worst = fmax(worst, fabs(reciprocal_root(x) / (1 / sqrt(x)) - 1));
            if (reciprocal(-x) != -reciprocal(x)) return 1;
        }
        return worst;
    }
};

TEST(Reciprocals, AreWithinRoundingOnADevice) {
    Device& device = test_context().device();
    if (!device.has_gpu()) GTEST_SKIP() << "the host divides";
    EXPECT_LE(run_on_device(device, WorstReciprocal{}), 2 * std::numeric_limits<double>::epsilon());
}

TEST(Sheet, FindsTheRowOfEveryPoint) {
    for (int width = 1; width <= 128; ++width) {
        const Sheet sheet(width, 4096 / width);
        for (int at = 0; at < sheet.count(); ++at) ASSERT_EQ(sheet.row_of(at), at / width) << width;
    }
}

}  // namespace
}  // namespace boxfield
