#pragma once

// Within this folder's readers, a time is in microseconds from one sample near the reply, and
// names the middle of a pulse.

#include "core/transponder/secondary/quad.hpp"
#include "core/transponder/video.hpp"

#include <algorithm>
#include <array>
#include <vector>

namespace cw::transponder {

// A Mode A/C reply, by ICAO Annex 10, volume IV, 3.1.1.6. Slot 0 holds the first framing pulse.
inline constexpr float pulseWidth = 0.45F;
inline constexpr float slotSpacing = 1.45F;
inline constexpr int emptySlot = 7;
inline constexpr int lastSlot = 14;
inline constexpr int identSlot = 17;
inline constexpr float bracketSpan = lastSlot * slotSpacing;

struct Pulse {
    float at = 0;
    float amplitude = 0;

    [[nodiscard]] float power() const { return amplitude * amplitude; }

    /// A like pulse, that many slots later.
    [[nodiscard]] Pulse moved(int slots) const {
        return {at + static_cast<float>(slots) * slotSpacing, amplitude};
    }
};

/// A pulse as a receiver of some rate sees it, at each of some fractions of a sample.
class PulseShape {
public:
    static constexpr int phases = 32;
    static constexpr int mostTaps = 12;

    struct Row {
        /// The gate over what it takes from a unit pulse, for each of a sample's two parts.
        alignas(16) std::array<float, std::size_t{2} * mostTaps> weights{};
        /// Of a unit pulse, with `mostTaps` zeros on either side.
        std::array<float, std::size_t{3} * mostTaps> heights{};
        /// Takes in a pulse's power, whatever its exact shape.
        std::array<float, mostTaps> gate{};
        /// Also takes in a pulse that is off its place, but not the next slot's.
        std::array<float, mostTaps> surround{};
        /// The first tap's time from the pulse, in samples.
        float lead = 0;
        /// The gate's sum, and that of the weights for one part.
        float gateSum = 0;
        float weightSum = 0;
    };

    /// It lasts until the thread asks for another rate.
    static const PulseShape& of(double rate);

    double rate = 0;
    float samplesPerMicrosecond = 0;
    /// A multiple of 4.
    int taps = 0;
    /// A unit pulse's sum of squares.
    float energy = 0;
    std::array<Row, phases> rows{};
};

/// Measures pulses in the video around one time.
class PulseMeter {
public:
    /// Where a pulse lies among the samples.
    struct Place {
        /// Of its first tap, from the meter's origin.
        int first;
        const PulseShape::Row& row;
    };

    /// It can see from `before` seconds before the origin to `after` after it. Samples that the
    /// channel lacks are zero.
    PulseMeter(const Video& video, std::span<const Complex> channel, double before, double after);

    /// Puts the origin on a sample near that time, in seconds.
    void moveTo(double time);
    /// Until the next move, it finds no power before or after these times, in seconds.
    void confine(double from, double to) {
        from_ = std::max(local(from), from_);
        to_ = std::min(local(to), to_);
    }
    [[nodiscard]] float local(double time) const {
        return static_cast<float>((time - origin_) * 1e6);
    }
    [[nodiscard]] double seconds(float at) const { return origin_ + 1e-6 * at; }

    [[nodiscard]] const PulseShape& shape() const { return shape_; }
    /// In one sample.
    [[nodiscard]] float noise() const { return noise_; }
    /// The standard error of an amplitude.
    [[nodiscard]] float scatter() const { return scatter_; }
    [[nodiscard]] const Complex* samples(int first) const { return samples_ + first; }

    [[nodiscard]] Place place(float at) const {
        const auto step = static_cast<unsigned>(static_cast<int>(at * steps_ + bias_));
        return {static_cast<int>(step / PulseShape::phases) - farthest,
                shape_.rows[step % PulseShape::phases]};
    }

    /// The squared amplitude of a pulse there, less the noise.
    [[nodiscard]] float power(float at) const {
        if (at < from_ || at > to_) {
            return 0;
        }
        const auto [first, row] = place(at);
        const Complex* z = samples(first);
        const auto pairAt = [&, weights = row.weights.data()](std::ptrdiff_t tap) {
            return quadAt(z + tap) * quadAt(z + tap) * quadAt(weights + 2 * tap);
        };
        Quad sums = pairAt(0) + pairAt(2);
        for (int tap = 4; tap < shape_.taps; tap += 4) [[unlikely]] {
            sums += pairAt(tap) + pairAt(tap + 2);
        }
        return sumOf(sums) - noise_ * row.weightSum;
    }

    [[nodiscard]] float amplitude(float at) const { return std::sqrt(std::max(power(at), 0.0F)); }
    /// How much later than `at` the envelope around it is centred.
    [[nodiscard]] float skew(float at) const;
    /// The pulse whose middle is within half a microsecond. The search ends with a shorter `step`.
    [[nodiscard]] Pulse near(float at, float step = 0.1F) const;
    /// By how much a pulse may seem to be off its place, through the standard's tolerance and
    /// noise.
    [[nodiscard]] float slack(float amplitude) const {
        return 0.16F + 0.6F * std::min(scatter_ / amplitude, 0.25F);
    }
    /// Whether a stretch clearly holds more energy than noise and pulses of that total power bring.
    [[nodiscard]] bool holdsMore(float from, float to, float power) const;
    /// Whether it clearly holds less.
    [[nodiscard]] bool holdsLess(float from, float to, float power) const;

private:
    /// By how many standard errors a stretch holds more than that.
    [[nodiscard]] float excess(float from, float to, float power) const;

    /// More samples than any meter reaches.
    static constexpr int farthest = 4096;

    const PulseShape& shape_;
    std::span<const Complex> channel_;
    double start_;
    std::ptrdiff_t before_;
    std::ptrdiff_t after_;
    float noise_;
    float floor_;
    float scatter_;
    float steps_;
    float bias_;
    double interval_;
    /// Between these times all taps lie within reach.
    float earliest_;
    float latest_;
    double origin_ = 0;
    float from_ = 0;
    float to_ = 0;
    const Complex* samples_ = nullptr;
    std::vector<Complex> padded_;
};

} // namespace cw::transponder
