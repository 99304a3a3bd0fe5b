#pragma once

// A search as plain numbers. Every series is a row, and every row is a sum of earlier rows:
//
//     row[t] = gain * sum over its terms of source[t - lag]
//
// The first stages smooth each channel over its own sweep, and the later ones join ever wider
// sub-bands. No lag is negative, so a stream needs only the past of each row and blocks never
// overlap. Before its start a row is 0.

#include "core/burst/band.hpp"
#include "core/burst/engine/boxcars.hpp"

#include <span>

namespace cw::burst {

struct Term {
    int source = 0;
    int lag = 0;
};

/// Rows that depend only on earlier stages.
struct Stage {
    float gain = 1;
    std::vector<int> rows{};
    /// Where each row's terms begin, and where the last one's end.
    std::vector<std::size_t> starts{0};
    std::vector<Term> terms{};

    [[nodiscard]] std::span<const Term> termsOf(std::size_t index) const {
        return {terms.data() + starts[index], terms.data() + starts[index + 1]};
    }
};

/// The part of a search at one resolution. Its first rows are the band's channels, and its sample j
/// is the mean of the input's samples from j * decimation on.
struct Level {
    int decimation = 1;
    int rows = 0;
    std::vector<Stage> stages{};
    /// By ascending dispersion measure.
    std::vector<Trial> trials{};
};

struct SearchPlan {
    Band band;
    std::int64_t samples = 0;
    /// The first is not decimated, and each is at most 16 times coarser than the one before.
    std::vector<Level> levels{};
};

struct SearchSettings {
    double lowestDm = 0;
    double highestDm = 0;
    /// The share of S/N that the narrowest possible burst may lose, on average, to the spacing of
    /// trials, to decimation and to sub-bands.
    double tolerance = 0.1;
    /// In samples. Boxcars reach at least this width.
    double widest = widestBoxcar;
    /// If there are any, these ascending values are the trials, and none is decimated for its DM.
    std::vector<double> dms{};
    /// Every channel is delayed by itself, to the nearest sample: the slow reference.
    bool bruteForce = false;
    /// Whether each channel is summed over the burst's sweep within it.
    bool integrate = true;
    /// Whether the cleaning removes each spectrum's mean, which takes some noise with it.
    bool zeroDm = false;
    /// Channels to leave out. At least one remains.
    std::vector<int> masked{};
};

/// Takes milliseconds for usual bands. Throws InputError for a search too large to plan.
SearchPlan planSearch(const Band& band, std::int64_t samples, const SearchSettings& settings);

std::size_t countTrials(const SearchPlan& plan);
/// In samples of its level.
int widestBoxcarOf(const Trial& trial);
/// How many boxcars on noise are roughly independent, for a threshold from a rate of false alarms.
double independentBoxcars(const SearchPlan& plan);
/// What one nominal core takes for one sample of the input.
double secondsPerSample(const SearchPlan& plan);

} // namespace cw::burst
