#include "core/sar/model/timing.hpp"

#include "core/geometry/beam.hpp"
#include "core/sar/fields.hpp"
#include "core/sar/model/constellation.hpp"
#include "core/sar/model/radar.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>

namespace cw::sar {
namespace {

constexpr std::size_t looksPerBand = 100;
constexpr double mostRanks = 10;

/// Whether an event that recurs at the pulse rate, from `firstRank` intervals after `origin` on,
/// overlaps an echo. Both last as long as a pulse.
bool meets(const Timing& timing, Span delays, double origin, double firstRank) {
    const double earliest = (delays.minimum - origin - timing.pulseLength) * timing.prf;
    const double latest = (delays.maximum - origin + timing.pulseLength) * timing.prf;
    return std::max(firstRank, std::floor(earliest) + 1) < latest;
}

Axis looksWithin(Span look) {
    return {look.minimum, (look.maximum - look.minimum) / (looksPerBand - 1), looksPerBand};
}

/// A band for each rank k: the rates f with |delay - origin - k / f| below the pulse's length.
void addBands(Plot& plot, const char* label, const Timing& timing, const TimingRange& range,
              double origin, double firstRank) {
    const Axis looks = looksWithin(range.look);
    const auto lagAt = [&](double look) { return timing.delayAt(look * degree) - origin; };
    const double length = timing.pulseLength;
    const double first =
        std::max(firstRank, std::ceil((lagAt(looks.start) - length) * range.prf.minimum));
    const double last = std::min((lagAt(looks.last()) + length) * range.prf.maximum, first + 200);
    // An empty band keeps the colour and the legend's entry where there are none.
    plot.curves.push_back({label, {}, {}, Curve::Style::band});
    for (auto rank = std::lround(first); static_cast<double>(rank) <= last; ++rank) {
        Curve& band = plot.curves.emplace_back(Curve{label, {}, {}, Curve::Style::band});
        for (std::size_t i = 0; i < looks.count; ++i) {
            const auto k = static_cast<double>(rank);
            const double lag = lagAt(looks.at(i));
            const double top = lag > length ? k / (lag - length) : HUGE_VAL;
            // Where rank 0 is lost, so is every rate.
            const bool shows = firstRank == 0 ? (rank == 0) == (lag <= length) : lag > -length;
            band.x.push_back(looks.at(i));
            band.y.push_back(shows ? k / (lag + length) : NAN);
            band.upper.push_back(shows ? std::min(top, std::max(band.y[i], 2 * range.prf.maximum))
                                       : NAN);
        }
    }
}

/// The closest rate, to four digits, at which the echoes are clear.
std::optional<double> clearRate(Timing timing, Span delays) {
    const double step = std::pow(10.0, std::floor(std::log10(timing.prf)) - 3);
    const double own = std::round(timing.prf / step);
    for (int offset = 1; offset < own / 2; offset = offset > 0 ? -offset : 1 - offset) {
        timing.prf = (own + offset) * step;
        if (!timing.meetsTransmit(delays) && !timing.meetsNadir(delays)) {
            return timing.prf;
        }
    }
    return std::nullopt;
}

} // namespace

double Timing::delayAt(double lookAngle) const {
    return 2 * rangeAt(lookAngle) / speedOfLight;
}

bool Timing::meetsTransmit(Span delays) const {
    return meets(*this, delays, 0, 0);
}

// Compression parts an echo from the nadir echo of its own pulse.
bool Timing::meetsNadir(Span delays) const {
    return meets(*this, delays, nadirDelay, 1);
}

double Timing::clearShare() const {
    constexpr int steps = 1000;
    int clear = 0;
    for (int i = 0; i < steps; ++i) {
        const double delay = delayAt(look + beamwidth * ((i + 0.5) / steps - 0.5));
        clear += meetsTransmit({delay, delay}) || meetsNadir({delay, delay}) ? 0 : 1;
    }
    return static_cast<double>(clear) / steps;
}

Timing timingOf(const Scenario& scenario, const Constellation& constellation, double pulseLength) {
    const Fields& f = fields();
    const Motion motion = constellation.reference();
    const Vec3 sight = constellation.target() - motion.position;
    const double below = -dot(sight, motion.up);
    const double aside = length(perpendicular(sight, motion.up));
    // Aircraft fly over the plane that touches the ground at the scene.
    const bool isFlat = scenario.applies(f.platform.height);
    const double curvature = isFlat ? 0 : 1 / length(constellation.target());
    const double sag = curvature * aside * aside /
                       (1 + std::sqrt(std::max(0.0, 1 - std::pow(curvature * aside, 2))));
    const double nadir = isFlat ? below : toGeodetic(wgs84, motion.position).height;
    const double wavelength = speedOfLight / scenario.quantity(f.radar.carrier);
    return {{below - sag, curvature},
            2 * nadir / speedOfLight,
            pulseLength,
            scenario.quantity(f.radar.prf),
            std::atan2(aside, below),
            beamwidthOf(scenario.quantity(f.antenna.height) / wavelength)};
}

Timing timingOf(const Scenario& scenario) {
    const Constellation constellation(scenario);
    const double range = distance(constellation.reference().position, constellation.target());
    return timingOf(scenario, constellation, Radar(scenario, range, 0).longestPulse());
}

TimingRange timingRange(const Timing& timing) {
    const double rank = timing.delayAt(timing.look) * timing.prf;
    const double rates = timing.prf * std::min(0.4, mostRanks / 2.5 / rank);
    const Field& field = fields().platform.lookAngle;
    const double look = timing.look / degree;
    const double least = std::min(look, field.minimum);
    const double most = std::max(look, std::min(field.maximum, timing.horizon() / degree));
    const auto around = [&](double half) {
        return Span{std::max(least, look - half), std::min(most, look + half)};
    };
    const auto ranksAcross = [&](Span span) {
        return (timing.delayAt(span.maximum * degree) - timing.delayAt(span.minimum * degree)) *
               timing.prf;
    };
    double half = std::clamp(0.6 * timing.beamwidth / degree, 10.0, 45.0);
    while (ranksAcross(around(half)) > mostRanks && half > 1e-3) {
        half *= 0.8;
    }
    return {around(half), {timing.prf - rates, timing.prf + rates}};
}

Plot timingPlot(const Timing& timing, const TimingRange& range) {
    Plot plot{"", {"Look angle", "deg"}, {"Pulse rate", "Hz"}, {}};
    addBands(plot, "Transmit pulse", timing, range, 0, 0);
    addBands(plot, "Nadir echo", timing, range, timing.nadirDelay, 1);
    const double near = std::max(0.0, timing.look - timing.beamwidth / 2);
    const double far = std::min(timing.horizon(), timing.look + timing.beamwidth / 2);
    plot.curves.push_back(
        {"Swath", {near / degree, far / degree}, {timing.prf, timing.prf}, Curve::Style::markers});
    return plot;
}

std::vector<std::string>
timingWarnings(const Timing& timing, std::span<const double> referenceDelays, double delaySpread) {
    const auto [least, most] = std::ranges::minmax(referenceDelays);
    const Span delays{least - delaySpread / 2, most + delaySpread / 2};
    const auto mend = [&] {
        const auto rate = clearRate(timing, delays);
        return rate ? "set radar.prf to " + formatFigure(*rate, "Hz") + ", the nearest clear rate"
                    : std::string("lower radar.prf, or shrink the pulse or the scene");
    };
    std::vector<std::string> warnings;
    if (delays.minimum < timing.pulseLength) {
        warnings.push_back(fmt::format(
            "The first echoes return after {}, while their pulse is still being sent, so a real "
            "radar would lose part of them; shorten radar.pulse_length.",
            formatFigure(std::max(0.0, delays.minimum), "s")));
    } else if (timing.meetsTransmit(delays)) {
        warnings.push_back(fmt::format("The scene's echoes meet a transmit pulse, so a real radar "
                                       "would lose part of them; {}.",
                                       mend()));
    }
    if (timing.meetsNadir(delays)) {
        warnings.push_back(fmt::format("The scene's echoes meet the nadir echo, which a real image "
                                       "would show as a bright line; {}.",
                                       mend()));
    }
    return warnings;
}

} // namespace cw::sar
