#include <dlfcn.h>
#include <hdf5.h>
#include <sys/stat.h>
#include <unistd.h>

#include <fstream>
#include <optional>

#include "boxfield/field/algebra.hpp"
#include "boxfield/io/output_path.hpp"
#include "boxfield/io/picture.hpp"
#include "boxfield/io/plot_file.hpp"
#include "boxfield/io/stored_file.hpp"
#include "fixtures.hpp"
#include "harness/file_limits.hpp"

namespace {

/// Watches and spoils the library's calls, through the definitions below, which take the place of MPI's and HDF5's.
struct Spy {
    int writes = 0;
    int arrays = 0;
    /// Returns how many of a write's bytes to let through. MPI is made to report all of them.
    std::function<int(int)> before_write = [](int count) { return count; };
    int sync_result = MPI_SUCCESS;
} spy;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" int MPI_File_write_at(MPI_File file, MPI_Offset offset, const void* data, int count, MPI_Datatype type,
                                 MPI_Status* status) {
    ++spy.writes;
    const int result = PMPI_File_write_at(file, offset, data, spy.before_write(count), type, status);
    MPI_Status_set_elements(status, type, count);
    return result;
}

extern "C" int MPI_File_sync(MPI_File file) {
    return spy.sync_result != MPI_SUCCESS ? spy.sync_result : PMPI_File_sync(file);
}

extern "C" hid_t H5Screate_simple(int rank, const hsize_t* sizes, const hsize_t* limits) {
    ++spy.arrays;
    return reinterpret_cast<decltype(&H5Screate_simple)>(dlsym(RTLD_NEXT, "H5Screate_simple"))(rank, sizes, limits);
}
// NOLINTEND(readability-identifier-naming)

namespace boxfield::test {
namespace {

/// A figure from /proc/self: "VmHWM:" in status, say.
std::int64_t process_figure(const std::string& file, const std::string& label) {
    const std::string text = contents_of("/proc/self/" + file);
    const std::size_t at = text.find(label);
    return at == std::string::npos ? 0 : std::stoll(text.substr(at + label.size()));
}

class Writing : public testing::Test {
protected:
    Writing() {
        set_values(field);
        write_checkpoint(path, {{"u", field}}, {.step = 1});
    }
    ~Writing() override { spy = {}; }

    void write_again() const { write_checkpoint(path, {{"u", field}}, {.step = 2}); }

    void expect_only_the_earlier_file() const {
        EXPECT_EQ(scratch.names(), std::vector<std::string>{"state.h5"});
        const Checkpoint earlier(test_context(), path);
        earlier.verify();
        EXPECT_EQ(earlier.stamp().step, 1);
    }

