#include "core/burst/model/sky_painter.hpp"

#include "core/burst/model/profile.hpp"
#include "core/burst/model/pulse_train.hpp"

#include <algorithm>
#include <mutex>
#include <optional>

namespace cw::burst {
namespace {

/// The sample that holds a time, given in samples.
std::int64_t sampleAt(double time) {
    return static_cast<std::int64_t>(std::floor(std::clamp(time, -1e18, 1e18) + 0.5));
}

/// A tail is a geometric series. It starts afresh at fixed samples, wherever the patch begins.
void paintTail(const Patch& patch, int channel, std::int64_t first, std::int64_t end, double height,
               double scattering) {
    constexpr std::int64_t run = 64;
    const double ratio = std::exp(-1 / scattering);
    for (std::int64_t from = first + std::max<std::int64_t>(patch.first - first, 0) / run * run;
         from < end; from += run) {
        double value = height * std::exp(static_cast<double>(first - from) / scattering);
        for (std::int64_t sample = from; sample < std::min(from + run, end); ++sample) {
            if (sample >= patch.first) {
                patch.at(sample, channel) += static_cast<float>(value);
            }
            value *= ratio;
        }
    }
}

void paintProfile(const Patch& patch, int channel, const Profile& profile, double center,
                  double fluence) {
    const auto arrivedBefore = [&](std::int64_t sample) {
        return profile.arrived(static_cast<double>(sample) - 0.5 - center);
    };
    const std::int64_t tail = sampleAt(center + profile.lead()) + 1;
    const std::int64_t first = std::max(sampleAt(center - profile.lead()), patch.first);
    if (const std::int64_t end = std::min(tail, patch.end); first < end) {
        double before = arrivedBefore(first);
        for (std::int64_t sample = first; sample < end; ++sample) {
            const double after = arrivedBefore(sample + 1);
            patch.at(sample, channel) += static_cast<float>(fluence * (after - before));
            before = after;
        }
    }
    const std::int64_t end = std::min(sampleAt(center + profile.end()) + 1, patch.end);
    if (end > std::max(tail, patch.first)) {
        const double height = (1 - arrivedBefore(tail)) * -std::expm1(-1 / profile.scattering());
        paintTail(patch, channel, tail, end, fluence * height, profile.scattering());
    }
}

} // namespace

/// A burst, which is pulse 0 alone, or a pulsar. Times are in samples.
class SkyPainter::Emitter {
public:
    Emitter(const Pulse& pulse, const Band& band, const std::vector<float>& noise,
            double period = 0, std::optional<PulseTrain> train = {})
        : swept_(pulse, band), noise_(&noise), train_(train), snr_(pulse.snr),
          time_(pulse.time / band.sampleTime), period_(period / band.sampleTime) {}

    /// The first and the end of the pulses that may touch a patch.
    [[nodiscard]] std::pair<std::int64_t, std::int64_t> pulsesIn(const Patch& patch) const {
        return pulsesIn(patch, swept_.delay(patch.firstChannel),
                        swept_.delay(patch.endChannel - 1));
    }

    void paint(const Patch& patch) const {
        const auto [firstPulse, endPulse] = pulsesIn(patch);
        if (firstPulse >= endPulse) {
            return;
        }
        std::vector<double> scales(endPulse - firstPulse, -1);
        for (int channel = patch.firstChannel; channel < patch.endChannel; ++channel) {
            const double delay = swept_.delay(channel);
            const auto [first, end] = pulsesIn(patch, delay, delay);
            if (first >= end || (!noise_->empty() && (*noise_)[channel] == 0)) {
                continue;
            }
            const double fluence = swept_.fluence(channel);
            const Profile profile = swept_.profile(channel);
            for (std::int64_t k = first; k < end; ++k) {
                double& scale = scales[k - firstPulse];
                if (scale < 0) {
                    scale = scaleOf(k);
                }
                if (scale * fluence > 0) {
                    paintProfile(patch, channel, profile, timeOf(k) + delay, scale * fluence);
                }
            }
        }
    }

private:
    [[nodiscard]] double timeOf(std::int64_t k) const {
        return time_ + static_cast<double>(k) * period_;
    }

