#include "core/lunar/signal/tracker.hpp"

#include "core/lunar/signal/smoothing.hpp"
#include "core/signal/chirp_z.hpp"

#include <numeric>

namespace cw::lunar {
namespace {

using Phasor = std::complex<double>;
using Hearings = std::vector<Hearing>;

/// How far the receiver's clock may run from the station's.
constexpr double largestDrift = 25e-6;
/// Of one pulse after compression. Noise passes the first once in 150, and hardly ever the second.
constexpr double faintSnr = 5;
constexpr double certainSnr = 20;
/// A pulse that is absent between two like this has not faded.
constexpr double strongSnr = 100;

double turnsOf(Phasor value) {
    return std::arg(value) / twoPi;
}

/// The principal axis of the covariance of H and V.
Jones polarisationOf(const Hearings& hearings) {
    double h = 0;
    double v = 0;
    Phasor vh;
    for (const Hearing& hearing : hearings) {
        h += powerOf(hearing.amplitude.h);
        v += powerOf(hearing.amplitude.v);
        vh += Phasor(hearing.amplitude.v) * std::conj(Phasor(hearing.amplitude.h));
    }
    const double angle = std::atan2(2 * std::abs(vh), h - v) / 2;
    const double turns = h > 0.1 * v ? 0 : -turnsOf(vh);
    return {static_cast<float>(std::cos(angle)) * phasor(turns),
            static_cast<float>(std::sin(angle)) * phasor(turns + turnsOf(vh))};
}

/// A train's pulses in one polarisation. Both lists hold zeros for those that were not heard.
struct Series {
    Series(const Hearings& hearings, const Jones& polarisation) {
        std::vector<double> raw;
        for (const Hearing& hearing : hearings) {
            const Complex sum = hearing.amplitude.h * std::conj(polarisation.h) +
                                hearing.amplitude.v * std::conj(polarisation.v);
            amplitude.emplace_back(sum);
            raw.push_back(hearing.noise > 0 ? powerOf(sum) / hearing.noise : 0);
        }
        // A faint pulse counts only among others like it, or noise would pass for a missing one.
        const auto isModerate = [](double x) { return x > faintSnr && x < 2 * strongSnr; };
        for (std::ptrdiff_t q = 0; q < std::ssize(raw); ++q) {
            const auto alike =
                std::count_if(raw.begin() + std::max<std::ptrdiff_t>(q - 4, 0),
                              raw.begin() + std::min(q + 5, std::ssize(raw)), isModerate);
            const bool isHeard = raw[q] > certainSnr || (raw[q] > faintSnr && alike >= 4);
            snr.push_back(isHeard ? raw[q] - 1 : 0);
            amplitude[q] *= isHeard ? 1 : 0;
            heard += isHeard ? 1 : 0;
        }
    }

    /// The turn from pulse `q` to the next, as long as the product of their amplitudes.
    [[nodiscard]] Phasor step(std::size_t q) const {
        return amplitude[q + 1] * std::conj(amplitude[q]);
    }

    /// In turns.
    [[nodiscard]] double meanStep() const {
        Phasor sum;
        for (std::size_t q = 0; q + 1 < amplitude.size(); ++q) {
            sum += step(q);
        }
        return turnsOf(sum);
    }

