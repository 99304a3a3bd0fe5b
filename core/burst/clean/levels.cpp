#include "core/burst/clean/levels.hpp"

#include "core/base/portable.hpp"

namespace cw::burst {
namespace {

/// The deviation of a sample over that of a cell's mean.
constexpr float rootOfSegment = 16;
static_assert(rootOfSegment * rootOfSegment == segmentSamples);

constexpr float shortestMemory = 8;
/// The noise is known to 0.3 % from this many cells.
constexpr float noiseMemory = 128;
/// As wide as the wide bursts of a usual search.
constexpr int widestHole = 6;
/// Keeps sums of squares finite.
constexpr float largestReading = 1e9;

} // namespace

struct Levels::Cell {
    double mean = 0;
    double peak = 0;
    float deviation = 0;
    float swell = 0;
    float flutter = 0;
    float when = 0;
    float share = 0;

    Cell() = default;
    Cell(const CellTable<Measured>& table, int channel)
        : mean(static_cast<double>(table.row(0, Measured::median)[channel]) +
               table.row(0, Measured::mean)[channel]),
          peak(static_cast<double>(table.row(0, Measured::median)[channel]) +
               table.row(0, Measured::peak)[channel]),
          deviation(table.row(0, Measured::deviation)[channel]),
          swell(table.row(0, Measured::swell)[channel]),
          flutter(table.row(0, Measured::flutter)[channel]),
          when(table.row(0, Measured::when)[channel]),
          share(table.row(0, Measured::share)[channel]) {}
};

CW_INLINE Reading Levels::Channel::read(const Cell& cell) const {
    if (gain == 0) {
        return {};
    }
    const auto bounded = [](float value) {
        return std::min(largestReading, std::max(-largestReading, value));
    };
    const float peak = bounded(static_cast<float>(cell.peak - level) * gain);
    if (cell.share == 0) {
        return {.level = level, .gain = gain, .peak = peak, .when = cell.when};
    }
    const float root = cell.share == 1 ? rootOfSegment : rootOfSegment * std::sqrt(cell.share);
    const float mean = bounded(static_cast<float>(cell.mean - level) * gain);
    return {level,
            gain,
            peak,
            mean,
            bounded(cell.swell * gain),
            mean * root,
            bounded(cell.deviation * gain - 1) * root,
            bounded(cell.flutter * gain) / rootOfSegment,
            cell.when,
            true};
}

inline bool Levels::Channel::agrees(const Cell& cell, const Reading& reading) const {
    if (gain == 0) {
        return cell.deviation == 0;
    }
    return std::abs(reading.rise) < gate && std::abs(reading.loudness) < rootOfSegment / 2;
}

inline void Levels::Channel::learnLevel(const Cell& cell, float memory) {
    levelWeight = std::min(levelWeight + cell.share, memory);
    level += (cell.mean - level) * (cell.share / levelWeight);
}

/// A running mean of the variance, to first order.
inline void Levels::Channel::learnNoise(const Cell& cell) {
    noiseWeight = std::min(noiseWeight + cell.share, noiseMemory);
    const float ratio = std::min(cell.deviation * gain, 1.5F);
    gain *= 1 - (ratio * ratio - 1) * cell.share / (2 * noiseWeight);
}

inline void Levels::Channel::forget(const Cell& cell) {
    if (cell.share > 0 && levelWeight > 2 * cell.share && agrees(cell, read(cell))) {
        levelWeight -= cell.share;
        level -= (cell.mean - level) * (cell.share / levelWeight);
    }
}

Levels::Levels(std::span<const int> places, const MeasuredRing& cells, double baselineSamples)
    : cells_(&cells), memory_(std::clamp(static_cast<float>(baselineSamples / segmentSamples),
                                         shortestMemory, 1e6F)) {
    for (const int place : places) {
        channels_.push_back({place});
    }
}

float Levels::noise(int channel) const {
    return channels_[channel].gain > 0 ? 1 / channels_[channel].gain : 0;
}

void Levels::start(int channel, std::int64_t segment, int span) {
    Channel& state = channels_[channel] = {channels_[channel].place};
    const auto count = static_cast<int>(
        std::min({std::int64_t{span}, static_cast<std::int64_t>(memory_), cells_->end - segment}));
    std::array<Cell, std::size_t{2} * segmentsAhead> cells;
    std::array<double, cells.size()> means{};
    std::array<float, cells.size()> deviations{};
    std::size_t found = 0;
    for (int i = 0; i < count; ++i) {
        cells[i] = Cell(cells_->at(segment + i), state.place);
        if (cells[i].share > 0) {
            means[found] = cells[i].mean;
            deviations[found++] = cells[i].deviation;
        }
    }
    if (found == 0) {
        return;
    }
    state.level = quantileOf(std::span(means).first(found), 0.5);
    const float deviation = quantileOf(std::span(deviations).first(found), 0.5);
    if (!std::isnormal(deviation)) {
        return;
    }
    state.gain = 1 / deviation;
    // The lower half shows how steady the channel is, whatever burst lies in the upper.
    const double lowerQuartile = quantileOf(std::span(means).first((found + 1) / 2), 0.5);
    const auto wander = static_cast<float>(state.level - lowerQuartile) * state.gain;
    state.gate = 4 * std::max(1.0F, wander * rootOfSegment);

    double offsets = 0;
    float ratios = 0;
    for (const Cell& cell : std::span(cells).first(count)) {
        if (cell.share > 0 && state.agrees(cell, state.read(cell))) {
            const float ratio = cell.deviation * state.gain;
            offsets += cell.share * (cell.mean - state.level);
            ratios += cell.share * ratio * ratio;
            state.levelWeight += cell.share;
        }
    }
    if (ratios > 0) {
        state.level += offsets / state.levelWeight;
        state.gain *= std::sqrt(state.levelWeight / ratios);
    }
    state.noiseWeight = std::max(state.levelWeight, 1.0F);
    state.hole = std::min(widestHole, count / 3);
    state.primedEnd = segment + count;
    for (const Cell& cell : std::span(cells).first(state.hole)) {
        state.forget(cell);
    }
}

bool Levels::strays(int channel, std::int64_t segment) const {
    const Channel& state = channels_[channel];
    const Cell cell(cells_->at(segment), state.place);
    return cell.share > 0 && !state.agrees(cell, state.read(cell));
}

bool Levels::isJolted(std::int64_t segment) const {
    int votes = 0;
    for (int channel = 0; channel < std::ssize(channels_); ++channel) {
        if (channels_[channel].gain > 0) {
            votes += channels_[channel].strays <= 1 && strays(channel, segment) ? 1 : -3;
        }
    }
    return votes > 0 && std::ssize(channels_) >= fewestChannels;
}

/// Whether a straying channel stays away for longer than a burst lasts.
bool Levels::hasMoved(int channel, std::int64_t segment, bool jolted) const {
    const Channel& state = channels_[channel];
    if (state.gain == 0) {
        return true;
    }
    const int ahead = std::min(static_cast<int>(memory_) / 2, cells_->ahead);
    const int patience = jolted ? ahead : static_cast<int>(memory_) / 4;
    if (state.strays + ahead <= patience || segment + ahead >= cells_->end) {
        return false;
    }
    return std::ranges::all_of(std::array{4, 3, 2, 1}, [&](int quarters) {
        return strays(channel, segment + quarters * ahead / 4);
    });
}

void Levels::read(std::int64_t segment, bool jolted, int first, std::span<Reading> readings) {
    const int end = first + static_cast<int>(readings.size());
    for (int channel = first; segment == cells_->first && channel < end; ++channel) {
        start(channel, segment, 2 * cells_->ahead);
    }
    const CellTable<Measured> table = cells_->at(segment);
    for (int channel = first; channel < end; ++channel) {
        Channel& state = channels_[channel];
        const Cell cell(table, state.place);
        Reading& reading = readings[channel - first] = state.read(cell);
        if (cell.share > 0 && !state.agrees(cell, reading)) [[unlikely]] {
            ++state.strays;
            if (hasMoved(channel, segment, jolted)) {
                start(channel, segment, cells_->ahead);
                reading = state.read(cell);
            } else if (state.strays > segmentsAhead && cell.deviation > 0) {
                state.learnNoise(cell);
            }
        }
        if (reading.exists && state.agrees(cell, reading)) {
            state.strays = 0;
            state.learnLevel(cell, memory_);
            state.learnNoise(cell);
        }
        if (segment + state.hole < state.primedEnd) {
            state.forget(Cell(cells_->at(segment + state.hole), state.place));
        }
    }
}

} // namespace cw::burst
