#pragma once

// What a SAR scenario's [terrain] and [map] make of its scene and its image.

#include "core/sar/focus_settings.hpp"
#include "core/sar/terrain/drape.hpp"

namespace cw::sar {

/// The latitude and longitude of a simulated scene, even if its elevation model does not open.
Geodetic scenePlace(const Scenario& scenario);

/// The same, at the height of the ground there or of a mountain's foot.
/// Throws FieldError.
Geodetic sceneCentre(const Scenario& scenario);

/// The elevation model or the mountain; null for level ground. Throws FieldError.
std::shared_ptr<const Elevation> reliefOf(const Scenario& scenario, Frame frame);

/// What an image's pixels lie on.
struct Setting {
    /// Through the scene's centre, with x away from the radars.
    Surface surface;
    Chart chart;
    /// Null where the pixels lie on `surface`.
    std::shared_ptr<const Drape> drape{};
    bool followsRelief = false;

    [[nodiscard]] Vec3 at(double x, double y) const {
        return drape ? drape->at(x, y) : surface.at(x, y);
    }
};

/// `level` is the collection's own surface. Throws FieldError.
Setting settingOf(const Scenario& scenario, const Collection& collection, const Surface& level);

/// Null for an image on its grid's surface, or on other ground than a Drape.
inline const Drape* drapeOf(const FocusSettings& settings) {
    return dynamic_cast<const Drape*>(settings.ground.get());
}

} // namespace cw::sar
