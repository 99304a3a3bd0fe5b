#include "core/sar/refocus/clocks.hpp"

#include "core/run/blocks.hpp"
#include "core/sar/fields.hpp"
#include "core/sar/refocus/sightline.hpp"

#include <tbb/parallel_for.h>

#include <numeric>

namespace cw::sar {
namespace {

/// How far a satellite in low orbit flies while its echo is under way, for each metre of range.
constexpr double orbitalLead = 5e-5;

/// The receiver that flies with a recording's transmitter, if there is one.
std::optional<std::size_t> receiverWith(const Collection& c, std::size_t transmitter) {
    const std::size_t middle = c.pulses / 2;
    const Vec3* track = &c.txPosition[transmitter * c.pulses];
    const double range = distance(track[middle], c.sceneCenter);
    const Vec3 step = track[std::min(middle + 1, c.pulses - 1)] - track[middle];
    const Vec3 lead = length(step) > 0 ? orbitalLead * range * unit(step) : Vec3();
    const auto gap = [&](std::size_t receiver) {
        const Vec3 offset = c.rxPosition[receiver * c.pulses + middle] - track[middle];
        return std::min(length(offset), distance(offset, lead));
    };
    std::size_t nearest = 0;
    for (std::size_t receiver = 1; receiver < c.receivers; ++receiver) {
        nearest = gap(receiver) < gap(nearest) ? receiver : nearest;
    }
    return gap(nearest) < orbitalLead * range / 2 ? std::optional(nearest) : std::nullopt;
}

bool shareBand(const Collection& c, std::size_t pair, std::size_t other) {
    const Complex* one = &c.waveform[pair % c.transmitters * c.frequency.count];
    const Complex* two = &c.waveform[other % c.transmitters * c.frequency.count];
    double both = 0;
    double first = 0;
    double second = 0;
    for (std::size_t k = 0; k < c.frequency.count; ++k) {
        both += std::sqrt(powerOf(one[k]) * powerOf(two[k]));
        first += powerOf(one[k]);
        second += powerOf(two[k]);
    }
    return both > 0.7 * std::sqrt(first * second);
}

/// How many pulses later `other` looks at a point from where `pair` does.
double pulsesBehind(const Collection& c, std::size_t pair, std::size_t other, Vec3 point) {
    const std::size_t middle = c.pulses / 2;
    const Vec3 sight = sightOf(c, other, middle, point);
    const Vec3 turn = sightOf(c, other, middle + 1, point) - sight;
    const double square = dot(turn, turn);
    return square > 0 ? dot(sightOf(c, pair, middle, point) - sight, turn) / square : 0;
}

/// Adds a history as it is `shift` pulses on. Its strongest tone stands in for it outside the
/// aperture, and everywhere unless it is taken `whole`.
void addShifted(History& sum, const History& history, double shift, bool whole,
                const Doppler& doppler) {
    const Tone tone = doppler.strongest(history);
    History steady(history.size(), tone.value * Complex(std::polar(1.0, tone.rate * shift)));
    spin(steady, tone.rate);
    const auto last = static_cast<double>(history.size() - 1);
    for (std::size_t q = 0; q < sum.size(); ++q) {
        const double at = static_cast<double>(q) + shift;
        if (whole && at >= 0 && at < last) {
            const auto before = static_cast<std::size_t>(at);
            const auto share = static_cast<float>(at - static_cast<double>(before));
            sum[q] += (1 - share) * history[before] + share * history[before + 1];
        } else {
            sum[q] += steady[q];
        }
    }
}

/// The offset and drift of a clock, and as much of its noise as stands out.
Phases phasesOf(History clock, const Doppler& doppler) {
    const Steadiness steadiness(clock);
    const Tone line = doppler.strongest(clock);
    Phases phases(clock.size());
    if (steadiness.isSteady(clock.size())) {
        for (std::size_t q = 0; q < phases.size(); ++q) {
            phases[q] = std::remainder(std::arg(clock[q]) - line.phaseAt(q, phases.size()), twoPi);
        }
        phases = steadiness.denoised(phases);
    }
    for (std::size_t q = 0; q < phases.size(); ++q) {
        phases[q] += line.phaseAt(q, phases.size());
    }
    return phases;
}

/// Noise, or an error of the path, leaves other tones nearly as strong as a clock's own.
bool standsOut(History clock, const Doppler& doppler) {
    if (Steadiness(clock).isSteady(clock.size())) {
        return true;
    }
    const Tone line = doppler.strongest(clock);
    spin(clock, -line.rate);
    for (Complex& value : clock) {
        value -= line.value;
    }
    return powerOf(line.value) > 16 * powerOf(doppler.strongest(clock).value);
}

Complex unitOf(Complex value) {
    return value == Complex() ? value : value / std::abs(value);
}

} // namespace

/// A pair's histories against those that are free of clock errors, summed over the points.
struct Clocks::Agreement {
    History product;
    /// What the product's amplitude goes with, apart from noise.
    std::vector<double> power;
};

Clocks::Clocks(const Scenario& scenario, const Source& source)
    : collection_(&source.collection()), count_(collection_->receivers) {
    if (source.simulation() != nullptr) {
        for (std::size_t i = 0; i < scenario.items(satelliteSection); ++i) {
            if (scenario.flag(fields().satellite.transmits, i)) {
                ofTransmitter_.push_back(i);
            }
        }
    } else {
        std::vector<std::optional<std::size_t>> found(collection_->transmitters);
        for (std::size_t n = 0; n < found.size(); ++n) {
            found[n] = receiverWith(*collection_, n);
        }
        // If no station hears its own echo, the first pair is the standard.
        if (std::ranges::none_of(found, &std::optional<std::size_t>::has_value)) {
            found.front() = 0;
        }
        for (const auto& receiver : found) {
            ofTransmitter_.push_back(receiver ? *receiver : count_++);
        }
    }
    for (std::size_t pair = 0; pair < collection_->pairs(); ++pair) {
        if (ofTransmitter(pair) == ofReceiver(pair)) {
            ownEchoes_.push_back(pair);
        }
    }
}

/// Where a pair and its reverse have one band they share their references. The phase of a
/// scatterer's height is then the same in both, while the clocks' is opposite.
std::vector<std::size_t> Clocks::referencesOf(std::size_t pair) const {
    std::vector<std::size_t> near;
    std::ranges::copy_if(ownEchoes_, std::back_inserter(near), [&](std::size_t own) {
        return ofReceiver(own) == ofTransmitter(pair) ||
               (ofReceiver(own) == ofReceiver(pair) && shareBand(*collection_, pair, own));
    });
    return near.empty() ? ownEchoes_ : near;
}

/// If `whole`, each pulse is compared with the one that looked from the same place, which sees
/// the same clutter. If not, it is compared with the focused points, which have less noise.
Clocks::Agreement Clocks::compare(const PairHistories& histories, std::size_t pair, Vec3 centre,
                                  bool whole) const {
    const std::size_t pulses = collection_->pulses;
    const std::vector<std::size_t> references = referencesOf(pair);
    const Doppler doppler(pulses);
    Agreement agreement{History(pulses), std::vector<double>(pulses)};
    for (std::size_t p = 0; p < histories[pair].size(); ++p) {
        History expected(pulses);
        for (const std::size_t own : references) {
            addShifted(expected, histories[own][p], pulsesBehind(*collection_, pair, own, centre),
                       whole, doppler);
        }
        for (std::size_t q = 0; q < pulses; ++q) {
            agreement.product[q] += histories[pair][p][q] * std::conj(expected[q]);
            agreement.power[q] += powerOf(expected[q]);
        }
    }
    return agreement;
}

/// Each clock against the first, with an amplitude that is steady but for noise.
std::vector<History> Clocks::synchronize(const PairHistories& histories, Vec3 centre, bool whole,
                                         const RunContext& context) const {
    const std::size_t pulses = collection_->pulses;
    std::vector<History> links(histories.size(), History(pulses));
    tbb::parallel_for(std::size_t{0}, links.size(), [&](std::size_t pair) {
        throwIfStopped(context);
        if (ofTransmitter(pair) != ofReceiver(pair)) {
            const auto [product, power] = compare(histories, pair, centre, whole);
            const double usual =
                std::reduce(power.begin(), power.end()) / static_cast<double>(pulses);
            for (std::size_t q = 0; q < pulses && usual > 0; ++q) {
                links[pair][q] = product[q] / static_cast<float>(std::max(power[q], 0.2 * usual));
            }
        }
    });
    std::vector<History> clocks(count_, History(pulses));
    std::ranges::fill(clocks.front(), 1);
    // Each clock in turn takes the phase that suits all its links best.
    constexpr std::size_t sweeps = 4;
    for (std::size_t turn = 0; turn < sweeps * (count_ - 1); ++turn) {
        throwIfStopped(context);
        const std::size_t clock = 1 + turn % (count_ - 1);
        History sum(pulses);
        for (std::size_t pair = 0; pair < links.size(); ++pair) {
            for (std::size_t q = 0; q < pulses && ofTransmitter(pair) == clock; ++q) {
                sum[q] += links[pair][q] * unitOf(clocks[ofReceiver(pair)][q]);
            }
            for (std::size_t q = 0; q < pulses && ofReceiver(pair) == clock; ++q) {
                sum[q] += std::conj(links[pair][q]) * unitOf(clocks[ofTransmitter(pair)][q]);
            }
        }
        clocks[clock] = sum;
    }
    return clocks;
}

ClockErrors Clocks::estimate(const PairHistories& histories, Vec3 centre,
                             const RunContext& context) const {
    const std::vector<History> byFocus = synchronize(histories, centre, false, context);
    const std::vector<History> byOverlap = synchronize(histories, centre, true, context);
    const Doppler doppler(collection_->pulses);
    ClockErrors errors{{Phases(collection_->pulses)}, true};
    for (std::size_t clock = 1; clock < count_; ++clock) {
        const bool overlaps =
            Steadiness(byOverlap[clock]).variance < Steadiness(byFocus[clock]).variance;
        const History& steadier = overlaps ? byOverlap[clock] : byFocus[clock];
        const bool isSure = standsOut(steadier, doppler);
        errors.phases.push_back(isSure ? phasesOf(steadier, doppler) : Phases(steadier.size()));
        errors.isSure = errors.isSure && isSure;
    }
    return errors;
}

} // namespace cw::sar
