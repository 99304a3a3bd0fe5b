#pragma once

#include "core/base/backend.hpp"
#include "core/base/numbers.hpp"

#include <vector>

namespace cw::radar {

/// Everything about a radar's samples but their values. A frame holds one burst at each pulse rate,
/// and a burst holds `pulses` pulses on each channel.
struct Sensor {
    /// For dechirped samples, the frequency that turns a phase into a range.
    double carrier = 0;
    double sampleRate = 0;
    std::vector<double> prfs;
    std::size_t frames = 1;
    std::size_t channels = 1;
    std::size_t pulses = 0;
    std::size_t samples = 0;
    /// From the start of a frame to that of the next; at least the length of its bursts.
    double framePeriod = 0;
    /// The range of an echo that begins at the first sample.
    double firstRange = 0;

    /// The transmitted pulse at the sample rate. An echo from range R is this, delayed by 2 R / c,
    /// times exp(-j 4 pi carrier R / c). Empty for samples that are dechirped or already
    /// compressed.
    std::vector<Complex> pulse{};
    /// Hertz a second. Above 0 the samples are dechirped: beat frequency and phase grow with range.
    double slope = 0;
    /// The samples have no imaginary part, so the upper half of the beat frequencies mirrors the
    /// lower.
    bool realSamples = false;
    /// Where each channel points, in radians. Empty if the channels are antennas with one view.
    std::vector<double> beamAzimuths{};
    /// The dechirped samples are those of a falling sweep, read backwards. Doppler then lowers the
    /// beat frequency that it would raise.
    bool timeReversed = false;

    [[nodiscard]] double wavelength() const { return speedOfLight / carrier; }
    [[nodiscard]] std::size_t bursts() const { return prfs.size(); }

    /// When a pulse leaves. Frame 0 starts at time 0, and its bursts follow each other at once.
    [[nodiscard]] double timeOf(std::size_t frame, std::size_t burst, double pulseIndex) const {
        double time = static_cast<double>(frame) * framePeriod + pulseIndex / prfs[burst];
        for (std::size_t earlier = 0; earlier < burst; ++earlier) {
            time += static_cast<double>(pulses) / prfs[earlier];
        }
        return time;
    }

    /// The middle of a burst, to which its map refers.
    [[nodiscard]] double middleOf(std::size_t frame, std::size_t burst) const {
        return timeOf(frame, burst, 0.5 * static_cast<double>(pulses - 1));
    }
};

/// One burst of consecutive frames and channels. Its samples lie as
/// [frame][channel][pulse][sample], and each pair of a frame and a channel is a stream.
struct Block {
    std::size_t burst = 0;
    std::size_t firstFrame = 0;
    std::size_t frames = 1;
    std::size_t firstChannel = 0;
    std::size_t channels = 1;

    [[nodiscard]] std::size_t streams() const { return frames * channels; }
    bool operator==(const Block&) const = default;
};

/// Samples on their way to one back end, from a simulation or a file. It serves one thread.
class Feed {
public:
    virtual ~Feed() = default;
    /// Says which block follows the next `fill`, so that reading it can overlap the computing.
    virtual void expect(const Block& /*block*/) {}
    /// Writes to device memory. Throws InputError for samples that are missing or not finite.
    virtual void fill(const Block& block, Complex* samples) = 0;
};

/// A simulation or a recording. Any thread may use it.
class Source {
public:
    virtual ~Source() = default;
    [[nodiscard]] virtual const Sensor& sensor() const = 0;
    /// The bytes that a feed holds for each stream of its largest block, beside the samples.
    [[nodiscard]] virtual std::size_t bytesPerStream() const = 0;
    /// Whether one channel takes as long to read as all, since they alternate sample by sample.
    [[nodiscard]] virtual bool interleaves() const { return false; }
    /// Both this and the back end outlive the feed.
    [[nodiscard]] virtual std::unique_ptr<Feed> open(Backend& backend) const = 0;
};

} // namespace cw::radar
