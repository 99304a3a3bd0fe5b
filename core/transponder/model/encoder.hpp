#pragma once

// What transponders send, after ICAO Annex 10, volume IV, and ICAO Doc 9871. Each function gives a
// reply that has its content and nothing else. Metres, seconds and degrees.

#include "core/transponder/reply.hpp"

#include <string_view>

namespace cw::transponder::encode {

inline constexpr std::size_t longestCallsign = 8;

/// Mode A or C.
Reply pulses(std::uint16_t code);

/// DF11, as an acquisition squitter or for an interrogator of code 0.
Reply allCall(std::uint32_t icao);
/// DF0, for another aircraft's collision avoidance.
Reply airToAir(std::uint32_t icao, double altitude);
/// DF4 and DF5.
Reply altitude(std::uint32_t icao, double altitude);
Reply identity(std::uint32_t icao, std::uint16_t squawk);
/// DF20 and DF21, with register 2,0.
Reply altitudeWithCallsign(std::uint32_t icao, double altitude, std::string_view callsign);
Reply identityWithCallsign(std::uint32_t icao, std::uint16_t squawk, std::string_view callsign);

// ADS-B, in DF17.

/// A callsign holds capitals, digits and spaces.
Reply identification(std::uint32_t icao, std::string_view callsign);
Reply position(std::uint32_t icao, double latitude, double longitude, double altitude, bool isOdd);
Reply velocity(std::uint32_t icao, double east, double north, double climb);

} // namespace cw::transponder::encode
