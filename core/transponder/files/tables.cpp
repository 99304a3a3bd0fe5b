#include "core/transponder/files/tables.hpp"

#include "core/transponder/messages/codes.hpp"
#include "core/transponder/messages/message.hpp"

namespace cw::transponder {
namespace {

TableColumn text(const char* key, const char* label) {
    return {{key, label, ""}, true};
}

TableColumn number(const char* key, const char* label, const char* unit = "", int decimals = 0) {
    return {{key, label, unit, decimals}};
}

/// Further digits would be noise. Adding 0 takes the sign off a negative zero.
double rounded(double value, int decimals) {
    static constexpr std::array scales{1.0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9};
    const double scale = scales.at(static_cast<std::size_t>(decimals));
    return std::round(value * scale) / scale + 0.0;
}

TableRow withDecimalsOf(const std::vector<TableColumn>& columns, TableRow row) {
    for (std::size_t i = 0; i < row.size(); ++i) {
        if (auto* value = std::get_if<double>(&row[i]); value != nullptr && !std::isnan(*value)) {
            *value = rounded(*value, columns[i].heading.decimals);
        }
    }
    return row;
}

template <class T>
double orNan(const std::optional<T>& value) {
    return value ? static_cast<double>(*value) : NAN;
}

std::string textOf(std::optional<std::uint16_t> squawk) {
    return squawk ? squawkText(*squawk) : "";
}

/// A Mode A/C code says nothing until its question is known.
Message messageOf(const HeardReply& heard) {
    const Reply& reply = heard.judged.reply;
    if (reply.mode == Mode::s) {
        return decodeMessage(reply.message());
    }
    Message message{.hasIdent = reply.hasIdent};
    if (heard.answers == Question::identity) {
        message.content = "squawk";
        message.squawk = reply.code;
    } else if (heard.answers == Question::altitude) {
        message.content = "altitude";
        message.altitude = orNan(gillhamFeet(reply.code));
    }
    return message;
}

} // namespace

const std::vector<TableColumn>& replyColumns() {
    static const std::vector<TableColumn> columns = [] {
        std::vector all{number("time_s", "Time", "s", 9),
                        text("kind", "Kind"),
                        text("hex", "Message"),
                        text("icao", "Address"),
                        number("df", "Format"),
                        number("type_code", "Type code"),
                        text("content", "Content"),
                        text("callsign", "Callsign"),
                        text("squawk", "Squawk"),
                        number("latitude_deg", "Latitude", "deg", 6),
                        number("longitude_deg", "Longitude", "deg", 6)};
        for (const MessageNumber& one : messageNumbers) {
            all.push_back(number(one.key, one.label, one.unit, 3));
        }
        all.insert(all.end(),
                   {number("on_ground", "On the ground"), number("ident", "Ident"),
                    text("category", "Category"), text("emergency", "Emergency"),
                    number("aircraft", "Aircraft"), number("level_dbfs", "Level", "dB", 1),
                    number("snr_db", "S/N", "dB", 1), number("repaired_bits", "Repaired"),
                    number("garbled", "Garbled"), text("standing", "Standing"),
                    number("range_m", "Range", "m", 1),
                    number("azimuth_deg", "Azimuth", "deg", 3)});
        return all;
    }();
    return columns;
}

TableRow rowOf(const HeardReply& heard) {
    const JudgedReply& judged = heard.judged;
    const Reply& reply = judged.reply;
    const bool isModeS = reply.mode == Mode::s;
    const Message message = messageOf(heard);
    TableRow row;
    row.reserve(replyColumns().size());
    const auto add = [&]<class... Cells>(Cells&&... cells) {
        (row.emplace_back(std::forward<Cells>(cells)), ...);
    };
    add(reply.time, std::string(isModeS ? "mode_s" : "mode_ac"), hexOf(reply),
        isModeS ? addressText(reply.icao | (message.hasIcaoAddress ? 0 : otherAddress)) : "",
        isModeS ? static_cast<double>(message.format) : NAN, orNan(message.typeCode),
        std::string(message.content), message.callsign, textOf(message.squawk), heard.latitude,
        heard.longitude);
    for (const MessageNumber& one : messageNumbers) {
        add(message.*one.member);
    }
    add(orNan(message.isOnGround), message.hasIdent ? 1.0 : 0.0, message.category,
        std::string(message.emergency), orNan(heard.aircraft), double{reply.level},
        double{reply.snr}, static_cast<double>(reply.repairedBits), reply.isGarbled ? 1.0 : 0.0,
        std::string(nameOf(judged.standing)), judged.range, judged.azimuth / degree);
    return withDecimalsOf(replyColumns(), std::move(row));
}

std::string rawLines(std::span<const HeardReply> replies) {
    std::string lines;
    for (const HeardReply& heard : replies) {
        lines += rawLine(heard.judged.reply) + '\n';
    }
    return lines;
}

const std::vector<TableColumn>& aircraftColumns() {
    static const std::vector columns{number("aircraft", "Number"),
                                     text("icao", "Address"),
                                     text("callsign", "Callsign"),
                                     text("squawk", "Squawk"),
                                     number("altitude_ft", "Altitude", "ft"),
                                     number("speed_kt", "Speed", "kt"),
                                     number("track_deg", "Track", "deg", 1),
                                     number("climb_ft_min", "Climb", "ft/min"),
                                     number("latitude_deg", "Latitude", "deg", 5),
                                     number("longitude_deg", "Longitude", "deg", 5),
                                     number("range_m", "Range", "m"),
                                     number("azimuth_deg", "Azimuth", "deg", 2),
                                     number("replies", "Replies"),
                                     number("first_s", "First heard", "s", 2),
                                     number("last_s", "Last heard", "s", 2),
                                     text("status", "Status"),
                                     text("category", "Category")};
    return columns;
}

TableRow rowOf(const Aircraft& aircraft) {
    const Aircraft& a = aircraft;
    const std::string place = a.isOnGround ? "on the ground" : "";
    return withDecimalsOf(aircraftColumns(),
                          {static_cast<double>(a.key), a.icao ? addressText(*a.icao) : "",
                           a.callsign, textOf(a.squawk), a.altitude / foot, a.speed / knot, a.track,
                           a.climb * 60 / foot, a.latitude, a.longitude, a.range, a.azimuth,
                           static_cast<double>(a.replies), a.firstHeard, a.lastHeard,
                           a.emergency.empty() ? place : "emergency: " + a.emergency, a.category});
}

Listing listingOf(const Traffic& traffic) {
    Listing listing{"Aircraft", {}};
    std::vector<std::size_t> shown;
    for (std::size_t i = 0; i < aircraftColumns().size(); ++i) {
        const Listing::Column& column = aircraftColumns()[i].heading;
        if (traffic.interrogator || (column.key != "range_m" && column.key != "azimuth_deg")) {
            shown.push_back(i);
            listing.columns.push_back(column);
            // One word marks a column as text, even while no row has any.
            listing.columns.back().words.resize(aircraftColumns()[i].isText ? 1 : 0);
        }
    }
    for (const Aircraft& aircraft : traffic.aircraft) {
        const TableRow cells = rowOf(aircraft);
        std::vector<double>& row = listing.rows.emplace_back(shown.size(), NAN);
        for (std::size_t i = 0; i < shown.size(); ++i) {
            std::vector<std::string>& words = listing.columns[i].words;
            if (words.empty()) {
                row[i] = std::get<double>(cells[shown[i]]);
            } else if (const auto& word = std::get<std::string>(cells[shown[i]]); !word.empty()) {
                row[i] = static_cast<double>(words.size());
                words.push_back(word);
            }
        }
    }
    return listing;
}

} // namespace cw::transponder
