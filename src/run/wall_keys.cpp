#include "boxfield/run/wall_keys.hpp"

namespace boxfield {

std::vector<Key> with_wall_keys(const std::string& prefix, const std::string& quantity, std::vector<Key> keys) {
    Key key{.name = prefix + ".lo_bc",
            .type = KeyType::text,
            .shape = KeyShape::per_axis,
            .fallback = "dirichlet",
            .choices = {"dirichlet", "neumann", "periodic"},
            .help = "What the low wall holds fixed: " + quantity +
                    ", or its outward derivative. Periodic axes ignore theirs."};
    keys.push_back(key);
    key.name = prefix + ".hi_bc";
    key.help = "The same for the high wall.";
    keys.push_back(key);
    return keys;
}

std::string wall_kind(const Settings& settings, const std::string& prefix, int axis, Side side) {
    const std::string key = prefix + (side == Side::low ? ".lo_bc" : ".hi_bc");
    auto kind = settings.get<std::string>(key, axis);
    if (kind == "periodic")
        settings.refuse(key, std::string("is periodic along ") + "xyz"[axis] + ", but the domain is not");
    return kind;
}

Wall wall_from(const Settings& settings, const std::string& prefix, int axis, Side side, double value) {
    return wall_kind(settings, prefix, axis, side) == "dirichlet" ? Wall::dirichlet(value) : Wall::neumann(value);
}

}  // namespace boxfield
