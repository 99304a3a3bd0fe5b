#pragma once

#include "core/radar/fields/cfar.hpp"
#include "core/radar/fields/input.hpp"
#include "core/radar/fields/processing.hpp"
#include "core/radar/fields/radar.hpp"
#include "core/radar/fields/scene.hpp"
#include "core/radar/fields/srp.hpp"
#include "core/stream/fields.hpp"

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
    stream::Fields stream;
    SrpFields srp;
    ProcessingFields processing;
    CfarFields cfar;

    Schema schema;
};

const Fields& fields();

bool takesPackets(const Scenario& scenario);
/// Whether its samples are other than those of its own simulation or recording.
bool hasOutsideSender(const Scenario& scenario);

} // namespace cw::radar
