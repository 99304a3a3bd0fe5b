#pragma once

#include "core/transponder/secondary/extractor.hpp"
#include "core/transponder/signal.hpp"

#include <string>

namespace cw::transponder {

enum class Equipment { adsb, modeS, modeAc };

/// It flies straight and level, or climbs steadily. Metres, seconds and radians.
struct SimulatedAircraft {
    Equipment equipment = Equipment::adsb;
    std::uint32_t icao = 0;
    std::string callsign;
    std::uint16_t squawk = 0;
    /// From the receiver at time 0, on the ground and clockwise from north.
    double range = 0;
    double bearing = 0;
    double altitude = 0;
    double speed = 0;
    double heading = 0;
    double climb = 0;
};

struct Simulation {
    /// With its samples given.
    SignalInfo signal;
    std::uint64_t seed = 1;
    /// Of the receiver, in degrees.
    double latitude = 0;
    double longitude = 0;
    std::vector<SimulatedAircraft> aircraft{};
    /// Of a reply from 100 km away on the antenna's axis, in decibels, in a band of 2 MHz.
    double snr = 25;
    /// Replies a second to other radars, which keep no time with ours.
    double strayModeAc = 0;
    double strayModeS = 0;
    /// Without it the receiver only listens, and its antenna has the same gain all round.
    std::optional<Interrogator> interrogator{};
};

std::unique_ptr<Signal> simulateSignal(const Simulation& simulation);

struct TrueReply {
    /// With the standing, range and azimuth that a perfect radar would give it.
    JudgedReply judged;
    /// An index into the simulation's aircraft, or -1 for a stray from none of them.
    int aircraft = -1;
};

/// Those that begin from `start` to before `end`, in the order of time.
std::vector<TrueReply> trueReplies(const Simulation& simulation, double start, double end);

} // namespace cw::transponder
