#pragma once

#include "core/burst/clean/trails.hpp"

namespace cw::burst {

/// The values that stand for the whole band.
inline constexpr int bandProbes = 31;

/// The median of what `valueOf(index)` gives for some of `count` indices, or 0 if it gives nothing.
template <class ValueOf>
float bandMedian(std::size_t count, const ValueOf& valueOf) {
    std::array<float, bandProbes + 1> values{};
    values.fill(std::numeric_limits<float>::infinity());
    const std::size_t probes = std::min<std::size_t>(bandProbes, count);
    int found = 0;
    for (std::size_t probe = 0; probe < probes; ++probe) {
        const std::size_t index =
            count == probes ? probe : (2 * probe + 1) * count / (std::size_t{2} * bandProbes);
        if (const std::optional<float> value = valueOf(index)) {
            values[found++] = *value;
        }
    }
    // Counting runs on vectors and has no branch to mispredict, unlike a selection.
    std::array<int, values.size()> below{};
    for (int i = 0; i < found; ++i) {
        for (std::size_t j = 0; j < values.size(); ++j) {
            below[j] += values[i] < values[j] ? 1 : 0;
        }
    }
    float median = found > 0 ? std::numeric_limits<float>::lowest() : 0;
    for (int i = 0; i < found; ++i) {
        median = std::max(median, 2 * below[i] < found ? values[i] : median);
    }
    return median;
}

/// What a value has beyond the whole band's.
inline float beyond(float value, float band) {
    const float low = (band - std::abs(band)) / 2;
    const float high = band - low;
    // By value, these become instructions without a branch.
    const float raised = value > low ? value : low;
    return value - (raised < high ? raised : high);
}

/// How uneven a cell is within itself, on the scale of a rise: noise is about as likely to reach 6.
inline float roughnessOf(const Reading& reading) {
    return std::max(reading.loudness, reading.swell - 1.3F);
}

/// Running means over a channel's recent cells, which are 1 on white noise.
struct Habits {
    /// The variance of its rises, from the negative ones: no burst makes those.
    float wander = 0;
    /// The square of its swell. No cell counts for much, so a burst does not either.
    float swell = 0;

    void learn(float rise, float cellSwell, float step) {
        constexpr int slices = segmentSamples / sliceSamples;
        const float drop = std::min((std::abs(rise) - rise) / 2, 3.0F);
        // Keeps clear of denormal numbers, which are slow.
        constexpr float least = 1e-9F;
        wander += step * (2 * drop * drop + least - wander);
        swell +=
            step * (std::min(cellSwell * cellSwell * (1.0F / (slices - 1)), 4.0F) + least - swell);
    }
};

/// What the whole band does during a segment.
struct Common {
    bool jolted = false;
    float rise = 0;
    /// 1 over the scatter of the channels' rises, but at most 1.
    float sharpness = 1;
    Activity activity{};
    /// The segment's share in a habit, and the habits from which a channel is an exception.
    float step = 1;
    Habits worst{std::numeric_limits<float>::max(), std::numeric_limits<float>::max()};

    [[nodiscard]] float ownRise(const Reading& reading) const {
        return beyond(reading.rise, rise) * sharpness;
    }
    [[nodiscard]] Activity activityOf(const Reading& reading) const {
        // The highest of a cell's samples of noise is about 3.
        const float peak = reading.peak - 3;
        return {peak, std::max(peak, std::max(ownRise(reading), roughnessOf(reading)) - 1)};
    }
};

/// A few channels across the band that are read ahead of the rest, so that those need nothing from
/// each other.
class Scouts {
public:
    /// They are picked from `places`. Unless `findsBad`, no habit is an exception.
    Scouts(std::span<const int> places, const MeasuredRing& cells, double baselineSamples,
           bool findsBad);

    /// For one segment after the other, as Levels::read.
    Common read(std::int64_t segment);

private:
    std::vector<Reading> readings_;
    std::vector<Habits> habits_;
    Levels levels_;
    bool findsBad_;
    /// The cells that habits are made of.
    int cells_ = 0;
    std::int64_t joltedUntil_ = -1;
};

} // namespace cw::burst
