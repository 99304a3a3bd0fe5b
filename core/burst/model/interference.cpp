#include "core/burst/model/interference.hpp"

#include <algorithm>

namespace cw::burst {
namespace {

/// The length that two intervals share, each given by its centre and length.
double overlap(double a, double aLength, double b, double bLength) {
    return std::clamp((aLength + bLength) / 2 - std::abs(a - b), 0.0, std::min(aLength, bLength));
}

std::int64_t floorOf(double value) {
    return static_cast<std::int64_t>(std::floor(value));
}

} // namespace

Interferer::Interferer(const Simulation& simulation, std::size_t item)
    : source_(simulation.interference[item]), band_(&simulation.band),
      chance_(simulation.seed, "interference", static_cast<std::uint32_t>(item)),
      power_({simulation.seed, "fluctuation", static_cast<std::uint32_t>(item)},
             source_.fluctuation) {
    if (source_.frequency == 0) {
        source_.frequency = middleOf(*band_);
    }
    if (source_.bandwidth == 0) {
        source_.bandwidth =
            source_.type == Interference::Type::line ? 1e-3 * band_->channelWidth : HUGE_VAL;
    }
}

void Interferer::spread(const Patch& patch, std::int64_t sample, double frequency,
                        double power) const {
    const std::vector<double>& centers = band_->frequencies;
    const double width = band_->channelWidth;
    const double reach = (source_.bandwidth + width) / 2;
    const double density = power / std::min(source_.bandwidth, width);
    const auto end = centers.begin() + patch.endChannel;
    for (auto center = std::lower_bound(centers.begin() + patch.firstChannel, end,
                                        frequency + reach, std::greater());
         center != end && *center > frequency - reach; ++center) {
        patch.at(sample, static_cast<int>(center - centers.begin())) +=
            static_cast<float>(density * overlap(*center, width, frequency, source_.bandwidth));
    }
}

void Interferer::paintLine(const Patch& patch) const {
    const double reach = (source_.bandwidth + band_->channelWidth) / 2;
    const double highest = band_->frequencies[patch.firstChannel] + reach;
    const double lowest = band_->frequencies[patch.endChannel - 1] - reach;
    for (std::int64_t sample = patch.first; sample < patch.end; ++sample) {
        const double time = static_cast<double>(sample) * band_->sampleTime;
        const double frequency = source_.frequency + source_.drift * time;
        if (frequency < lowest || frequency > highest ||
            (source_.duty < 1 && chance_.uniform(floorOf(time / source_.period)) >= source_.duty)) {
            continue;
        }
        spread(patch, sample, frequency, source_.strength * power_.draw(sample));
    }
}

void Interferer::paintImpulse(const Patch& patch, double time) const {
    const double center = time / band_->sampleTime;
    const double width = source_.width / band_->sampleTime;
    const std::int64_t end = std::min(floorOf(center + width / 2 + 1.5), patch.end);
    for (std::int64_t sample = std::max(floorOf(center - width / 2 + 0.5), patch.first);
         sample < end; ++sample) {
        spread(patch, sample, source_.frequency,
               source_.strength * overlap(static_cast<double>(sample), 1, center, width));
    }
}

// A Poisson process. Each period draws its own exponential waits, so none depends on the past.
void Interferer::paintRandomImpulses(const Patch& patch, double from, double to) const {
    constexpr std::uint64_t mostInAPeriod = 32;
    for (std::int64_t k = floorOf(from / source_.period); k <= floorOf(to / source_.period); ++k) {
        double phase = 0;
        for (std::uint64_t i = 0; i < mostInAPeriod; ++i) {
            phase -=
                std::log1p(-chance_.uniform(static_cast<std::uint64_t>(k) * mostInAPeriod + i));
            if (phase >= 1) {
                break;
            }
            paintImpulse(patch, (static_cast<double>(k) + phase) * source_.period);
        }
    }
}

void Interferer::paint(const Patch& patch) const {
    const double from = static_cast<double>(patch.first - 1) * band_->sampleTime - source_.width;
    const double to = static_cast<double>(patch.end) * band_->sampleTime + source_.width;
    switch (source_.type) {
    case Interference::Type::line:
        paintLine(patch);
        break;
    case Interference::Type::impulse:
        paintImpulse(patch, source_.time);
        break;
    case Interference::Type::random:
        paintRandomImpulses(patch, from, to);
        break;
    case Interference::Type::periodic:
        for (std::int64_t k = floorOf((from - source_.time) / source_.period);
             k <= floorOf((to - source_.time) / source_.period); ++k) {
            paintImpulse(patch, source_.time + static_cast<double>(k) * source_.period);
        }
        break;
    }
}

} // namespace cw::burst
