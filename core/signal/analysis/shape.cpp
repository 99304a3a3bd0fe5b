#include "core/signal/analysis/shape.hpp"

#include "core/signal/analysis/profile.hpp"
#include "core/signal/taper.hpp"

#include <limits>

namespace cw {
namespace {

Envelope envelopeToShow(const Pulse& pulse) {
    const std::size_t oversampling = std::clamp<std::size_t>((1 << 18) / pulse.bins(), 2, 8);
    return {pulse, fastFftSize(pulse.bins() * oversampling)};
}

/// The spectrum of a windowed stretch of samples.
class ShortTransform {
public:
    ShortTransform(std::size_t length, std::size_t size)
        : window_(taperWeights(Taper::blackman, length)), fft_(size, FftSign::forward),
          frame_(size), spectrum_(size) {}

    /// Of the stretch around `middle`, with 0 Hz first.
    const AlignedVector<Complex>& operator()(std::span<const Complex> samples,
                                             std::ptrdiff_t middle) {
        for (std::ptrdiff_t i = 0; i < std::ssize(window_); ++i) {
            const std::ptrdiff_t at = middle + i - std::ssize(window_) / 2;
            frame_[i] = at >= 0 && at < std::ssize(samples)
                            ? samples[at] * static_cast<float>(window_[i])
                            : Complex();
        }
        fft_(frame_, spectrum_);
        return spectrum_;
    }

private:
    std::vector<double> window_;
    Fft fft_;
    AlignedVector<Complex> frame_;
    AlignedVector<Complex> spectrum_;
};

} // namespace

PulseSamples samplesOf(const Pulse& pulse) {
    const Waveform& waveform = pulse.waveform;
    const Envelope envelope = envelopeToShow(pulse);
    const double scale = std::sqrt(waveform.meanPower() * waveform.duration() / pulse.period());
    const double extent = waveform.duration() / 2 + 8 / waveform.usableBandwidth();
    Curve inPhase{"I", {}, {}};
    Curve quadrature{"Q", {}, {}};
    Curve magnitude{"Envelope", {}, {}};
    Curve frequency{"Frequency", {}, {}};
    for (std::size_t i = 1; i + 1 < envelope.time.count; ++i) {
        if (std::abs(envelope.time.at(i)) > extent) {
            continue;
        }
        const std::complex<double> value = scale * std::complex<double>(envelope.values[i]);
        inPhase.x.push_back(envelope.time.at(i));
        inPhase.y.push_back(value.real());
        quadrature.y.push_back(value.imag());
        magnitude.y.push_back(std::sqrt(std::norm(value)));
        const double turn = std::arg(envelope.values[i + 1] * std::conj(envelope.values[i])) +
                            std::arg(envelope.values[i] * std::conj(envelope.values[i - 1]));
        frequency.y.push_back(magnitude.y.back() > 0.2 ? turn / (2 * twoPi * envelope.time.step)
                                                       : std::numeric_limits<double>::quiet_NaN());
    }
    quadrature.x = magnitude.x = frequency.x = inPhase.x;
    const double peak = std::ranges::max(magnitude.y);
    const double unfiltered = toDecibels(1 / waveform.meanPower());

    PulseSamples samples{{"Samples", {"Time", "s"}, {"Amplitude", ""}, {}},
                         {"Instantaneous frequency", {"Time", "s"}, {"Frequency", "Hz"}, {}},
                         {{"peak_to_average", "Peak-to-average power",
                           toDecibels(peak * peak) + unfiltered, "dB", unfiltered}}};
    for (Curve* curve : {&inPhase, &quadrature, &magnitude}) {
        samples.amplitude.curves.push_back(std::move(*curve));
    }
    samples.frequency.curves.push_back(std::move(frequency));
    return samples;
}

Curve spectrumOf(const Pulse& pulse, std::string label) {
    const double scale = pulse.waveform.bandwidth / pulse.frequency.step;
    std::vector<double> power(pulse.bins());
    std::ranges::transform(*pulse.spectrum, power.begin(),
                           [scale](Complex value) { return scale * powerOf(value); });
    Curve curve{std::move(label), {}, {}};
    appendLevels(
        curve, {pulse.waveform.center + pulse.frequency.start, pulse.frequency.step, pulse.bins()},
        power, 1 << 14);
    return curve;
}

std::vector<Figure> extentFigures(const Pulse& pulse) {
    const Waveform& waveform = pulse.waveform;
    const double occupied = pulse.occupiedBandwidth();
    double bandwidth = occupied;
    if (std::holds_alternative<Sweep>(waveform.modulation)) {
        bandwidth = waveform.bandwidth;
    } else if (std::holds_alternative<CodeFamily>(waveform.modulation)) {
        bandwidth = 1 / waveform.chipLength();
    }
    return {{"duration", "Length", waveform.duration(), "s"},
            {"occupied_bandwidth", "99 % bandwidth", occupied, "Hz"},
            {"time_bandwidth", "Time-bandwidth product", waveform.duration() * bandwidth, ""}};
}

std::shared_ptr<const Raster> spectrogramOf(const Pulse& pulse, const std::stop_token& stop) {
    constexpr std::ptrdiff_t halfSide = 192;
    constexpr std::size_t side = 2 * halfSide + 1;
    const Envelope envelope = envelopeToShow(pulse);
    const double step = envelope.time.step;
    const double duration = pulse.waveform.duration();
    // This window blurs a sweep about as much in time as in frequency.
    const double window = 2.5 * std::sqrt(duration / pulse.occupiedBandwidth());
    const Axis time = Axis::around(0, (duration + window) / side, side);
    const Axis frequency = Axis::around(0, 1.2 * pulse.waveform.usableBandwidth() / side, side);
    const std::size_t length = static_cast<std::size_t>(window / step) | 1U;
    const auto perRow = static_cast<std::size_t>(2 / (frequency.step * step));
    const auto size = static_cast<std::ptrdiff_t>(fastFftSize(std::max(2 * length, perRow)));
    const double rowsPerBin = 1 / (static_cast<double>(size) * step * frequency.step);
    const auto bins = static_cast<std::ptrdiff_t>((halfSide + 0.499) / rowsPerBin);
    const auto frames = static_cast<int>(std::ceil(6 * time.step / window));

    ShortTransform transform(length, size);
    std::vector<float> power(side * side);
    for (std::size_t column = 0; column < side; ++column) {
        stopIfAsked(stop);
        for (int frame = 0; frame < frames; ++frame) {
            const double middle = time.at(column) + time.step * ((frame + 0.5) / frames - 0.5);
            const AlignedVector<Complex>& spectrum =
                transform(envelope.values, std::lround((middle - envelope.time.start) / step));
            for (std::ptrdiff_t k = -bins; k <= bins; ++k) {
                const std::size_t row = halfSide + std::lround(static_cast<double>(k) * rowsPerBin);
                float& cell = power[row * side + column];
                cell = std::max(cell, std::norm(spectrum[k < 0 ? k + size : k]));
            }
        }
    }
    std::vector<Complex> values(power.size());
    std::ranges::transform(power, values.begin(), [peak = std::ranges::max(power)](float cell) {
        return Complex(std::sqrt(cell / peak));
    });
    return std::make_shared<HostRaster>(RasterInfo{"Spectrogram",
                                                   {"Time", "s", time},
                                                   {"Frequency", "Hz", frequency},
                                                   "the peak",
                                                   {},
                                                   false},
                                        std::move(values));
}

} // namespace cw
