#include <cmath>
#include <random>

#include "boxfield/io/plot_file.hpp"
#include "boxfield/io/stored_file.hpp"
#include "fixtures.hpp"

namespace boxfield::test {
namespace {

/// Runs `work` on a context of the first `ranks` ranks, or of all if there are fewer.
void on_ranks(int ranks, FunctionRef<void(const Context&)> work) {
    const Context& all = test_context();
    MPI_Comm some = MPI_COMM_NULL;
    MPI_Comm_split(all.communicator().native(), all.rank() < ranks ? 0 : MPI_UNDEFINED, 0, &some);
    if (some != MPI_COMM_NULL) {
        work(Context(some));
        MPI_Comm_free(&some);
    }
    all.communicator().barrier();
}

template <class T>
void expect_round_trip(const Layout& written, const Layout& read, const FieldOptions& options) {
    const Scratch scratch;
    Field<T> original(written, options);
    set_values(original);
    write_checkpoint(scratch / "state.h5", {{"u", original}});
    Field<T> restored(read, options);
    read_checkpoint(scratch / "state.h5", {{"u", restored}});
    EXPECT_EQ(count_wrong(restored), 0);
}

TEST(Checkpoint, RestoresRandomFieldsOnAnyCut) {
    std::mt19937 random(5);
    const auto draw = [&](int low, int high) { return low + static_cast<int>(random() % (high - low + 1)); };
    constexpr std::array round_trips{expect_round_trip<float>, expect_round_trip<double>,
                                     expect_round_trip<std::int32_t>, expect_round_trip<std::int64_t>};
    for (int trial = 0; trial < 24; ++trial) {
        SCOPED_TRACE(trial);
        Domain domain;
        FieldOptions options{.components = draw(1, 3), .ghosts = draw(0, 2)};
        for (int axis = 0; axis <= trial % 3; ++axis) {
            domain.cells[axis] = draw(1, 20);
            domain.first[axis] = draw(-9, 9);
            options.centring.nodal[axis] = draw(0, 1);
        }
        const auto cut = [&] {
            return Layout(test_context(), domain, ChopOptions{.max_box_size = {draw(2, 12), draw(2, 12), draw(2, 12)}});
        };
        const Layout written = cut();
        round_trips.at(trial % 4)(written, cut(), options);
    }
}

TEST(Checkpoint, RestoresBoxesOfManyBlocks) {
    // Blocks are whole planes in the first, whole rows in the second, and parts of a row in the third.
    for (const Index cells : {Index{70, 70, 70}, Index{400, 400, 2}, Index{300'000, 2, 1}}) {
        const Domain domain{.cells = {cells.x, cells.y, cells.z}};
        const Layout whole(test_context(), domain, {domain.box()});
        const Layout cut(test_context(), domain, ChopOptions{.max_box_size = {cells.x / 3, 33, 33}});
        const FieldOptions options{.components = 2, .centring = Centring::face(0)};
        expect_round_trip<double>(whole, whole, options);
        expect_round_trip<double>(whole, cut, options);
        expect_round_trip<double>(cut, whole, options);
    }
}

TEST(Checkpoint, IsReadOnOtherRankCounts) {
    const Scratch scratch;
    on_ranks(4, [&](const Context& context) {
        MixedState state(context, 2);
        state.set_all();
        state.write(scratch / "state.h5");
    });
    for (const int ranks : {1, 3, 7}) {
        on_ranks(ranks, [&](const Context& context) {
            for (const int max_box_size : {2, 3, 8}) {
                MixedState state(context, max_box_size);
                state.read(scratch / "state.h5");
                EXPECT_EQ(state.count_wrong(), 0) << ranks << " ranks, boxes of " << max_box_size;
            }
        });
    }
}

TEST(Checkpoint, OfVersion1StillOpens) {
    MixedState state(test_context());
    const Checkpoint checkpoint(test_context(), VERSION_1_CHECKPOINT);
    checkpoint.verify();
    EXPECT_EQ(checkpoint.stamp(), MixedState::stamp());
    EXPECT_EQ(checkpoint.levels(), 2);
    EXPECT_EQ(checkpoint.field("velocity", 1).boxes, state.fine.boxes().all());
    EXPECT_EQ(checkpoint.field("velocity", 1).components, (std::vector<std::string>{"vx", "vy"}));
    state.read(VERSION_1_CHECKPOINT);
    EXPECT_EQ(state.count_wrong(), 0);
}

TEST(Checkpoint, KeepsAnyMetadataExactly) {
    const Scratch scratch;
    const Field<double> nothing(Layout(test_context(), {.cells = {4}}, std::vector<Box>{}));
    Stamp stamp{.inputs = std::string(3'000'000, 'x')};
    stamp.metadata = {{"empty", ""},
                      {"zeros", std::string("a\0b\0", 4)},
                      {"none", std::vector<double>{}},
                      {"one", std::vector{2.5}},
                      {"größe, in m", -0.0},
                      {"long", std::vector<std::int64_t>(100'000, 3)}};
    for (int key = 0; key < 40; ++key) stamp.metadata.set(std::to_string(key), key);
    write_checkpoint(scratch / "state.h5", {{"u", nothing, 10}, {"u", nothing, 2}}, stamp);

    const Checkpoint checkpoint(test_context(), scratch / "state.h5");
    checkpoint.verify();
    const Metadata& metadata = checkpoint.stamp().metadata;
    EXPECT_TRUE(checkpoint.stamp() == stamp);
    EXPECT_TRUE(std::signbit(metadata.get<double>("größe, in m")));
    EXPECT_TRUE(refuses<InputError>("has no 'dt'", [&] { (void)metadata.get<double>("dt"); }));
    EXPECT_TRUE(refuses<InputError>("is an integer, not a real", [&] { (void)metadata.get<double>("1"); }));
}

TEST(Checkpoint, GivesEachBoxItsOwnValuesOnSharedFaces) {
    const Scratch scratch;
    const Layout layout(test_context(), {.cells = {6}}, ChopOptions{.max_box_size = 2});
    Field<double> original(layout, {.centring = Centring::face(0)});
    Field<double> restored = like(original);
    // Counting the points as they are visited gives a shared point another value in each box.
    const auto counter = [] { return [count = 0](Index, int) mutable { return ++count; }; };
    set_values(original, counter());
    write_checkpoint(scratch / "state.h5", {{"u", original}});
    read_checkpoint(scratch / "state.h5", {{"u", restored}});
    EXPECT_EQ(count_wrong(restored, counter()), 0);
}

TEST(Checkpoint, RefusesFieldsThatDoNotMatch) {
    const Scratch scratch;
    const Domain domain{.cells = {8, 8}};
    const Layout half(test_context(), domain, {Box::of_size({4, 8, 1})});
    const Field<double> stored(half);
    write_checkpoint(scratch / "state.h5", {{"u", stored}});
    const Checkpoint checkpoint(test_context(), scratch / "state.h5");
    const auto refuses = [&](const std::string& cause, auto field, const std::string& name = "u") {
        set_values(field);
        EXPECT_TRUE(fails_with<InputError>(cause, [&] { checkpoint.read(name, field); }));
        EXPECT_EQ(count_wrong(field), 0) << cause;
    };
    for (const Domain& other :
         {Domain{.cells = {8, 9}}, Domain{.cells = {8, 8, 1}}, Domain{.cells = {8, 8}, .periodic = {true}},
          Domain{.cells = {8, 8}, .upper = {std::nextafter(1.0, 2), 1, 1}}}) {
        refuses("another domain", Field<double>(Layout(test_context(), other, half.boxes().all())));
    }
    refuses("another element type", Field<float>(half));
    refuses("another centring", Field<double>(half, {.centring = Centring::face(0)}));
    refuses("another number of components", Field<double>(half, {.components = 2}));
    refuses("does not hold all the cells", Field<double>(Layout(test_context(), domain, {domain.box()})));
    refuses("has no field 'v' on level 0, only 'u'", Field<double>(half), "v");
}

TEST(Writers, RefuseWhatTheirFilesCannotHold) {
    const Scratch scratch;
    const MixedState state(test_context());
    const Field<double> cut_otherwise(MixedState(test_context(), 2).coarse);
    const Field<double> elsewhere(Layout(test_context(), {.cells = {16, 8}}, ChopOptions{.max_box_size = 8}));
    const auto checkpoint_refuses = [&](const std::string& cause, std::vector<NamedField> fields, Stamp stamp = {}) {
        EXPECT_TRUE(fails_with<ArgumentError>(cause, [&] { write_checkpoint(scratch / "out.h5", fields, stamp); }));
    };
    checkpoint_refuses("'a/b' cannot name a field", {{"a/b", state.flux}});
    checkpoint_refuses("'' cannot name a component", {{"a", state.flux, 0, {""}}});
    checkpoint_refuses("'.' cannot name an item", {{"a", state.flux}}, {.metadata = {{".", 1}}});
    checkpoint_refuses("names a field twice", {{"a", state.flux}, {"a", state.labels}});
    checkpoint_refuses("2 components, but 1 names", {{"a", state.velocity, 0, {"x"}}});

    const auto plot_refuses = [&](const std::string& cause, std::vector<NamedField> fields) {
        EXPECT_TRUE(fails_with<ArgumentError>(cause, [&] { write_plot_file(scratch / "out.h5", fields); }));
    };
    plot_refuses("not cell-centred", {{"a", state.flux}});
    plot_refuses("the level before it is missing", {{"a", state.tags, 1}});
    plot_refuses("its layout", {{"a", state.velocity}, {"b", cut_otherwise}});
    plot_refuses("its domain", {{"a", cut_otherwise}, {"a", elsewhere, 1}});
    plot_refuses("the components of level 0", {{"a", cut_otherwise}, {"b", state.tags, 1}});
    EXPECT_TRUE(scratch.names().empty());
}

TEST(PlotFile, HoldsBoxesOfManyBlocksAndFieldsOfAnyType) {
    const Scratch scratch;
    const Layout layout(test_context(), {.cells = {100, 60, 60}},
                        {Box{{0, 0, 0}, {89, 59, 59}}, Box{{90, 0, 0}, {99, 59, 59}}});
    Field<double> pair(layout, {.components = 2});
    Field<std::int32_t> third(layout);
    set_values(pair);
    set_values(third, [](Index at, int) { return pattern(at, 2); });
    write_plot_file(scratch / "plot.h5", {{"pair", pair}, {"third", third}}, {}, {.single_precision = true});

    const StoredFile file(scratch / "plot.h5");
    EXPECT_EQ(file.fields().at(0).components, (std::vector<std::string>{"pair_0", "pair_1", "third"}));
    std::int64_t right = 0;
    file.read(file.fields()[0], [&](const StoredValues& part) {
        const float* next = std::get<std::span<const float>>(part.values).data();
        for_each_index(part.region, [&](Index at) { right += *next++ == pattern(at, part.component); });
    });
    EXPECT_EQ(right, 3 * 100 * 60 * 60);
}

}  // namespace
}  // namespace boxfield::test
