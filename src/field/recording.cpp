#include "boxfield/field/recording.hpp"

#include <fmt/core.h>

#include "boxfield/support/error.hpp"
#include "field/argument_checks.hpp"

namespace boxfield {

Recording::Recording(std::string label, const Context& context, std::initializer_list<FieldRef> fields,
                     FunctionRef<void()> body)
    : context_(context), label_(std::move(label)), ranges_(fields.size()) {
    for (const FieldRef& field : fields) {
        parameters_.push_back({field->layout(), field->options(), field->element_type()});
        if (field->context() == context) continue;
        throw ArgumentError(fmt::format("{}: field {} is on another context", label_, parameters_.size()));
    }
    locate(fields);
    sequence_ = std::make_unique<Sequence>(context.device(), label_, ranges_, body);
    for (std::size_t at = 0; at < fields.size(); ++at) {
        if (fields.begin()[at]->bytes().first == ranges_[at].first) continue;
        throw ArgumentError(fmt::format(
            "{}: field {} was left swapped, but a replay cannot swap; pass the fields to it in turn instead", label_,
            at + 1));
    }
}

void Recording::locate(std::initializer_list<FieldRef> fields) {
    if (fields.size() != parameters_.size()) {
        throw ArgumentError(
            fmt::format("{}: {} fields were given, but {} were recorded", label_, fields.size(), parameters_.size()));
    }
    for (std::size_t at = 0; at < fields.size(); ++at) {
        const AnyField& field = *fields.begin()[at];
        const auto& [layout, options, type] = parameters_[at];
        const char* difference = first_difference(field, layout, options, type);
        if (difference != nullptr) {
            throw ArgumentError(fmt::format("{}: field {} has another {} than the one recorded; record again", label_,
                                            at + 1, difference));
        }
        ranges_[at] = field.bytes();
    }
}

void Recording::replay(std::initializer_list<FieldRef> fields) {
    locate(fields);
    sequence_->replay(ranges_);
}

void Recording::replay_and_wait(std::initializer_list<FieldRef> fields) {
    replay(fields);
    context_.synchronize();
}

}  // namespace boxfield
