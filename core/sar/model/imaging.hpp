#pragma once

#include "core/base/raster.hpp"
#include "core/geometry/geodetic.hpp"
#include "core/sar/fields/image.hpp"
#include "core/sar/focus_settings.hpp"
#include "core/sar/model/bounds.hpp"
#include "core/scenario/scenario.hpp"

#include <optional>

namespace cw::sar {

/// Level ground. In the local frame its axes are the frame's. On a body, x points away from the
/// radars at the middle pulse and y is up × x, from the scene's centre.
Surface imageSurface(const Collection& collection);

/// Fills in what the scenario leaves automatic: the spacing from the collection, and the size from
/// `scene`, in the image's coordinates. Without a scene it covers the collection's image area, or
/// else the extent that the collection shows without ambiguity. An area is cropped to fit `memory`,
/// as RunContext has it.
FocusSettings focusSettings(const Scenario& scenario, const Collection& collection,
                            const std::optional<Bounds>& scene, std::size_t memory = 0);
/// The same on level ground, for another kind's [image] section.
FocusSettings focusSettings(const Scenario& scenario, const ImageFields& f,
                            const Collection& collection, const std::optional<Bounds>& scene);

/// What a SAR scenario's terrain lacks or assumes, and whether the image crops the image area.
std::vector<std::string> imagingWarnings(const Scenario& scenario, const Collection& collection,
                                         const FocusSettings& settings);

/// `reference` says what an amplitude of 1 means.
RasterInfo imageInfo(const Collection& collection, const FocusSettings& settings,
                     std::string reference);
/// For pixels on the grid's surface.
RasterInfo imageInfo(const Collection& collection, const ImageGrid& grid, std::string reference);

/// Such as "34.175139° N 118.425139° W, 213.4 m".
std::string formatPlace(Geodetic place);

} // namespace cw::sar
