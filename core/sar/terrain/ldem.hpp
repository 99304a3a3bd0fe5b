#pragma once

// LOLA's global LDEM_N.IMG files, which need neither their labels nor GDAL.

#include "core/io/maps.hpp"

namespace cw::sar {

/// Null unless the file is named .img and holds 180 N x 360 N numbers of 16 bits.
std::unique_ptr<maps::Reader> openLdem(const std::filesystem::path& file);

/// Longitude and latitude in degrees, on any body.
std::unique_ptr<maps::Projection> plainDegrees();

} // namespace cw::sar
