#pragma once

#include "core/base/quantile.hpp"
#include "core/burst/clean/cleaner.hpp"

#include <algorithm>
#include <vector>

namespace cw::burst {

/// The segments that each of the host's two steps looks ahead, at most.
inline constexpr int segmentsAhead = 32;
/// With fewer channels, nothing can be told from a burst.
inline constexpr int fewestChannels = 8;

/// A cell beside its channel's level and noise. It is all 0 in a dead channel.
struct Reading {
    double level = 0;
    /// 1 over the noise.
    float gain = 0;
    /// Its highest sample, its mean and its swell, in deviations of a sample.
    float peak = 0;
    float mean = 0;
    float swell = 0;
    /// How far its mean and its deviation lie above the channel's, both in deviations of that mean.
    float rise = 0;
    float loudness = 0;
    /// In the same deviations.
    float flutter = 0;
    /// The place in the segment at which it is brightest.
    float when = 0;
    /// Whether it has samples.
    bool exists = false;
};

/// A ring of measured segments, of a stream that runs from `first` to before `end`.
struct MeasuredRing {
    CellTable<Measured> table;
    int length = 0;
    std::int64_t first = 0;
    std::int64_t end = 0;
    /// The segments that each step looks ahead.
    int ahead = segmentsAhead;

    [[nodiscard]] CellTable<Measured> at(std::int64_t segment) const {
        return table.from(segment % length);
    }
};

/// Follows each channel's level and noise. Both are running means of the past cells that agree
/// with them, so that a burst does not take its own level away. They start from the medians of the
/// cells ahead, and again whenever a channel has moved for good.
class Levels {
public:
    /// Its channels are those at `places` in a spectrum. The ring outlives it.
    Levels(std::span<const int> places, const MeasuredRing& cells, double baselineSamples);

    /// Whether most of the channels leave their levels in the segment that is to be read next. A
    /// dispersed burst takes longer.
    [[nodiscard]] bool isJolted(std::int64_t segment) const;
    /// Reads the channels from `first` on, for one segment after the other, once the ring's `ahead`
    /// more have been measured, and twice that at the stream's start. Threads may share the
    /// channels. After a jolt, channels start again sooner.
    void read(std::int64_t segment, bool jolted, int first, std::span<Reading> readings);

    [[nodiscard]] double level(int channel) const { return channels_[channel].level; }
    [[nodiscard]] float noise(int channel) const;

private:
    struct Cell;
    struct Channel {
        int place = 0;
        float gain = 0;
        double level = 0;
        /// In cells.
        float levelWeight = 0;
        float noiseWeight = 0;
        /// The largest rise of a cell that agrees.
        float gate = 0;
        /// The cells in a row that did not.
        int strays = 0;
        /// The level began as the mean of the cells before `primedEnd`. Each of them leaves it
        /// `hole` segments before its own turn.
        int hole = 0;
        std::int64_t primedEnd = 0;

        [[nodiscard]] Reading read(const Cell& cell) const;
        [[nodiscard]] bool agrees(const Cell& cell, const Reading& reading) const;
        void learnLevel(const Cell& cell, float memory);
        void learnNoise(const Cell& cell);
        void forget(const Cell& cell);
    };

    void start(int channel, std::int64_t segment, int span);
    [[nodiscard]] bool strays(int channel, std::int64_t segment) const;
    [[nodiscard]] bool hasMoved(int channel, std::int64_t segment, bool jolted) const;

    const MeasuredRing* cells_;
    /// In cells.
    float memory_;
    std::vector<Channel> channels_;
};

} // namespace cw::burst
