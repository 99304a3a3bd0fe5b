#pragma once

// The tables of replies and of aircraft, as every file and the listing have them.

#include "core/transponder/traffic.hpp"

#include <variant>

namespace cw::transponder {

struct TableColumn {
    Listing::Column heading;
    bool isText = false;
};

using TableRow = std::vector<std::variant<double, std::string>>;

const std::vector<TableColumn>& replyColumns();
TableRow rowOf(const HeardReply& heard);

/// One after the other, each with its line break.
std::string rawLines(std::span<const HeardReply> replies);

const std::vector<TableColumn>& aircraftColumns();
TableRow rowOf(const Aircraft& aircraft);

/// Without the columns of a radar, unless there is one.
Listing listingOf(const Traffic& traffic);

} // namespace cw::transponder
