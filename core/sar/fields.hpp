#pragma once

#include "core/sar/fields/platform.hpp"
#include "core/sar/fields/scene.hpp"
#include "core/scenario/scenario.hpp"

#include <algorithm>

namespace cw::sar {

/// A choice's place in its field's list, which follows the order of `Enum`.
template <class Enum>
Enum chosen(const Scenario& scenario, const Field& field, std::size_t item = 0) {
    return static_cast<Enum>(std::ranges::find(field.choices, scenario.word(field, item)) -
                             field.choices.begin());
}

inline std::size_t countOf(const Scenario& scenario, const Field& field) {
    return static_cast<std::size_t>(scenario.integer(field));
}

struct EffectFields {
    Field antennaPatterns, radarEquation, thermalNoise, motion, clockErrors;
};

struct ImageFields {
    Field method, spacing, width, height, centerX, centerY, rangeWindow, azimuthWindow, keepPairs;
};

/// The settings of a SAR scenario. Their keys, ranges and help are in fields.cpp and fields/.
struct Fields {
    Field seed;
    Field inputFiles;
    RadarFields radar;
    AntennaFields antenna;
    PlatformFields platform;
    OrbitFields orbit;
    FormationFields formation;
    SatelliteFields satellite;
    SceneFields scene;
    PointFields point;
    EffectFields effects;
    ImageFields image;
    Field cubeDomain;
    Schema schema;
};

const Fields& fields();

} // namespace cw::sar
