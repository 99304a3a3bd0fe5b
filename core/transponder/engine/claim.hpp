#pragma once

#include "core/transponder/engine/hearing.hpp"
#include "core/transponder/reply.hpp"

namespace cw::transponder {

/// Neighbouring frames may time a reply a little differently, so each also claims those that begin
/// so many seconds outside the part that it owns.
inline constexpr double frameSlack = 1e-6;

/// A reply that may yet prove to be a duplicate, or to come from an unknown address.
struct Claim {
    Reply reply;
    Proof proof = Proof::sufficient;
    /// As Hearing has it.
    std::uint32_t doubtfulAddress = 0;
    std::int64_t frame = 0;
};

/// In seconds. Mode A/C ends with the place of the special position pulse.
inline double durationOf(const Reply& reply) {
    return reply.mode == Mode::s ? (firstDataChip + 16 * reply.length) * chipSeconds : 25.1e-6;
}

} // namespace cw::transponder
