#include <hdf5.h>

#include <fstream>
#include <random>

#include "boxfield/io/picture.hpp"
#include "boxfield/io/plot_file.hpp"
#include "boxfield/io/stored_file.hpp"
#include "fixtures.hpp"

namespace boxfield::test {
namespace {

class Damage : public testing::Test {
protected:
    Damage() {
        state.set_all();
        state.write(path);
        sound = contents_of(path);
    }

    void replace_with(const std::string& contents) const {
        on_first_rank([&] { std::ofstream(path, std::ios::binary) << contents; });
    }

    /// The checkpoint with one bit flipped in a dataset.
    [[nodiscard]] std::string flipped_in(const std::string& dataset_name, std::size_t byte) const {
        const hid_t file = H5Fopen(path.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT);
        const hid_t dataset = H5Dopen2(file, dataset_name.c_str(), H5P_DEFAULT);
        std::string contents = sound;
        contents.at(H5Dget_offset(dataset) + byte) ^= 1;
        H5Dclose(dataset);
        H5Fclose(file);
        return contents;
    }

    testing::AssertionResult is_refused(const std::string& cause) {
        return fails_with<InputError>(path + ": " + cause, [&] { state.read(path); });
    }

    /// Flips a bit in every `stride`th byte of the file in turn. Returns how many flips `use` refused.
    std::size_t count_refused_flips(std::size_t stride, FunctionRef<void()> use) const {
        const std::string original = contents_of(path);
        std::fstream file(path, std::ios::binary | std::ios::in | std::ios::out);
        std::mt19937 random(15);
        std::size_t refused = 0;
        for (std::size_t at = 0; at < original.size(); at += stride) {
            SCOPED_TRACE(at);
            const auto put = [&](int byte) { file.seekp(static_cast<long>(at)).put(static_cast<char>(byte)).flush(); };
            put(original[at] ^ (1 << (random() % 8)));
            try {
                use();
            } catch (const InputError&) {
                ++refused;
            }
            put(original[at]);
        }
        return refused;
    }

    Scratch scratch;
    std::string path = scratch / "state.h5";
    MixedState state{test_context()};
    std::string sound;
};

TEST_F(Damage, FilesThatAreNotCheckpointsAreRefusedWithTheCause) {
    replace_with("");
    EXPECT_TRUE(is_refused("is empty"));
    replace_with("max_step = 10\n");
    EXPECT_TRUE(is_refused("is not an HDF5 file"));
    on_first_rank([&] { H5Fclose(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT)); });
    EXPECT_TRUE(is_refused("is an HDF5 file that boxfield did not write"));
    write_plot_file(path, {{"velocity", state.velocity}});
    EXPECT_TRUE(is_refused("is a plot file, not a checkpoint"));
    path = scratch / "missing.h5";
    EXPECT_TRUE(is_refused("cannot be read: No such file"));
    path = scratch / "";
    EXPECT_TRUE(is_refused("cannot be read: it is not a regular file"));
}

TEST_F(Damage, ANewerFormatIsRefused) {
    on_first_rank([&] {
        const hid_t file = H5Fopen(path.c_str(), H5F_ACC_RDWR, H5P_DEFAULT);
        const hid_t attribute = H5Aopen(file, "format_version", H5P_DEFAULT);
        const int version = 2;
        H5Awrite(attribute, H5T_NATIVE_INT, &version);
        H5Aclose(attribute);
        H5Fclose(file);
    });
    EXPECT_TRUE(is_refused("has format version 2, which is newer"));
}

TEST_F(Damage, TruncationIsRefused) {
    for (const std::size_t size :
         {std::size_t{3}, std::size_t{20}, std::size_t{100}, sound.size() / 2, sound.size() - 1}) {
        replace_with(sound.substr(0, size));
        EXPECT_TRUE(is_refused("is truncated")) << size;
    }
}

TEST_F(Damage, AFlippedBitIsTracedToItsPlace) {
    const std::string in_data = flipped_in("/fields/velocity/level_1/data", 3);
    const std::string in_boxes = flipped_in("/fields/flux/level_0/boxes", 12);
    const std::string in_metadata = flipped_in("/metadata/dt", 0);
    replace_with(in_data);
    EXPECT_TRUE(is_refused("is damaged: field 'velocity', level 1, box 0 fails its checksum"));
    EXPECT_TRUE(fails_with<InputError>("fails its checksum", [&] { Checkpoint(test_context(), path).verify(); }));
    replace_with(in_boxes);
    EXPECT_TRUE(is_refused("is damaged: field 'flux', level 0: its box list"));
    replace_with(in_metadata);
    EXPECT_TRUE(is_refused("is damaged: its header, metadata and box lists fail their checksum"));
}

TEST_F(Damage, NoFlippedBitGivesAWrongRestart) {
    if (test_context().ranks() > 1) GTEST_SKIP() << "one rank reads the description of a file";
    const std::size_t refused = count_refused_flips(3, [&] {
        // A flip that passes lies in bytes that HDF5 does not use, so all must come back as it was.
        EXPECT_EQ(Checkpoint(test_context(), path).stamp(), MixedState::stamp());
        state.read(path);
        EXPECT_EQ(state.count_wrong(), 0);
    });
    EXPECT_GT(refused, sound.size() / 3 / 2);
}

TEST_F(Damage, NoFlippedBitInAPlotFileOrPictureMisleads) {
    if (test_context().ranks() > 1) GTEST_SKIP() << "these files are read by one process";
    const Stamp stamp = MixedState::stamp();
    write_plot_file(path, {{"v", state.velocity}, {"v", state.fine_velocity, 1}}, stamp);
    const auto verify = [&] { StoredFile(path).verify(); };
    EXPECT_NO_THROW(verify());
    EXPECT_EQ(count_refused_flips(13, verify), ceil_divide<std::size_t>(contents_of(path).size(), 13));

    write_picture(path, {{"v", state.velocity}}, stamp);
    EXPECT_GT(count_refused_flips(11, [&] { EXPECT_EQ(read_header(path).run_id, stamp.run_id); }), 5);
}

TEST_F(Damage, APlotFileNeedsNoSeal) {
    write_plot_file(path, {{"v", state.velocity}});
    on_first_rank([&] {
        const hid_t file = H5Fopen(path.c_str(), H5F_ACC_RDWR, H5P_DEFAULT);
        EXPECT_GE(H5Ldelete(file, "seal", H5P_DEFAULT), 0);
        H5Fclose(file);
    });
    EXPECT_NO_THROW(StoredFile(path).verify());
}

TEST_F(Damage, HeadersSayWhoseAFileIs) {
    const Stamp stamp = MixedState::stamp();
    write_plot_file(scratch / "plot.h5", {{"v", state.velocity}}, stamp);
    write_picture(scratch / "plot.png", {{"v", state.velocity}}, stamp);
    for (const auto& [name, kind] : {std::pair{"state.h5", FileKind::checkpoint}, std::pair{"plot.h5", FileKind::plot},
                                     std::pair{"plot.png", FileKind::picture}}) {
        const FileHeader header = read_header(scratch / name);
        EXPECT_EQ(std::tie(header.kind, header.step, header.time, header.run_id),
                  std::tie(kind, stamp.step, stamp.time, stamp.run_id));
    }
    replace_with("notes");
    EXPECT_THROW((void)read_header(path), InputError);
}

}  // namespace
}  // namespace boxfield::test
