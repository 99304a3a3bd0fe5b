#pragma once

#include "core/run/report.hpp"

namespace cw {

/// A place on a raster's axis, to six digits, or to a hundredth where that takes more.
std::string formatCoordinate(double value);

/// Whether a figure is a place so far from its origin that four digits would lose it.
bool isFarPlace(const Figure& figure);

/// A figure's word, or its value with its unit, for people.
std::string formatFigure(const Figure& figure);

} // namespace cw
