#pragma once

#include "core/lunar/signal/tracker.hpp"

namespace cw::lunar {

/// The delays that each pulse keeps, in seconds.
struct EchoWindow {
    /// From the boresight's echo to their middle.
    double middle = 0;
    double spread = 0;
    /// The most from the direct signal to their end.
    double lag = 0;
};

/// It holds all ground in the beam that lies within `relief` of level ground, at any time.
EchoWindow echoWindow(const Geometry& geometry, double relief);

/// Evenly spaced times over a collect, often enough to survey its geometry.
Axis surveyTimes(const Header& header);

/// What became of some pulses.
struct Tally {
    /// By Fate.
    std::array<double, 4> pulses{};
    /// Sums over the usable ones.
    double snr = 0;
    double timeVariance = 0;
    double wanderVariance = 0;

    [[nodiscard]] double of(Fate fate) const { return pulses.at(static_cast<std::size_t>(fate)); }
    Tally& operator+=(const Tally& other);
};

/// The usable pulses that arrive within one fixed part of a recording.
struct Segment {
    std::vector<Sight> sights;
    std::vector<double> referenceDelay;
    /// [pulse][polarisation][frequency]
    std::vector<Complex> spectra;
    Tally tally;
};

/// Cuts, aligns and compensates echoes. Threads may share one.
class EchoCutter {
public:
    /// The geometry outlives it. Spectra are multiplied by `scale`.
    EchoCutter(const Geometry& geometry, const Oscillator& oscillator, const EchoWindow& window,
               double scale);

    [[nodiscard]] const Gate& gate() const { return gate_; }
    /// Takes those of `pulses` that arrive within `range`. The others' direct signals may fall on
    /// their echoes, and are taken out.
    [[nodiscard]] Segment cut(std::span<const DirectPulse> pulses, const Stretch& stretch,
                              SampleRange range) const;

private:
    struct Rooms;

    [[nodiscard]] Passage passageOf(const DirectPulse& pulse, double time, Delay delay) const;
    void cancelDirect(std::span<const DirectPulse> pulses, SampleRange held, Rooms& rooms) const;

    const Geometry* geometry_;
    Oscillator oscillator_;
    EchoWindow window_;
    float scale_;
    Gate gate_;
    Gate directGate_;
};

} // namespace cw::lunar
