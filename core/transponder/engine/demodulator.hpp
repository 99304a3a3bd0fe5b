#pragma once

#include "core/transponder/engine/bit_rows.hpp"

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
    void sample(const Complex* video, double centre, int first, int end);
    void read(Hearing& hearing, float noise);
    Hearing readAgain(const Complex* video, float noise, Hearing hearing);

    const PulseModel* model_;
    int repair_;
    Chips chips_;
    BitRows rows_;
    ChipRows inPhase_{};
};

} // namespace cw::transponder
