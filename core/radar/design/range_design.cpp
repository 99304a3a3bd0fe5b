#include "core/radar/design/range_design.hpp"

#include "core/base/error.hpp"
#include "core/signal/chirp_z.hpp"
#include "core/signal/fft.hpp"
#include "core/signal/occupied_band.hpp"

#include <algorithm>
#include <numeric>

namespace cw::radar {
namespace {

using Sum = std::complex<double>;
using Samples = RangeDesign::Samples;

double energyOf(std::span<const Complex> values) {
    return std::transform_reduce(values.begin(), values.end(), 0.0, std::plus(), powerOf);
}

std::vector<Complex> withUnitEnergy(std::vector<Complex> values) {
    const double norm = std::sqrt(energyOf(values));
    for (Complex& value : values) {
        value = Complex(Sum(value) / norm);
    }
    return values;
}

std::vector<Complex> conjugated(std::vector<Complex> values) {
    std::ranges::transform(values, values.begin(), [](Complex value) { return std::conj(value); });
    return values;
}

/// Moved in frequency by cycles a sample, with the phase of its middle kept.
std::vector<Complex> shifted(std::span<const Complex> values, double frequency) {
    std::vector<Complex> result(values.size());
    const Sum turn = std::polar(1.0, twoPi * frequency);
    Sum phase = std::polar(1.0, -pi * frequency * static_cast<double>(values.size() - 1));
    for (std::size_t t = 0; t < values.size(); ++t, phase *= turn) {
        result[t] = values[t] * Complex(phase);
    }
    return result;
}

std::vector<Complex> lagProducts(std::span<const Complex> values, std::size_t lag) {
    std::vector<Complex> products(values.size() - lag);
    for (std::size_t t = 0; t < products.size(); ++t) {
        products[t] = values[t + lag] * std::conj(values[t]);
    }
    return products;
}

Sum sumOf(std::span<const Complex> values) {
    return std::accumulate(values.begin(), values.end(), Sum(),
                           [](Sum sum, Complex value) { return sum + Sum(value); });
}

/// The modulus of the sum over the sum of the moduli.
double alignmentOf(std::span<const Complex> values) {
    return std::abs(sumOf(values)) /
           std::transform_reduce(values.begin(), values.end(), 1e-300, std::plus(),
                                 [](Complex value) { return std::sqrt(powerOf(value)); });
}

/// The pulse without the silence that a file may have at either end.
std::span<const Complex> bodyOf(std::span<const Complex> pulse) {
    const double peak = powerOf(std::ranges::max(pulse, {}, powerOf));
    const auto sounds = [&](Complex value) { return powerOf(value) > 0.01 * peak; };
    return {std::ranges::find_if(pulse, sounds),
            std::ranges::find_if(pulse.rbegin(), pulse.rend(), sounds).base()};
}

/// The phase steps from sample to sample, less those of a sweep through 0 Hz at the pulse's middle.
std::vector<Complex> stepsOf(std::span<const Complex> body, double rate) {
    return shifted(lagProducts(body, 1), -rate);
}

/// In cycles a sample squared, if the frequency is linear in time: the pulse times its own delayed
/// conjugate is then one tone. Codes that imitate a sweep do so in steps, and fail the test.
std::optional<double> sweepRateOf(std::span<const Complex> body) {
    if (body.size() < 8) {
        return {};
    }
    const std::size_t lag = body.size() / 4;
    const std::vector<Complex> tone = lagProducts(body, lag);
    double frequency = std::arg(sumOf(lagProducts(tone, 1))) / twoPi;
    const std::size_t half = tone.size() / 2;
    frequency += std::arg(sumOf(lagProducts(shifted(tone, -frequency), half))) /
                 (twoPi * static_cast<double>(half));
    const double rate = frequency / static_cast<double>(lag);
    const auto length = static_cast<double>(body.size());
    const bool linear =
        alignmentOf(shifted(tone, -frequency)) > 0.85 && alignmentOf(stepsOf(body, rate)) > 0.98;
    return linear && std::abs(rate) * length * length > 3 ? std::optional(rate) : std::nullopt;
}

/// The frequency at the pulse's middle, which also places a sweep that wraps round the sample rate.
double centreOf(std::span<const Complex> body, double rate) {
    const std::vector<Complex> steps = stepsOf(body, rate);
    const double centre = alignmentOf(steps) < 0.7 ? 0 : std::arg(sumOf(steps)) / twoPi;
    // A sweep from 0 Hz across the whole sample rate could be read as either of two.
    return std::abs(centre) > 0.45 && centre * rate < 0 ? centre + std::copysign(1, rate) : centre;
}

/// Spectra about a centre frequency, with room for every lag. Both ends hold half the sample rate.
class Spectra {
public:
    Spectra(std::size_t taps, double centre)
        : size_(static_cast<int>(fastFftSize(2 * taps + 32))), centre_(centre),
          forward_(size_, FftSign::forward) {}

