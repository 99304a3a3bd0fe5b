#include "core/transponder/traffic.hpp"

#include "core/scenario/units.hpp"
#include "core/transponder/messages/codes.hpp"
#include "core/transponder/messages/message.hpp"

#include <fmt/compile.h>

namespace cw::transponder {
namespace {

void describeModeS(const Reply& reply, Description& lines) {
    const Message message = decodeMessage(reply.message());
    const auto add = [&](const char* label, std::string_view text) {
        if (!text.empty()) {
            lines.emplace_back(label, text);
        }
    };
    add("Type", fmt::format("{} {} (DF{})", message.typeCode ? "ADS-B" : "Mode S", message.content,
                            message.format));
    add("Address", addressText(reply.icao | (message.hasIcaoAddress ? 0 : otherAddress)));
    add("Callsign", message.callsign);
    add("Category", message.category);
    add("Squawk", message.squawk ? squawkText(*message.squawk) : "");
    add("Emergency", message.emergency);
    add("On the ground", message.isOnGround.value_or(false) ? "yes" : "");
    add("Ident", message.hasIdent ? "yes" : "");
    for (const MessageNumber& number : messageNumbers) {
        const double value = message.*number.member;
        const std::string_view unit = number.unit;
        if (std::isfinite(value)) {
            add(number.label,
                unit.empty() ? fmt::format("{:.3f}", value)
                             : fmt::format("{:g}{}{}", std::round(10 * value) / 10,
                                           unit == "deg" ? "" : " ", unit == "deg" ? "°" : unit));
        }
    }
    if (const auto& position = message.position) {
        add("Place in its zone",
            fmt::format("{:.5f}, {:.5f} ({})", position->latitude, position->longitude,
                        position->isOdd ? "odd" : "even"));
    }
    add("Repaired bits", reply.repairedBits > 0 ? std::to_string(reply.repairedBits) : "");
}

void describeModeAc(const JudgedReply& judged, Description& lines) {
    const Reply& reply = judged.reply;
    const std::optional<int> feet = gillhamFeet(reply.code);
    const std::string altitude = feet ? fmt::format("{} ft", *feet) : "none";
    if (judged.standing != Standing::synchronous) {
        lines = {{"Type", "Mode A/C"}, {"As a squawk", squawkText(reply.code)}};
        lines.emplace_back("As an altitude", altitude);
    } else if (judged.question == Question::altitude) {
        lines = {{"Type", "Mode C"}, {"Altitude", altitude}};
    } else {
        lines = {{"Type", "Mode A"}, {"Squawk", squawkText(reply.code)}};
    }
    if (reply.hasIdent) {
        lines.emplace_back("Ident", "yes");
    }
}

/// The middles of its pulses, in microseconds from the first one's leading edge.
std::vector<double> pulseTimes(const Reply& reply) {
    if (reply.mode == Mode::s) {
        std::vector<double> times{0.25, 1.25, 3.75, 4.75};
        double start = 8;
        for (const std::uint8_t byte : reply.message()) {
            for (unsigned bit = 0x80; bit != 0; bit >>= 1U, ++start) {
                times.push_back(start + ((byte & bit) != 0 ? 0.25 : 0.75));
            }
        }
        return times;
    }
    // The framing pulses take the places 0 and 14, and the special position pulse takes 17.
    const unsigned places = 1U << 17U | static_cast<unsigned>(pulsesOfCode(reply.code)) << 4U |
                            1U << 3U | (reply.hasIdent ? 1U : 0U);
    std::vector<double> times;
    for (unsigned place = 0; place <= 17; ++place) {
        if ((places >> (17 - place) & 1U) != 0) {
            times.push_back(1.45 * place + 0.225);
        }
    }
    return times;
}

} // namespace

std::string addressText(std::uint32_t address) {
    return fmt::format(FMT_COMPILE("{}{:06X}"), address >= otherAddress ? "~" : "",
                       address % otherAddress);
}

std::string squawkText(std::uint16_t squawk) {
    const auto digit = [&](int place) {
        return static_cast<char>('0' + (squawk >> 3 * place & 7));
    };
    return {digit(3), digit(2), digit(1), digit(0)};
}

std::string nameOf(const Aircraft& aircraft) {
    if (!aircraft.callsign.empty()) {
        return aircraft.callsign;
    }
    if (aircraft.icao) {
        return addressText(*aircraft.icao);
    }
    return aircraft.squawk ? squawkText(*aircraft.squawk) : fmt::format("No. {}", aircraft.key);
}

std::string_view nameOf(Standing standing) {
    constexpr std::array names{"synchronous", "squitter", "stray", "sidelobe"};
    return names.at(static_cast<std::size_t>(standing));
}

std::string hexOf(const Reply& reply) {
    if (reply.mode == Mode::ac) {
        return squawkText(reply.code);
    }
    constexpr std::string_view digits = "0123456789abcdef";
    std::string hex(2 * reply.message().size(), '0');
    for (std::size_t i = 0; i < reply.message().size(); ++i) {
        hex[2 * i] = digits[reply.bytes[i] / 16];
        hex[2 * i + 1] = digits[reply.bytes[i] % 16];
    }
    return hex;
}

std::string rawLine(const Reply& reply) {
    return '*' + hexOf(reply) + ';';
}

Description describeReply(const JudgedReply& judged) {
    const Reply& reply = judged.reply;
    Description lines;
    if (reply.mode == Mode::s) {
        describeModeS(reply, lines);
    } else {
        describeModeAc(judged, lines);
    }
    if (judged.standing == Standing::synchronous) {
        lines.emplace_back("Range", formatFigure(judged.range, "m"));
        lines.emplace_back("Azimuth", fmt::format("{:.2f}°", judged.azimuth / degree));
    } else if (judged.standing == Standing::sidelobe) {
        lines.emplace_back("Came through", "a sidelobe");
    }
    if (reply.isGarbled) {
        lines.emplace_back("Garbled", "yes");
    }
    lines.emplace_back("Time", fmt::format("{:.6f} s", reply.time));
    lines.emplace_back("Level", fmt::format("{:.1f} dBFS", reply.level));
    lines.emplace_back("S/N", fmt::format("{:.1f} dB", reply.snr));
    return lines;
}

Plot pulsesOf(const Reply& reply) {
    Plot plot{"Pulses of " + rawLine(reply), {"Time", "s"}, {"Level", "dB"}, {}, 50};
    if (!reply.trace || reply.trace->levels.empty()) {
        return plot;
    }
    const Trace& trace = *reply.trace;
    Curve levels{"Signal", {}, {trace.levels.begin(), trace.levels.end()}};
    for (std::size_t i = 0; i < trace.levels.size(); ++i) {
        levels.x.push_back(trace.start + static_cast<double>(i) / trace.rate);
    }
    Curve marks{"Pulses read", {}, {}, Curve::Style::points};
    for (const double microseconds : pulseTimes(reply)) {
        marks.x.push_back(1e-6 * microseconds);
        marks.y.push_back(reply.level);
    }
    plot.curves = {std::move(levels), std::move(marks)};
    return plot;
}

} // namespace cw::transponder
