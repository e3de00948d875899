#pragma once

#include <span>
#include <string>

#include "io/catalog.hpp"
#include "io/hdf5.hpp"

/// A plot file's seal is a checksum of all bytes that have none of boxfield's own: HDF5's structures, and the views.
/// It checks the VTK mappings without HDF5, which decodes those before it looks at their checksum.
namespace boxfield::io {

/// Makes room for the seal, and returns its address.
[[nodiscard]] std::int64_t reserve_seal(const hdf5::Group& root);

/// Call it once HDF5 has closed the file. `fields` are the addresses of those of `catalog`.
void write_seal(const std::string& path, std::int64_t address, const Catalog& catalog,
                std::span<const Addresses> fields);

/// Throws IoError if the file has a seal that does not match.
void verify_seal(const std::string& path, const hdf5::Group& root, const Catalog& catalog);

}  // namespace boxfield::io
