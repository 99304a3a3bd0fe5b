#pragma once

#include "core/scenario/scenario.hpp"

#include <array>

namespace cw::wavefront {

struct Sensor {
    std::uint16_t id = 0;
    int width = 0;
    int height = 0;
    int pixelBytes = 2;
    /// Of a frame, without its leader and trailer.
    int packets = 1;
    int extraBytes = 0;

    [[nodiscard]] int pixels() const { return width * height; }
    [[nodiscard]] int pixelsPerPacket() const { return pixels() / packets; }
};

/// Those of ESO's MICADO (Plante 2023, table 2.8), in the order of `sensor.model`'s choices.
inline constexpr std::array<Sensor, 3> sensorModels{{
    {.width = 240, .height = 240, .packets = 60},
    {.width = 800, .height = 800, .packets = 200},
    {.width = 320, .height = 256, .packets = 64, .extraBytes = 16},
}};

/// Throws FieldError.
std::vector<Sensor> sensorsOf(const Scenario& scenario);

} // namespace cw::wavefront
