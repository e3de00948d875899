#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <sstream>

#include "commands.hpp"

namespace {

template <class T>
struct Range {
    T least = std::numeric_limits<T>::max();
    T greatest = std::numeric_limits<T>::lowest();
    std::int64_t not_finite = 0;

    void include(std::span<const T> values) {
        for (const T value : values) {
            if (std::isfinite(value)) {
                least = std::min(least, value);
                greatest = std::max(greatest, value);
            } else {
                ++not_finite;
            }
        }
    }

    [[nodiscard]] std::string text() const {
        const std::string finite = least <= greatest ? fmt::format("{} to {}", least, greatest) : "no finite values";
        return not_finite == 0 ? finite : fmt::format("{}; {} not finite", finite, not_finite);
    }
};

std::vector<std::string> ranges_of(const bf::StoredFile& file, const bf::StoredField& field) {
    using AnyRange = std::variant<Range<float>, Range<double>, Range<std::int32_t>, Range<std::int64_t>>;
    std::vector<AnyRange> ranges(field.components.size());
    file.read(field, [&](const bf::StoredValues& part) {
        std::visit(
            [&]<class T>(std::span<const T> values) {
                AnyRange& range = ranges[part.component];
                if (!std::holds_alternative<Range<T>>(range)) range = Range<T>{};
                std::get<Range<T>>(range).include(values);
            },
            part.values);
    });
    std::vector<std::string> texts;
    for (const AnyRange& range : ranges) texts.push_back(std::visit([](const auto& of) { return of.text(); }, range));
    return texts;
}

std::string centring_of(const bf::StoredField& field) {
    std::string axes;
    for (int axis = 0; axis < 3; ++axis) {
        if (field.centring.nodal[axis] != 0) axes += "xyz"[axis];
    }
    return axes.empty() ? "cell-centred" : "nodal in " + axes;
}

void print_field(const bf::StoredFile& file, const bf::StoredField& field, bool ranges) {
    const std::int64_t cells = cells_in(field);
    fmt::print("\nfield '{}', level {}: {}, {}\n", field.name, field.level, to_string(field.element_type),
               centring_of(field));
    fmt::print("  domain: {}\n", domain_text(field.domain));
    fmt::print("  boxes: {}, with {} cells ({:.3g}% of the domain)\n", field.boxes.size(), cells,
               100 * static_cast<double>(cells) / static_cast<double>(field.domain.box().count()));
    const std::vector<std::string> texts = ranges ? ranges_of(file, field) : std::vector<std::string>{};
    for (std::size_t component = 0; component < field.components.size(); ++component) {
        fmt::print("  component '{}'{}\n", field.components[component], ranges ? ": " + texts[component] : "");
    }
}

template <class T>
std::string text_of(const T& value) {
    return fmt::format("{}", value);
}

template <class T>
std::string text_of(const std::vector<T>& values) {
    constexpr std::size_t most = 16;
    std::string text;
    for (const T value : std::span(values).first(std::min(most, values.size()))) {
        text += (text.empty() ? "" : " ") + text_of(value);
    }
    return values.size() > most ? fmt::format("{} ... ({} values)", text, values.size()) : text;
}

}  // namespace

void print_info(const bf::StoredFile& file, bool ranges) {
    const bf::Stamp& stamp = file.stamp();
    int levels = 0;
    for (const bf::StoredField& field : file.fields()) levels = std::max(levels, field.level + 1);
    fmt::print("{}: {}\n  step: {}\n  time: {}\n  levels: {}\n", file.path(), to_string(file.kind()), stamp.step,
               stamp.time, levels);
    if (!stamp.run_id.empty()) fmt::print("  run id: {}\n", stamp.run_id);
    for (const bf::StoredField& field : file.fields()) print_field(file, field, ranges);

    if (!stamp.metadata.values().empty()) fmt::print("\nmetadata:\n");
    for (const auto& [key, value] : stamp.metadata.values()) {
        fmt::print("  {} = {}\n", key, std::visit([](const auto& held) { return text_of(held); }, value));
    }
    if (!stamp.inputs.empty()) fmt::print("\ninputs:\n");
    std::istringstream lines(stamp.inputs);
    for (std::string line; std::getline(lines, line);) fmt::print("  {}\n", line);
}
