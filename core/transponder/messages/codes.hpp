#pragma once

// Codes that both the decoder and the simulator need.

#include <cstdint>
#include <optional>

namespace cw::transponder {

inline constexpr double foot = 0.3048;
inline constexpr double knot = 1852.0 / 3600;

/// The pressure altitude of a Mode C reply's code, as Reply::code holds it, if it is one.
std::optional<int> gillhamFeet(std::uint16_t code);
/// For the nearest 100 ft, from -1200 to 126,700.
std::uint16_t gillhamCode(double feet);

/// The 13 pulses between a reply's framing pulses, C1 A1 C2 A2 C4 A4 X B1 D1 B2 D2 B4 D4, with C1
/// as the highest bit. Mode S holds identities and Gillham altitudes in the same order.
std::uint16_t pulsesOfCode(std::uint16_t code);
std::uint16_t codeOfPulses(std::uint16_t pulses);

/// The longitude zones of compact position reporting at a latitude in degrees.
int longitudeZones(double latitude);

} // namespace cw::transponder