    std::vector<Phasor> amplitude;
    std::vector<double> snr;
    std::size_t heard = 0;
};

/// A bright point's echo is a train too, but its frequency sweeps as the receiver flies past.
bool sweepsAsGround(const Series& series, double dopplerRate, double interval) {
    const double perPulse = dopplerRate * interval * interval;
    const auto lag = static_cast<std::size_t>(
        std::clamp(0.2 / std::abs(perPulse), 1.0, static_cast<double>(series.heard) / 2));
    Phasor sum;
    double most = 0;
    for (std::size_t q = 0; q + lag + 1 < series.amplitude.size(); ++q) {
        const Phasor change = series.step(q + lag) * std::conj(series.step(q));
        sum += change;
        most += std::abs(change);
    }
    return std::abs(sum) > 0.3 * most && turnsOf(sum) / (perPulse * static_cast<double>(lag)) > 0.5;
}

/// The strongest train that is the direct signal, and what was heard of it.
std::optional<std::pair<Train, Hearings>> listen(const Geometry& geometry, const Listener& listener,
                                                 double doubt) {
    for (const Train& train : listener.acquire(doubt)) {
        Hearings hearings = listener.measure(train);
        const Series series(hearings, polarisationOf(hearings));
        if (series.heard >= std::max<std::size_t>(hearings.size() / 8, 8) &&
            !sweepsAsGround(series, geometry.dopplerRate(hearings[hearings.size() / 2].expected),
                            train.interval)) {
            return {{train, std::move(hearings)}};
        }
    }
    return std::nullopt;
}

/// In resolution cells, with the Cramér-Rao bound of a flat spectrum.
std::vector<Reading> latenessOf(const Hearings& hearings, const Series& series, double bandwidth) {
    std::vector<Reading> readings(hearings.size());
    for (std::size_t q = 0; q < hearings.size(); ++q) {
        readings[q] = {hearings[q].late * bandwidth, 2 * pi * pi / 3 * series.snr[q]};
    }
    return readings;
}

/// In turns, less `step` for each pulse. The sum of a few neighbours guides the unwrapping, so that
/// one noisy pulse slips no turn.
std::vector<Reading> phasesOf(const Series& series, double step) {
    std::vector<Phasor> level = series.amplitude;
    for (std::size_t q = 0; q < level.size(); ++q) {
        level[q] *= Phasor(phasor(-step * static_cast<double>(q)));
    }
    std::vector<Reading> readings(level.size());
    double guide = 0;
    for (std::ptrdiff_t q = 0; q < std::ssize(level); ++q) {
        if (series.snr[q] > 0) {
            const Phasor near =
                std::accumulate(level.begin() + std::max<std::ptrdiff_t>(q - 2, 0),
                                level.begin() + std::min(q + 3, std::ssize(level)), Phasor());
            guide += std::remainder(turnsOf(near) - guide, 1.0);
            readings[q] = {guide + std::remainder(turnsOf(level[q]) - guide, 1.0),
                           2 * twoPi * twoPi * series.snr[q]};
        }
    }
    return readings;
}

std::vector<Fate> fatesOf(const std::vector<double>& snr) {
    std::vector<Fate> fates(snr.size(), Fate::heard);
    const auto isHeard = [](double x) { return x > 0; };
    for (auto gap = std::ranges::find(snr, 0.0); gap != snr.end();) {
        const auto end = std::find_if(gap, snr.end(), isHeard);
        const bool open = gap == snr.begin() || end == snr.end();
        const bool abrupt =
            (gap == snr.begin() || gap[-1] > strongSnr) && (end == snr.end() || *end > strongSnr);
        const bool brief = end - gap <= (open ? 4 : smoothingReach - 4);
        const Fate faded = brief ? Fate::bridged : Fate::lost;
        std::fill_n(fates.begin() + (gap - snr.begin()), end - gap, abrupt ? Fate::missing : faded);
        gap = std::find(end, snr.end(), 0.0);
    }
    return fates;
}

/// The mean over some neighbours, which leaves out an echo at the same delay.
void averageAmplitudes(const Hearings& hearings, std::vector<DirectPulse>& pulses) {
    constexpr std::ptrdiff_t reach = 12;
    std::vector<std::array<Phasor, 3>> sums(1);
    for (std::size_t q = 0; q < pulses.size(); ++q) {
        const Complex back = pulses[q].isUsable() ? phasor(-pulses[q].wander) : Complex();
        const auto [h, v, count] = sums.back();
        sums.push_back({h + Phasor(hearings[q].amplitude.h * back),
                        v + Phasor(hearings[q].amplitude.v * back), count + powerOf(back)});
    }
    for (std::ptrdiff_t q = 0; q < std::ssize(pulses); ++q) {
        const auto& last = sums[std::min(q + reach + 1, std::ssize(pulses))];
        const auto& first = sums[std::max<std::ptrdiff_t>(q - reach, 0)];
        const double count = std::max((last[2] - first[2]).real(), 1.0);
        pulses[q].amplitude = {Complex((last[0] - first[0]) / count),
                               Complex((last[1] - first[1]) / count)};
    }
}

} // namespace

// Pulse to pulse, the mixer's offset shows only modulo the pulse rate. One oscillator drives the
// mixer and the sampling, so the drift in the pulses' timing says which multiple to add.
std::optional<Lock> findLock(const Geometry& geometry, const Stretch& stretch, SampleRange range) {
    const Header& header = geometry.header();
    Lock lock{{header.sampleRate, 0}, {}};
    double step = 0;
    double listenedAt = 0;
    for (const double doubt : {largestDrift, 0.0, 0.0}) {
        const auto found =
            listen(geometry, Listener(geometry, lock.oscillator, stretch, range), doubt);
        if (!found) {
            return std::nullopt;
        }
        const auto& [train, hearings] = *found;
        lock.polarisation = polarisationOf(hearings);
        lock.sample = hearings.front().expected * lock.oscillator.rate;
        const Series series(hearings, lock.polarisation);
        const double interval =
            train.interval +
            slopeOf(latenessOf(hearings, series, header.bandwidth)) / header.bandwidth;
        step = series.meanStep();
        listenedAt = lock.oscillator.offset;
        lock.oscillator.rate *= interval / header.pulseInterval;
        lock.oscillator.offset = header.carrier * (1 - lock.oscillator.rate / header.sampleRate);
    }
    const double beyond = step + (listenedAt - lock.oscillator.offset) * header.pulseInterval;
    lock.oscillator.offset += std::remainder(beyond, 1.0) / header.pulseInterval;
    return lock;
}

std::vector<DirectPulse> trackPulses(const Geometry& geometry, const Lock& lock,
                                     const Stretch& stretch, SampleRange range) {
    const auto found = listen(geometry, Listener(geometry, lock.oscillator, stretch, range), 0);
    if (!found) {
        return {};
    }
    const Hearings& hearings = found->second;
    const double bandwidth = geometry.header().bandwidth;
    const Series series(hearings, lock.polarisation);
    const double step = series.meanStep();
    const std::vector<Reading> late = smooth(latenessOf(hearings, series, bandwidth), 0.03);
    const std::vector<Reading> phase = smooth(phasesOf(series, step), 0.01);
    const std::vector<Fate> fates = fatesOf(series.snr);
    std::vector<DirectPulse> pulses(hearings.size());
    for (std::size_t q = 0; q < pulses.size(); ++q) {
        DirectPulse& pulse = pulses[q];
        pulse.fate = fates[q] == Fate::bridged && phase[q].weight == 0 ? Fate::lost : fates[q];
        pulse.time = hearings[q].expected + late[q].value / bandwidth;
        if (pulse.isUsable()) {
            pulse.wander = phase[q].value + step * static_cast<double>(q);
            pulse.snr = series.snr[q];
            pulse.timeVariance = 1 / (late[q].weight * bandwidth * bandwidth);
            pulse.wanderVariance = 1 / phase[q].weight;
        }
    }
    averageAmplitudes(hearings, pulses);
    return pulses;
}

std::vector<DirectPulse> assumePulses(const Geometry& geometry, const Lock& lock,
                                      SampleRange range) {
    const Header& header = geometry.header();
    const auto departure = [&](double sample) {
        return sample / header.sampleRate - geometry.directDelay(sample / header.sampleRate);
    };
    const double known = departure(lock.sample);
    const auto pulseAt = [&](std::int64_t sample) {
        return std::lround((departure(static_cast<double>(sample)) - known) / header.pulseInterval);
    };
    std::vector<DirectPulse> pulses;
    for (auto q = pulseAt(range.first) + 1, end = pulseAt(range.end); q < end; ++q) {
        pulses.push_back({Fate::bridged,
                          geometry.arrival(known + static_cast<double>(q) * header.pulseInterval)});
    }
    return pulses;
}

} // namespace cw::lunar
