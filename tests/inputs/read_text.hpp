#pragma once

#include <map>
#include <string>
#include <vector>

#include "boxfield/inputs/input_table.hpp"
#include "harness/refusal.hpp"

namespace boxfield {

using Files = std::map<std::string, std::string>;

/// Reads `text` as the file "in", with `files` as the rest of the file system.
inline InputTable read_text(const std::string& text, const std::vector<std::string>& overrides = {}, Files files = {}) {
    files["in"] = text;
    return read_inputs("in", overrides, [&](const std::string& path) {
        return files.contains(path) ? std::optional(files.at(path)) : std::nullopt;
    });
}

}  // namespace boxfield
