#include "boxfield/exchange/ghosts.hpp"

#include <exception>

#include "exchange/passage.hpp"

namespace boxfield {
namespace {

Index layers_to_use(std::string_view operation, const std::optional<PerAxis>& layers, std::string_view name,
                    const AnyField& field) {
    return layers ? detail::checked_layers(operation, "layers", *layers, name, field) : field.ghosts();
}

}  // namespace

struct PendingExchange::State {
    Passage passage;
    GhostOptions options;
    /// Whole, because walls number the components of the whole field. Empty if there are no walls to apply.
    std::vector<AnyField> walled_fields;
    int exceptions_at_start = std::uncaught_exceptions();
};

PendingExchange::PendingExchange(std::unique_ptr<State> state) : state_(std::move(state)) {}

PendingExchange::PendingExchange(PendingExchange&& other) noexcept = default;

PendingExchange& PendingExchange::operator=(PendingExchange&& other) noexcept(false) {
    finish();
    state_ = std::move(other.state_);
    return *this;
}

PendingExchange::~PendingExchange() noexcept(false) {
    // A failing rank must not wait for messages that may never come.
    if (state_ && std::uncaught_exceptions() <= state_->exceptions_at_start) finish();
}

void PendingExchange::finish() {
    const std::unique_ptr<State> state = std::move(state_);
    if (!state) return;
    const GhostOptions& options = state->options;
    state->passage.finish();
    for (AnyField& field : state->walled_fields) {
        detail::apply_walls(field, options.components, options.walls,
                            layers_to_use("fill_ghosts", options.layers, "the field", field), options.faces_only,
                            options.where);
    }
}

PendingExchange start_ghost_fill(std::span<const FieldRef> fields, const GhostOptions& options) {
    constexpr const char* operation = "fill_ghosts";
    if (fields.empty()) return PendingExchange(nullptr);
    std::vector<Memory> memories;
    for (const FieldRef& field : fields) memories.push_back(field->memory());
    const Place place = fields.front()->device().resolve(operation, options.where, memories);

    std::vector<Leg> legs;
    for (const FieldRef& field : fields) {
        const std::string name = "field " + std::to_string(legs.size() + 1);
        detail::check_agreement(operation, "field 1", *fields.front(), name, *field,
                                {.centring = false, .element_type = false, .components = false});
        detail::check_walls(operation, options.walls, *field);
        const AnyField slice = field->slice(options.components);
        const CopyRule rule{.kind = CopyKind::ghost_fill,
                            .centring = slice.centring(),
                            .to_ghosts = layers_to_use(operation, options.layers, name, slice),
                            .faces_only = options.faces_only};
        legs.emplace_back(Route::between(slice, slice, rule, place), slice, slice);
    }
    std::unique_ptr<PendingExchange::State> state(new PendingExchange::State{{std::move(legs), place}, options});
    state->options.where = place;
    if (detail::has_effect(options.walls, fields.front()->layout().domain())) {
        for (const FieldRef& field : fields) state->walled_fields.push_back(field->slice({}));
    }
    state->passage.overlap_with([] {});
    return PendingExchange(std::move(state));
}

void sum_ghosts(FieldRef field, const GhostSumOptions& options) {
    constexpr const char* operation = "sum_ghosts";
    AnyField slice = field->slice(options.components);
    const Index layers = layers_to_use(operation, options.layers, "the field", slice);
    const Place place = detail::place_of(operation, slice, options.where);
    run_route(slice, slice, {.kind = CopyKind::ghost_sum, .centring = slice.centring(), .from_ghosts = layers}, place);
    sync_shared(slice, {.where = place});
}

void sync_shared(FieldRef field, const SyncOptions& options) {
    AnyField slice = field->slice(options.components);
    const Place place = detail::place_of("sync_shared", slice, options.where);
    if (slice.centring() == Centring::cell()) return;
    run_route(slice, slice, {.kind = CopyKind::sync, .centring = slice.centring()}, place);
}

}  // namespace boxfield
