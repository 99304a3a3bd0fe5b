#pragma once

#include "core/stream/fields.hpp"

namespace cw::wavefront {

inline constexpr const char* sensorSection = "sensor";
inline constexpr std::size_t mostSensors = 8;

struct Fields {
    Field seed;
    Field frameRate;

    Field model;
    Field id;
    Field width;
    Field height;
    Field bits;
    Field packets;
    Field extraBytes;

    Field duration;
    Field wander;
    Field wind;

    stream::Fields stream;
    Schema schema;
};

const Fields& fields();

} // namespace cw::wavefront