    [[nodiscard]] std::vector<Complex> of(std::span<const Complex> values,
                                          double doppler = 0) const {
        AlignedVector<Complex> padded(size_);
        std::ranges::copy(shifted(values, doppler - centre_), padded.begin());
        AlignedVector<Complex> sums(size_);
        forward_(padded, sums);
        std::vector<Complex> band(size_ + 1, sums[size_ / 2]);
        std::ranges::rotate_copy(sums, sums.begin() + size_ / 2, band.begin());
        return band;
    }

    /// What a filter that is matched to `replica` makes of an echo.
    [[nodiscard]] Lobe correlate(std::vector<Complex> echo,
                                 std::span<const Complex> replica) const {
        for (std::size_t k = 0; k < echo.size(); ++k) {
            echo[k] *= std::conj(replica[k]);
        }
        echo.front() *= 0.5F;
        echo.back() *= 0.5F;
        return {echo, size_};
    }

    /// The pulse with a window across its band, cut to its own length.
    [[nodiscard]] std::vector<Complex> windowed(std::span<const Complex> pulse, Taper taper) const {
        const std::vector<Complex> band = of(pulse);
        const std::vector<double> weights = occupiedWeights(band, band.size(), taper);
        AlignedVector<Complex> spectrum(size_);
        for (int k = 0; k < size_; ++k) {
            spectrum[wrap(k - size_ / 2, size_)] = band[k] * static_cast<float>(weights[k]);
        }
        AlignedVector<Complex> samples(size_);
        Fft(size_, FftSign::inverse)(spectrum, samples);
        return shifted(std::span(samples).first(pulse.size()), centre_);
    }

private:
    int size_;
    double centre_;
    Fft forward_;
};

/// A sweep passes through its band in time, so a window in time keeps the filter's length.
std::vector<Complex> taperedInTime(std::span<const Complex> pulse, Taper taper) {
    const std::span<const Complex> body = bodyOf(pulse);
    const std::vector<double> weights =
        bandWeights(taper, pulse.size(), body.data() - pulse.data(), body.size());
    std::vector<Complex> replica(pulse.size());
    std::ranges::transform(pulse, weights, replica.begin(), [](Complex value, double weight) {
        return value * static_cast<float>(weight);
    });
    return replica;
}

void addDetuning(RangeDesign& design, const Spectra& spectra, std::span<const Complex> replica) {
    const auto length = static_cast<double>(bodyOf(design.pulse).size());
    const double tolerable = std::max(0.1, 1.5 * design.envelope.sidelobes());
    // A binary code's detuned sidelobes are symmetric, so the map itself can tell when they are
    // there.
    std::vector<Complex> squares(design.pulse.size());
    std::ranges::transform(design.pulse, squares.begin(),
                           [](Complex value) { return value * value; });
    const double alwaysCovered = alignmentOf(squares) > 0.9 ? 0 : 0.25;
    for (const double cycles : {0.125, 0.25, 0.5}) {
        const double doppler = cycles / length;
        const Lobe above = spectra.correlate(spectra.of(design.pulse, doppler), replica);
        const Lobe below = spectra.correlate(spectra.of(design.pulse, -doppler), replica);
        if (design.samples == Samples::code && cycles == 0.25) {
            design.shiftPerDoppler = (above.peakPlace() - below.peakPlace()) / (2 * doppler);
        }
        design.detunedEnvelope.include(above);
        design.detunedEnvelope.include(below);
        if (cycles <= alwaysCovered || design.detunedEnvelope.sidelobes() < tolerable) {
            design.envelope = design.detunedEnvelope;
        }
    }
}

RangeDesign forPulse(const Sensor& sensor, std::optional<Taper> window, bool stopAndHop) {
    if (!std::isnormal(energyOf(sensor.pulse))) {
        throw InputError("the transmitted pulse is all zeros or not finite. Give its samples");
    }
    RangeDesign design;
    design.pulse = withUnitEnergy(sensor.pulse);
    const std::optional<double> rate = sweepRateOf(bodyOf(design.pulse));
    design.samples = rate ? Samples::sweep : Samples::code;
    design.centre = centreOf(bodyOf(design.pulse), rate.value_or(0));
    const Spectra spectra(design.pulse.size(), design.centre);
    const std::vector<Complex> echo = spectra.of(design.pulse);
    if (!window) {
        const bool helps = rate && Envelope(spectra.correlate(echo, echo)).sidelobes() > 0.1;
        window = helps ? Taper::hamming : Taper::none;
    }
    design.window = *window;
    const std::vector<Complex> replica =
        withUnitEnergy(rate || *window == Taper::none ? taperedInTime(design.pulse, *window)
                                                      : spectra.windowed(design.pulse, *window));
    design.filter = conjugated(replica);
    design.efficiency =
        std::abs(std::inner_product(design.pulse.begin(), design.pulse.end(), design.filter.begin(),
                                    Sum(), std::plus(), [](Sum a, Sum b) { return a * b; }));
    const std::vector<Complex> band = spectra.of(replica);
    design.lobe = spectra.correlate(echo, band);
    design.noise = spectra.correlate(band, band);
    design.detunedEnvelope = design.envelope = Envelope(design.lobe);
    if (!stopAndHop) {
        design.shiftPerDoppler = rate ? -1 / *rate : 0;
        addDetuning(design, spectra, band);
    }
    // As an echo's chips fall on the samples, one may gain a sample from another. A sweep that has
    // passed a receiver's filter has faint tails beyond its samples.
    const auto taps = static_cast<double>(design.pulse.size());
    for (Envelope* envelope : {&design.envelope, &design.detunedEnvelope}) {
        envelope->raise(rate ? 0 : std::min(1 / taps, 0.04), taps + 2);
        envelope->raise(5e-4, taps + 16);
    }
    return design;
}

/// The response is the transform of a window over the band.
RangeDesign forBand(Taper taper, std::size_t count, int period) {
    RangeDesign design;
    std::vector<float> window = unitWindow(taper, count);
    design.filter.assign(window.begin(), window.end());
    design.efficiency = std::abs(sumOf(design.filter)) / std::sqrt(static_cast<double>(count));
    design.lobe = Lobe::ofWindow(window, period);
    std::ranges::transform(window, window.begin(), [](float weight) { return weight * weight; });
    design.noise = Lobe::ofWindow(window, period);
    design.detunedEnvelope = design.envelope = Envelope(design.lobe);
    return design;
}

} // namespace

std::vector<float> unitWindow(Taper taper, std::size_t count) {
    const std::vector<double> weights = taperWeights(taper, count);
    const double norm =
        std::sqrt(std::inner_product(weights.begin(), weights.end(), weights.begin(), 0.0));
    std::vector<float> window(count);
    std::ranges::transform(weights, window.begin(),
                           [&](double weight) { return static_cast<float>(weight / norm); });
    return window;
}

std::vector<Complex> RangeDesign::tunedTo(double doppler) const {
    return shifted(filter, -doppler);
}

double RangeDesign::detunedPeak(double doppler) const {
    if (!hasPulse() || doppler == 0) {
        return 1;
    }
    const double place = shiftPerDoppler * doppler;
    const std::ptrdiff_t taps = std::ssize(pulse);
    const std::ptrdiff_t lag = std::llround(place);
    const std::vector<Complex> echo = shifted(pulse, doppler);
    Sum sum;
    for (std::ptrdiff_t t = std::max<std::ptrdiff_t>(-lag, 0); t < std::min(taps, taps - lag);
         ++t) {
        sum += Sum(echo[t + lag] * filter[t]);
    }
    const double straddle = std::abs(lobe.at(static_cast<double>(lag) - place));
    return std::min(std::abs(sum) / (efficiency * straddle), 1.0);
}

RangeDesign designRange(const Sensor& sensor, std::optional<Taper> window, bool stopAndHop) {
    const auto size = static_cast<int>(fastFftSize(sensor.samples));
    if (sensor.slope > 0) {
        RangeDesign design = forBand(window.value_or(Taper::hann), sensor.samples, size);
        design.samples = Samples::dechirped;
        design.window = window.value_or(Taper::hann);
        design.beatSize = size;
        design.centre = 0.5 * static_cast<double>(sensor.samples - 1) / size;
        // A receding target's Doppler is negative, and adds to its beat frequency.
        design.shiftPerDoppler = stopAndHop ? 0 : -size;
        return design;
    }
    if (sensor.pulse.size() > 1) {
        return forPulse(sensor, window, stopAndHop);
    }
    // Nothing is known of compressed samples but that their band fits the sample rate. Their noise
    // and sidelobes are taken as those of a bare band, and their main lobe as the usual tapered
    // one.
    const std::size_t period = 2 * static_cast<std::size_t>(size);
    RangeDesign design = forBand(Taper::none, period, 2 * size);
    design.filter = {1};
    design.lobe = Lobe::ofWindow(unitWindow(Taper::taylor, period), 2 * size);
    return design;
}

} // namespace cw::radar
