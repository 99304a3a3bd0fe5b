#pragma once

#include "core/transponder/engine/chips.hpp"

namespace cw::transponder {

/// A Mode S reply as it would be in the video without noise and other replies.
class Replica {
public:
    Replica() = default;
    /// Fits the pulses' shape to the video, since tuners and transponders differ.
    Replica(const Hearing& hearing, const Complex* video, const PulseModel& model, Chips& chips);

    void addTo(Complex* video, float factor) const;

private:
    std::ptrdiff_t first_ = 0;
    std::vector<Complex> samples_;
};

} // namespace cw::transponder
