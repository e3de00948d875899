#pragma once

#include <string>
#include <vector>

#include "boxfield/comm/context.hpp"
#include "boxfield/layout/domain.hpp"

namespace bench {

namespace bf = boxfield;

/// The boxes and fields that a name such as "256/32", "128/16g2c5", "96x96x8/24x24x2" or "mixed" stands for.
struct Case {
    std::string name;
    bf::Domain domain;
    std::vector<bf::Box> boxes;
    int ghosts = 1;
    int components = 1;
};

/// `box_file` holds the boxes of the case "ba.max". Throws InputError.
[[nodiscard]] Case parse_case(const bf::Context& context, const std::string& name, const std::string& box_file);

}  // namespace bench
