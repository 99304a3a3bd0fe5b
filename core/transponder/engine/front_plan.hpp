#pragma once

// What a back end needs to know of the receiver, as plain numbers.
//
// The signal is cut into frames of about 4 ms, at fixed places and with margins that overlap. Each
// is worked on alone, so neither the size of blocks nor the order of threads changes a result.

#include "core/transponder/signal.hpp"

#include <algorithm>
#include <array>

namespace cw::transponder {

/// Half a bit of Mode S, and the width of its pulses, in seconds.
inline constexpr double chipSeconds = 0.5e-6;
/// The chips of a preamble that hold pulses, and the first chip of the message.
inline constexpr std::array preambleChips{0, 2, 7, 9};
inline constexpr int firstDataChip = 16;
/// Room for a long Mode S reply, and for the filters that read it.
inline constexpr double replyRoom = 128e-6;
inline constexpr double bracketSeconds = 20.3e-6;

/// Each point of the search has one bit in a word of flags.
using Flags = std::uint32_t;
inline constexpr int flagsInWord = 32;
/// The samples beyond either end of a row that filters may read.
inline constexpr int rowMargin = 32;
inline constexpr int mostChannels = 3;
/// The bits of a message that the matched filters look at.
inline constexpr std::size_t bankBits = 16;

/// log2(1 + S/N) of a pulse, in steps of 0.38 dB.
using Level = std::uint8_t;
inline constexpr int levelsInOctave = 8;

/// For a ratio of powers.
inline int levelOf(double snr) {
    return static_cast<int>(std::min(levelsInOctave * std::log2(1 + snr), 255.0));
}

/// The matched filters. They work at *points*, of which each sample of video has `phases`. A point
/// has the level of a pulse that is centred there.
struct Bank {
    int phases = 1;
    /// The pulse's filters, with a gain of 1 for noise. That of sample n starts at sample
    /// n + 1 - taps / 2.
    int taps = 4;
    std::array<std::array<float, 8>, 2> weights{};

    /// In points from a reply's first pulse: a preamble's other pulses, places between them that
    /// must be empty, both chips of some bits, and a bracket's second pulse.
    std::array<int, 3> pulses{};
    std::array<int, 6> gaps{};
    std::array<std::array<int, 2>, bankBits> bits{};
    int bracket = 0;
    /// The points that a search leaves out at the end of its levels.
    int reach = 0;

    /// From the centre of a bracket's pulse to where it has ended, and the level that it must
    /// exceed.
    int beside = 0;
    int bracketLevel = 0;
    /// The first gaps are the pause before the message.
    static constexpr std::size_t pauseGaps = 4;
};

/// Counts are in samples of video, unless they say otherwise.
struct FrameLayout {
    int channels = 1;
    /// Sample n of video is the sum over j < taps of filter[j] stored[n * decimation + j], less its
    /// DC offset, and turned by n * turn / 2^32 turns.
    int decimation = 1;
    int taps = 1;
    std::uint32_t turn = 0;

    /// A frame owns the replies that begin in the `hop` samples after its `lead`.
    int length = 0;
    int lead = 0;
    int hop = 0;
    /// Noise is measured in cells of 16 * `run` samples, on sums of `run` samples. So it counts as
    /// white noise of the density that it has in the middle 2 MHz.
    int run = 1;
    /// That of the converter's rounding.
    float leastNoise = 0;
    /// The host reads this far before a flagged point and after it.
    int before = 0;
    int after = 0;

    [[nodiscard]] constexpr int cellSamples() const { return 16 * run; }
    [[nodiscard]] constexpr int cells() const { return length / cellSamples(); }
    /// The stored samples that some consecutive frames take.
    [[nodiscard]] constexpr std::size_t storedSamples(int frames) const {
        return (static_cast<std::size_t>(frames - 1) * hop + length - 1) * decimation + taps;
    }
};

struct FrontPlan {
    Conversion conversion;
    /// Of the video.
    double rate = 0;
    FrameLayout layout;
    std::vector<Complex> filter;
    Bank bank;

    [[nodiscard]] std::size_t sampleBytes() const {
        return conversion.format.size() * static_cast<std::size_t>(layout.channels);
    }
    [[nodiscard]] int points() const { return layout.length * bank.phases; }
    [[nodiscard]] double pointRate() const { return rate * bank.phases; }
};

struct ReceiverSettings;

/// Throws InputError.
FrontPlan planFront(const SignalInfo& signal, const ReceiverSettings& settings);

} // namespace cw::transponder
