#include "core/sar/model/support.hpp"

#include <algorithm>
#include <array>
#include <limits>
#include <numeric>

namespace cw::sar {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// A point's -3 dB width times the standard deviation of its spectrum hardly depends on the
/// spectrum's shape: 0.253 for a ring, 0.256 for a rectangle and 0.265 for a Gaussian.
constexpr double widthTimesDeviation = 0.258;

} // namespace

void accumulate(Moments& moments, const Moments& frequency, double scale, double weight) {
    moments[0] += weight * frequency[0];
    moments[1] += weight * frequency[1] * scale;
    moments[2] += weight * frequency[2] * scale * scale;
}

double widthOf(const Moments& moments) {
    const double meanSquare = moments[2] / moments[0];
    const double variance = meanSquare - std::pow(moments[1] / moments[0], 2);
    // Less than this is rounding error, or a width beyond the size of the Earth.
    const double least = std::max(1e-14 * meanSquare, 1e-16);
    return variance > least ? widthTimesDeviation / std::sqrt(variance) : infinity;
}

std::vector<std::size_t> samplePulses(std::size_t pulses, std::size_t most) {
    std::vector<std::size_t> sample(std::min(pulses, most));
    for (std::size_t i = 0; i < sample.size(); ++i) {
        sample[i] = (2 * i + 1) * pulses / (2 * sample.size());
    }
    return sample;
}

Support::Support(const Collection& collection, const Surface& surface, double x, double y)
    : collection_(&collection), surface_(surface),
      point_(surface.origin + x * surface.xAxis + y * surface.yAxis),
      pulses_(samplePulses(collection.pulses)), band_(occupiedBand(collection)) {}

Vec3 Support::direction(std::size_t pair, std::size_t pulse) const {
    const Collection& c = *collection_;
    Vec3 sum;
    for (const Vec3 end : {c.txPosition[pair % c.transmitters * c.pulses + pulse],
                           c.rxPosition[pair / c.transmitters * c.pulses + pulse]}) {
        sum = end == point_ ? sum : sum + unit(end - point_);
    }
    return (1 / speedOfLight) * Vec3{dot(sum, surface_.xAxis), dot(sum, surface_.yAxis), 0};
}

double Support::power(std::size_t transmitter, std::size_t k) const {
    return powerOf(collection_->waveform[transmitter * collection_->frequency.count + k]);
}

std::vector<std::size_t> Support::litPulses(std::size_t receiver) const {
    const Collection& c = *collection_;
    std::vector<std::size_t> lit;
    for (std::size_t q = 0; q < c.pulses && !c.beams.empty(); ++q) {
        const std::size_t i = receiver * c.pulses + q;
        if (c.beams[i].weight(point_ - c.rxPosition[i]) > 0) {
            lit.push_back(q);
        }
    }
    std::vector<std::size_t> sample = samplePulses(lit.size());
    for (std::size_t& pulse : sample) {
        pulse = lit[pulse];
    }
    return sample.empty() ? pulses_ : sample;
}

Lengths Support::nyquistSpacing() const {
    const Axis& frequency = collection_->frequency;
    Vec3 least{infinity, infinity};
    Vec3 most = -least;
    for (std::size_t pair = 0; pair < collection_->pairs(); ++pair) {
        for (const std::size_t pulse : litPulses(pair / collection_->transmitters)) {
            for (const std::size_t k : {band_.first, band_.first + band_.count - 1}) {
                const Vec3 cycles = frequency.at(k) * direction(pair, pulse);
                least = {std::min(least.x, cycles.x), std::min(least.y, cycles.y)};
                most = {std::max(most.x, cycles.x), std::max(most.y, cycles.y)};
            }
        }
    }
    return {1 / (most.x - least.x), 1 / (most.y - least.y)};
}

Lengths Support::resolution(Taper rangeWindow, std::span<const double> pulseWeights) const {
    const std::vector<double> window = rangeWeights(*collection_, rangeWindow);
    Moments x{};
    Moments y{};
    for (std::size_t n = 0; n < collection_->transmitters; ++n) {
        Moments frequency{};
        for (std::size_t k = 0; k < collection_->frequency.count; ++k) {
            accumulate(frequency, {1, 1, 1}, collection_->frequency.at(k), window[k] * power(n, k));
        }
        for (std::size_t pair = n; pair < collection_->pairs(); pair += collection_->transmitters) {
            for (std::size_t i = 0; i < pulses_.size(); ++i) {
                const Vec3 cycles = direction(pair, pulses_[i]);
                accumulate(x, frequency, cycles.x, pulseWeights[i]);
                accumulate(y, frequency, cycles.y, pulseWeights[i]);
            }
        }
    }
    return {widthOf(x), widthOf(y)};
}

double Support::noiseGain(Taper rangeWindow, Taper azimuthWindow, std::size_t pulses) const {
    const std::vector<double> range = rangeWeights(*collection_, rangeWindow);
    double signal = 0;
    double noise = 0;
    for (std::size_t n = 0; n < collection_->transmitters; ++n) {
        for (std::size_t k = 0; k < collection_->frequency.count; ++k) {
            signal += range[k] * power(n, k);
            noise += range[k] * range[k] * power(n, k);
        }
    }
    const std::vector<double> azimuth = taperWeights(azimuthWindow, pulses_.size());
    const double azimuthLoss =
        static_cast<double>(azimuth.size()) *
        std::inner_product(azimuth.begin(), azimuth.end(), azimuth.begin(), 0.0) /
        std::pow(std::reduce(azimuth.begin(), azimuth.end()), 2);
    return azimuthLoss * noise / (signal * signal) /
           static_cast<double>(collection_->receivers * pulses);
}

// Medians pass over the gaps between joined files.
Lengths Support::unambiguousExtents() const {
    const Axis& frequency = collection_->frequency;
    const double highest = frequency.at(band_.first + band_.count - 1);
    std::vector<double> range;
    std::vector<double> azimuth;
    for (const std::size_t pulse : litPulses(0)) {
        const Vec3 here = direction(0, pulse);
        const Vec3 next = direction(0, std::min(pulse + 1, collection_->pulses - 1));
        range.push_back(frequency.step * length(here));
        azimuth.push_back(highest * distance(here, next));
    }
    std::ranges::sort(range);
    std::ranges::sort(azimuth);
    return {1 / range[range.size() / 2], 1 / azimuth[azimuth.size() / 2]};
}

} // namespace cw::sar
