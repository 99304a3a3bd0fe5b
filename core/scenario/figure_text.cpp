#include "core/scenario/figure_text.hpp"

#include "core/scenario/units.hpp"

#include <fmt/format.h>

#include <cmath>

namespace cw {

std::string formatCoordinate(double value) {
    return std::abs(value) < 1e4 ? fmt::format("{:.6g}", value) : fmt::format("{:.2f}", value);
}

bool isFarPlace(const Figure& figure) {
    return (figure.key == "peak_x" || figure.key == "peak_y") && figure.unit == "m" &&
           std::abs(figure.value) >= 1000;
}

std::string formatFigure(const Figure& figure) {
    if (!figure.word.empty()) {
        return figure.word;
    }
    if (figure.key == "latitude" || figure.key == "longitude") {
        return fmt::format("{:.6f} {}", figure.value, figure.unit);
    }
    return isFarPlace(figure) ? formatCoordinate(figure.value) + " m"
                              : formatFigure(figure.value, figure.unit);
}

} // namespace cw
