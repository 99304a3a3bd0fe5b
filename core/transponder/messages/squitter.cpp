#include "core/base/numbers.hpp"
#include "core/transponder/messages/codes.hpp"
#include "core/transponder/messages/registers.hpp"

namespace cw::transponder {
namespace {

/// A field in which 0 means unknown, and 1 means 0.
double counted(const MessageBits& data, int first, int last, double step) {
    const int count = data.field(first, last);
    return count == 0 ? NAN : step * (count - 1);
}

/// The same, after a bit for its sign.
double signedCount(const MessageBits& data, int sign, int last, double step) {
    const double size = counted(data, sign + 1, last, step);
    return data.has(sign) && size > 0 ? -size : size;
}

void readIdentity(const MessageBits& data, Message& message) {
    message.content = "identity";
    message.callsign = callsignIn(data);
    if (const int category = data.field(6, 8); category != 0) {
        message.category = {static_cast<char>('E' - data.field(1, 5)),
                            static_cast<char>('0' + category)};
    }
}

void readPosition(const MessageBits& data, bool isSurface, Message& message) {
    message.isOnGround = isSurface;
    // Some transponders fill in zeros while they know no position.
    if (data.field(23, 39) != 0 || data.field(40, 56) != 0) {
        message.position = {data.field(23, 39) * 0x1p-17, data.field(40, 56) * 0x1p-17,
                            data.has(22), isSurface};
    }
}

double knotsOfMovement(int movement) {
    struct Stretch {
        int first;
        double knots;
        double step;
    };
    constexpr std::array<Stretch, 6> stretches{
        {{109, 100, 5}, {94, 70, 2}, {39, 15, 1}, {13, 2, 0.5}, {9, 1, 0.25}, {1, 0, 0.125}}};
    for (const auto& [first, knots, step] : stretches) {
        if (movement >= first && movement <= 124) {
            return knots + step * (movement - first);
        }
    }
    return NAN;
}

void readSurface(const MessageBits& data, Message& message) {
    message.content = "surface position";
    message.speed = knotsOfMovement(data.field(6, 12));
    message.track = data.has(13) ? data.field(14, 20) * 360.0 / 128 : NAN;
    readPosition(data, true, message);
}

/// Its field is a reply's without the bit for metres.
double feetIn(const MessageBits& data) {
    return altitudeOfField(data.field(9, 14) * 128 + data.field(15, 20));
}

void readVelocity(const MessageBits& data, Message& message) {
    const int subtype = data.field(6, 8);
    if (subtype < 1 || subtype > 4) {
        return;
    }
    message.content = "velocity";
    const double step = subtype % 2 == 0 ? 4 : 1;
    if (subtype <= 2) {
        const double east = signedCount(data, 14, 24, step);
        const double north = signedCount(data, 25, 35, step);
        message.speed = std::hypot(east, north);
        message.track =
            message.speed > 0 ? std::fmod(std::atan2(east, north) / degree + 360, 360) : NAN;
    } else {
        message.heading = data.has(14) ? data.field(15, 24) * 360.0 / 1024 : NAN;
        (data.has(25) ? message.trueAirspeed : message.indicatedAirspeed) =
            counted(data, 26, 35, step);
    }
    message.climb = signedCount(data, 37, 46, 64);
}

void readStatus(const MessageBits& data, Message& message) {
    constexpr std::array emergencies{"none",
                                     "general",
                                     "medical",
                                     "minimum fuel",
                                     "no communications",
                                     "unlawful interference",
                                     "downed aircraft",
                                     ""};
    if (data.field(6, 8) == 2) {
        message.content = "resolution advisory";
    } else if (data.field(6, 8) == 1) {
        message.content = "emergency status";
        message.emergency = emergencies.at(static_cast<std::size_t>(data.field(9, 11)));
        // The first version of ADS-B leaves these bits empty.
        if (const int pulses = data.field(12, 24); pulses != 0) {
            message.squawk = codeOfPulses(static_cast<std::uint16_t>(pulses));
        }
    }
}

void readTarget(const MessageBits& data, Message& message) {
    message.content = "target state";
    if (data.field(6, 7) == 1) {
        message.selectedAltitude = counted(data, 10, 20, 32);
        message.pressureSetting = (8000 + counted(data, 21, 29, 8)) / 10;
    }
}

} // namespace

void readSquitter(const MessageBits& data, Message& message) {
    const int type = data.field(1, 5);
    message.typeCode = type;
    if (type == 0) {
        message.content = "no position";
        message.altitude = feetIn(data);
    } else if (type <= 4) {
        readIdentity(data, message);
    } else if (type <= 8) {
        readSurface(data, message);
    } else if (type == 19) {
        readVelocity(data, message);
    } else if (type <= 22) {
        message.content = "airborne position";
        (type < 19 ? message.altitude : message.height) = feetIn(data);
        message.hasIdent = data.field(6, 7) == 3;
        readPosition(data, false, message);
    } else if (type == 28) {
        readStatus(data, message);
    } else if (type == 29) {
        readTarget(data, message);
    } else if (type == 31) {
        message.content = "operational status";
    }
}

} // namespace cw::transponder