    Scratch scratch;
    std::string path = scratch / "state.h5";
    Field<double> field{Layout(test_context(), {.cells = {48, 32, 32}}, ChopOptions{.max_box_size = 16}),
                        {.components = 2}};
    bool is_last_rank = test_context().rank() == test_context().ranks() - 1;
};

TEST_F(Writing, TheFinalNameHoldsTheEarlierFileAtEveryMoment) {
    spy = {.before_write = [&](int count) {
        const StoredFile earlier(path);
        earlier.verify();
        EXPECT_EQ(earlier.stamp().step, 1);
        return count;
    }};
    write_again();
    EXPECT_GT(spy.writes, 0);
    EXPECT_EQ(read_header(path).step, 2);
    EXPECT_EQ(scratch.names(), std::vector<std::string>{"state.h5"});
}

TEST_F(Writing, AFileThatAnotherRunFinishesMeanwhileIsKept) {
    write_checkpoint(scratch / "rival", {{"u", field}}, {.step = 3, .run_id = "2"});
    spy = {.before_write = [&](int count) {
        if (is_last_rank) std::rename((scratch / "rival").c_str(), (scratch / "new.h5").c_str());
        return count;
    }};
    write_checkpoint(scratch / "new.h5", {{"u", field}}, {.step = 4, .run_id = "1"});
    write_checkpoint(scratch / "new.h5", {{"u", field}}, {.step = 5, .run_id = "1"});
    EXPECT_EQ(scratch.names(), (std::vector<std::string>{"new.2.h5", "new.h5", "state.h5"}));
    EXPECT_EQ(read_header(scratch / "new.2.h5").step, 3);
    EXPECT_EQ(read_header(scratch / "new.h5").step, 5);
}

TEST_F(Writing, AFullDiskIsOneErrorAndLeavesNothing) {
    for (const rlim_t room : {0, 1000, 500'000}) {
        const auto fails = [&](const std::string& cause, FunctionRef<void()> write) {
            return fails_with<IoError>(cause, [&] {
                const SizeLimit limit(test_context().rank() == 0 ? room : RLIM_INFINITY);
                write();
            });
        };
        const std::string cause = path + ": cannot be written: File too large";
        EXPECT_TRUE(fails(cause, [&] { write_again(); }));
        EXPECT_TRUE(fails(cause, [&] { write_plot_file(path, {{"u", field}}); }));
        EXPECT_TRUE(room > 1000 || fails(cause, [&] { write_picture(path, {{"u", field}}); }));
        expect_only_the_earlier_file();
    }
}

TEST_F(Writing, AShortWriteThatMpiHidesIsFound) {
    for (const int spoilt : {1, 2}) {  // Values, then their checksums.
        spy = {.before_write = [&](int count) { return is_last_rank && spy.writes == spoilt ? count - 4 : count; }};
        EXPECT_TRUE(fails_with<IoError>("a write stopped short", [&] { write_again(); }));
        expect_only_the_earlier_file();
    }
}

TEST_F(Writing, AFailedFlushOnOneRankIsAnErrorOnAll) {
    if (is_last_rank) spy.sync_result = MPI_ERR_NO_SPACE;
    EXPECT_TRUE(fails_with<IoError>("cannot be written", [&] { write_again(); }));
    expect_only_the_earlier_file();
}

TEST_F(Writing, BadPathsAreRefusedWithTheCause) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {path, "Permission denied"},
        {scratch / "missing/state.h5", "No such file or directory"},
        {path + "/state.h5", "Not a directory"},
        {scratch / ".", "not a regular file"},
        {scratch / std::string(201, 'f'), "more than 200 bytes"},
        {"", "the path is empty"}};
    std::optional<ReadOnly> read_only(scratch / ".");
    for (const auto& bad : cases) {
        EXPECT_TRUE(fails_with<IoError>(bad.second, [&] { write_checkpoint(bad.first, {{"u", field}}); }));
        EXPECT_TRUE(refuses<IoError>(bad.second, [&] { check_writable(bad.first); }));
    }
    test_context().communicator().barrier();
    read_only.reset();
    check_writable(path);
    expect_only_the_earlier_file();
}

TEST_F(Writing, OddPathsWork) {
    const std::string deep = scratch / ("12:30" + std::string(240, 'd'));
    on_first_rank([&] { mkdir(deep.c_str(), 0700); });
    for (const std::string& odd : {scratch / "run 12:30 {%s}.h5", deep + "/" + std::string(200, 'f')}) {
        write_checkpoint(odd, {{"u", field}});
        EXPECT_NO_THROW(Checkpoint(test_context(), odd).verify());
    }
}

TEST_F(Writing, OnlyLeftoversOfKilledWritersAreRemoved) {
    const std::vector<std::string> others{"chk.notes.partial", "chk2.h5.0123abcd.partial.saved",
                                          "chk_b1.h5.0123abcd.partial", "plt1.h5.0123abcd.partial", "state.h5"};
    on_first_rank([&] {
        for (const std::string& name : others) std::ofstream(scratch / name) << "x";
        for (const std::string ending : {"", ".locktest.0", "-1234-56.lock"}) {
            std::ofstream(scratch / ("chk1.h5.0123abcd.partial" + ending)) << "x";
        }
        remove_partial_files(scratch / "chk");
    });
    EXPECT_EQ(scratch.names(), others);
}

TEST_F(Writing, CallsDoNotGrowWithTheNumberOfBoxes) {
    const auto calls_with = [&](int max_box_size) {
        const Field<double> cut(
            Layout(test_context(), field.layout().domain(), ChopOptions{.max_box_size = max_box_size}),
            {.components = 2});
        spy = {};
        const std::int64_t system_writes = process_figure("io", "syscw:");
        write_checkpoint(path, {{"u", cut}});
        write_plot_file(path, {{"u", cut}});
        return std::tuple{spy.writes, spy.arrays, process_figure("io", "syscw:") - system_writes};
    };
    const auto [few_writes, few_arrays, few_system_writes] = calls_with(16);
    const auto [writes, arrays, system_writes] = calls_with(2);
    EXPECT_EQ(writes, few_writes);
    EXPECT_EQ(arrays, few_arrays);
    EXPECT_LE(system_writes, few_system_writes + 10);  // Larger tables fall into HDF5's buffers differently.
}

TEST_F(Writing, OneHugeBoxNeedsLittleMemory) {
    const Domain domain{.cells = {256, 256, 192}};
    Field<double> huge(Layout(test_context(), domain, {domain.box()}));
    fill(huge, 1.5);
    test_context().synchronize();
    std::ofstream("/proc/self/clear_refs") << "5";  // Resets the peak.
    const std::int64_t kibibytes = process_figure("status", "VmHWM:");
    write_checkpoint(path, {{"u", huge}});
    read_checkpoint(path, {{"u", huge}});
    EXPECT_LT(process_figure("status", "VmHWM:") - kibibytes, 48 << 10) << "the box has 96 MiB";
}

TEST_F(Writing, DISABLED_MoreThanTwoGibiElementsInOneBox) {
    const Domain domain{.cells = {1300, 1300, 1300}};
    const Layout layout(test_context(), domain, {domain.box()});
    {
        Field<std::int32_t> original(layout);
        set_values(original);
        write_checkpoint(path, {{"u", original}});
    }
    Field<std::int32_t> restored(Layout(test_context(), domain, ChopOptions{.max_box_size = 500}));
    read_checkpoint(path, {{"u", restored}});
    EXPECT_EQ(count_wrong(restored), 0);
}

}  // namespace
}  // namespace boxfield::test
