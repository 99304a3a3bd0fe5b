#pragma once

// A sky's pulses in beamlets, as the power that they add to narrow bins from moment to moment.

#include "core/burst/model/profile.hpp"
#include "core/burst/model/pulse_train.hpp"
#include "core/burst/rsp/block_spectrometer.hpp"

namespace cw::burst::rsp {

/// Any threads may paint at once.
class SweepPainter {
public:
    /// A pulse's time and S/N are those in the spectra of `resolution`, whose sample 0 begins with
    /// the voltages.
    SweepPainter(const Sky& sky, const ChosenBeamlets& chosen, const Resolution& resolution);

    /// In a beamlet, from its upper edge down. There are enough to resolve the sweeps.
    [[nodiscard]] int bins() const { return bins_; }
    /// The samples for which the power stays the same. It is a multiple of bins().
    [[nodiscard]] int stepSamples() const { return stepSamples_; }

    /// Adds the power in one step, over that of the noise, to values that lie `pitch` apart. It
    /// gives whether there was any.
    bool paint(std::int64_t step, std::size_t subband, float* excess, std::ptrdiff_t pitch) const;

private:
    /// The share of a pulse in a step, by when that begins. Times are in steps.
    class Shape {
    public:
        /// One that recurs is worth a table.
        Shape(const Profile& profile, bool recurs);

        /// It is 0 outside these.
        [[nodiscard]] double begin() const { return begin_; }
        [[nodiscard]] double end() const { return end_; }
        [[nodiscard]] double at(double t) const;

    private:
        /// In a step.
        static constexpr double tablePoints = 8;

        [[nodiscard]] double exactly(double t) const;

        Profile profile_;
        double begin_;
        double end_;
        std::vector<float> table_;
    };

    /// A burst or a pulsar.
    struct Emitter {
        Pulse pulse;
        std::optional<PulseTrain> train;
        double period = 0;
        /// When pulse 0 would arrive at an infinite frequency.
        double start = 0;
        /// For each sub-band.
        std::vector<Shape> shapes{};
        std::vector<float> fluences{};
    };

    void chooseGrid(const Sky& sky, const ChosenBeamlets& chosen, int fine);
    void add(const Pulse& pulse, std::optional<PulseTrain> train, double period,
             const ChosenBeamlets& chosen, const Resolution& resolution);

    int bins_ = 0;
    int stepSamples_ = 0;
    /// [sub-band][bin]: the steps of delay at a DM of 1, of the bin and of the spectra's channel
    /// that holds it.
    std::vector<double> binDelays_;
    std::vector<double> channelDelays_;
    std::vector<Emitter> emitters_;
};

} // namespace cw::burst::rsp
