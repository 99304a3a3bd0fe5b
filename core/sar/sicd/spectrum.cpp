#include "core/sar/sicd/spectrum.hpp"

#include "core/sar/model/constellation.hpp"
#include "core/sar/model/support.hpp"

namespace cw::sar::sicd {
namespace {

constexpr std::size_t mostPulses = 257;
constexpr std::size_t mostLines = 256;
constexpr std::size_t mostStations = 16;
constexpr std::size_t fewestBins = 8;
constexpr std::size_t mostBins = 64;
/// Weaker than this, beside the strongest, are a beam's sidelobes and a pulse's skirts.
constexpr double faint = 0.05;

struct Range {
    double least = HUGE_VAL;
    double most = -HUGE_VAL;

    void add(double value) {
        least = std::min(least, value);
        most = std::max(most, value);
    }
    [[nodiscard]] double middle() const { return (least + most) / 2; }
    [[nodiscard]] double extent() const { return most - least; }
};

/// Shares a weight between the two bins whose centres lie around `place`, which runs from 0 to 1.
void deposit(std::vector<double>& bins, double place, double weight) {
    const auto count = static_cast<double>(bins.size());
    const double index = std::clamp(place * count - 0.5, 0.0, count - 1);
    const std::size_t below = std::min(static_cast<std::size_t>(index), bins.size() - 2);
    const double share = index - static_cast<double>(below);
    bins[below] += (1 - share) * weight;
    bins[below + 1] += share * weight;
}

} // namespace

Spectrum::Spectrum(const Subject& subject, const Timeline& timeline)
    : subject_(&subject), timeline_(&timeline),
      transmitters_(samplePulses(subject.collection.transmitters, mostStations)),
      receivers_(samplePulses(subject.collection.receivers, mostStations)) {
    const FocusSettings& settings = subject.settings;
    const PulseBlock focused = settings.pulsesOf(subject.collection);
    const std::vector<double> window =
        azimuthWeights(subject.collection, focused, settings.azimuthWindow);
    for (const std::size_t q : samplePulses(window.size(), mostPulses)) {
        pulses_.push_back({focused.first + q, window[q]});
    }
    if (settings.onlyTransmitter) {
        transmitters_ = {*settings.onlyTransmitter};
    }
    for (const std::size_t n : transmitters_) {
        Line mean;
        for (const Line& line : lines_.emplace_back(linesOf(n))) {
            mean = {mean.frequency + line.weight * line.frequency, mean.weight + line.weight};
        }
        meanLines_.push_back({mean.weight > 0 ? mean.frequency / mean.weight : 0, mean.weight});
    }
}

std::vector<Spectrum::Line> Spectrum::linesOf(std::size_t transmitter) const {
    const Collection& c = subject_->collection;
    const std::vector<double> window = rangeWeights(c, subject_->settings.rangeWindow);
    const FrequencyBand band = occupiedBand(c);
    const std::size_t group = divideUp(band.count, mostLines);
    std::vector<Line> lines(divideUp(band.count, group));
    std::vector<double> power(lines.size());
    for (std::size_t i = 0; i < band.count; ++i) {
        const std::size_t k = band.first + i;
        const double sent = powerOf(c.waveform[transmitter * c.frequency.count + k]);
        power[i / group] += sent;
        lines[i / group].frequency += sent * c.frequency.at(k);
        lines[i / group].weight += sent * window[k];
    }
    const double least = faint * std::ranges::max(power);
    std::vector<Line> strong;
    for (std::size_t i = 0; i < lines.size(); ++i) {
        if (power[i] > least) {
            strong.push_back({lines[i].frequency / power[i], lines[i].weight});
        }
    }
    return strong;
}

std::vector<Spectrum::Sight> Spectrum::sightsOf(Vec3 point) const {
    const Collection& c = subject_->collection;
    const Simulation* simulation = subject_->simulation;
    std::vector<Sight> sights;
    std::vector<Sight> outward;
    for (const Pulse& pulse : pulses_) {
        outward.clear();
        for (const std::size_t n : transmitters_) {
            const std::size_t at = n * c.pulses + pulse.index;
            outward.push_back(
                {unit(point - c.txPosition[at]),
                 simulation != nullptr ? antennaPattern(simulation->tx[at], point) : 1, &pulse,
                 outward.size()});
        }
        for (const std::size_t m : receivers_) {
            const std::size_t at = m * c.pulses + pulse.index;
            const Vec3 away = unit(point - c.rxPosition[at]);
            const double gain =
                (simulation != nullptr ? antennaPattern(simulation->rx[at], point) : 1) *
                (c.beams.empty() ? 1 : c.beams[at].weight(away));
            for (const Sight& out : outward) {
                sights.push_back({(1 / speedOfLight) * (out.direction + away),
                                  std::abs(out.gain * gain), &pulse, out.transmitter});
            }
        }
    }
    // Unlit ground has only noise, which comes from every pulse alike.
    const double strongest = std::ranges::max(sights, {}, &Sight::gain).gain;
    for (Sight& sight : sights) {
        sight.gain = strongest > 0 ? sight.gain / strongest : 1;
    }
    return sights;
}

Spectrum::Middle Spectrum::middleAt(Vec3 point) const {
    Middle sum;
    double total = 0;
    double timed = 0;
    for (const Sight& sight : sightsOf(point)) {
        const Line& line = meanLines_[sight.transmitter];
        // The squared gain keeps to the main lobe. The floor gives a time to unlit ground.
        const double weight = (sight.gain * sight.gain + 1e-9) * sight.pulse->window * line.weight;
        sum.frequency = sum.frequency + weight * line.frequency * sight.direction;
        total += weight;
        if (const std::size_t q = sight.pulse->index - timeline_->pulses.first;
            q < timeline_->pulses.count) {
            sum.time += weight * timeline_->time[q];
            timed += weight;
        }
    }
    return {(1 / total) * sum.frequency, timed > 0 ? sum.time / timed : timeline_->end / 2};
}

Spectrum::Profile Spectrum::profileAt(Vec3 point, Vec3 direction, Vec3 across) const {
    std::vector<Sight> sights = sightsOf(point);
    std::erase_if(sights, [](const Sight& sight) { return sight.gain < faint; });
    const auto forEach = [&](const auto& visit) {
        for (const Sight& sight : sights) {
            const double along = dot(sight.direction, direction);
            const double aside = dot(sight.direction, across);
            for (const Line& line : lines_[sight.transmitter]) {
                visit(line.frequency * along, line.frequency * aside,
                      sight.gain * sight.pulse->window * line.weight);
            }
        }
    };
    Range whole;
    Range sideways;
    forEach([&](double along, double aside, double /*weight*/) {
        whole.add(along);
        sideways.add(aside);
    });
    if (!(whole.extent() > 0)) {
        return {};
    }
    const std::size_t samples = std::min(pulses_.size(), occupiedBand(subject_->collection).count);
    std::vector<double> bins(std::clamp(samples / 2, fewestBins, mostBins));
    const double nearMiddle = sideways.extent() / static_cast<double>(2 * bins.size());
    Range chord;
    forEach([&](double along, double aside, double weight) {
        deposit(bins, (along - whole.least) / whole.extent(), weight);
        if (std::abs(aside - sideways.middle()) <= nearMiddle) {
            chord.add(along);
        }
    });
    const double top = std::ranges::max(bins);
    std::ranges::transform(bins, bins.begin(), [top](double weight) { return weight / top; });
    return {whole.middle(), whole.extent(), bins,
            chord.extent() > 0 ? chord.extent() : whole.extent()};
}

double widthTimesExtent(const std::vector<double>& weights) {
    const auto count = static_cast<double>(weights.size());
    const auto amplitudeAt = [&](double offset) {
        std::complex<double> sum;
        for (std::size_t i = 0; i < weights.size(); ++i) {
            sum += std::polar(weights[i], twoPi * offset * static_cast<double>(i) / count);
        }
        return std::abs(sum);
    };
    const double half = amplitudeAt(0) / std::numbers::sqrt2;
    double offset = 0;
    for (double step = 1.0 / 16; step > 1e-6 && offset < count / 2;) {
        if (amplitudeAt(offset + step) > half) {
            offset += step;
        } else {
            step /= 2;
        }
    }
    return 2 * offset;
}

} // namespace cw::sar::sicd
