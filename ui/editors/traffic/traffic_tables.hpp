#pragma once

#include "core/transponder/traffic.hpp"

namespace cw::ui {

/// A row for each aircraft, in their order, in the units of aviation.
Listing aircraftListing(const transponder::Traffic& traffic);

/// A row for each of these replies.
Listing replyListing(const transponder::Traffic& traffic,
                     std::span<const transponder::HeardReply* const> replies);

} // namespace cw::ui
