#pragma once

#include "core/transponder/messages/cpr.hpp"

#include <array>
#include <cmath>
#include <cstdint>
#include <span>
#include <string>

namespace cw::transponder {

/// Marks an address that ICAO did not assign, such as a ground vehicle's or a relayed track's.
inline constexpr std::uint32_t otherAddress = 1U << 24U;

/// What a Mode S message says, in its own units: feet, knots, feet a minute, degrees and
/// hectopascals. NaN and empty texts stand for what it does not say.
struct Message {
    /// The downlink format, and an extended squitter's type code.
    int format = 0;
    std::optional<int> typeCode{};
    /// Such as "airborne position".
    std::string_view content{};
    bool hasIcaoAddress = true;
    /// False for the housekeeping of ground stations.
    bool isOfAircraft = true;

    std::optional<bool> isOnGround{};
    bool hasIdent = false;
    std::optional<std::uint16_t> squawk{};
    std::string callsign{};
    /// Such as "A3".
    std::string category{};
    /// Such as "minimum fuel", or "none".
    std::string_view emergency{};
    std::optional<CompactPosition> position{};

    /// By pressure, and by satellite.
    double altitude = NAN;
    double height = NAN;
    /// Over the ground.
    double speed = NAN;
    double track = NAN;
    double climb = NAN;
    double heading = NAN;
    double trueAirspeed = NAN;
    double indicatedAirspeed = NAN;
    double mach = NAN;
    double roll = NAN;
    double selectedAltitude = NAN;
    double pressureSetting = NAN;
};

/// Of 7 or 14 bytes, whose parity has been checked.
Message decodeMessage(std::span<const std::uint8_t> bytes);

/// One of a message's numbers, as tables and people name it.
struct MessageNumber {
    double Message::* member;
    const char* key;
    const char* label;
    const char* unit;
};

inline constexpr std::array<MessageNumber, 12> messageNumbers{
    {{&Message::altitude, "altitude_ft", "Altitude", "ft"},
     {&Message::speed, "speed_kt", "Ground speed", "kt"},
     {&Message::track, "track_deg", "Track", "deg"},
     {&Message::climb, "climb_ft_min", "Climb", "ft/min"},
     {&Message::height, "gnss_height_ft", "GNSS height", "ft"},
     {&Message::heading, "heading_deg", "Heading", "deg"},
     {&Message::trueAirspeed, "true_airspeed_kt", "True airspeed", "kt"},
     {&Message::indicatedAirspeed, "indicated_airspeed_kt", "Indicated airspeed", "kt"},
     {&Message::mach, "mach", "Mach", ""},
     {&Message::roll, "roll_deg", "Roll", "deg"},
     {&Message::selectedAltitude, "selected_altitude_ft", "Selected altitude", "ft"},
     {&Message::pressureSetting, "pressure_setting_hpa", "Pressure setting", "hPa"}}};

} // namespace cw::transponder
