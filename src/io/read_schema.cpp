#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <numeric>

#include "boxfield/support/error.hpp"
#include "io/schema.hpp"
#include "io/values.hpp"

namespace boxfield::io {
namespace {

void expect(bool condition, const std::string& otherwise) {
    if (!condition) throw IoError(otherwise);
}

Metadata::Value value_of(const hdf5::Array& array) {
    if (array.is_text()) return array.text();
    const auto numbers = [&]<class T>(T) {
        return array.shape().empty() ? Metadata::Value(array.scalar<T>()) : Metadata::Value(array.values<T>());
    };
    return array.has_type(H5T_NATIVE_DOUBLE) ? numbers(0.0) : numbers(std::int64_t{});
}

template <class T, class Axes>
void read_per_axis(const hdf5::Group& group, const std::string& name, Axes& axes) {
    const std::vector<T> values = group.attribute(name).exactly<T>(3);
    for (int axis = 0; axis < 3; ++axis) axes[axis] = values[axis];
}

/// Refuses numbers that would overflow the arithmetic that follows, whatever the checksum says of them.
void check_geometry(const StoredField& field, std::size_t elements) {
    const Domain& domain = field.domain;
    try {
        validate(domain);
    } catch (const ArgumentError& error) {
        throw IoError(error.what());
    }
    const Index nodal = field.centring.nodal;
    expect(all_at_most({}, nodal) && all_at_most(nodal, Index::all(1)), "its centring is unknown");
    double points = 0;
    for (const Box& box : field.boxes) {
        expect(!box.empty() && domain.box().contains(box), "its box list leaves the domain");
        const Index size = points_of(box, field.centring).size();
        points += 1.0 * size.x * size.y * size.z;
    }
    expect(!field.components.empty() &&
               points * static_cast<double>(field.components.size()) == static_cast<double>(elements),
           "its box list does not match its data");
}

void read_field(const hdf5::Group& root, StoredField field, Catalog& catalog) {
    const hdf5::Group group = root.group(group_of(field));
    read_per_axis<int>(group, "cells", field.domain.cells);
    read_per_axis<int>(group, "first", field.domain.first);
    read_per_axis<int>(group, "periodic", field.domain.periodic);
    read_per_axis<double>(group, "lower", field.domain.lower);
    read_per_axis<double>(group, "upper", field.domain.upper);
    read_per_axis<int>(group, "nodal", field.centring.nodal);
    field.components = group.dataset("components").texts();

    const hdf5::Array data = group.dataset("data");
    const auto* type = std::find_if(element_types.begin(), element_types.end(),
                                    [&](ElementType known) { return data.has_type(hdf5_type(known)); });
    expect(type != element_types.end(), "its element type is unknown");
    field.element_type = *type;

    const std::vector<std::int64_t> offsets = group.dataset("offsets").values<std::int64_t>();
    const std::vector<int> corners = group.dataset("boxes").exactly<int>(6 * offsets.size());
    for (const int* at = corners.data(); field.boxes.size() < offsets.size(); at += 6) {
        field.boxes.push_back({{at[0], at[1], at[2]}, {at[3], at[4], at[5]}});
    }
    check_geometry(field, data.count());

    std::vector<int>& order = catalog.orders.emplace_back(offsets.size());
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [&](int a, int b) { return offsets[a] < offsets[b]; });
    catalog.fields.push_back(std::move(field));
    const BlockMap block_map = catalog.block_map(catalog.fields.size() - 1);
    expect(std::all_of(order.begin(), order.end(), [&](int box) { return block_map.offset(box) == offsets[box]; }),
           "its box list does not match its offsets");
    catalog.addresses.push_back({.data = data.address(), .checksums = group.dataset("checksums").address()});
}

std::vector<int> levels_in(const hdf5::Group& group) {
    std::vector<int> levels;
    for (const std::string& name : group.members()) {
        int level = -1;
        std::from_chars(name.data() + name.find('_') + 1, name.data() + name.size(), level);
        expect(level >= 0, "a level has no number");
        levels.push_back(level);
    }
    std::sort(levels.begin(), levels.end());
    return levels;
}

Catalog catalog_of(const hdf5::Group& root) {
    const FileHeader header = header_of(root);
    Catalog catalog{.kind = header.kind, .stamp = {header.step, header.time, header.run_id}};
    catalog.stamp.inputs = root.dataset("inputs").text();
    const hdf5::Group metadata = root.group("metadata");
    for (const std::string& key : metadata.members()) catalog.stamp.metadata.set(key, value_of(metadata.dataset(key)));
    const hdf5::Group fields = root.group("fields");
    for (const std::string& name : fields.members()) {
        for (const int level : levels_in(fields.group(name))) {
            const StoredField field{.name = name, .level = level};
            try {
                read_field(root, field, catalog);
            } catch (const IoError& error) {
                throw IoError(fmt::format("{}: {}", label_of(field), error.what()));
            }
        }
    }
    expect(checksum_of(catalog) == root.attribute("checksum").scalar<std::uint64_t>(),
           "its header, metadata and box lists fail their checksum");
    return catalog;
}

}  // namespace

Catalog read_catalog(const std::string& path) {
    Catalog catalog;
    inspect_file(path, [&](const hdf5::Group& root) { catalog = catalog_of(root); });
    return catalog;
}

}  // namespace boxfield::io
