#pragma once

// What the names of variables, columns and files say of the numbers that go with them.

#include "core/scan/files/recording.hpp"

#include <optional>
#include <string_view>

namespace cw::scan {

/// `position` is along a rail, or a list of whole positions.
enum class Role { none, frequency, time, position, x, y, z };

struct Label {
    Role role = Role::none;
    /// In SI units, if the name has one.
    std::optional<double> unit{};

    [[nodiscard]] bool isOfPlace() const { return role >= Role::position; }
    [[nodiscard]] bool isOfSamples() const { return role == Role::frequency || role == Role::time; }
};

/// Reads such names as "Freq (GHz)", "x_mm" and "t".
Label labelOf(std::string_view name);

/// Reads such units as "GHz", "ns" and "mm", in any case. A length has the role `position`.
Label labelOfUnit(std::string_view symbol);

/// Numbers with what they stand for.
struct Scale {
    Label label;
    std::vector<double> values;

    [[nodiscard]] std::vector<double> inSiUnits() const;
};

/// The coordinate that a role of place names. A rail's is x.
double& coordinate(Vec3& place, Role role);

/// From those of the scales that are of place and have `count` values.
Places placesOf(std::span<const Scale> scales, std::size_t count);

} // namespace cw::scan
