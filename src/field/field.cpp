#include "boxfield/field/field.hpp"

#include <fmt/core.h>

#include <cmath>
#include <limits>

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

std::int64_t Number::exact_integer(ElementType type, const char* what) const {
    const bool whole = is_integer_ || (std::trunc(real_) == real_ && std::abs(real_) < 0x1p63);
    const std::int64_t value = is_integer_ || !whole ? integer_ : static_cast<std::int64_t>(real_);
    if (whole && (type == ElementType::int64 || value == static_cast<std::int32_t>(value))) return value;
    throw ArgumentError(fmt::format("{} is {}, which a field of {} cannot hold", what, real_, to_string(type)));
}

namespace detail {

void check_element_type(const AnyField& field, ElementType expected) {
    if (field.element_type() == expected) return;
    throw ArgumentError(
        fmt::format("the field holds {}, not {}", to_string(field.element_type()), to_string(expected)));
}

void check_agreement(std::string_view operation, std::string_view first_name, const AnyField& first,
                     std::string_view second_name, const AnyField& second, Agreement on) {
    const auto fail = [&](std::string_view what, const auto& of_first, const auto& of_second) {
        throw ArgumentError(fmt::format("{}: {} and {} differ in {}: {} and {}", operation, first_name, second_name,
                                        what, of_first, of_second));
    };
    if (first.context() != second.context()) {
        throw ArgumentError(fmt::format("{}: {} and {} are on different contexts", operation, first_name, second_name));
    }
    if (on.layout && first.layout() != second.layout()) {
        throw ArgumentError(
            fmt::format("{}: {} and {} are on different layouts; parallel_copy moves data between those", operation,
                        first_name, second_name));
    }
    if (on.centring && first.centring() != second.centring()) {
        fail("centring", to_string(first.centring().nodal), to_string(second.centring().nodal));
    }
    if (on.element_type && first.element_type() != second.element_type()) {
        fail("element type", to_string(first.element_type()), to_string(second.element_type()));
    }
    if (on.components && first.components() != second.components()) {
        fail("components", first.components(), second.components());
    }
    if (on.ghosts && first.ghosts() != second.ghosts()) {
        fail("ghosts", to_string(first.ghosts()), to_string(second.ghosts()));
    }
}

Index checked_layers(std::string_view operation, std::string_view option, Index wanted, std::string_view field_name,
                     const AnyField& field) {
    const Index layers = field.layout().domain().on_used_axes(wanted);
    if (Box{{}, field.ghosts()}.contains(layers)) return layers;
    throw ArgumentError(fmt::format("{}: {} needs {} ghost layers, but {} has {}", operation, option, to_string(layers),
                                    field_name, to_string(field.ghosts())));
}

}  // namespace detail
}  // namespace boxfield
