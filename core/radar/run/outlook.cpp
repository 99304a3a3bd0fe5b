#include "core/radar/run/outlook.hpp"

#include "core/radar/cfar/theory.hpp"
#include "core/radar/design/point_response.hpp"
#include "core/run/blocks.hpp"

namespace cw::radar {
namespace {

/// Theory is worked out for at most this many frames of a target, and this many bursts in all.
constexpr std::size_t mostFrames = 64;
constexpr std::size_t mostBursts = 1024;

/// Steps of the golden ratio keep clear of the rhythm at which a target crosses cells.
std::size_t sampledFrame(std::size_t sample, std::size_t samples, std::size_t frames) {
    const double within = std::fmod((static_cast<double>(sample) + 0.5) * std::numbers::phi, 1);
    return static_cast<std::size_t>((static_cast<double>(sample) + within) *
                                    static_cast<double>(frames) / static_cast<double>(samples));
}

/// Of the noise in neighbouring rows.
double rowCorrelation(const BurstDesign& burst) {
    const std::vector<float>& window = burst.response->window;
    std::complex<double> sum;
    for (std::size_t pulse = 0; pulse < window.size(); ++pulse) {
        const double turns = static_cast<double>(pulse) / burst.plan.dopplers;
        sum += std::polar<double>(window[pulse] * window[pulse], twoPi * turns);
    }
    return std::abs(sum);
}

/// A target is found if any of its cells crosses. This is the factor by which a second cell, with
/// `share` of its power, lifts it: the mean of the greater of two Gaussian variables, taken where
/// the target just reaches the threshold.
double gainOfSecondCell(const Threshold& threshold, double share, double correlation) {
    const double signal = std::max(threshold.mean - 1, 1.0);
    const double variance = 2 * signal * (1 + share - 2 * correlation * std::sqrt(share)) +
                            2 * (1 - correlation * correlation);
    const double spread = std::sqrt(std::max(variance, 1e-12) / threshold.looks);
    const double lag = signal * (1 - share) / spread;
    const double density = std::exp(-lag * lag / 2) / std::sqrt(twoPi);
    return 1 + spread / signal * (density - lag * std::erfc(lag / std::numbers::sqrt2) / 2);
}

/// `snrs` are those of the three best beams, in descending order.
Chance chanceOf(const BurstDesign& burst, const Appearance& seen, std::span<const double> snrs) {
    Chance chance{snrs[0] / fromDecibels(seen.cellLoss),
                  cfarThreshold(burst.plan, seen.row, seen.column)};
    const auto shareOf = [&](double loss) {
        return fromDecibels(std::min(seen.cellLoss - loss, 0.0));
    };
    const double columns = std::abs(burst.response->range->noise.at(1));
    const double rows = rowCorrelation(burst);
    for (const std::size_t side : {0, 1}) {
        chance.snr *=
            gainOfSecondCell(chance.threshold, shareOf(seen.nextColumnLosses.at(side)), columns) *
            gainOfSecondCell(chance.threshold, shareOf(seen.nextRowLosses.at(side)), rows);
    }
    // Each beam has noise of its own.
    for (const double snr : snrs.subspan(1)) {
        chance.snr *= gainOfSecondCell(chance.threshold, snr / snrs[0], 0);
    }
    return chance;
}

Outlook outlookIn(const Setup& setup, std::size_t target, std::size_t frame) {
    const Design& design = setup.design;
    Outlook outlook;
    std::vector<Chance> chances;
    for (std::size_t burst = 0; burst < design.bursts.size(); ++burst) {
        std::vector<double> snrs(design.beams());
        for (std::size_t beam = 0; beam < snrs.size(); ++beam) {
            snrs[beam] = meanSnrIn(setup, target, {frame, burst, beam});
        }
        std::ranges::sort(snrs, std::greater());
        snrs.resize(std::min<std::size_t>(snrs.size(), 3));
        if (snrs[0] == 0) {
            continue;
        }
        const Truth truth = setup.study->truth(target, design.sensor.middleOf(frame, burst));
        if (const Appearance seen = appearanceOf(design, burst, kinematicsOf(truth)); seen.onMap) {
            chances.push_back(chanceOf(design.bursts[burst], seen, snrs));
            outlook.snr = std::max(outlook.snr, snrs[0] / fromDecibels(seen.peakLoss));
        }
    }
    if (chances.size() >= design.search.minBursts) {
        outlook.probability = detectionProbability(setup.study->swerling(target), chances,
                                                   static_cast<int>(design.search.minBursts));
    }
    return outlook;
}

} // namespace

std::vector<Outlook> outlooksOf(const Setup& setup, const RunContext& context, std::size_t end) {
    const Sensor& sensor = setup.study->sensor();
    const std::size_t frames = std::min(sensor.frames, end);
    std::vector<Outlook> outlooks(setup.study->targets());
    for (std::size_t target = 0; target < outlooks.size(); ++target) {
        const std::size_t samples =
            std::min({frames, mostFrames, divideUp(mostBursts, outlooks.size() * sensor.bursts())});
        for (std::size_t sample = 0; sample < samples; ++sample) {
            throwIfStopped(context);
            const Outlook one = outlookIn(setup, target, sampledFrame(sample, samples, frames));
            outlooks[target].probability += one.probability / static_cast<double>(samples);
            outlooks[target].snr += one.snr / static_cast<double>(samples);
        }
    }
    return outlooks;
}

double meanSnrIn(const Setup& setup, std::size_t target, const MapIndex& map) {
    const std::size_t looks = setup.design.bursts.front().plan.looks;
    double signal = 0;
    double noise = 0;
    for (std::size_t channel = map.beam * looks; channel < (map.beam + 1) * looks; ++channel) {
        signal += setup.study->exposure(target, map.frame, map.burst, channel).meanSnr;
        noise += 1 + setup.study->jamming(channel);
    }
    return signal / noise;
}

Kinematics kinematicsOf(const Truth& truth) {
    return {truth.range, truth.velocity, truth.acceleration};
}

} // namespace cw::radar
