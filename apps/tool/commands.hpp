#pragma once

#include "boxfield/io/stored_file.hpp"

namespace bf = boxfield;

inline std::int64_t cells_in(const bf::StoredField& field) {
    std::int64_t cells = 0;
    for (const bf::Box& box : field.boxes) cells += box.count();
    return cells;
}

/// Prints what a file holds; with `ranges`, reads its values to find theirs.
void print_info(const bf::StoredFile& file, bool ranges);

/// Prints the largest difference in each component, and returns whether the files agree to within `tolerance`.
bool print_differences(const bf::StoredFile& a, const bf::StoredFile& b, double tolerance);
