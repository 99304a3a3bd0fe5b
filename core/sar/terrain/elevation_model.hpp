#pragma once

#include "core/sar/terrain/elevation.hpp"

namespace cw::sar {

/// In the order of the choices of `terrain.datum`.
enum class Datum { automatic, ellipsoid, geoid };

struct ModelOptions {
    Frame frame = Frame::earth;
    Datum datum = Datum::automatic;
    bool isCubic = true;
    double offset = 0;

    bool operator==(const ModelOptions&) const = default;
};

/// The first band of a raster. Throws InputError.
std::shared_ptr<const Elevation> openElevationModel(const std::filesystem::path& file,
                                                    const ModelOptions& options);

} // namespace cw::sar
