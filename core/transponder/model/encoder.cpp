#include "core/transponder/model/encoder.hpp"

#include "core/transponder/messages/codes.hpp"
#include "core/transponder/messages/parity.hpp"

#include <algorithm>

namespace cw::transponder::encode {
namespace {

/// A transponder of level 2 or more, in the air.
constexpr unsigned capability = 5;

class Message {
public:
    Message(unsigned format, std::uint32_t icao) {
        reply_.icao = icao;
        put(format, 5);
    }

    /// Appends the lowest `count` bits, the highest first.
    Message& put(std::uint64_t value, int count) {
        for (int bit = count - 1; bit >= 0; --bit, ++bits_) {
            reply_.bytes.at(bits_ / 8) |=
                static_cast<std::uint8_t>((value >> bit & 1U) << (7 - bits_ % 8));
        }
        return *this;
    }

    Message& putCallsign(std::string_view callsign) {
        // The code is the lower six bits of ASCII.
        for (std::size_t i = 0; i < longestCallsign; ++i) {
            put(static_cast<unsigned char>(i < callsign.size() ? callsign[i] : ' '), 6);
        }
        return *this;
    }

    /// A sign, and then one more than the size, because 0 means unknown.
    Message& putSigned(double value, int count) {
        const double most = (1U << count) - 1;
        const auto size = static_cast<unsigned>(std::min(std::round(std::abs(value)) + 1, most));
        return put(value < 0 && size > 1 ? 1 : 0, 1).put(size, count);
    }

    /// Appends the parity, with `overlay` added to it.
    Reply sealed(std::uint32_t overlay) {
        reply_.length = static_cast<int>(bits_ / 8 + 3);
        put(syndromeOf(reply_.message()) ^ overlay, 24);
        return reply_;
    }

private:
    Reply reply_;
    std::size_t bits_ = 0;
};

/// Its 7th bit, M, is 0 for feet. Its 9th, Q, marks steps of 25 ft, which end at 50,175 ft.
unsigned altitudeCode(double altitude) {
    const long steps = std::lround((altitude / foot + 1000) / 25);
    if (steps < 0 || steps > 0x7ff) {
        return pulsesOfCode(gillhamCode(altitude / foot));
    }
    const auto n = static_cast<unsigned>(steps);
    return (n & 0x7e0U) << 2U | (n & 0x10U) << 1U | 0x10U | (n & 0xfU);
}

/// In the air, with no alert, request or reservation.
Message surveillance(unsigned format, std::uint32_t icao, unsigned code) {
    return Message(format, icao).put(0, 14).put(code, 13);
}

Message squitter(std::uint32_t icao, unsigned type) {
    return Message(17, icao).put(capability, 3).put(icao, 24).put(type, 5);
}

constexpr double cprSteps = 0x1p17;

/// Counted from 0 degrees, so that its lowest 17 bits are the place within the zone.
std::int64_t stepsOf(double angle, double zone) {
    return static_cast<std::int64_t>(std::floor(cprSteps * angle / zone + 0.5));
}

} // namespace

Reply pulses(std::uint16_t code) {
    return {.mode = Mode::ac, .code = code};
}

Reply allCall(std::uint32_t icao) {
    return Message(11, icao).put(capability, 3).put(icao, 24).sealed(0);
}

Reply airToAir(std::uint32_t icao, double altitude) {
    constexpr unsigned sensitivity = 7;
    constexpr unsigned resolvesVertically = 3;
    return Message(0, icao)
        .put(0b010, 3) // in the air, and able to link across
        .put(sensitivity, 3)
        .put(resolvesVertically, 6)
        .put(altitudeCode(altitude), 15)
        .sealed(icao);
}

Reply altitude(std::uint32_t icao, double altitude) {
    return surveillance(4, icao, altitudeCode(altitude)).sealed(icao);
}

Reply identity(std::uint32_t icao, std::uint16_t squawk) {
    return surveillance(5, icao, pulsesOfCode(squawk)).sealed(icao);
}

Reply altitudeWithCallsign(std::uint32_t icao, double altitude, std::string_view callsign) {
    return surveillance(20, icao, altitudeCode(altitude))
        .put(0x20, 8)
        .putCallsign(callsign)
        .sealed(icao);
}

Reply identityWithCallsign(std::uint32_t icao, std::uint16_t squawk, std::string_view callsign) {
    return surveillance(21, icao, pulsesOfCode(squawk))
        .put(0x20, 8)
        .putCallsign(callsign)
        .sealed(icao);
}

Reply identification(std::uint32_t icao, std::string_view callsign) {
    return squitter(icao, 4).put(0, 3).putCallsign(callsign).sealed(0);
}

Reply position(std::uint32_t icao, double latitude, double longitude, double altitude, bool isOdd) {
    const int odd = isOdd ? 1 : 0;
    const double height = 360.0 / (60 - odd);
    const std::int64_t north = stepsOf(latitude, height);
    // The zones of longitude are those of the latitude that a receiver will work out.
    const int zones = longitudeZones(height * static_cast<double>(north) / cprSteps);
    const std::int64_t east = stepsOf(longitude, 360.0 / std::max(zones - odd, 1));
    const unsigned code = altitudeCode(altitude);
    return squitter(icao, 11)
        .put(0, 3)
        .put(code >> 7U, 6) // without M
        .put(code, 6)
        .put(isOdd ? 1 : 0, 2)
        .put(static_cast<std::uint64_t>(north), 17)
        .put(static_cast<std::uint64_t>(east), 17)
        .sealed(0);
}

Reply velocity(std::uint32_t icao, double east, double north, double climb) {
    const bool isSupersonic = std::max(std::abs(east), std::abs(north)) > 1021.5 * knot;
    const double step = isSupersonic ? 4 * knot : knot;
    constexpr unsigned within10MetresASecond = 1;
    return squitter(icao, 19)
        .put(isSupersonic ? 2 : 1, 3)
        .put(within10MetresASecond, 5)
        .putSigned(east / step, 10)
        .putSigned(north / step, 10)
        .put(1, 1) // by the barometer
        .putSigned(climb * 60 / (64 * foot), 9)
        .put(0, 2)
        .putSigned(0, 7) // satellites give the same altitude
        .sealed(0);
}

} // namespace cw::transponder::encode
