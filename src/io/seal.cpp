#include "io/seal.hpp"

#include <fcntl.h>

#include <algorithm>
#include <utility>

#include "boxfield/support/hash.hpp"
#include "io/posix_file.hpp"

namespace boxfield::io {
namespace {

constexpr const char* seal_name = "seal";
/// Part of the file format.
constexpr std::int64_t sealed_piece_bytes = 1 << 20;

std::uint64_t seal_of(const PosixFile& file, std::int64_t address, const Catalog& catalog,
                      std::span<const Addresses> fields) {
    // Each is a start and a length.
    std::vector<std::pair<std::int64_t, std::int64_t>> left_out{{address, checksum_size}, {file.size(), 0}};
    for (std::size_t field = 0; field < fields.size(); ++field) {
        const BlockMap block_map = catalog.block_map(field);
        left_out.emplace_back(fields[field].data, block_map.elements() * size_of(catalog.fields[field].element_type));
        left_out.emplace_back(fields[field].checksums, block_map.blocks() * checksum_size);
    }
    std::sort(left_out.begin(), left_out.end());

    std::uint64_t seal = 0;
    std::vector<std::byte> piece;
    std::int64_t at = 0;
    for (const auto& [start, length] : left_out) {
        for (; at < start; at += std::ssize(piece)) {
            piece.resize(std::min(start - at, sealed_piece_bytes));
            file.read(at, piece.data(), piece.size());
            seal = hash_bytes(piece.data(), piece.size(), seal);
        }
        at = start + length;
    }
    return seal;
}

}  // namespace

std::int64_t reserve_seal(const hdf5::Group& root) { return root.reserve_dataset(seal_name, H5T_NATIVE_UINT64, {}); }

void write_seal(const std::string& path, std::int64_t address, const Catalog& catalog,
                std::span<const Addresses> fields) {
    const PosixFile file(path, O_RDWR);
    const std::uint64_t seal = seal_of(file, address, catalog, fields);
    file.write(address, &seal, sizeof seal);
}

void verify_seal(const std::string& path, const hdf5::Group& root, const Catalog& catalog) {
    const std::vector<std::string> members = root.members();
    if (std::find(members.begin(), members.end(), seal_name) == members.end()) return;
    const hdf5::Array stored = root.dataset(seal_name);
    if (stored.scalar<std::uint64_t>() == seal_of({path, O_RDONLY}, stored.address(), catalog, catalog.addresses))
        return;
    throw IoError("its description for other readers fails its checksum");
}

}  // namespace boxfield::io
