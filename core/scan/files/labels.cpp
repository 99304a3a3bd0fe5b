#include "core/scan/files/labels.hpp"

#include "core/scenario/words.hpp"

#include <algorithm>
#include <map>

namespace cw::scan {
namespace {

/// Its letters and digits, in lower case.
std::string keyOf(std::string_view name) {
    std::string key = lowerCase(name);
    if (const std::size_t micro = key.find("µ"); micro != std::string::npos) {
        key[micro] = 'u';
    }
    std::erase_if(key, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); });
    return key;
}

} // namespace

Label labelOfUnit(std::string_view symbol) {
    using enum Role;
    static const std::map<std::string, Label> units{
        {"hz", {frequency, 1}},    {"khz", {frequency, 1e3}},  {"mhz", {frequency, 1e6}},
        {"ghz", {frequency, 1e9}}, {"thz", {frequency, 1e12}}, {"s", {time, 1}},
        {"us", {time, 1e-6}},      {"ns", {time, 1e-9}},       {"ps", {time, 1e-12}},
        {"m", {position, 1}},      {"cm", {position, 1e-2}},   {"mm", {position, 1e-3}},
        {"um", {position, 1e-6}},  {"in", {position, 0.0254}}, {"ft", {position, 0.3048}}};
    const auto found = units.find(keyOf(symbol));
    return found != units.end() ? found->second : Label{};
}

Label labelOf(std::string_view name) {
    using enum Role;
    static const std::map<Role, std::vector<std::string>> stems{
        {frequency, {"f", "freq", "freqs", "frequency", "frequencies", "stimulus"}},
        {time, {"t", "time", "twt"}},
        {position, {"pos", "position", "positions", "rail", "distance"}},
        {x, {"x", "xs", "xpos", "posx", "xposition", "positionx"}},
        {y, {"y", "ys", "ypos", "posy", "yposition", "positiony"}},
        {z, {"z", "zs", "zpos", "posz", "zposition", "positionz"}}};
    const std::string key = keyOf(name);
    for (const auto& [role, names] : stems) {
        for (const std::string& stem : names) {
            if (key == stem) {
                return {role};
            }
            const Label rest =
                key.starts_with(stem) ? labelOfUnit(key.substr(stem.size())) : Label{};
            if (rest.role == std::min(role, position)) {
                return {role, rest.unit};
            }
        }
    }
    return {};
}

std::vector<double> Scale::inSiUnits() const {
    std::vector<double> scaled = values;
    for (double& value : scaled) {
        value *= label.unit.value_or(1);
    }
    return scaled;
}

double& coordinate(Vec3& place, Role role) {
    if (role == Role::z) {
        return place.z;
    }
    return role == Role::y ? place.y : place.x;
}

Places placesOf(std::span<const Scale> scales, std::size_t count) {
    const auto fits = [&](const Scale& scale) {
        return scale.label.isOfPlace() && scale.values.size() == count;
    };
    // One that states no unit shares that of another.
    const auto stated = std::ranges::find_if(
        scales, [&](const Scale& scale) { return fits(scale) && scale.label.unit; });
    Places places{{}, stated != scales.end()};
    const double shared = places.hasUnit ? stated->label.unit.value_or(1) : 1;
    // Beside coordinates, a "position" only numbers the sweeps.
    const bool hasAxes = std::ranges::any_of(
        scales, [&](const Scale& scale) { return fits(scale) && scale.label.role >= Role::x; });
    for (const Scale& scale : scales) {
        if (fits(scale) && (!hasAxes || scale.label.role != Role::position)) {
            places.position.resize(count);
            for (std::size_t i = 0; i < count; ++i) {
                coordinate(places.position[i], scale.label.role) =
                    scale.values[i] * scale.label.unit.value_or(shared);
            }
        }
    }
    return places;
}

} // namespace cw::scan