    [[nodiscard]] std::pair<std::int64_t, std::int64_t>
    pulsesIn(const Patch& patch, double leastDelay, double mostDelay) const {
        const double from = static_cast<double>(patch.first - 1) - mostDelay - swept_.end() - time_;
        const double to = static_cast<double>(patch.end) - leastDelay + swept_.lead() - time_;
        if (!train_) {
            return {0, from <= 0 && to >= 0 ? 1 : 0};
        }
        return {sampleAt(from / period_ + 0.5), sampleAt(to / period_ + 0.5)};
    }

    /// What takes pulse k to its S/N. That of a narrow pulse depends on where in a sample it falls,
    /// so a pulsar's is interpolated between several such phases.
    [[nodiscard]] double scaleOf(std::int64_t k) const {
        std::call_once(calibrated_, [this] {
            const int phases = train_ && swept_.typicalExtent() < 32 ? 32 : 1;
            for (int i = 0; i < phases; ++i) {
                const double time = time_ + static_cast<double>(i) / phases;
                unitSnr_.push_back(swept_.bestBoxcar(time, *noise_).snr);
            }
        });
        const std::size_t phases = unitSnr_.size();
        const double after = static_cast<double>(k) * period_;
        const double phase = (after - std::floor(after)) * static_cast<double>(phases);
        const auto i = static_cast<std::size_t>(phase);
        const double unit =
            std::lerp(unitSnr_[i % phases], unitSnr_[(i + 1) % phases], phase - std::floor(phase));
        return unit > 0 ? snr_ * (train_ ? train_->strength(k) : 1) / unit : 0;
    }

    SweptPulse swept_;
    const std::vector<float>* noise_;
    std::optional<PulseTrain> train_;
    double snr_;
    double time_;
    double period_;
    mutable std::once_flag calibrated_;
    mutable std::vector<double> unitSnr_;
};

SkyPainter::SkyPainter(const Sky& sky, const Band& band, std::vector<float> noise)
    : channels_(band.channels()), noise_(std::move(noise)) {
    for (const Pulse& burst : sky.bursts) {
        emitters_.push_back(std::make_unique<Emitter>(burst, band, noise_));
    }
    for (std::size_t item = 0; item < sky.pulsars.size(); ++item) {
        const Pulsar& pulsar = sky.pulsars[item];
        emitters_.push_back(std::make_unique<Emitter>(pulsar.pulse, band, noise_, pulsar.period,
                                                      PulseTrain(sky, item)));
    }
}

SkyPainter::~SkyPainter() = default;

bool SkyPainter::touches(std::int64_t first, std::int64_t end) const {
    return std::ranges::any_of(emitters_, [&](const auto& emitter) {
        const auto [firstPulse, endPulse] = emitter->pulsesIn({first, end, 0, channels_});
        return firstPulse < endPulse;
    });
}

void SkyPainter::paint(const Patch& patch) const {
    for (const auto& emitter : emitters_) {
        emitter->paint(patch);
    }
}

double paintingSeconds(const Sky& sky, const Band& band, std::int64_t samples) {
    const auto length = static_cast<double>(samples);
    const auto secondsOf = [&](const Pulse& pulse, double longest) {
        const Profile profile = SweptPulse(pulse, band).profile(band.channels() * 2 / 3);
        const double core = std::min(2 * profile.lead() + 2, longest);
        const double tail = std::min(profile.end() - profile.lead(), longest);
        return band.channels() * (core * (profile.scattering() > 0 ? 40e-9 : 20e-9) + tail * 2e-9);
    };
    double seconds = 0;
    for (const Pulse& burst : sky.bursts) {
        seconds += secondsOf(burst, length) / length;
    }
    for (const Pulsar& pulsar : sky.pulsars) {
        seconds += secondsOf(pulsar.pulse, HUGE_VAL) * band.sampleTime / pulsar.period;
    }
    return seconds;
}

} // namespace cw::burst
