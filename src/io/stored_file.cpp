#include "boxfield/io/stored_file.hpp"

#include <fmt/core.h>

#include "io/block_reader.hpp"
#include "io/plot_views.hpp"
#include "io/schema.hpp"
#include "io/seal.hpp"
#include "io/values.hpp"

namespace boxfield {

struct StoredFile::State : io::BlockReader {
    using BlockReader::BlockReader;

    void read_values(const StoredField& field, FunctionRef<void(io::BlockVisitor)> produce,
                     FunctionRef<void(const StoredValues&)> visit) const {
        read(field, produce, [&](io::Batch batch, std::span<const std::byte> bytes) {
            io::for_each_part(batch, field.element_type, bytes.data(), visit);
        });
    }
};

StoredFile::StoredFile(const std::string& path) : state_(std::make_shared<State>(path, io::read_catalog(path))) {}

const std::string& StoredFile::path() const { return state_->path(); }
FileKind StoredFile::kind() const { return state_->catalog().kind; }
const Stamp& StoredFile::stamp() const { return state_->catalog().stamp; }
const std::vector<StoredField>& StoredFile::fields() const { return state_->catalog().fields; }

void StoredFile::verify() const {
    state_->verify();
    if (kind() != FileKind::plot) return;
    io::inspect_file(path(), [&](const io::hdf5::Group& root) {
        io::verify_chombo_view(root, state_->catalog());
        io::verify_vtk_view(root, state_->catalog());
        io::verify_seal(path(), root, state_->catalog());
    });
}

void StoredFile::read(const StoredField& field, FunctionRef<void(const StoredValues&)> visit) const {
    state_->read_values(
        field, [&](io::BlockVisitor take) { state_->for_each_block(field, take); }, visit);
}

void StoredFile::read(const StoredField& field, int component, int box, const Box& region,
                      FunctionRef<void(const StoredValues&)> visit) const {
    if (component < 0 || component >= std::ssize(field.components) || box < 0 || box >= std::ssize(field.boxes)) {
        throw ArgumentError(fmt::format("{} has no component {} in a box {}", io::label_of(field), component, box));
    }
    const io::BlockMap& block_map = state_->block_map(field);
    state_->read_values(
        field, [&](io::BlockVisitor take) { block_map.for_each_block(box, component, region, take); }, visit);
}

}  // namespace boxfield
