#pragma once

// The 56 bits of data in a long message. Their layouts are those of ICAO Doc 9871.

#include "core/transponder/messages/bits.hpp"
#include "core/transponder/messages/message.hpp"

namespace cw::transponder {

/// Feet from 13 bits in the order of a reply's pulses, or NaN.
double altitudeOfField(int field);
/// The eight characters from bit 9, without spaces at the end. Empty unless all are allowed.
std::string callsignIn(const MessageBits& data);

void readSquitter(const MessageBits& data, Message& message);
/// A Comm-B reply does not name its register, so this reads it only if just one fits.
void readCommB(const MessageBits& data, Message& message);

} // namespace cw::transponder
