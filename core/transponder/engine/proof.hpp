#pragma once

// The rules by which a Mode S message is believed. docs/transponder/receiver.md gives their
// reasons.

#include "core/transponder/engine/hearing.hpp"

namespace cw::transponder {

bool hasKnownFormat(const Hearing& hearing);

/// Checks a hearing's parity, repairs up to `repair` bits, and sets its doubt, proof and address.
/// `confidence` holds the natural logarithm of the odds on each bit.
void prove(Hearing& hearing, std::span<const float> confidence, int repair);

} // namespace cw::transponder
