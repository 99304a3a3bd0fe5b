#include "core/lunar/signal/listener.hpp"

#include "core/cpu/sample_loops.hpp"

#include <tbb/parallel_for.h>

namespace cw::lunar {
namespace {

/// The intervals whose powers acquisition adds up. Spread over the range, they outlast a fade.
constexpr std::size_t looks = 32;
constexpr std::size_t mostTrains = 16;
/// A strong pulse is followed this many resolution cells from where it is expected.
constexpr double searchCells = 6;
/// No S/N counts for more than this, since the waveform is not known so well.
constexpr double largestSnr = 1e6;

/// At each delay, the greatest sum of the profiles along any slope.
struct Fold {
    std::vector<float> power;
    /// The samples by which the last profile's peak is later than the first's.
    std::vector<int> walk;
};

Fold fold(const std::vector<std::vector<float>>& profiles, int longestWalk) {
    const std::ptrdiff_t size = std::ssize(profiles.front());
    Fold best{std::vector<float>(size), std::vector<int>(size)};
    std::vector<float> sum(size);
    for (int walk = -longestWalk; walk <= longestWalk; ++walk) {
        std::ranges::fill(sum, 0.0F);
        for (std::size_t look = 0; look < profiles.size(); ++look) {
            const double share =
                static_cast<double>(look) / static_cast<double>(profiles.size() - 1);
            const auto shift = wrap<std::ptrdiff_t>(std::lround(share * walk), size);
            const float* profile = profiles[look].data();
            float* rest = std::transform(profile + shift, profile + size, sum.data(), sum.data(),
                                         std::plus());
            std::transform(profile, profile + shift, rest, rest, std::plus());
        }
        for (std::ptrdiff_t i = 0; i < size; ++i) {
            if (sum[i] > best.power[i]) {
                best.power[i] = sum[i];
                best.walk[i] = walk;
            }
        }
    }
    return best;
}

/// The delays of the strongest peaks that stand clear of what lies round them, as the ground's
/// echo does not.
std::vector<double> sharpPeaks(const std::vector<float>& power, double samplesInCell) {
    const std::ptrdiff_t size = std::ssize(power);
    const auto at = [&](std::ptrdiff_t i) { return power[wrap(i, size)]; };
    const std::ptrdiff_t guard = std::lround(3 * samplesInCell);
    std::vector<std::pair<float, double>> peaks;
    for (std::ptrdiff_t i = 0; i < size; ++i) {
        const float peak = power[i];
        bool highest = true;
        for (std::ptrdiff_t k = 1; k <= guard && highest; ++k) {
            highest = peak > at(i - k) && peak >= at(i + k);
        }
        float around = 0;
        for (std::ptrdiff_t k = guard; k < 4 * guard && highest; ++k) {
            around += (at(i - k) + at(i + k)) / static_cast<float>(6 * guard);
        }
        if (highest && peak > 1.8F * around) {
            const double past = 0.5 * (at(i + 1) - at(i - 1)) / (2 * peak - at(i + 1) - at(i - 1));
            peaks.emplace_back(peak, static_cast<double>(i) + past);
        }
    }
    std::ranges::sort(peaks, std::greater());
    std::vector<double> delays(std::min(peaks.size(), mostTrains));
    for (std::size_t i = 0; i < delays.size(); ++i) {
        delays[i] = peaks[i].second;
    }
    return delays;
}

} // namespace

Listener::Listener(const Geometry& geometry, const Oscillator& oscillator, const Stretch& stretch,
                   SampleRange range)
    : geometry_(&geometry), oscillator_(oscillator), stretch_(&stretch),
      gate_(geometry.header(), oscillator.rate, 0) {
    const auto departure = [&](std::int64_t sample) {
        const double time = static_cast<double>(sample) / oscillator.rate;
        return time - geometry.directDelay(time);
    };
    const auto half = static_cast<std::int64_t>(gate_.size() / 2);
    from_ = departure(range.first + half);
    to_ = departure(range.end - half);
    const Axis& frequency = gate_.frequency();
    for (std::size_t k = 0; k < frequency.count; ++k) {
        const auto turning = static_cast<float>(twoPi * (frequency.at(k) - frequency.middle()));
        derivative_.push_back(Complex(0, -turning) * gate_.waveform()[k]);
        curvature_ += powerOf(derivative_.back()) / static_cast<double>(frequency.count);
    }
}

void Listener::readSpectra(const Gate& gate, double time, Gate::Room& room,
                           Spectra& spectra) const {
    const Passage passage =
        oscillator_.passage(geometry_->header().carrier, time, geometry_->direct(time));
    for (std::size_t p = 0; p < polarisations; ++p) {
        spectra[p].resize(gate.frequency().count);
        stretch_->get(p, gate.around(time).first, room.samples);
        gate.toSpectrum(passage, 1, room, spectra[p].data());
    }
}

// The compressed power over the interval that starts with a departure.
std::vector<float> Listener::profile(const Gate& gate, double departure) const {
    const auto size =
        static_cast<std::size_t>(std::lround(geometry_->header().pulseInterval * gate.rate()));
    const std::size_t half = size / 2;
    Gate::Room room(gate);
    Spectra spectra;
    readSpectra(gate, geometry_->arrival(departure) + static_cast<double>(half) / gate.rate(), room,
                spectra);
    std::vector<float> power(size);
    for (const std::vector<Complex>& spectrum : spectra) {
        gate.compress(spectrum.data(), room);
        cpu::addPowers(std::span(room.samples).last(half), power.data());
        cpu::addPowers(std::span(room.samples).first(size - half), &power[half]);
    }
    return power;
}

std::vector<Train> Listener::acquire(double doubt) const {
    const Header& header = geometry_->header();
    const auto intervals =
        static_cast<std::size_t>(std::max(to_ - from_, 0.0) / header.pulseInterval);
    if (intervals < looks) {
        return {};
    }
    const std::size_t stride = intervals / looks;
    const double step = static_cast<double>(stride) * header.pulseInterval;
    const Gate gate(header, oscillator_.rate, header.pulseInterval);
    std::vector<std::vector<float>> profiles(looks);
    tbb::parallel_for(std::size_t{0}, looks, [&](std::size_t look) {
        profiles[look] = profile(gate, from_ + static_cast<double>(look) * step);
    });
    const double samplesSpanned = (looks - 1) * step * oscillator_.rate;
    const Fold folded = fold(profiles, static_cast<int>(std::ceil(doubt * samplesSpanned)));
    std::vector<Train> trains;
    for (const double delay : sharpPeaks(folded.power, header.sampleRate / header.bandwidth)) {
        const int walk = folded.walk[wrap(std::lround(delay), std::ssize(folded.walk))];
        trains.push_back(
            {from_ + delay / oscillator_.rate, header.pulseInterval * (1 + walk / samplesSpanned)});
    }
    return trains;
}

// The delay of a peak near the gate's middle that noise would not make, to the nearest sample.
std::optional<double> Listener::findPeak(const Spectra& spectra, double energy,
                                         Gate::Room& room) const {
    const Header& header = geometry_->header();
    const auto reach = static_cast<std::size_t>(searchCells * header.sampleRate / header.bandwidth);
    std::vector<float> power(2 * reach + 1);
    for (const std::vector<Complex>& spectrum : spectra) {
        gate_.compress(spectrum.data(), room);
        cpu::addPowers(std::span(room.samples).last(reach), power.data());
        cpu::addPowers(std::span(room.samples).first(reach + 1), &power[reach]);
    }
    const auto peak = std::ranges::max_element(power);
    if (*peak <= 10 * energy / static_cast<double>(gate_.frequency().count)) {
        return std::nullopt;
    }
    return (static_cast<double>(peak - power.begin()) - static_cast<double>(reach)) / gate_.rate();
}

// Newton's method climbs a clear peak. A faint one gets one step, and keeps the amplitude of the
// expected delay, since climbing would flatter noise.
Hearing Listener::hear(double expected, Gate::Room& room, Spectra& spectra) const {
    readSpectra(gate_, expected, room, spectra);
    const Axis& frequency = gate_.frequency();
    const auto bins = static_cast<float>(frequency.count);
    double energy = 0;
    for (const std::vector<Complex>& spectrum : spectra) {
        energy += cpu::correlate(spectrum, spectrum.data()).real() / bins;
    }
    const std::optional<double> peak = findPeak(spectra, energy, room);
    const double cell = 1 / geometry_->header().bandwidth;
    Hearing hearing{expected, peak.value_or(0), {}};
    const std::span<Complex> moved = std::span(room.bins).first(frequency.count);
    for (int round = 0; round < (peak ? 3 : 1) && energy > 0; ++round) {
        std::array<Complex, polarisations> amplitude;
        double rise = 0;
        for (std::size_t p = 0; p < polarisations; ++p) {
            cpu::mix(spectra[p], (frequency.start - frequency.middle()) * hearing.late,
                     frequency.step * hearing.late, 1 / bins, moved.data());
            amplitude[p] = cpu::correlate(moved, gate_.waveform().data());
            const std::complex<double> change = cpu::correlate(moved, derivative_.data());
            rise += (change * std::conj(std::complex<double>(amplitude[p]))).real();
        }
        hearing.amplitude = {amplitude[0], amplitude[1]};
        if (hearing.power() > 0) {
            hearing.late += std::clamp(rise / (hearing.power() * curvature_), -cell / 2, cell / 2);
        }
    }
    hearing.noise = std::max((energy - hearing.power()) / (polarisations * (bins - 1.0)),
                             hearing.power() / largestSnr);
    return hearing;
}

std::vector<Hearing> Listener::measure(const Train& train) const {
    const double first = std::ceil((from_ - train.first) / train.interval);
    const double count = std::floor((to_ - train.first) / train.interval) - first + 1;
    std::vector<Hearing> hearings(static_cast<std::size_t>(std::max(count, 0.0)));
    using Range = tbb::blocked_range<std::size_t>;
    tbb::parallel_for(Range(0, hearings.size(), 32), [&](const Range& some) {
        Gate::Room room(gate_);
        Spectra spectra;
        for (std::size_t q = some.begin(); q < some.end(); ++q) {
            const double departure =
                train.first + (first + static_cast<double>(q)) * train.interval;
            hearings[q] = hear(geometry_->arrival(departure), room, spectra);
        }
    });
    return hearings;
}

} // namespace cw::lunar
