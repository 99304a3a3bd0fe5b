#pragma once

#include "core/scenario/scenario.hpp"
#include "core/transponder/model/simulation.hpp"

namespace cw::transponder {

/// The sections [simulation], [traffic] and [[aircraft]].
struct ModelFields {
    Field duration;
    Field rate;
    Field format;
    Field channels;
    Field offset;
    Field snr;
    Field noise;

    struct {
        Field count;
        Field radius;
        Field strayModeAc;
        Field strayModeS;
        Field unseenRadars;
        Field carrierError;
    } traffic;

    struct {
        Field equipment;
        Field icao;
        Field callsign;
        Field squawk;
        Field range;
        Field bearing;
        Field altitude;
        Field speed;
        Field heading;
        Field climb;
    } aircraft;
};

/// Appends the sections, which apply while `when` holds.
void declare(ModelFields& f, Schema& schema, const Condition& when);

/// Fills all but the seed, the receiver's place and the interrogator. Set the seed first: the
/// random aircraft, which follow the listed ones, are drawn from it. Throws FieldError.
void readModel(const Scenario& scenario, const ModelFields& f, Simulation& simulation);

} // namespace cw::transponder
