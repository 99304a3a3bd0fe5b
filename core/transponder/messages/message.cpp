#include "core/transponder/messages/message.hpp"

#include "core/transponder/messages/codes.hpp"
#include "core/transponder/messages/registers.hpp"

namespace cw::transponder {
namespace {

void readFlightStatus(int status, Message& message) {
    if (status < 4) {
        message.isOnGround = status % 2 == 1;
    }
    message.hasIdent = status == 4 || status == 5;
}

void readCapability(int capability, Message& message) {
    if (capability == 4 || capability == 5) {
        message.isOnGround = capability == 4;
    }
}

/// A relayed squitter flags another kind of address, in a bit that its type has to spare.
bool flagsOtherAddress(const MessageBits& data) {
    const int type = data.field(1, 5);
    if (type >= 5 && type <= 8) {
        return data.has(21);
    }
    switch (type) {
    case 19:
        return data.has(9);
    case 28:
    case 31:
        return data.has(56);
    case 29:
        return data.has(51);
    default:
        return type >= 9 && type <= 22 && data.has(8);
    }
}

/// Format 18 comes from what is no transponder: beacons, vehicles and ground stations that relay.
void readOtherSquitter(int control, const MessageBits& data, Message& message) {
    if (control == 3) {
        message.content = "coarse relayed position";
        message.hasIcaoAddress = !data.has(1);
    } else if (control == 4 || control == 7) {
        message.content = "ground station's notice";
        message.hasIcaoAddress = message.isOfAircraft = false;
    } else {
        const bool isRelayed = control == 2 || control == 6;
        message.hasIcaoAddress = control == 0 || (isRelayed && !flagsOtherAddress(data));
        readSquitter(data, message);
    }
}

} // namespace

double altitudeOfField(int field) {
    const auto bits = static_cast<unsigned>(field);
    if ((bits & 0x40U) != 0) { // metres, for which no code has been agreed
        return NAN;
    }
    if ((bits & 0x10U) != 0) {
        return 25.0 * ((bits & 0x1f80U) >> 2U | (bits & 0x20U) >> 1U | (bits & 0xfU)) - 1000;
    }
    const std::optional<int> feet = gillhamFeet(codeOfPulses(static_cast<std::uint16_t>(bits)));
    return feet ? static_cast<double>(*feet) : NAN;
}

std::string callsignIn(const MessageBits& data) {
    std::string text;
    for (int first = 9; first < 56; first += 6) {
        const int code = data.field(first, first + 5);
        const bool isLetter = code >= 1 && code <= 26;
        if (!isLetter && code != ' ' && (code < '0' || code > '9')) {
            return {};
        }
        text += static_cast<char>(isLetter ? 'A' + code - 1 : code);
    }
    return text.erase(text.find_last_not_of(' ') + 1);
}

Message decodeMessage(std::span<const std::uint8_t> bytes) {
    const MessageBits head(bytes.first(4));
    const MessageBits data(bytes.subspan(4, bytes.size() == 14 ? 7 : 0));
    Message message{.format = std::min(head.field(1, 5), 24), .content = "other"};
    if ((message.format >= 16) != (bytes.size() == 14)) {
        return message;
    }
    switch (message.format) {
    case 0:
    case 16:
        message.content = "air-to-air";
        message.isOnGround = head.has(6);
        message.altitude = altitudeOfField(head.field(20, 32));
        break;
    case 4:
    case 20:
        message.content = "altitude";
        readFlightStatus(head.field(6, 8), message);
        message.altitude = altitudeOfField(head.field(20, 32));
        break;
    case 5:
    case 21:
        message.content = "squawk";
        readFlightStatus(head.field(6, 8), message);
        message.squawk = codeOfPulses(static_cast<std::uint16_t>(head.field(20, 32)));
        break;
    case 11:
        message.content = "all-call";
        readCapability(head.field(6, 8), message);
        break;
    case 17:
        readCapability(head.field(6, 8), message);
        readSquitter(data, message);
        break;
    case 18:
        readOtherSquitter(head.field(6, 8), data, message);
        break;
    default:
        break;
    }
    if (message.format == 20 || message.format == 21) {
        readCommB(data, message);
    }
    return message;
}

} // namespace cw::transponder
