#pragma once

#include "core/scenario/field.hpp"

#include <string_view>

namespace cw::sar {

struct StrokeFields {
    Field shape, path, size, width, angle, level;
};

struct SceneFields {
    Field pattern, picture, latitude, longitude, size, repeats, backscatter, randomPhase, patches,
        oversampling, randomPoints, randomRcs;
    StrokeFields stroke;
};

struct PointFields {
    Field x, y, height, rcs, phase, velocityX, velocityY;
};

inline constexpr std::string_view pointSection = "scene.point";
inline constexpr std::string_view strokeSection = "scene.stroke";

/// Appends [scene] and its lists, which apply while `simulated` holds.
void declareScene(SceneFields& scene, PointFields& point, Schema& schema,
                  const Condition& simulated);

} // namespace cw::sar
