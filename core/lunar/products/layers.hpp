#pragma once

#include "core/lunar/focus/stokes.hpp"

#include <array>
#include <span>
#include <string>
#include <vector>

namespace cw::lunar {

/// One of the maps that files and the window offer.
struct Layer {
    enum class Scale {
        power,       ///< sigma zero
        signedPower, ///< the same, but it may be negative
        ratio
    };

    /// Its name in files.
    const char* key;
    const char* title;
    Scale scale;
    float (*of)(const Stokes&);

    [[nodiscard]] const char* unit() const { return scale == Scale::ratio ? "1" : "m2/m2"; }
    /// People are shown signed powers over the total power.
    [[nodiscard]] std::string shownTitle() const {
        return std::string(title) + (scale == Scale::signedPower ? " / S1" : "");
    }
    [[nodiscard]] float shown(const Stokes& s) const {
        return scale == Scale::signedPower ? of(s) / s.s1 : of(s);
    }

    [[nodiscard]] std::vector<float> valuesOf(std::span<const Stokes> cells) const {
        std::vector<float> values(cells.size());
        std::ranges::transform(cells, values.begin(),
                               [this](const Stokes& s) { return s.hasData() ? of(s) : noData; });
        return values;
    }
};

inline constexpr std::array<Layer, 7> layers{{
    {"s1", "Total power", Layer::Scale::power, [](const Stokes& s) { return s.s1; }},
    {"s2", "S2", Layer::Scale::signedPower, [](const Stokes& s) { return s.s2; }},
    {"s3", "S3", Layer::Scale::signedPower, [](const Stokes& s) { return s.s3; }},
    {"s4", "S4", Layer::Scale::signedPower, [](const Stokes& s) { return s.s4; }},
    {"same_sense", "Same-sense power", Layer::Scale::power,
     [](const Stokes& s) { return s.sameSense(); }},
    {"opposite_sense", "Opposite-sense power", Layer::Scale::power,
     [](const Stokes& s) { return s.oppositeSense(); }},
    {"cpr", "Circular polarisation ratio", Layer::Scale::ratio,
     [](const Stokes& s) { return s.ratio(); }},
}};

/// The names of the complex images in files.
inline constexpr std::array polarisationKeys{"h", "v"};

} // namespace cw::lunar
