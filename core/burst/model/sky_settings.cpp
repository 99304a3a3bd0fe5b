#include "core/burst/model/sky_settings.hpp"

#include "core/burst/fields.hpp"
#include "core/burst/model/profile.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>

namespace cw::burst {
namespace {

/// Limits on the pulses of all pulsars in the data, and on those of one in a sweep and in a sample.
constexpr double mostPulses = 5e6;
constexpr double mostInASweep = 1e5;
constexpr double mostOverlapping = 200;
/// In samples. A longer one would take more digits than a double has.
constexpr double longestPulse = 1e8;

Pulse pulseOf(const Scenario& s, const PulseFields& f, std::size_t item, double startTime) {
    const auto value = [&](const Field& field) {
        return s.isAuto(field, item) ? 0 : s.quantity(field, item);
    };
    return {.time = value(f.time) - startTime,
            .dm = value(f.dm),
            .width = value(f.width),
            .snr = value(f.snr),
            .shape = chosen<PulseShape>(s, f.shape, item),
            .scattering = value(f.scattering),
            .scatteringFrequency = value(f.scatteringFrequency),
            .scatteringIndex = value(f.scatteringIndex),
            .spectralIndex = value(f.spectralIndex),
            .subbandCenter = value(f.subbandCenter),
            .subbandWidth = value(f.subbandWidth),
            .smeared = s.flag(f.smearing, item)};
}

void checkPulse(const Scenario& s, const PulseFields& f, std::size_t item, const Pulse& pulse,
                const Band& band) {
    if (const SweptPulse swept(pulse, band); swept.end() > longestPulse) {
        const Field& cause = pulse.width > longestPulse * band.sampleTime / 4 ? f.width : f.dm;
        s.reject(swept.end() > 2 * swept.lead() ? f.scattering : cause,
                 fmt::format("makes the pulse last {} in the lowest channel, which is more than "
                             "{:.0f} samples; give less",
                             formatFigure(swept.end() * band.sampleTime, "s"), longestPulse),
                 item);
    }
    const double reach = std::max(pulse.subbandWidth, band.channelWidth);
    if (pulse.subbandWidth > 0 && pulse.subbandCenter > 0 &&
        (pulse.subbandCenter > band.frequencies.front() + reach ||
         pulse.subbandCenter < band.frequencies.back() - reach)) {
        s.reject(f.subbandCenter,
                 fmt::format("puts the pulse outside the band; give from {} to {}",
                             formatFigure(band.frequencies.back(), "Hz"),
                             formatFigure(band.frequencies.front(), "Hz")),
                 item);
    }
}

void checkPulsars(const Scenario& s, const Sky& sky, const SourceInfo& data) {
    const PulsarFields& f = fields().pulsar;
    double pulses = 0;
    for (std::size_t item = 0; item < sky.pulsars.size(); ++item) {
        const Pulse& pulse = sky.pulsars[item].pulse;
        checkPulse(s, f, item, pulse, data.band);
        const SweptPulse swept(pulse, data.band);
        const double period = sky.pulsars[item].period / data.band.sampleTime;
        const double sweep = data.band.sweep(pulse.dm);
        const double length = swept.lead() + swept.end() + 1;
        const double shortest = std::max(length / mostOverlapping, sweep / mostInASweep);
        if (period < shortest) {
            s.reject(f.period,
                     fmt::format("is too short for pulses that last {} and sweep for {}; give at "
                                 "least {}, or less DM, width or scattering",
                                 formatFigure(length * data.band.sampleTime, "s"),
                                 formatFigure(sweep * data.band.sampleTime, "s"),
                                 formatFigure(1.001 * shortest * data.band.sampleTime, "s")),
                     item);
        }
        pulses += static_cast<double>(data.samples) / period;
        if (pulses > mostPulses) {
            s.reject(f.period,
                     fmt::format("gives more than {:.0f} pulses in all; lengthen it, or shorten "
                                 "the duration",
                                 mostPulses),
                     item);
        }
    }
}

} // namespace

Sky skyOf(const Scenario& scenario, double startTime) {
    const Fields& f = fields();
    Sky sky{.seed = static_cast<std::uint64_t>(scenario.integer(f.seed))};
    for (std::size_t item = 0; item < scenario.items(burstSection); ++item) {
        sky.bursts.push_back(pulseOf(scenario, f.burst, item, startTime));
    }
    for (std::size_t item = 0; item < scenario.items(pulsarSection); ++item) {
        sky.pulsars.push_back({pulseOf(scenario, f.pulsar, item, startTime),
                               scenario.quantity(f.pulsar.period, item),
                               scenario.quantity(f.pulsar.variation, item),
                               scenario.quantity(f.pulsar.nulling, item)});
    }
    return sky;
}

std::vector<std::string> checkSky(const Scenario& scenario, const Sky& sky,
                                  const SourceInfo& data) {
    checkPulsars(scenario, sky, data);
    std::vector<std::string> warnings;
    for (const TruePulse& burst : listPulses({sky.bursts}, data.band, data.samples)) {
        checkPulse(scenario, fields().burst, burst.item, sky.bursts[burst.item], data.band);
        if (!burst.isWhole) {
            const auto at = [&](double time, double samples) {
                return formatFigure(data.startTime() + time + samples * data.band.sampleTime, "s");
            };
            warnings.push_back(fmt::format(
                "Burst {} lasts from {} to {}, but the data from {} to {}, so they hold less than "
                "its S/N.",
                burst.item + 1, at(burst.time - burst.width / 2, 0),
                at(burst.time + burst.width / 2, data.band.sweep(burst.dm)), at(0, 0),
                at(0, static_cast<double>(data.samples))));
        }
    }
    return warnings;
}

} // namespace cw::burst
