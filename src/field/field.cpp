#include "boxfield/field/field.hpp"

#include <fmt/core.h>

#include "boxfield/device/scopes.hpp"
#include "boxfield/field/algebra.hpp"
#include "boxfield/support/error.hpp"
#include "field/poison.hpp"

namespace boxfield {
namespace {

void check_options(const FieldOptions& options) {
    if (options.components < 1 || options.components > max_components) {
        throw ArgumentError(
            fmt::format("Field: components is {}, but must be from 1 to {}", options.components, max_components));
    }
    if (!Box{{}, Index::all(max_ghosts)}.contains(options.ghosts)) {
        throw ArgumentError(
            fmt::format("Field: ghosts is {}, but must be from 0 to {}", to_string(options.ghosts), max_ghosts));
    }
    if (!Box{{}, Index::all(1)}.contains(options.centring.nodal)) {
        throw ArgumentError(
            fmt::format("Field: centring is {}, but must be 0 or 1 on each axis", to_string(options.centring.nodal)));
    }
}

}  // namespace

AnyField::AnyField(const Layout& layout, ElementType type, const FieldOptions& options)
    : layout_(layout), type_(type), components_(options.components) {
    device().refuse_recording("making a field");
    context().communicator().collectively([&] {
        check_options(options);
        const Domain& domain = layout.domain();
        shape_ = Shape::of(layout, {domain.on_used_axes(options.centring.nodal)}, domain.on_used_axes(options.ghosts),
                           static_cast<int>(size_of(type)));
        std::size_t size = 0;
        if (__builtin_mul_overflow(shape_->component_stride() * size_of(type), components_, &size) ||
            size > 1ULL << 60U) {
            throw DeviceError("Field: more than 2^60 bytes are needed");
        }
        storage_ = std::make_shared<Buffer>(device().allocate(size, options.memory));
    });
    data_ = storage_->data();
    const ScopedDeviceLaunches wherever_it_is(device(), memory() == Memory::device);
    if constexpr (checked_build) {
        poison_ghosts_and_zero_the_rest(*this);
    } else {
        fill(*this);
    }
}

AnyField AnyField::shared_slice(ComponentRange range) const {
    const bool starts_inside = range.first >= 0 && range.first < components_;
    if (starts_inside && range.count == ComponentRange::rest) range.count = components_ - range.first;
    if (!starts_inside || range.count < 1 || range.count > components_ - range.first) {
        throw ArgumentError(fmt::format("components {{first = {}, count = {}}} are not among the field's {}",
                                        range.first, range.count, components_));
    }
    AnyField slice(*this);
    slice.data_ += range.first * shape_->component_stride() * size_of(type_);
    slice.components_ = range.count;
    return slice;
}

ByteRange AnyField::bytes() const { return {data_, components_ * shape_->component_stride() * size_of(type_)}; }

Late AnyField::locate(Place place) const { return boxfield::locate(device(), bytes(), place, storage_); }

detail::FieldAccess AnyField::access(Place place, bool by_component) const {
    device().keep_for_recording(shape_);
    const std::int64_t stride = shape_->component_stride();
    return {locate(place), shape_->placements(place), stride, by_component && components_ > 1 ? stride : 0,
            checks(place, by_component ? 1 : components_)};
}

detail::AccessChecks AnyField::checks([[maybe_unused]] Place place, [[maybe_unused]] int visible_components) const {
#ifdef BOXFIELD_CHECKED
    const Index unused_axes = Index::all(max_index) - layout_.domain().on_used_axes(Index::all(max_index));
    return {shape_->valid_boxes(place), ghosts() + unused_axes, visible_components, device().fault()};
#else
    return {};
#endif
}

Place detail::place_of(std::string_view operation, const AnyField& field, Place where) {
    const Memory own[] = {field.memory()};
    return field.device().resolve(operation, where, own);
}

void AnyField::check_local(int local) const {
    if (local >= 0 && local < layout_.local_count()) return;
    throw ArgumentError(fmt::format("view: local is {}, but this rank has {} boxes", local, layout_.local_count()));
}

}  // namespace boxfield
