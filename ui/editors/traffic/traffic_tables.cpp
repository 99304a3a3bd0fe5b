#include "ui/editors/traffic/traffic_tables.hpp"

#include "core/transponder/messages/codes.hpp"
#include "ui/editors/traffic/plan.hpp"

#include <unordered_map>

namespace cw::ui {
namespace {

using namespace transponder;

/// Appends a word to a column of text, and gives the value that stands for it.
double valueOf(std::string word, Listing::Column& column) {
    if (word.empty()) {
        return NAN;
    }
    column.words.push_back(std::move(word));
    return static_cast<double>(column.words.size() - 1);
}

/// It holds text even while it has none.
Listing::Column textColumn(const char* key, const char* label) {
    return {key, label, "", 0, {""}};
}

/// Decoding thousands of messages for each update would hold up the window.
std::string typeOf(const HeardReply& heard) {
    const Reply& reply = heard.judged.reply;
    if (reply.mode == Mode::s) {
        constexpr int lastFormat = 24;
        return "DF" + std::to_string(std::min(reply.bytes[0] >> 3, lastFormat));
    }
    if (!heard.answers) {
        return "A/C";
    }
    return heard.answers == Question::altitude ? "C" : "A";
}

} // namespace

Listing aircraftListing(const Traffic& traffic) {
    Listing listing{"Aircraft",
                    {textColumn("callsign", "Callsign"),
                     textColumn("icao", "Address"),
                     textColumn("squawk", "Squawk"),
                     {"altitude", "Altitude", "ft"},
                     {"speed", "Speed", "kt"},
                     {"track", "Track", "°"},
                     {"range", "Range", "km", 1},
                     {"bearing", "Bearing", "°"},
                     {"climb", "Climb", "ft/min"},
                     {"replies", "Replies", ""},
                     {"silence", "Silent", "s"}}};
    std::vector<Listing::Column>& columns = listing.columns;
    for (const Aircraft& one : traffic.aircraft) {
        const Fix place = one.trail.empty() ? Fix{0, NAN, NAN} : one.trail.back();
        listing.rows.push_back(
            {valueOf(one.callsign, columns[0]),
             valueOf(one.icao ? addressText(*one.icao) : "", columns[1]),
             valueOf(one.squawk ? squawkText(*one.squawk) : "", columns[2]), one.altitude / foot,
             one.speed / knot, one.track, std::hypot(place.east, place.north) / 1e3,
             one.trail.empty() ? NAN : bearingOf({place.east, place.north}), one.climb / foot * 60,
             static_cast<double>(one.replies), std::max(traffic.time - one.lastHeard, 0.0)});
    }
    return listing;
}

Listing replyListing(const Traffic& traffic, std::span<const HeardReply* const> replies) {
    Listing listing{"Replies",
                    {{"time", "Time", "s", 6},
                     {"level", "Level", "dBFS", 1},
                     textColumn("aircraft", "Aircraft"),
                     textColumn("type", "Type"),
                     textColumn("hex", "Message")}};
    std::vector<Listing::Column>& columns = listing.columns;
    if (traffic.interrogator) {
        columns.insert(columns.end() - 1, textColumn("standing", "Standing"));
    }
    std::unordered_map<std::optional<std::uint64_t>, double> names;
    for (const Aircraft& aircraft : traffic.aircraft) {
        names[aircraft.key] = valueOf(nameOf(aircraft), columns[2]);
    }
    for (const HeardReply* heard : replies) {
        const Reply& reply = heard->judged.reply;
        const auto name = names.find(heard->aircraft);
        std::vector<double> row{reply.time, reply.level, name == names.end() ? NAN : name->second,
                                valueOf(typeOf(*heard), columns[3])};
        if (traffic.interrogator) {
            row.push_back(valueOf(std::string(nameOf(heard->judged.standing)), columns[4]));
        }
        row.push_back(valueOf(hexOf(reply), columns.back()));
        listing.rows.push_back(std::move(row));
    }
    return listing;
}

} // namespace cw::ui
