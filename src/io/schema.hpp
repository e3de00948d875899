#pragma once

#include "io/catalog.hpp"
#include "io/hdf5.hpp"

/// The HDF5 objects that checkpoints and plot files share, as docs/files.md describes them.
namespace boxfield::io {

inline constexpr int format_version = 1;

/// The value of the `format` attribute.
[[nodiscard]] std::string format_name(FileKind kind);
/// The path of a field's group.
[[nodiscard]] std::string group_of(const StoredField& field);
[[nodiscard]] hid_t hdf5_type(ElementType type);

/// Writes `catalog` and reserves room for its fields, whose addresses it returns.
[[nodiscard]] std::vector<Addresses> write_schema(const hdf5::Group& root, const Catalog& catalog);

/// Opens a file that should be HDF5, and turns any failure into an InputError that names it and the cause.
void inspect_file(const std::string& path, FunctionRef<void(const hdf5::Group&)> inspect);

/// Throws InputError for a file that is foreign or too new.
[[nodiscard]] FileHeader header_of(const hdf5::Group& root);

/// Reads and checks a file's catalog. Throws InputError.
[[nodiscard]] Catalog read_catalog(const std::string& path);

}  // namespace boxfield::io
