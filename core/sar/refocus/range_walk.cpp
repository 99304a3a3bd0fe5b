#include "core/sar/refocus/range_walk.hpp"

#include "core/sar/refocus/sightline.hpp"

#include <tbb/parallel_for.h>

namespace cw::sar {
namespace {

/// In standard deviations of a point's response in range.
constexpr double gateOffset = 0.5;
/// What the shape of a real target adds to the error of its walk, in the same unit.
constexpr double leastWalkError = 0.03;
constexpr std::size_t parts = 4;
constexpr double wideAngle = 30 * degree;

struct Weighted {
    double value = 0;
    double weight = 0;
};

double medianOf(std::vector<Weighted> values) {
    std::ranges::sort(values, {}, &Weighted::value);
    double rest = 0;
    for (const Weighted& one : values) {
        rest += one.weight / 2;
    }
    for (const Weighted& one : values) {
        if (rest -= one.weight; rest <= 0) {
            return one.value;
        }
    }
    return 0;
}

/// The amplitude of a tone in each part of the aperture.
std::array<double, parts> amplitudes(History history, const History& correction, double rate) {
    multiply(history, correction);
    spin(history, -rate);
    std::array<double, parts> found{};
    const std::size_t length = history.size() / parts;
    for (std::size_t i = 0; i < parts; ++i) {
        found.at(i) = std::abs(meanOf(std::span(history).subspan(i * length, length)));
    }
    return found;
}

} // namespace

/// What one point says of the trend that the error lacks, in radians a pulse.
struct RangeWalk::Vote {
    double rate = 0;
    double variance = 0;
    double power = 0;
};

RangeWalk::RangeWalk(const Collection& collection, const FocusSettings& settings)
    : collection_(&collection) {
    const std::vector<double> window = rangeWeights(collection, probeWindow);
    const Axis& frequency = collection.frequency;
    std::array<double, 3> moments{};
    for (std::size_t i = 0; i < collection.waveform.size(); ++i) {
        const double weight = window[i % frequency.count] * powerOf(collection.waveform[i]);
        const double offset = frequency.at(i % frequency.count) - frequency.middle();
        moments = {moments[0] + weight, moments[1] + weight * offset,
                   moments[2] + weight * offset * offset};
    }
    const double mean = moments[1] / moments[0];
    const double variance = moments[2] / moments[0] - mean * mean;
    wavenumber_ = twoPi * (frequency.middle() + mean) / speedOfLight;
    // A single frequency resolves nothing in range, and needs no gates that are far away.
    spread_ = variance > 0 ? twoPi * std::sqrt(variance) / speedOfLight : wavenumber_;

    const Vec3 centre = imageCentre(settings);
    const double angle = turnedAngles(collection, centre).back();
    isWide_ = angle > wideAngle || !(variance > 0);
    const Vec3 sight = sightOf(collection, 0, collection.pulses / 2, centre);
    const double cellsPerPath = 0.8 * spread_;
    const double acrossCell = twoPi / (wavenumber_ * length(sight) * std::min(angle, 1.0));
    const Surface& surface = settings.grid.surface;
    separation_ = {2 * std::min(acrossCell, 1 / (cellsPerPath * length(sight))),
                   isWide_ ? 1 / acrossCell : cellsPerPath * dot(sight, surface.xAxis),
                   isWide_ ? 0 : cellsPerPath * dot(sight, surface.yAxis)};
}

Vec3 RangeWalk::gateStep(Vec3 point) const {
    const Vec3 sight = sightOf(*collection_, 0, collection_->pulses / 2, point);
    return gateOffset / (spread_ * std::max(dot(sight, sight), 0.01)) * sight;
}

RangeWalk::Vote RangeWalk::vote(const Tone& tone, const History& correction,
                                const GatedHistories& histories, std::size_t point) const {
    const auto pulses = static_cast<double>(correction.size());
    const auto early = amplitudes(histories.early[point], correction, tone.rate);
    const auto late = amplitudes(histories.late[point], correction, tone.rate);
    Phases path(parts);
    std::vector<double> weights(parts);
    for (std::size_t i = 0; i < parts; ++i) {
        if (early.at(i) * late.at(i) <= 0) {
            return {};
        }
        path[i] = std::log(late.at(i) / early.at(i)) / (2 * gateOffset * spread_);
        weights[i] = early.at(i) * late.at(i);
    }
    Phases rest = path;
    removeTrend(rest, weights);
    const double walk = ((path[1] - rest[1]) - (path[0] - rest[0])) * parts / pulses;
    double clutter = -powerOf(tone.value);
    for (const Complex value : histories.points[point]) {
        clutter += powerOf(value) / pulses;
    }
    // A few times the Cramér-Rao bound, since clutter is not white.
    const double noise = 20 * std::max(clutter, 0.0) / (pulses * powerOf(tone.value));
    return {tone.rate + (isWide_ ? 0 : wavenumber_ * walk),
            std::pow(wavenumber_ / (spread_ * pulses), 2) * (noise + std::pow(leastWalkError, 2)),
            powerOf(tone.value)};
}

Phases RangeWalk::place(PhaseError error, const GatedHistories& histories) const {
    const std::size_t pulses = error.phases.size();
    if (error.isPlaced && rmsOf(error.phases) < 1) {
        return error.phases;
    }
    const Doppler doppler(pulses);
    const History correction = phasorsOf(error.phases, -1);
    std::vector<Vote> votes(histories.points.size());
    tbb::parallel_for(std::size_t{0}, votes.size(), [&](std::size_t p) {
        History history = histories.points[p];
        multiply(history, correction);
        votes[p] = vote(doppler.strongest(history), correction, histories, p);
    });
    const Vote brightest = std::ranges::max(votes, {}, &Vote::power);
    std::vector<Weighted> rates;
    double total = 0;
    double squares = 0;
    for (const Vote& one : votes) {
        if (one.power > 0) {
            // The faint ones may be sidelobes, whose gates mean nothing.
            const double weight = std::min(1.0, 30 * one.power / brightest.power) / one.variance;
            rates.push_back({std::remainder(one.rate - brightest.rate, twoPi), weight});
            total += weight;
            squares += weight * weight;
        }
    }
    const double median = medianOf(rates);
    for (Weighted& one : rates) {
        one.value = std::abs(one.value - median);
    }
    // Neighbours and sidelobes may bias all points alike, so the least error does not average out.
    const double least = leastWalkError * wavenumber_ / (spread_ * static_cast<double>(pulses));
    const double doubt =
        std::max({least, 1 / std::sqrt(total), 2 * medianOf(rates) * std::sqrt(squares) / total});
    const double rate = std::remainder(brightest.rate + median, twoPi);
    const double cell = twoPi / static_cast<double>(pulses);
    if (!error.isPlaced || isWide_ || std::abs(rate) > std::max(4 * doubt, 2 * cell)) {
        for (std::size_t q = 0; q < pulses; ++q) {
            error.phases[q] += rate * pulseOffset(q, pulses);
            error.phases[q] =
                error.isPlaced ? error.phases[q] : std::remainder(error.phases[q], twoPi);
        }
    }
    return error.phases;
}

} // namespace cw::sar
