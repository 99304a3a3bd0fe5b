#include "core/burst/engine/search_plan.hpp"

#include "core/base/error.hpp"
#include "core/burst/engine/dm_ladder.hpp"
#include "core/burst/engine/tree.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cw::burst {
namespace {

constexpr double longestSweep = 0x1p30;
constexpr double mostBruteForceTerms = 1e8;

/// The variance of a boxcar over white noise of variance 1 that was first averaged over `smoothed`.
double boxcarVariance(double width, double smoothed) {
    const auto [shorter, longer] = std::minmax(width, smoothed);
    return (shorter * shorter * longer - (shorter * shorter * shorter - shorter) / 3) /
           (smoothed * smoothed);
}

class Planner {
public:
    Planner(const Band& band, std::int64_t samples, const SearchSettings& settings)
        : band_(&band), samples_(samples), settings_(&settings) {
        std::vector<bool> masked(band.channels());
        for (const int channel : settings.masked) {
            masked.at(channel) = true;
        }
        for (int channel = 0; channel < band.channels(); ++channel) {
            if (!masked[channel]) {
                channels_.push_back(channel);
            }
        }
        if (channels_.empty()) {
            throw InputError("every channel is masked; unmask some");
        }
        const auto count = static_cast<double>(channels_.size());
        for (std::size_t i = 1; i < channels_.size(); ++i) {
            const double gap = band.delay(1, channels_[i]) - band.delay(1, channels_[i - 1]);
            crowding_ += 1 / (gap * count * count);
        }
    }

    [[nodiscard]] std::span<const int> channels() const { return channels_; }

    [[nodiscard]] Level level(int decimation, std::span<const Rung> rungs) const {
        Level level{decimation, band_->channels()};
        if (rungs.empty()) {
            return level;
        }
        std::vector<Wanted> wanted;
        for (const Rung& rung : rungs) {
            // A burst lies anywhere between two trials, which blurs it as well.
            const double between = channels_.size() > 1 ? band_->sweep(rung.step) / decimation : 0;
            wanted.push_back({rung.dm, blurOf(rung.narrowest) + between * between / 12});
        }
        const TreeSettings shape{channels_, settings_->tolerance / 2, settings_->bruteForce,
                                 settings_->integrate && band_->channels() > 1};
        const Tree tree = growTree(*band_, shape, wanted, level);
        level.trials.reserve(rungs.size());
        for (std::size_t i = 0; i < rungs.size(); ++i) {
            level.trials.push_back(trial(rungs[i], tree.series[i], tree.gain, decimation));
        }
        return level;
    }

private:
    [[nodiscard]] Trial trial(const Rung& rung, const Series& series, double gain,
                              double decimation) const {
        const auto count = static_cast<double>(channels_.size());
        const double scale = gain / std::sqrt(decimation);
        const double first =
            series.latency - band_->delay(rung.dm, channels_[channels_.size() / 2]) / decimation;
        const double end = first + static_cast<double>(samples_) / decimation;
        Trial trial{.row = series.row,
                    .firstCell = static_cast<int>(std::max(first, 0.0) / cellSamples),
                    .endCell = static_cast<int>(std::ceil(end / cellSamples)),
                    .whiteNoise = static_cast<float>(scale * std::sqrt(count)),
                    .dm = rung.dm,
                    .latency = series.latency};
        for (int boxcar = 0; boxcar < boxcarCount; ++boxcar) {
            const double width = boxcarWidth(boxcar);
            if (width < rung.narrowest) {
                continue;
            }
            double variance = 0;
            for (int i = 0; i < smoothings; ++i) {
                variance += series.smoothed[i] * boxcarVariance(width, 1 << i);
            }
            const double memory = decimation * width * width * count / variance;
            trial.noise[boxcar] =
                static_cast<float>(scale * std::sqrt(variance * keptNoise(rung.dm, memory)));
            if (width * decimation >= settings_->widest) {
                break;
            }
        }
        return trial;
    }

    /// A zero-DM filter takes the share of a boxcar's variance in which its channels overlap in
    /// time. Where that is most of it, nothing can be told from interference, and S/N is held down.
    [[nodiscard]] double keptNoise(double dm, double width) const {
        if (!settings_->zeroDm || channels_.size() == 1) {
            return 1;
        }
        const double overlap = std::min(width * crowding_ / std::abs(dm), 1.0);
        return std::max(1 - overlap * (1 - overlap / 3), 0.5);
    }

    const Band* band_;
    std::int64_t samples_;
    const SearchSettings* settings_;
    std::vector<int> channels_;
    /// The share of the channels that a burst of DM 1 crosses in one sample, on average.
    double crowding_ = 0;
};

} // namespace

SearchPlan planSearch(const Band& band, std::int64_t samples, const SearchSettings& settings) {
    const double highest = settings.dms.empty() ? settings.highestDm : settings.dms.back();
    if (band.sweep(highest) > longestSweep) {
        throw InputError(fmt::format("a DM of {:g} sweeps over more than {:.0f} samples; lower it",
                                     highest, longestSweep));
    }
    const Planner planner(band, samples, settings);
    SearchPlan plan{band, samples};
    for (const auto& [octave, rungs] :
         climbDms(band, planner.channels(), settings, settings.tolerance / 4)) {
        if (settings.bruteForce &&
            static_cast<double>(rungs.size()) * band.channels() > mostBruteForceTerms) {
            throw InputError(fmt::format("brute force takes at most {:g} channels times trials; "
                                         "narrow the range of DM, or use the tree",
                                         mostBruteForceTerms));
        }
        plan.levels.push_back(planner.level(1 << octave, rungs));
    }
    return plan;
}

std::size_t countTrials(const SearchPlan& plan) {
    std::size_t count = 0;
    for (const Level& level : plan.levels) {
        count += level.trials.size();
    }
    return count;
}

int widestBoxcarOf(const Trial& trial) {
    int boxcar = boxcarCount - 1;
    while (boxcar > 0 && trial.noise[boxcar] == 0) {
        --boxcar;
    }
    return boxcarWidth(boxcar);
}

double independentBoxcars(const SearchPlan& plan) {
    double count = 0;
    for (const Level& level : plan.levels) {
        for (const Trial& trial : level.trials) {
            for (int boxcar = 0; boxcar < boxcarCount; ++boxcar) {
                // Neighbouring widths and trials share most of their noise.
                const double root =
                    1.0 * trial.noise[boxcar] / trial.whiteNoise / boxcarWidth(boxcar);
                count += root * root * static_cast<double>(plan.samples) / level.decimation / 2;
            }
        }
    }
    return count;
}

double secondsPerSample(const SearchPlan& plan) {
    constexpr double perTerm = 0.03e-9;
    constexpr double perRow = 0.2e-9;
    constexpr double perTrial = 0.5e-9;
    double seconds = 0;
    for (const Level& level : plan.levels) {
        double own = perRow * level.rows + perTrial * static_cast<double>(level.trials.size());
        for (const Stage& stage : level.stages) {
            own += perTerm * static_cast<double>(stage.terms.size());
        }
        seconds += own / level.decimation;
    }
    return seconds;
}

} // namespace cw::burst
