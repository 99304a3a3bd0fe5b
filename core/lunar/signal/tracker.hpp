#pragma once

#include "core/lunar/signal/listener.hpp"

namespace cw::lunar {

/// What the first stretch with a direct signal tells of the whole collect.
struct Lock {
    Oscillator oscillator;
    /// The direct signal's, of unit power. Its H is real unless that is faint, and then its V is.
    Jones polarisation;
    /// Where one pulse arrives.
    double sample = 0;
};

enum class Fate {
    heard,
    /// Too faint to measure, and placed by its neighbours.
    bridged,
    /// Absent between strong ones, so never sent.
    missing,
    /// In too long a silence.
    lost
};

struct DirectPulse {
    Fate fate = Fate::lost;
    double time = 0;
    /// The oscillator's phase beyond Oscillator::passage, in turns.
    double wander = 0;
    /// With that phase taken out.
    Jones amplitude{};
    /// After compression, as a ratio of powers.
    double snr = 0;
    /// Of the time and the wander, as estimated.
    double timeVariance = 0;
    double wanderVariance = 0;

    [[nodiscard]] bool isUsable() const { return fate == Fate::heard || fate == Fate::bridged; }
};

/// Nothing if no direct signal is found in the range.
std::optional<Lock> findLock(const Geometry& geometry, const Stretch& stretch, SampleRange range);

/// Every pulse of the range in order, or none if no direct signal is found in it.
std::vector<DirectPulse> trackPulses(const Geometry& geometry, const Lock& lock,
                                     const Stretch& stretch, SampleRange range);

/// The pulses that would follow the lock's own if both clocks were perfect.
std::vector<DirectPulse> assumePulses(const Geometry& geometry, const Lock& lock,
                                      SampleRange range);

} // namespace cw::lunar
