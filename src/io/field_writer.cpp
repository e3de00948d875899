#include "io/field_writer.hpp"

#include <fcntl.h>

#include <algorithm>
#include <optional>

#include "boxfield/field/transfer.hpp"
#include "io/partial_file.hpp"
#include "io/posix_file.hpp"
#include "io/schema.hpp"
#include "io/seal.hpp"
#include "io/shared_file.hpp"
#include "io/values.hpp"

namespace boxfield::io {
namespace {

/// Writes one rank's boxes of one stored field.
class FieldWriter {
public:
    FieldWriter(const Output& output, std::size_t index, Addresses addresses, SharedFile& file)
        : sources_(output.sources[index]),
          type_(output.catalog.fields[index].element_type),
          size_(static_cast<std::int64_t>(size_of(type_))),
          addresses_(addresses),
          file_(file) {}

    void write(Batch batch) {
        const std::span<std::byte> values = room_for(points_in(batch) * size_, values_);
        collect(batch, values);
        for_each_run(batch, [&](Batch run, std::int64_t before) {
            write_run(run, values.subspan(before * size_, points_in(run) * size_));
        });
    }

private:
    void collect(Batch batch, std::span<std::byte> values) {
        const int first = batch[0].component;
        if (sources_[first].field->element_type() == type_ &&
            std::all_of(batch.begin(), batch.end(), [&](const Block& block) { return block.component == first; })) {
            return read_blocks(sources_[first], batch, values);
        }
        // Otherwise components are fetched one at a time, then converted into their places.
        std::vector<std::vector<Block>> blocks(sources_.size());
        std::vector<std::vector<std::byte*>> places(sources_.size());
        std::byte* place = values.data();
        for (const Block& block : batch) {
            blocks[block.component].push_back(block);
            places[block.component].push_back(place);
            place += block.region.count() * size_;
        }
        for (std::size_t component = 0; component < sources_.size(); ++component) {
            if (!blocks[component].empty()) scatter(sources_[component], blocks[component], places[component]);
        }
    }

    void scatter(const Source& source, Batch blocks, std::span<std::byte* const> places) {
        const ElementType type = source.field->element_type();
        std::span<std::byte> fetched = room_for(points_in(blocks) * size_of(type), fetched_);
        read_blocks(source, blocks, fetched);
        for (std::size_t at = 0; at < blocks.size(); ++at) {
            const std::size_t count = blocks[at].region.count();
            const ValueSpan from = typed(type, fetched.data(), count);
            with_element_type(type_, [&]<class T>(T) { convert(from, reinterpret_cast<T*>(places[at])); });
            fetched = fetched.subspan(count * size_of(type));
        }
    }

    void write_run(Batch run, std::span<const std::byte> values) {
        std::vector<std::uint64_t> checksums;
        for (const Block& block : run) {
            checksums.push_back(checksum_of(block, &values[(block.offset - run[0].offset) * size_], size_));
        }
        file_.write(addresses_.data + run[0].offset * size_, values);
        file_.write(addresses_.checksums + run[0].number * checksum_size, std::as_bytes(std::span(checksums)));
    }

    const std::vector<Source>& sources_;
    ElementType type_;
    std::int64_t size_;
    Addresses addresses_;
    SharedFile& file_;
    std::vector<std::byte> values_;
    std::vector<std::byte> fetched_;
};

void write_local_boxes(int rank, const std::string& path, const Output& output, std::span<const Addresses> addresses) {
    SharedFile file(path);
    for (std::size_t index = 0; index < output.sources.size(); ++index) {
        const Layout& layout = output.sources[index][0].field->layout();
        std::vector<int> boxes;
        for (const int box : output.catalog.orders[index]) {
            if (layout.owner(box) == rank) boxes.push_back(box);
        }
        const BlockMap block_map = output.catalog.block_map(index);
        FieldWriter writer(output, index, addresses[index], file);
        for_each_batch([&](BlockVisitor visit) { block_map.for_each_block(boxes, visit); },
                       [&](Batch batch) { writer.write(batch); });
    }
    file.flush_and_close();
}

}  // namespace

void write_output(const Context& context, const std::string& path, const Output& output,
                  FunctionRef<void(const hdf5::Group&)> add_views) {
    const Communicator& ranks = context.communicator();
    const auto together = [&](const auto& work) { ranks.collectively([&] { writing(path, work); }); };

    std::optional<PartialFile> partial;
    std::string temporary_path;
    std::vector<Addresses> addresses;
    together([&] {
        if (context.rank() != 0) return;
        temporary_path = partial.emplace(path).temporary_path();
        std::optional<std::int64_t> seal;
        hdf5::create_file(temporary_path, [&](const hdf5::Group& root) {
            addresses = write_schema(root, output.catalog);
            if (output.catalog.kind == FileKind::plot) seal = reserve_seal(root);
            add_views(root);
        });
        PosixFile(temporary_path, O_WRONLY).reserve();
        if (seal) write_seal(temporary_path, *seal, output.catalog, addresses);
    });
    ranks.broadcast(temporary_path);
    ranks.broadcast(addresses);
    together([&] { write_local_boxes(context.rank(), temporary_path, output, addresses); });
    together([&] {
        if (partial) partial->commit({output.catalog.stamp.run_id});
    });
}

std::vector<int> order_by_rank(const Layout& layout) {
    std::vector<int> order(layout.boxes().curve().begin(), layout.boxes().curve().end());
    std::stable_sort(order.begin(), order.end(), [&](int a, int b) { return layout.owner(a) < layout.owner(b); });
    return order;
}

void read_blocks(const Source& source, Batch blocks, std::span<std::byte> values) {
    const Partition& partition = source.field->layout().partition();
    std::vector<Patch> patches;
    for (const Block& block : blocks) patches.push_back({partition.local_number(block.box), block.region});
    read_patches(*source.field, patches, {source.component, 1}, values);
}

}  // namespace boxfield::io
