#pragma once

#include "core/sar/model/bounds.hpp"
#include "core/scenario/scenario.hpp"

#include <complex>

namespace cw::sar {

/// x + j y in the image's coordinates, in metres.
using Place = std::complex<double>;

/// A straight piece of a stroke.
struct Bar {
    Place from;
    Place to;
    double halfWidth = 0;
    /// Round ends reach past `from` and `to`; square ones stop there.
    bool round = true;

    [[nodiscard]] Bounds bounds() const;
    /// The least and greatest x that it covers at `y`; the first is the greater if it covers none.
    [[nodiscard]] std::pair<double, double> across(double y) const;
};

/// In the order of the field's choices.
enum class Shape { paint, erase, disc, rectangle, ring, checkerboard, bars, ship, aircraft };

struct Stroke {
    Shape shape = Shape::paint;
    std::vector<Place> path;
    double size = 0;
    /// Of a rectangle.
    double width = 0;
    double angle = 0; ///< radians
    /// A ratio, not decibels.
    double sigmaZero = 0;

    /// Their union takes the stroke's sigma zero.
    [[nodiscard]] std::vector<Bar> bars() const;
    /// Cleared first, so that the gaps of a test pattern are dark on any ground.
    [[nodiscard]] std::vector<Bar> backing() const;
    [[nodiscard]] bool covers(Place place, double tolerance) const;
};

/// Throws FieldError if its path is empty.
Stroke readStroke(const Scenario& scenario, std::size_t item);

} // namespace cw::sar
