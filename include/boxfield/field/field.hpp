#pragma once

#include <memory>
#include <string_view>

#include "boxfield/field/element_type.hpp"
#include "boxfield/field/shape.hpp"
#include "boxfield/field/view.hpp"

namespace boxfield {

struct FieldOptions {
    int components = 1;
    /// Unused axes have none, whatever is given.
    PerAxis ghosts = 0;
    Centring centring = Centring::cell();
    Memory memory = Memory::automatic;
};

/// The most components, and the most ghost layers, that a field can have.
inline constexpr int max_components = 65535;
inline constexpr int max_ghosts = 1024;

/// `count` components from `first` on; by default, all the rest.
struct ComponentRange {
    static constexpr int rest = -1;

    int first = 0;
    int count = rest;
};

class AnyField;

namespace detail {

/// Where `operation` runs if it works on `field` alone.
[[nodiscard]] Place place_of(std::string_view operation, const AnyField& field, Place where = Place::automatic);

}  // namespace detail

/// A field whose element type is known at run time. It can be moved and swapped, which moves no values.
/// Its values start as zero; in a checked build its ghosts start as NaN, or the lowest integer.
class AnyField {
public:
    /// Collective.
    AnyField(const Layout& layout, ElementType type, const FieldOptions& options = {});
    AnyField(AnyField&&) noexcept = default;
    AnyField& operator=(AnyField&&) noexcept = default;
    ~AnyField() = default;

    [[nodiscard]] const Layout& layout() const { return layout_; }
    [[nodiscard]] const Context& context() const { return layout_.context(); }
    [[nodiscard]] Device& device() const { return layout_.device(); }
    [[nodiscard]] const Shape& shape() const { return *shape_; }

    [[nodiscard]] ElementType element_type() const { return type_; }
    [[nodiscard]] int components() const { return components_; }
    [[nodiscard]] Index ghosts() const { return shape_->ghosts(); }
    [[nodiscard]] Centring centring() const { return shape_->centring(); }
    [[nodiscard]] Memory memory() const { return storage_->memory(); }
    [[nodiscard]] FieldOptions options() const { return {components(), ghosts(), centring(), memory()}; }

    /// The points of one of this rank's boxes, without and with ghosts.
    [[nodiscard]] const Box& valid_box(int local) const { return shape_->valid_box(local); }
    [[nodiscard]] Box grown_box(int local) const { return grow(valid_box(local), ghosts()); }

    /// Some of the components as a field of their own, which shares their values and keeps them alive.
    [[nodiscard]] AnyField slice(ComponentRange range) { return shared_slice(range); }
    [[nodiscard]] const AnyField slice(ComponentRange range) const { return shared_slice(range); }

    /// This rank's memory, padding included.
    [[nodiscard]] ByteRange bytes() const;
    /// The start of that memory as an argument of a step at `place`.
    [[nodiscard]] Late locate(Place place) const;
    /// For kernels at `place`. In a loop `by_component`, the views show one component at a time.
    [[nodiscard]] detail::FieldAccess access(Place place, bool by_component = false) const;

protected:
    [[nodiscard]] AnyField shared_slice(ComponentRange range) const;

    template <class T>
    [[nodiscard]] Views<T> make_views(Place where) const {
        const Place place = detail::place_of("view", *this, where);
        return {access(place), {place, bytes(), device().recording()}};
    }

    template <class T>
    [[nodiscard]] BoxView<T> make_view(int local, Place where) const {
        check_local(local);
        const Place place = detail::place_of("view", *this, where);
        static_cast<void>(locate(place));  // A recording must learn that it needs this field.
        return {{reinterpret_cast<T*>(data_), shape_->placement(local), shape_->component_stride(),
                 checks(Place::host, components_).of_box(local)},
                {place, bytes(), nullptr}};
    }

private:
    AnyField(const AnyField&) = default;

    [[nodiscard]] detail::AccessChecks checks(Place place, int visible_components) const;
    void check_local(int local) const;

    Layout layout_;
    std::shared_ptr<const Shape> shape_;
    std::shared_ptr<const Buffer> storage_;
    std::byte* data_ = nullptr;
    ElementType type_;
    int components_;
};

/// Values of type T on the boxes of a layout.
template <Element T>
class Field : public AnyField {
public:
    /// Collective.
    explicit Field(const Layout& layout, const FieldOptions& options = {})
        : AnyField(layout, element_type_of<T>, options) {}

    /// Throws ArgumentError unless `field` holds values of type T.
    explicit Field(AnyField&& field);

    [[nodiscard]] Field slice(ComponentRange range) { return Field(shared_slice(range)); }
    [[nodiscard]] const Field slice(ComponentRange range) const { return Field(shared_slice(range)); }
    [[nodiscard]] Field component(int which) { return slice({which, 1}); }
    [[nodiscard]] const Field component(int which) const { return slice({which, 1}); }

    /// For a kernel to capture. `where` is where it will run; by default, where the values are.
    [[nodiscard]] Views<T> views(Place where = Place::automatic) { return make_views<T>(where); }
    [[nodiscard]] Views<const T> views(Place where = Place::automatic) const { return make_views<const T>(where); }

    /// One of this rank's boxes. Host code asks for `Place::host`, and gets an error if the values are not there.
    [[nodiscard]] BoxView<T> view(int local, Place where = Place::automatic) { return make_view<T>(local, where); }
    [[nodiscard]] BoxView<const T> view(int local, Place where = Place::automatic) const {
        return make_view<const T>(local, where);
    }

    friend void swap(Field& a, Field& b) noexcept { std::swap(a, b); }
};

/// A field that a call will change: a named one, or a slice made in the call.
class FieldRef {
public:
    FieldRef(AnyField& field) : field_(&field) {}
    FieldRef(AnyField&& field) : field_(&field) {}

    AnyField& operator*() const { return *field_; }
    AnyField* operator->() const { return field_; }

private:
    AnyField* field_;
};

/// A new field, of zeros, with the layout and options of `field`.
template <class T>
[[nodiscard]] Field<T> like(const Field<T>& field) {
    return Field<T>(field.layout(), field.options());
}

namespace detail {

void check_element_type(const AnyField& field, ElementType expected);

/// What two fields of one operation must have in common, besides their context.
struct Agreement {
    bool layout = true;
    bool centring = true;
    bool element_type = true;
    bool components = true;
    bool ghosts = false;
};

/// Throws ArgumentError, with the operation's and the arguments' names, unless the fields agree.
void check_agreement(std::string_view operation, std::string_view first_name, const AnyField& first,
                     std::string_view second_name, const AnyField& second, Agreement on = {});

/// `wanted` on the used axes. Throws ArgumentError, naming `option`, if that is negative or more than `field` has.
[[nodiscard]] Index checked_layers(std::string_view operation, std::string_view option, Index wanted,
                                   std::string_view field_name, const AnyField& field);

}  // namespace detail

template <Element T>
Field<T>::Field(AnyField&& field)
    : AnyField((detail::check_element_type(field, element_type_of<T>), std::move(field))) {}

}  // namespace boxfield
