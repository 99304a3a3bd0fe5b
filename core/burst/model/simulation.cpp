#include "core/burst/model/simulation.hpp"

#include "core/burst/model/interference.hpp"
#include "core/burst/model/sky_painter.hpp"
#include "core/cpu/burst_spectrometer.hpp"

#include <algorithm>

namespace cw::burst {
namespace {

/// In the likeness of a receiver, and not measured. `x` goes from 0 at the bottom of the band to 1
/// at the top. No gain is so low that rounding to 8 bits costs 1 % of the S/N.
double gainOf(Bandpass bandpass, double frequency, double x) {
    const auto ripple = [&](double period) { return std::sin(twoPi * frequency / period); };
    const double edges = 1 - 0.5 * (std::exp(-x / 0.02) + std::exp((x - 1) / 0.02));
    switch (bandpass) {
    case Bandpass::lBand:
        return edges * (0.98 - 0.25 * x + 0.02 * ripple(5.7e6) * (1 - x));
    case Bandpass::nenufar:
        // The antennas resonate near 57 MHz.
        return 0.33 + 0.67 / (1 + std::pow((frequency - 57e6) / 11e6, 2));
    case Bandpass::chime:
        // A standing wave between the feeds and the cylinder.
        return edges * (0.92 - 0.2 * x + 0.08 * ripple(30e6));
    case Bandpass::flat:
        break;
    }
    return 1;
}

class Simulator final : public Source {
public:
    explicit Simulator(Simulation simulation)
        : simulation_(std::move(simulation)), sky_(simulation_.sky, simulation_.band),
          turns_(simulation_.seed, "drift") {
        const Band& band = simulation_.band;
        const int channels = band.channels();
        for (std::size_t item = 0; item < simulation_.interference.size(); ++item) {
            interferers_.emplace_back(simulation_, item);
        }
        gains_.resize(roundUp(channels, 32));
        for (int channel = 0; channel < channels; ++channel) {
            gains_[channel] =
                simulatedNoise *
                static_cast<float>(gainOf(simulation_.bandpass, band.frequencies[channel],
                                          1 - (channel + 0.5) / channels));
        }
        info_.band = band;
        info_.layout = {simulation_.type, channels};
        info_.samples = simulation_.samples;
        info_.observation = simulation_.observation;
        info_.secondsPerSample = 1e-9 * roundUp(channels, 32) +
                                 60e-9 * static_cast<double>(interferers_.size()) +
                                 paintingSeconds(simulation_.sky, band, info_.samples);
        spectrometer_ = {Random(simulation_.seed, "noise").key(), simulatedLevel / simulatedNoise,
                         simulation_.noise ? 1.0F : 0.0F, gains_.data(), info_.layout};
    }

    [[nodiscard]] const SourceInfo& info() const override { return info_; }

    void read(std::int64_t first, std::span<std::byte> spectra) const override {
        const std::size_t bytes = info_.layout.bytes();
        const auto samples = static_cast<std::int64_t>(spectra.size() / bytes);
        forEachPatch(first, samples, info_.layout.channels, [&](const Patch& patch) {
            sky_.paint(patch);
            for (const Interferer& interferer : interferers_) {
                interferer.paint(patch);
            }
            cpu::record(spectrometer_, patch, driftOf(patch).data(),
                        &spectra[(patch.first - first) * bytes]);
        });
    }

private:
    /// The gain eases from one random value to the next.
    [[nodiscard]] std::vector<float> driftOf(const Patch& patch) const {
        std::vector<float> drift(patch.end - patch.first, 1);
        const double rate = info_.band.sampleTime / simulation_.driftTime;
        std::int64_t turn = -1;
        double from = 0;
        double to = 0;
        for (std::int64_t sample = patch.first; sample < patch.end && simulation_.drift > 0;
             ++sample) {
            const double place = static_cast<double>(sample) * rate;
            if (static_cast<std::int64_t>(place) != turn) {
                turn = static_cast<std::int64_t>(place);
                from = 2 * turns_.uniform(turn) - 1;
                to = 2 * turns_.uniform(turn + 1) - 1;
            }
            const double x = place - static_cast<double>(turn);
            drift[sample - patch.first] = static_cast<float>(
                1 + simulation_.drift * (from + (to - from) * x * x * (3 - 2 * x)));
        }
        return drift;
    }

    Simulation simulation_;
    SkyPainter sky_;
    Random turns_;
    std::vector<Interferer> interferers_;
    std::vector<float> gains_;
    SourceInfo info_;
    cpu::Spectrometer spectrometer_;
};

} // namespace

Band evenBand(double bottom, double top, int channels, double sampleTime) {
    Band band{std::vector<double>(channels), (top - bottom) / channels, sampleTime};
    for (int channel = 0; channel < channels; ++channel) {
        band.frequencies[channel] = top - (channel + 0.5) * band.channelWidth;
    }
    return band;
}

std::shared_ptr<const Source> simulate(Simulation simulation) {
    return std::make_shared<Simulator>(std::move(simulation));
}

} // namespace cw::burst
