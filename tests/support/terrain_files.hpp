#pragma once

#include "core/io/maps.hpp"

#include <fstream>

#define CW_REQUIRE_MAPS()                                                                          \
    if (!cw::maps::available()) {                                                                  \
        QSKIP("the module for maps is absent");                                                    \
    }

namespace cw::test {

/// `height` takes a point of the layout's map.
inline void writeHeights(const std::filesystem::path& file, const maps::Layout& layout,
                         const std::function<double(maps::Point)>& height) {
    std::vector<float> values;
    for (std::size_t row = 0; row < layout.height; ++row) {
        for (std::size_t column = 0; column < layout.width; ++column) {
            values.push_back(static_cast<float>(height(
                layout.placement.at(static_cast<double>(column), static_cast<double>(row)))));
        }
    }
    const auto writer = maps::createGeoTiff(file, layout);
    writer->write(0, {0, 0, layout.width, layout.height}, values);
    writer->commit();
}

/// Hills some kilometres high that are smooth everywhere on a globe.
inline double hills(Geodetic place) {
    const Vec3 up = compassAt(place).up;
    return 2000 * std::sin(9 * up.x + 1) * std::cos(7 * up.y) +
           1500 * std::sin(8 * up.z + 6 * up.y);
}

/// Those hills in the layout of LOLA's LDEM_1.IMG.
inline void writeLdem(const std::filesystem::path& file) {
    std::ofstream out(file, std::ios::binary);
    for (int row = 0; row < 180; ++row) {
        for (int column = 0; column < 360; ++column) {
            const auto count = static_cast<std::int16_t>(
                std::lround(2 * hills({(89.5 - row) * degree, (column + 0.5) * degree})));
            out.write(reinterpret_cast<const char*>(&count), sizeof(count));
        }
    }
}

} // namespace cw::test
