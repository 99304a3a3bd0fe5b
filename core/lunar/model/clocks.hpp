#pragma once

#include "core/base/random.hpp"
#include "core/lunar/model/collect_fields.hpp"
#include "core/lunar/model/geometry.hpp"
#include "core/lunar/signal/gate.hpp"

namespace cw::lunar {

/// What the processor does not know: when pulses leave, and how the receiver's oscillator errs.
class Clocks {
public:
    Clocks(const Scenario& scenario, const CollectFields& f, const Header& header);

    /// The true sample rate.
    [[nodiscard]] double rate() const { return rate_; }
    [[nodiscard]] double departure(std::int64_t pulse) const;
    /// The last pulse to leave by then.
    [[nodiscard]] std::int64_t pulseAt(double departure) const;
    [[nodiscard]] bool isSent(std::int64_t pulse) const;
    /// The direct signal's amplitude, from 1 down.
    [[nodiscard]] double fade(double time) const;
    /// Of a signal that arrives at `time` with this delay, after the mixer.
    [[nodiscard]] Passage passage(double time, Delay delay) const;

private:
    struct Swing {
        double frequency, turns, start;
    };

    double carrier_;
    double interval_;
    double offset_;
    double drift_;
    double rate_;
    double missing_;
    double fading_;
    Random omissions_;
    std::vector<Swing> wander_;
};

} // namespace cw::lunar
