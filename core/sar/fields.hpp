#pragma once

#include "core/sar/fields/image.hpp"
#include "core/sar/fields/platform.hpp"
#include "core/sar/fields/scene.hpp"
#include "core/scenario/scenario.hpp"

namespace cw::sar {

struct EffectFields {
    Field antennaPatterns, radarEquation, thermalNoise, motion, clockErrors;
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
