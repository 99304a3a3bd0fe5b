#pragma once

#include "core/io/maps.hpp"

#include <ogr_spatialref.h>

namespace cw::maps::gdal {

/// With x first, whatever the CRS's own order. Throws InputError.
OGRSpatialReference parseCrs(const std::string& text);
std::string wktOf(const OGRSpatialReference& crs);

std::unique_ptr<Reader> openRaster(const std::filesystem::path& file);
std::unique_ptr<Writer> createGeoTiff(const std::filesystem::path& file, const Layout& layout);
std::unique_ptr<Projection> openProjection(const std::string& text, Frame frame);

} // namespace cw::maps::gdal
