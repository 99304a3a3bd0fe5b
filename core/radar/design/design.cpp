#include "core/radar/design/design.hpp"

#include "core/radar/cfar/noise.hpp"
#include "core/radar/design/bank.hpp"
#include "core/radar/design/search.hpp"
#include "core/radar/fields.hpp"

#include <bit>
#include <utility>

namespace cw::radar {
namespace {

constexpr std::size_t mostSamples = 1 << 22;
constexpr std::size_t mostPulseSamples = 1 << 18;
/// With two rows, a peak would have the same neighbour on both sides.
constexpr std::size_t fewestDopplers = 4;
constexpr std::size_t mostDopplers = 1 << 16;
/// In all of a frame's bursts.
constexpr double mostBankWeights = 1 << 26;

void checkSizes(const Scenario& scenario, const Sensor& sensor, int cancellerOrder) {
    const auto count = [](std::size_t n) { return std::to_string(n); };
    if (sensor.pulses == 0 || sensor.pulses > mostDopplers) {
        throw InputError("a burst has " + count(sensor.pulses) + " pulses. Give it 1 to " +
                         count(mostDopplers));
    }
    const std::size_t fewest = sensor.slope > 0 ? 4 : std::max<std::size_t>(sensor.pulse.size(), 1);
    if (sensor.samples < fewest || sensor.samples > mostSamples) {
        throw InputError("an echo has " + count(sensor.samples) + " samples. Give it from " +
                         count(fewest) + (sensor.pulse.empty() ? "" : ", the pulse's length,") +
                         " to " + count(mostSamples));
    }
    if (sensor.pulse.size() > mostPulseSamples) {
        throw InputError("the transmitted pulse has " + count(sensor.pulse.size()) +
                         " samples. Shorten it to " + count(mostPulseSamples));
    }
    const ProcessingFields& f = fields().processing;
    if (std::cmp_less_equal(sensor.pulses, cancellerOrder)) {
        scenario.reject(f.mti, "needs more than the " + count(sensor.pulses) +
                                   " pulses of a burst. Choose none, or lengthen the burst");
    }
    if (sensor.pulses * countOf(scenario, f.oversampling) > mostDopplers) {
        scenario.reject(f.oversampling,
                        "gives a map more than " + count(mostDopplers) + " rows. Lower it");
    }
}

std::optional<Taper> rangeWindowOf(const Scenario& scenario) {
    // The choices are "auto", and then the tapers.
    const int index = chosen<int>(scenario, fields().processing.rangeWindow);
    return index == 0 ? std::nullopt : std::optional(static_cast<Taper>(index - 1));
}

/// What all the bursts share.
ChainPlan commonPlan(const Scenario& scenario, const Sensor& sensor, const RangeDesign& range) {
    const ProcessingFields& f = fields().processing;
    ChainPlan plan;
    plan.pulses = static_cast<int>(sensor.pulses);
    plan.samples = static_cast<int>(sensor.samples);
    plan.range = {static_cast<int>(range.filter.size()), range.filter, range.beatSize};
    plan.ranges = range.beatSize > 0 ? range.beatSize / (sensor.realSamples ? 2 : 1)
                                     : plan.samples - plan.range.taps + 1;
    plan.dopplers = static_cast<int>(std::bit_ceil(
        std::max<std::size_t>(sensor.pulses * countOf(scenario, f.oversampling), fewestDopplers)));
    plan.cancellerOrder = chosen<int>(scenario, f.mti);
    const std::string& channels = scenario.word(f.channels);
    if (channels == "average" || (channels == "auto" && sensor.beamAzimuths.empty())) {
        plan.looks = static_cast<int>(sensor.channels);
    }
    return plan;
}

std::vector<PointResponse> responsesOf(const Scenario& scenario, const Sensor& sensor,
                                       const ChainPlan& plan, RangeDesign range) {
    const ProcessingFields& f = fields().processing;
    PointResponse common;
    common.window =
        unitWindow(chosen<Taper>(scenario, f.dopplerWindow), plan.pulses - plan.cancellerOrder);
    common.doppler = Lobe::ofWindow(common.window, plan.dopplers);
    common.dopplerEnvelope = Envelope(common.doppler);
    const bool dechirped = range.beatSize > 0;
    common.wavelength =
        speedOfLight / (sensor.carrier + (dechirped ? 0 : range.centre * sensor.sampleRate));
    if (!(common.wavelength > 0) || !std::isfinite(common.wavelength)) {
        throw InputError("the pulse's band lies below 0 Hz. Check the carrier and the sample rate");
    }
    common.cell = dechirped ? speedOfLight * sensor.sampleRate / (2 * sensor.slope * range.beatSize)
                            : speedOfLight / (2 * sensor.sampleRate);
    if (!scenario.flag(f.stopAndHop)) {
        common.dopplerPerVelocity =
            (sensor.timeReversed ? 2 : -2) / (common.wavelength * sensor.sampleRate);
    }
    // Bernstein's bound on a mean of exponential powers.
    const double rarity = -std::log(scenario.quantity(fields().cfar.pfa)) / plan.looks;
    common.threshold = std::sqrt(1 + std::sqrt(2 * rarity) + 2 * rarity / 3);
    common.range = std::make_shared<const RangeDesign>(std::move(range));

    std::vector<PointResponse> responses(sensor.bursts(), common);
    for (std::size_t burst = 0; burst < responses.size(); ++burst) {
        PointResponse& response = responses[burst];
        response.prf = sensor.prfs[burst];
        response.row = response.wavelength * response.prf / (2 * plan.dopplers);
        if (scenario.word(f.doppler) == "bank") {
            setReaches(response, scenario, plan.dopplers);
        }
    }
    return responses;
}

/// Each row's gain undoes what the canceller does to the noise under the window.
FftPlan fftPlanOf(const ChainPlan& plan, std::span<const float> window) {
    // In the canceller's notch the terms cancel to about the fourth power of the pulses.
    std::vector<long double> lagProducts(plan.cancellerOrder + 1);
    for (std::size_t lag = 0; lag < lagProducts.size(); ++lag) {
        for (std::size_t q = 0; q + lag < window.size(); ++q) {
            lagProducts[lag] += static_cast<long double>(window[q]) * window[q + lag];
        }
    }
    FftPlan fft{{window.begin(), window.end()}, {}};
    fft.window.resize(plan.pulses);
    for (int d = -plan.dopplers / 2; d < plan.dopplers / 2; ++d) {
        long double noise = 0;
        for (int lag = 0; lag <= plan.cancellerOrder; ++lag) {
            noise += (lag == 0 ? 1 : 2) * cancellerCovariance(plan.cancellerOrder, lag) *
                     lagProducts[lag] *
                     std::cos(2 * std::numbers::pi_v<long double> * lag * d / plan.dopplers);
        }
        fft.gain.push_back(static_cast<float>(1 / std::max(noise, 1e-17L)));
    }
    return fft;
}

/// A jammer adds all its power to one eigenvalue of the looks.
NoiseColour jammedNoise(const ChainPlan& plan, double jamming) {
    NoiseColour noise;
    if (plan.looks > 1 && jamming > 0) {
        noise.lookPowers.assign(plan.looks, 1 / (plan.looks + jamming));
        noise.lookPowers.back() *= 1 + jamming;
    }
    return noise;
}

void checkBank(const Scenario& scenario, const Search& search, const ChainPlan& plan,
               std::span<const PointResponse> responses, const Interpolator& interpolator) {
    const ProcessingFields& f = fields().processing;
    const Field& velocity = scenario.isAuto(f.maxVelocity) && !scenario.isAuto(f.minVelocity)
                                ? f.minVelocity
                                : f.maxVelocity;
    const Field& acceleration =
        scenario.isAuto(f.maxAcceleration) ? f.minAcceleration : f.maxAcceleration;
    const double hypotheses = static_cast<double>(search.velocities.count) *
                              static_cast<double>(search.accelerations.count);
    double weights = 0;
    for (const PointResponse& response : responses) {
        weights += hypotheses * plan.dopplers * plan.pulses * bankTaps(response, interpolator);
    }
    if (hypotheses > mostHypotheses || weights > mostBankWeights) {
        const auto most = static_cast<std::size_t>(mostBankWeights * hypotheses / weights);
        if (most == 0) {
            scenario.reject(f.doppler,
                            "a bank of so many pulses and rows is too large. Choose fft, "
                            "or shorten the burst");
        }
        scenario.reject(
            search.accelerations.count > search.velocities.count ? acceleration : velocity,
            "the bank would have " + std::to_string(search.velocities.count) + " velocities by " +
                std::to_string(search.accelerations.count) + " accelerations, and can hold " +
                std::to_string(std::min(most, mostHypotheses)) +
                " hypotheses. Narrow the span, or allow longer steps");
    }
    for (const PointResponse& response : responses) {
        const double time = response.duration();
        const auto check = [&](const Field& field, const Axis& axis, double metresForEach) {
            if (std::max(-axis.start, axis.last()) * metresForEach > plan.ranges * response.cell) {
                scenario.reject(field, "takes a target across the whole map within one burst. "
                                       "Narrow the span, or shorten the burst");
            }
        };
        check(velocity, search.velocities, time);
        check(acceleration, search.accelerations, time * time / 4);
    }
}

} // namespace

MapIndex mapIndexOf(const Design& design, const Block& block, int map) {
    const BurstDesign& burst = design.bursts[block.burst];
    const std::size_t stream = map / burst.hypotheses.size() * burst.plan.looks;
    return {block.firstFrame + stream / block.channels, block.burst,
            (block.firstChannel + stream % block.channels) / burst.plan.looks,
            map % burst.hypotheses.size()};
}

Taper rangeTaper(const Scenario& scenario, const Sensor& sensor) {
    return designRange(sensor, rangeWindowOf(scenario), true).window;
}

Design designProcessing(const Scenario& scenario, const Sensor& sensor, const Source* recording,
                        double jamming) {
    const ProcessingFields& f = fields().processing;
    checkSizes(scenario, sensor, chosen<int>(scenario, f.mti));
    RangeDesign range = designRange(sensor, rangeWindowOf(scenario), scenario.flag(f.stopAndHop));
    ChainPlan plan = commonPlan(scenario, sensor, range);
    const std::vector<PointResponse> responses =
        responsesOf(scenario, sensor, plan, std::move(range));
    Design design{sensor, {}, searchOf(scenario, sensor, responses, plan)};

    const NoiseColour noise =
        recording != nullptr ? measureNoise(plan, *recording) : jammedNoise(plan, jamming);
    std::optional<Interpolator> interpolator;
    if (scenario.word(f.doppler) == "bank") {
        interpolator.emplace(*responses.front().range);
        checkBank(scenario, design.search, plan, responses, *interpolator);
    } else {
        plan.fft = fftPlanOf(plan, responses.front().window);
        plan.cfar = calibrate(plan, cfarSettings(scenario, plan, noise));
    }
    for (const PointResponse& response : responses) {
        BurstDesign burst{plan,
                          {sensor.firstRange, response.cell, static_cast<std::size_t>(plan.ranges)},
                          {},
                          response.range->shiftPerDoppler * response.dopplerPerVelocity *
                              response.cell,
                          std::make_shared<const PointResponse>(response)};
        if (interpolator) {
            designBank(burst, design.search, *interpolator);
            burst.plan.cfar = calibrate(burst.plan, cfarSettings(scenario, burst.plan, noise));
        } else {
            Hypothesis only{"FFT", Axis::around(0, response.row, plan.dopplers)};
            std::ranges::transform(plan.fft.gain, std::back_inserter(only.rowGain),
                                   [](float gain) { return std::sqrt(gain); });
            burst.hypotheses = {only};
        }
        design.bursts.push_back(std::move(burst));
    }
    return design;
}

} // namespace cw::radar
