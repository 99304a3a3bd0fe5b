#include "core/sar/refocus/error_report.hpp"

#include "core/sar/refocus/sightline.hpp"

#include <fmt/format.h>

namespace cw::sar {
namespace {

/// More would hide each other.
constexpr std::size_t mostCurves = 4;

/// A clock's phase as a line and a rest, in radians.
struct ClockFit {
    double offset = 0;
    double rate = 0;
    double noise = 0;

    explicit ClockFit(Phases phases) {
        const Tone line = Doppler(phases.size()).strongest(phasorsOf(phases));
        for (std::size_t q = 0; q < phases.size(); ++q) {
            phases[q] = std::remainder(phases[q] - line.phaseAt(q, phases.size()), twoPi);
        }
        offset = std::arg(line.value);
        rate = line.rate;
        noise = rmsOf(phases);
    }
};

} // namespace

std::size_t ErrorReport::clocksKnown() const {
    return errors_->clocks.isSure ? finder_->clocks().count() : 0;
}

Phases ErrorReport::foundClock(std::size_t clock) const {
    const std::vector<Phases>& found = errors_->clocks.phases;
    return found.empty() ? Phases(source_->collection().pulses) : found[clock];
}

Phases ErrorReport::trueClock(std::size_t clock) const {
    const Simulation* simulation = source_->simulation();
    const std::size_t pulses = source_->collection().pulses;
    // A receiver has its clock's errors with the opposite sign.
    const auto phaseOf = [&](const Station& receiver) {
        return finder_->walk().wavenumber() * speedOfLight * receiver.delay -
               twoPi * receiver.phase;
    };
    Phases phases;
    for (std::size_t q = 0; simulation != nullptr && q < pulses; ++q) {
        phases.push_back(phaseOf(simulation->rx[clock * pulses + q]) - phaseOf(simulation->rx[q]));
    }
    return phases;
}

Phases ErrorReport::truePath(std::size_t pair) const {
    const Simulation* simulation = source_->simulation();
    const Collection& c = source_->collection();
    const Vec3 centre = imageCentre(source_->settings());
    Phases phases;
    for (std::size_t q = 0; simulation != nullptr && q < c.pulses; ++q) {
        const std::size_t tx = pair % c.transmitters * c.pulses + q;
        const std::size_t rx = pair / c.transmitters * c.pulses + q;
        const double longer =
            distance(simulation->tx[tx].position, centre) - distance(c.txPosition[tx], centre) +
            distance(simulation->rx[rx].position, centre) - distance(c.rxPosition[rx], centre);
        phases.push_back(-finder_->walk().wavenumber() * longer);
    }
    removeTrend(phases);
    return phases;
}

std::vector<Figure> ErrorReport::clockFigures() const {
    const std::span<const double> times = pulseTimes(source_->collection(), source_->simulation());
    const double interval =
        times.empty() ? 0 : (times.back() - times.front()) / static_cast<double>(times.size() - 1);
    std::vector<Figure> figures;
    for (std::size_t clock = 1; clock < clocksKnown(); ++clock) {
        const ClockFit found(foundClock(clock));
        const std::optional<ClockFit> truth = source_->simulation() != nullptr
                                                  ? std::optional<ClockFit>(trueClock(clock))
                                                  : std::nullopt;
        const auto add = [&](const char* key, const char* label, double ClockFit::* part,
                             double scale, const char* unit) {
            figures.push_back({fmt::format("satellite_{}_{}", clock + 1, key),
                               fmt::format("Satellite {}: {}", clock + 1, label),
                               found.*part * scale, unit,
                               truth ? std::optional((*truth).*part * scale) : std::nullopt});
        };
        add("phase_offset", "phase offset", &ClockFit::offset, 1 / degree, "deg");
        if (interval > 0) {
            add("clock_drift", "clock drift", &ClockFit::rate,
                1 / (finder_->walk().wavenumber() * speedOfLight * interval), "");
        } else {
            add("phase_rate", "phase gained a pulse", &ClockFit::rate, 1 / degree, "deg");
        }
        add("phase_noise", "phase noise", &ClockFit::noise, 1 / degree, "deg");
    }
    return figures;
}

void ErrorReport::addCurves(Plot& plot, const std::string& name, const Phases& found,
                            const Phases& truth) const {
    const std::span<const double> times = pulseTimes(source_->collection(), source_->simulation());
    plot.x = times.empty() ? PlotAxis{"Pulse", ""} : PlotAxis{"Time", "s"};
    plot.y = {"Phase", "deg"};
    Curve curve{name.empty() ? "Found" : name, {}, {}};
    for (std::size_t q = 0; q < found.size(); ++q) {
        curve.x.push_back(times.empty() ? static_cast<double>(q + 1) : times[q]);
        curve.y.push_back(found[q] / degree);
    }
    plot.curves.push_back(curve);
    if (!truth.empty()) {
        // Whole turns make no difference to the image.
        const std::size_t middle = found.size() / 2;
        const double turns = twoPi * std::round((found[middle] - truth[middle]) / twoPi);
        std::ranges::transform(truth, curve.y.begin(),
                               [turns](double phase) { return (phase + turns) / degree; });
        curve.label = name.empty() ? "True" : name;
        curve.style = Curve::Style::dashed;
        plot.curves.push_back(curve);
    }
}

std::vector<Plot> ErrorReport::plots() const {
    std::vector<Plot> all;
    if (finder_->method() != AutofocusMethod::satellites) {
        const std::span<const std::size_t> own = finder_->clocks().ownEchoes();
        Plot& plot = all.emplace_back(Plot{"Phase error of the path", {}, {}, {}});
        for (const std::size_t pair : own.first(std::min(own.size(), mostCurves))) {
            const std::size_t satellite = finder_->clocks().ofReceiver(pair) + 1;
            addCurves(plot, own.size() > 1 ? fmt::format("Satellite {}", satellite) : "",
                      errors_->ofPath(pair, source_->collection().pulses), truePath(pair));
        }
    }
    for (std::size_t clock = 1; clock < std::min(clocksKnown(), mostCurves + 1); ++clock) {
        Plot& plot = all.emplace_back(
            Plot{fmt::format("Clock of satellite {} against 1", clock + 1), {}, {}, {}});
        addCurves(plot, "", foundClock(clock), trueClock(clock));
    }
    return all;
}

} // namespace cw::sar
