#pragma once

#include "core/radar/fields/cfar.hpp"
#include "core/radar/fields/input.hpp"
#include "core/radar/fields/processing.hpp"
#include "core/radar/fields/radar.hpp"
#include "core/radar/fields/scene.hpp"
#include "core/scenario/scenario.hpp"

namespace cw::radar {

/// The settings of a radar scenario. Their keys, ranges and help are in fields.cpp and fields/.
struct Fields {
    Field seed;
    RadarFields radar;
    AntennaFields antenna;
    TargetFields target;
    ClutterFields clutter;
    JammerFields jammer;

    Field inputFiles;
    InputFields input;
    ProcessingFields processing;
    CfarFields cfar;

    Schema schema;
};

const Fields& fields();

} // namespace cw::radar
