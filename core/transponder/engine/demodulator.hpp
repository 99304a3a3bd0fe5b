#pragma once

#include "core/transponder/engine/chips.hpp"

namespace cw::transponder {

/// Reads the bits of Mode S replies. It serves one thread.
class Demodulator {
public:
    /// The model outlives it. `repair` is ReceiverSettings::repair.
    Demodulator(const PulseModel& model, int repair);

    /// The video holds `replyRoom` after the lead. Nothing is heard where there is hardly more than
    /// noise, or only a reply without proof whose amplitude is below `least`.
    std::optional<Hearing> hear(const Complex* video, float noise, Lead lead, float least = 0);

private:
    /// Sets the amplitudes, and gives whether the chips of a short message could be one.
    bool looksLikeReply(Hearing& hearing, float noise) const;
    /// Sets the first `bits` bits, from `heights_`.
    void decide(Hearing& hearing, int bits);
    /// Sets the amplitude, the misfit and the confidence in each bit, for the last bits decided.
    void weigh(Hearing& hearing, float noise);
    void read(Hearing& hearing, float noise);
    Hearing readAgain(const Complex* video, float noise, Hearing hearing);

    const PulseModel* model_;
    int repair_;
    Chips chips_;
    /// Each chip's modulus or, once the carrier is known, its part in phase with that.
    ChipRows heights_{};
    /// By how much the best sequence with a bit set beats the best with that bit clear.
    std::array<float, longBits> margins_{};
    std::array<float, longBits> confidence_{};
};

} // namespace cw::transponder
