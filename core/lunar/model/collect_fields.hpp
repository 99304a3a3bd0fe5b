#pragma once

// The settings of a collect. What is made of it has fields of its own.

#include "core/sar/terrain/terrain_fields.hpp"
#include "core/signal/signal_fields.hpp"

namespace cw::lunar {

inline constexpr const char* pointSection = "point";

struct CollectFields {
    struct {
        Field latitude, longitude, height, power, gain;
        Field carrier, bandwidth, pulseLength, pulseInterval, sweep;
    } station;
    struct {
        Field altitude, heading;
    } orbit;
    struct {
        Field look, squint, side, beamAlong, beamAcross, directLevel, sampleRate, bits;
        NoiseFields noise;
    } receiver;
    struct {
        Field start, duration, latitude, longitude;
    } collect;
    struct {
        Field surface, backscatter, ratio, craters, patchArea;
    } scene;
    struct {
        Field along, across, height, rcs, phase, bounce;
    } point;
    struct {
        Field noise, clockOffset, clockDrift, phaseWander, missingPulses, fading;
    } errors;
    Field seed;
    /// The ground of a simulation, and the one to focus onto.
    sar::TerrainFields terrain;
    /// `recovery.enabled`
    Field recover;
    /// `input.files`: empty, or one recording.
    Field inputFiles;
};

/// Appends the sections "", station, orbit, receiver, collect, scene, point, errors, terrain,
/// recovery and input. The schema points at the fields, so they must stay where they are.
void declareCollect(CollectFields& fields, Schema& schema);

} // namespace cw::lunar
