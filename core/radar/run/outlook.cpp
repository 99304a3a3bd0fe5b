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

/// A target that straddles cells is found if any of them crosses. This is the factor by which that
/// lifts its power: the mean of the greater of two Gaussian variables, for each neighbour, taken
/// where the target just reaches the threshold.
double gainOfNeighbours(const BurstDesign& burst, const Appearance& seen,
                        const Threshold& threshold) {
    const double signal = std::max(threshold.mean - 1, 1.0);
    const auto gainOf = [&](double loss, double correlation) {
        const double share = std::sqrt(fromDecibels(std::min(seen.cellLoss - loss, 0.0)));
        const double variance = 2 * signal * (1 + share * share - 2 * correlation * share) +
                                2 * (1 - correlation * correlation);
        const double spread = std::sqrt(std::max(variance, 1e-12) / threshold.looks);
        const double lag = signal * (1 - share * share) / spread;
        const double density = std::exp(-lag * lag / 2) / std::sqrt(twoPi);
        return 1 + spread / signal * (density - lag * std::erfc(lag / std::numbers::sqrt2) / 2);
    };
    const double columns = std::abs(burst.response->range->noise.at(1));
    const double rows = rowCorrelation(burst);
    return gainOf(seen.nextColumnLosses[0], columns) * gainOf(seen.nextColumnLosses[1], columns) *
           gainOf(seen.nextRowLosses[0], rows) * gainOf(seen.nextRowLosses[1], rows);
}

Outlook outlookIn(const Setup& setup, std::size_t target, std::size_t frame) {
    const Design& design = setup.design;
    Outlook outlook;
    std::vector<Chance> chances;
    for (std::size_t burst = 0; burst < design.bursts.size(); ++burst) {
        double snr = 0;
        for (std::size_t beam = 0; beam < design.beams(); ++beam) {
            snr = std::max(snr, meanSnrIn(setup, target, {frame, burst, beam}));
        }
        if (snr == 0) {
            continue;
        }
        const Truth truth = setup.study->truth(target, design.sensor.middleOf(frame, burst));
        if (const Appearance seen = appearanceOf(design, burst, kinematicsOf(truth)); seen.onMap) {
            const BurstDesign& maps = design.bursts[burst];
            const Threshold threshold = cfarThreshold(maps.plan, seen.row, seen.column);
            chances.push_back(
                {snr * gainOfNeighbours(maps, seen, threshold) / fromDecibels(seen.cellLoss),
                 threshold});
            outlook.snr = std::max(outlook.snr, snr / fromDecibels(seen.peakLoss));
        }
    }
    if (chances.size() >= design.search.minBursts) {
        outlook.probability = detectionProbability(setup.study->swerling(target), chances,
                                                   static_cast<int>(design.search.minBursts));
    }
    return outlook;
}

} // namespace

std::vector<Outlook> outlooksOf(const Setup& setup, const RunContext& context) {
    const Sensor& sensor = setup.design.sensor;
    std::vector<Outlook> outlooks(setup.study->targets());
    for (std::size_t target = 0; target < outlooks.size(); ++target) {
        const std::size_t samples = std::min(
            {sensor.frames, mostFrames, divideUp(mostBursts, outlooks.size() * sensor.bursts())});
        for (std::size_t sample = 0; sample < samples; ++sample) {
            throwIfStopped(context);
            const Outlook one =
                outlookIn(setup, target, sampledFrame(sample, samples, sensor.frames));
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
