#include "boxfield/io/file_header.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>

#include "boxfield/support/error.hpp"
#include "io/picture/png.hpp"
#include "io/posix_file.hpp"
#include "io/schema.hpp"

namespace boxfield::io {
namespace {

constexpr std::string_view hdf5_signature = "\x89HDF\r\n\x1a\n";
constexpr std::string_view png_signature = "\x89PNG\r\n\x1a\n";
constexpr std::size_t superblock_size = 48;

std::string start_of(const std::string& path) {
    return reading(path, [&] {
        const PosixFile file(path, O_RDONLY);
        std::string start(std::min<std::size_t>(file.size(), superblock_size), '\0');
        file.read(0, start.data(), start.size());
        return start;
    });
}

}  // namespace

FileHeader header_of(const hdf5::Group& root) {
    const bool has_format = root.has_attribute("format") && root.has_attribute("format_version");
    const std::string format = has_format ? root.attribute("format").text() : "";
    const FileKind kind = format == format_name(FileKind::plot) ? FileKind::plot : FileKind::checkpoint;
    if (format != format_name(kind)) throw InputError("is an HDF5 file that boxfield did not write");
    const int version = root.attribute("format_version").scalar<int>();
    if (version > format_version) {
        throw InputError(fmt::format("has format version {}, which is newer than the {} that this boxfield reads",
                                     version, format_version));
    }
    return {.kind = kind,
            .step = root.attribute("step").scalar<std::int64_t>(),
            .time = root.attribute("time").scalar<double>(),
            .run_id = root.attribute("run_id").text()};
}

void inspect_file(const std::string& path, FunctionRef<void(const hdf5::Group&)> inspect) {
    const std::string start = start_of(path);
    try {
        if (start.empty()) throw InputError("is empty");
        if (!hdf5_signature.starts_with(start.substr(0, hdf5_signature.size())))
            throw InputError("is not an HDF5 file");
        if (start.size() < superblock_size) throw InputError("is truncated");
        hdf5::read_file(path, inspect);
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}: {}", path, error.what()));
    } catch (const IoError& error) {
        const std::string reason = error.what();
        throw InputError(path + (reason.starts_with("truncated") ? ": is truncated" : ": is damaged: " + reason));
    }
}

}  // namespace boxfield::io

namespace boxfield {

std::string to_string(FileKind kind) {
    return kind == FileKind::checkpoint ? "checkpoint" : kind == FileKind::plot ? "plot file" : "picture";
}

FileHeader read_header(const std::string& path) {
    if (io::start_of(path).starts_with(io::png_signature)) return io::read_png_header(path);
    FileHeader header;
    io::inspect_file(path, [&](const io::hdf5::Group& root) { header = io::header_of(root); });
    return header;
}

}  // namespace boxfield
