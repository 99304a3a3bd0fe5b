#pragma once

#include "core/base/raster.hpp"
#include "core/sar/fields/image.hpp"
#include "core/sar/focus_settings.hpp"
#include "core/sar/model/scene.hpp"

#include <optional>

namespace cw::sar {

/// In the local frame, the plane z = 0. On a body, x points away from the radars at the middle
/// pulse and y is up × x, from the scene's centre.
Surface imageSurface(const Collection& collection);

/// Fills in what the scenario leaves automatic: the spacing from the collection, and the size from
/// `scene` or, without one, from the extent that the collection shows without ambiguity.
FocusSettings focusSettings(const Scenario& scenario, const Collection& collection,
                            const std::optional<Bounds>& scene);
/// The same for another kind's [image] section.
FocusSettings focusSettings(const Scenario& scenario, const ImageFields& f,
                            const Collection& collection, const std::optional<Bounds>& scene);

/// `reference` says what an amplitude of 1 means.
RasterInfo imageInfo(const Collection& collection, const ImageGrid& grid, std::string reference);

} // namespace cw::sar
