#pragma once

#include "core/burst/fields/clean.hpp"
#include "core/burst/fields/input.hpp"
#include "core/burst/fields/live.hpp"
#include "core/burst/fields/output.hpp"
#include "core/burst/fields/rsp.hpp"
#include "core/burst/fields/search.hpp"
#include "core/burst/fields/sky.hpp"
#include "core/burst/fields/telescope.hpp"
#include "core/burst/fields/voltage.hpp"
#include "core/scenario/scenario.hpp"
#include "core/stream/fields.hpp"

namespace cw::burst {

/// The settings of a burst scenario. Their keys, ranges and help are in fields.cpp and fields/.
struct Fields {
    Field seed;
    TelescopeFields telescope;
    InterferenceFields interference;
    PulseFields burst;
    PulsarFields pulsar;

    Field inputFiles;
    InputFields input;
    stream::Fields stream;
    RspFields rsp;
    LiveFields live;
    VoltageFields voltage;
    CleanFields clean;
    SearchFields search;
    OutputFields output;

    Schema schema;
};

const Fields& fields();

} // namespace cw::burst
