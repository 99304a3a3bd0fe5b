#pragma once

#include "core/scenario/field.hpp"

#include <string_view>

namespace cw::sar {

struct SceneFields {
    Field pattern, picture, latitude, longitude, size, repeats, backscatter, randomPhase, patches,
        oversampling;
};

struct PointFields {
    Field x, y, height, rcs, phase;
};

inline constexpr std::string_view pointSection = "scene.point";

/// Appends [scene] and its lists, which apply while `simulated` holds.
void declareScene(SceneFields& scene, PointFields& point, Schema& schema,
                  const Condition& simulated);

} // namespace cw::sar
