#pragma once

// From the heights of a reply's chips to its bits, and to the odds on them.

#include "core/transponder/engine/chips.hpp"

namespace cw::transponder {

using BitRow = std::array<float, longBits>;

struct BitRows {
    /// Each chip's modulus or, once the carrier is known, its part in phase with that.
    const ChipRows* heights = nullptr;
    PulseModel::Overlap overlap{};
    /// By how much the best sequence with a bit set beats the best with that bit clear.
    BitRow margins{};
    /// The natural logarithm of the odds on each bit.
    BitRow confidence{};

    /// Sets the amplitudes, and gives whether the chips of a short message could be one.
    bool looksLikeReply(Hearing& hearing, float noise) const;
    /// Sets the first `bits` bits, and their margins.
    void decide(Hearing& hearing, int bits);
    /// Sets the amplitude, the misfits and the confidence, for the last bits decided.
    void weigh(Hearing& hearing, float noise);
};

/// The expected number of wrong bits among those of that confidence.
float doubtOf(std::span<const float> confidence);

} // namespace cw::transponder
