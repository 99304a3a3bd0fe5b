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
    /// The radars elsewhere that the aircraft answer while there is no interrogator.
    int unseenRadars = 2;
    /// Each transponder's carrier lies up to this many hertz from 1090 MHz.
    double carrierError = 150e3;
    /// In the whole band, in decibels of full scale. Unless given, it suits the format.
    std::optional<double> noise{};
};

/// Where an aircraft is. Degrees of latitude and longitude on WGS84, and otherwise metres and
/// radians.
struct Whereabouts {
    double latitude = 0;
    double longitude = 0;
    double altitude = 0;
    /// The slant range and azimuth from the receiver, which stands at sea level.
    double range = 0;
    double azimuth = 0;
};

Whereabouts whereaboutsOf(const Simulation& simulation, int aircraft, double time);

std::unique_ptr<Signal> simulateSignal(const Simulation& simulation);

struct TrueReply {
    /// With the standing, range and azimuth that a perfect radar would give it.
    JudgedReply judged;
    /// An index into the simulation's aircraft, or -1 for a stray from none of them.
    int aircraft = -1;
    /// Of the antenna towards it.
    Gains gains{1, 0, 0};
    /// In hertz from 1090 MHz, and in turns at the reply's time.
    double frequency = 0;
    double phase = 0;
};

/// Those that begin from `start` to before `end`, in the order of time, however weak. A level and
/// an S/N are those of a pulse's top in the sum, before any filter; the S/N is for a band of 2 MHz.
std::vector<TrueReply> trueReplies(const Simulation& simulation, double start, double end);

} // namespace cw::transponder
