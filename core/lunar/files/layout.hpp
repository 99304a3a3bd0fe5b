#pragma once

#include "core/lunar/model/header.hpp"

#include <array>

namespace cw::lunar::layout {

inline constexpr int version = 1;
inline constexpr const char* group = "/collect";
inline constexpr const char* samples = "/collect/samples";
inline constexpr const char* time = "/collect/time";

/// An attribute of the group that every recording has.
struct Number {
    const char* key;
    double Header::* member;
    const char* unit;
    /// What one of that unit is in the header.
    double factor;
    double least;
    double most;
};

inline constexpr std::array<Number, 7> numbers{
    {{"carrier", &Header::carrier, "hertz", 1, 100e6, 40e9},
     {"bandwidth", &Header::bandwidth, "hertz", 1, 50e3, 50e6},
     {"pulse_length", &Header::pulseLength, "seconds", 1, 1e-6, 10e-3},
     {"pulse_interval", &Header::pulseInterval, "seconds", 1, 50e-6, 20e-3},
     {"sample_rate", &Header::sampleRate, "hertz", 1, 50e3, 100e6},
     {"beam_along", &Header::beamAlong, "degrees", degree, 0.2, 20},
     {"beam_across", &Header::beamAcross, "degrees", degree, 0.2, 30}}};

/// A dataset of one vector for each time, and the lengths that those may have.
struct Column {
    const char* name;
    std::vector<Vec3> StateTable::* member;
    const char* units;
    double least;
    double most;
    const char* meaning;
};

inline constexpr std::array<Column, 4> columns{
    {{"/collect/station_position", &StateTable::station, "m", 3e8, 4.5e8,
      "the station's Moon-fixed position in metres"},
     {"/collect/receiver_position", &StateTable::receiver, "m", 1.74e6, 3e6,
      "the receiver's Moon-fixed position in metres"},
     {"/collect/boresight", &StateTable::boresight, "1", 0.99, 1.01, "a Moon-fixed unit vector"},
     {"/collect/antenna_axis", &StateTable::antennaAxis, "1", 0.99, 1.01,
      "a Moon-fixed unit vector"}}};

} // namespace cw::lunar::layout
