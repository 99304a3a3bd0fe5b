#pragma once

#include "core/io/maps.hpp"
#include "core/sar/files/output.hpp"

namespace cw::sar {

std::unique_ptr<Output> openGeoTiffOutput(const std::filesystem::path& path,
                                          const Subject& subject);

/// Where an image lies on its map or, without one, on the orthographic map about the scene's
/// centre. In the local frame there is no CRS.
maps::Placement placementOf(Frame frame, const FocusSettings& settings);

} // namespace cw::sar
