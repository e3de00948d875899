#include "boxfield/field/transfer.hpp"

#include <fmt/core.h>

#include "boxfield/device/scopes.hpp"
#include "boxfield/support/error.hpp"
#include "field/copy_table.hpp"

namespace boxfield {
namespace {

void check_patches(std::string_view operation, const AnyField& field, std::span<const Patch> patches,
                   std::size_t bytes) {
    std::size_t needed = 0;
    for (const auto& [box, region] : patches) {
        if (box < 0 || box >= field.layout().local_count() || !field.grown_box(box).contains(region)) {
            throw ArgumentError(
                fmt::format("{}: the patch {} is not inside local box {}", operation, to_string(region), box));
        }
        needed += region.count() * field.components() * size_of(field.element_type());
    }
    if (needed != bytes) {
        throw ArgumentError(fmt::format("{}: values has {} bytes, but the patches hold {}", operation, bytes, needed));
    }
}

void move_patches(std::string_view operation, const AnyField& field, std::span<const Patch> patches, std::byte* values,
                  std::size_t bytes, bool into_field) {
    Device& device = field.device();
    device.refuse_recording(operation);
    check_patches(operation, field, patches, bytes);
    const ScopedDeviceLaunches wherever_it_is(device, field.memory() == Memory::device);
    const Place place = detail::place_of(operation, field);

    CopyTable table(CopyMode::copy, place, patches.empty() ? 0 : patches.front().region.count());
    std::int64_t position = 0;
    for (const auto& [box, region] : patches) {
        for (int component = 0; component < field.components() && !region.empty(); ++component) {
            Placement in_field = field.shape().placement(box);
            in_field.origin += component * field.shape().component_stride();
            const Placement in_values = Placement::dense(region, std::exchange(position, position + region.count()));
            table.append(region, into_field ? in_field : in_values, {into_field ? in_values : in_field});
        }
    }
    table.upload(device);

    const Buffer staged = device.allocate(place == Place::device ? bytes : 0, field.memory());
    const Late dense = Late::address(place == Place::device ? staged.data() : values);
    if (into_field) device.copy_and_wait(staged.data(), values, staged.bytes());
    table.submit(device, operation, field.element_type(),
                 {.to = into_field ? field.locate(place) : dense,
                  .from = into_field ? dense : field.locate(place),
                  .components = {1}});
    if (!into_field) device.copy_and_wait(values, staged.data(), staged.bytes());
}

}  // namespace

void transfer(FieldRef to, const AnyField& from) {
    detail::check_agreement("transfer", "to", *to, "from", from, {.ghosts = true});
    if (to->bytes().overlaps(from.bytes())) throw ArgumentError("transfer: to shares its data with from");
    from.device().copy_and_wait(const_cast<std::byte*>(to->bytes().first), from.bytes().first, from.bytes().size);
}

void read_patches(const AnyField& field, std::span<const Patch> patches, ComponentRange components,
                  std::span<std::byte> values) {
    move_patches("read_patches", field.slice(components), patches, values.data(), values.size(), false);
}

void write_patches(FieldRef field, std::span<const Patch> patches, ComponentRange components,
                   std::span<const std::byte> values) {
    move_patches("write_patches", field->slice(components), patches, const_cast<std::byte*>(values.data()),
                 values.size(), true);
}

}  // namespace boxfield
