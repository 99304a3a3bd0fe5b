#pragma once

#include "core/burst/rsp/packet_index.hpp"
#include "core/burst/rsp/parset.hpp"
#include "core/scenario/scenario.hpp"

namespace cw::burst::rsp {

/// What the station sends: by the scenario's parset, or else by `[rsp]` and the packets of `files`,
/// which may be null. Throws InputError.
Parset stationPlanOf(const Scenario& scenario, const PacketIndex* files);

/// The Nyquist zone, from 1. Throws FieldError if it has to be given.
int zoneOf(const Scenario& scenario, Station station, const PacketIndex* files);

/// A field's text as parseIndexList reads it. Throws FieldError.
std::vector<int> indicesOf(const Scenario& scenario, const Field& field, int highest);

/// Sets the sub-bands and the zone that a simulation takes by default, as its packets need them
/// once they are in a file.
void spellOutBand(Scenario& scenario);

} // namespace cw::burst::rsp
