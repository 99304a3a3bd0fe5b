#pragma once

// Within this folder's readers, a time is in microseconds from one sample near the reply, and
// names the middle of a pulse.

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
/// From a reply's first leading edge to its last trailing one, and as far as that may spread.
inline constexpr double replySeconds = 1e-6 * (bracketSpan + 2 * pulseWidth);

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
        /// Of a unit pulse, with `mostTaps` zeros on either side.
        std::array<float, std::size_t{3} * mostTaps> heights{};
        /// Takes in a pulse's power, whatever its exact shape.
        std::array<float, mostTaps> gate{};
        /// Also takes in a pulse that is off its place, but not the next slot's.
        std::array<float, mostTaps> surround{};
        /// That, times each tap's microseconds from the pulse.
        std::array<float, mostTaps> moments{};
        float gateSum = 0;
    };

    /// Evenly spaced pulses, from one at each phase.
    struct Grid {
        static constexpr int teeth = 16;

        /// Of each, its first sample from that of the first, and its index among the `weights`.
        std::array<std::array<std::array<std::int16_t, 2>, teeth>, phases> places{};
        /// From the first, in microseconds.
        std::array<float, teeth> times{};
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
    /// For each phase in turn: the gate over what it takes from a unit pulse, for each of a
    /// sample's two parts.
    alignas(32) std::array<float, std::size_t{2} * mostTaps * phases> weights{};
    /// Backwards and forwards: by slots, and by steps that miss no pulse.
    std::array<Grid, 2> slots{};
    std::array<Grid, 2> scans{};
};

inline constexpr int partsOfTurn = 512;
extern const std::array<Complex, partsOfTurn> phasorsOfParts;

inline Complex phasorAt(int part) {
    return phasorsOfParts[static_cast<unsigned>(part) % partsOfTurn];
}

/// The samples of one channel around one time.
class PulseWindow {
public:
    /// Where a pulse lies among the samples.
    struct Place {
        /// Of its first tap, from the origin.
        int first;
        const PulseShape::Row& row;
    };

    /// It can see from `before` seconds before the origin to `after` after it. Samples that the
    /// channel lacks are zero.
    PulseWindow(const Video& video, std::span<const Complex> channel, double before, double after);

    /// Puts the origin on a sample near that time, in seconds.
    void moveTo(double time) {
        // Off the round fractions, at which rounding would depend on where the video starts.
        const auto index = static_cast<std::ptrdiff_t>((time - start_) * shape_.rate + 0.487);
        origin_ = start_ + static_cast<double>(index) * interval_;
        const bool isWhole = index >= before_ && index + after_ <= std::ssize(channel_);
        samples_ = isWhole ? channel_.data() + index : pad(index);
    }
    [[nodiscard]] float local(double time) const {
        return static_cast<float>((time - origin_) * 1e6);
    }
    [[nodiscard]] double seconds(float at) const { return origin_ + 1e-6 * at; }

    [[nodiscard]] const PulseShape& shape() const { return shape_; }
    /// In one sample.
    [[nodiscard]] float noise() const { return noise_; }
    [[nodiscard]] const Complex* samples(int first) const { return samples_ + first; }

    [[nodiscard]] Place place(float at) const {
        const auto [first, phase] = firstAndPhase(at);
        return {first, shape_.rows[phase]};
    }

    [[nodiscard]] std::pair<int, std::size_t> firstAndPhase(float at) const {
        const auto step = static_cast<unsigned>(static_cast<int>(at * steps_ + bias_));
        return {static_cast<int>(step / PulseShape::phases) - farthest, step % PulseShape::phases};
    }

    /// Between these times all taps lie within reach.
    [[nodiscard]] float earliest() const { return earliest_; }
    [[nodiscard]] float latest() const { return latest_; }

private:
    /// More samples than any window reaches.
    static constexpr int farthest = 4096;

    /// Gives the origin in a copy of the samples.
    const Complex* pad(std::ptrdiff_t index);

    const PulseShape& shape_;
    std::span<const Complex> channel_;
    double start_;
    std::ptrdiff_t before_;
    std::ptrdiff_t after_;
    float noise_;
    double interval_;
    float steps_;
    float bias_;
    float earliest_;
    float latest_;
    double origin_ = 0;
    const Complex* samples_ = nullptr;
    std::vector<Complex> padded_;
};

} // namespace cw::transponder
