#include "core/lunar/signal/segment.hpp"

#include "core/cpu/sample_loops.hpp"

#include <tbb/parallel_for.h>

namespace cw::lunar {

Axis surveyTimes(const Header& header) {
    const double steps = std::ceil(header.duration() / 10) + 1;
    return {0, header.duration() / steps, static_cast<std::size_t>(steps) + 1};
}

EchoWindow echoWindow(const Geometry& geometry, double relief) {
    double earliest = 0;
    double latest = 0;
    double lag = 0;
    const Axis times = surveyTimes(geometry.header());
    for (std::size_t i = 0; i < times.count; ++i) {
        const auto [sight, delay, time] = geometry.echo(times.at(i));
        for (const Vec3 place : geometry.outline(sight.rx, sight.beam)) {
            const double after =
                (distance(sight.tx, place) + distance(sight.rx, place)) / speedOfLight -
                delay.value;
            earliest = std::min(earliest, after);
            latest = std::max(latest, after);
        }
        lag = std::max(lag, time - sight.time);
    }
    // Ground that is lower along a ray of the beam is also farther out.
    const double margin = 3 * relief / speedOfLight;
    return {(earliest + latest) / 2, latest - earliest + 2 * margin, lag + latest + margin};
}

Tally& Tally::operator+=(const Tally& other) {
    std::ranges::transform(pulses, other.pulses, pulses.begin(), std::plus());
    snr += other.snr;
    timeVariance += other.timeVariance;
    wanderVariance += other.wanderVariance;
    return *this;
}

struct EchoCutter::Rooms {
    std::array<Gate::Room, polarisations> echo;
    Gate::Room direct;
};

EchoCutter::EchoCutter(const Geometry& geometry, const Oscillator& oscillator,
                       const EchoWindow& window, double scale)
    : geometry_(&geometry), oscillator_(oscillator), window_(window),
      scale_(static_cast<float>(scale)), gate_(geometry.header(), oscillator.rate, window.spread),
      directGate_(geometry.header(), oscillator.rate, 0) {}

Passage EchoCutter::passageOf(const DirectPulse& pulse, double time, Delay delay) const {
    Passage passage = oscillator_.passage(geometry_->header().carrier, time, delay);
    passage.turns += pulse.wander;
    return passage;
}

void EchoCutter::cancelDirect(std::span<const DirectPulse> pulses, SampleRange held,
                              Rooms& rooms) const {
    const auto endOf = [&](const DirectPulse& pulse) { return directGate_.around(pulse.time).end; };
    for (auto pulse = std::ranges::upper_bound(pulses, held.first, {}, endOf);
         pulse != pulses.end(); ++pulse) {
        const SampleRange direct = directGate_.around(pulse->time);
        const SampleRange shared = direct.within(held);
        if (shared.count() == 0) {
            return;
        }
        if (!pulse->isUsable()) {
            continue;
        }
        directGate_.toSamples(passageOf(*pulse, pulse->time, geometry_->direct(pulse->time)),
                              directGate_.waveform().data(), rooms.direct);
        for (std::size_t p = 0; p < polarisations; ++p) {
            cpu::addScaled({&rooms.direct.samples[shared.first - direct.first], shared.count()},
                           -pulse->amplitude[p], &rooms.echo[p].samples[shared.first - held.first]);
        }
    }
}

Segment EchoCutter::cut(std::span<const DirectPulse> pulses, const Stretch& stretch,
                        SampleRange range) const {
    const Header& header = geometry_->header();
    Segment segment;
    std::vector<const DirectPulse*> usable;
    for (const DirectPulse& pulse : pulses) {
        const std::int64_t sample = std::llround(pulse.time * oscillator_.rate);
        const bool whole = directGate_.around(pulse.time + window_.lag).end <= header.samples;
        if (sample >= range.first && sample < range.end && whole) {
            Tally one{{}, pulse.snr, pulse.timeVariance, pulse.wanderVariance};
            one.pulses.at(static_cast<std::size_t>(pulse.fate)) = 1;
            segment.tally += one;
            if (pulse.isUsable()) {
                usable.push_back(&pulse);
            }
        }
    }
    const std::size_t bins = gate_.frequency().count;
    segment.sights.resize(usable.size());
    segment.referenceDelay.resize(usable.size());
    segment.spectra.resize(usable.size() * polarisations * bins);
    using Range = tbb::blocked_range<std::size_t>;
    tbb::parallel_for(Range(0, usable.size(), 32), [&](const Range& some) {
        Rooms rooms{{Gate::Room(gate_), Gate::Room(gate_)}, Gate::Room(directGate_)};
        for (std::size_t q = some.begin(); q < some.end(); ++q) {
            const auto [sight, delay, time] = geometry_->echo(usable[q]->time);
            segment.sights[q] = sight;
            segment.referenceDelay[q] = delay.value + window_.middle;
            Passage passage =
                passageOf(*usable[q], time + window_.middle, delay.shifted(window_.middle));
            const SampleRange held = gate_.around(passage.time);
            for (std::size_t p = 0; p < polarisations; ++p) {
                stretch.get(p, held.first, rooms.echo[p].samples);
            }
            cancelDirect(pulses, held, rooms);
            Complex* spectra = &segment.spectra[q * polarisations * bins];
            gate_.toSpectrum(passage, scale_, rooms.echo[0], spectra);
            passage.turns -= header.vPhase / twoPi;
            gate_.toSpectrum(passage, scale_, rooms.echo[1], spectra + bins);
        }
    });
    return segment;
}

} // namespace cw::lunar
