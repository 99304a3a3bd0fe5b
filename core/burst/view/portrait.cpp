#include "core/burst/view/portrait.hpp"

#include "core/burst/detection/cutout_pass.hpp"
#include "core/burst/view/dedispersed.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cw::burst {
namespace {

Framing framingOf(const Scope& scope, const Candidate& burst) {
    const Band& band = scope.info().band;
    Framing framing(aimAt(burst, band), scope.info(), scope.settings().highestDm);
    framing.centreOn(burst.time);
    return framing;
}

Dedispersed gather(const Scope& scope, const Framing& framing, const RunContext& context) {
    const std::array request{framing.dedispersed()};
    return {framing,
            std::move(gatherCutouts(scope.source(), scope.settings(), request, context).front())};
}

/// With the decimals that tell values `step` apart.
std::string fixed(double value, double step) {
    return fmt::format("{:.{}f}", value,
                       static_cast<int>(std::clamp(std::ceil(-std::log10(step)), 0.0, 10.0)));
}

/// A digit finer than the change of DM that smears the burst by its own width.
std::string dmText(const Candidate& burst, const Band& band) {
    const double smearing = std::max(burst.width / band.sampleTime, 1.0) / band.sweep(1);
    return fixed(burst.dm, std::min(smearing / 10, 0.1));
}

Description factsOf(const Candidate& burst, const SourceInfo& info) {
    constexpr double day = 86400;
    const Band& band = info.band;
    Description facts{{"S/N", fixed(burst.snr, 0.1)},
                      {"DM", dmText(burst, band) + ' ' + dmUnit},
                      {"Width", formatFigure(burst.width, "s")},
                      {"Time", fixed(burst.time, band.sampleTime / 2) + " s"}};
    if (const auto& start = info.observation.startMjd) {
        facts.emplace_back("MJD", fixed(*start + burst.time / day, band.sampleTime / day));
    }
    return facts;
}

std::string subtitleOf(const SourceInfo& info, const Framing& framing) {
    const Band& band = info.band;
    std::string text;
    if (!info.observation.telescope.empty()) {
        text = info.observation.telescope + "  ·  ";
    }
    text += "Cells of " + formatFigure(framing.times().step, "s");
    if (band.channels() > 1) {
        text += fmt::format(" × {}  ·  Times at {:.7g} MHz",
                            formatFigure(framing.subbands.frequencies.step, "Hz"),
                            band.frequencies.front() / 1e6);
    }
    return text;
}

/// Draws each value across its whole cell.
Plot stepped(Plot plot, double step) {
    Curve steps;
    const Curve& values = plot.curves.front();
    for (std::size_t i = 0; i < values.x.size(); ++i) {
        steps.x.insert(steps.x.end(), {values.x[i] - step / 2, values.x[i] + step / 2});
        steps.y.insert(steps.y.end(), 2, values.y[i]);
    }
    plot.curves = {steps};
    return plot;
}

/// The highest S/N of each row.
Plot dmCurveOf(const Raster& plane) {
    const std::vector<Complex> values = plane.values();
    Curve curve;
    for (std::size_t row = 0; row < plane.height(); ++row) {
        const auto cells = std::span(values).subspan(row * plane.width(), plane.width());
        curve.x.push_back(plane.info().y.values.at(row));
        curve.y.push_back(std::ranges::max(cells, {}, [](Complex z) { return z.real(); }).real());
    }
    return {"S/N over DM", {dmLabel, dmUnit}, {"S/N", ""}, {curve}};
}

/// Milliseconds read better than the last digits of a long time.
void countTimeFrom(double time, Sheet& sheet) {
    constexpr const char* label = "Time from the burst";
    for (std::shared_ptr<const Raster>& raster : sheet.rasters) {
        RasterInfo info = raster->info();
        info.x.label = label;
        info.x.values.start -= time;
        raster = std::make_shared<HostRaster>(std::move(info), raster->values());
    }
    Plot& profile = sheet.plots.front();
    profile.x.label = label;
    for (double& x : profile.curves.front().x) {
        x -= time;
    }
}

} // namespace

std::shared_ptr<const Raster> closeUp(const Scope& scope, const Candidate& burst,
                                      const Sightings& sightings, const RunContext& context) {
    const Framing framing = framingOf(scope, burst);
    const Dedispersed dedispersed = gather(scope, framing, context);
    RasterInfo info = dedispersed.spectrogramInfo(sightings);
    info.title = "Dedispersed at DM " + dmText(burst, scope.info().band);
    return dedispersed.spectrogram(std::move(info));
}

Sheet portray(const Scope& scope, const Candidate& burst, const std::string& name,
              const RunContext& context) {
    const SourceInfo& info = scope.info();
    const Framing framing = framingOf(scope, burst);
    const Dedispersed dedispersed = gather(scope, framing, context);
    const std::string& target = info.observation.target;
    Sheet sheet{target.empty() ? name : name + " in " + target,
                subtitleOf(info, framing),
                factsOf(burst, info),
                {},
                {stepped(dedispersed.series(1), framing.times().step)}};
    if (info.band.channels() > 1) {
        sheet.rasters = {dedispersed.spectrogram(dedispersed.spectrogramInfo({})),
                         dedispersed.plane(framing.boxcar, {})};
        sheet.plots.push_back(stepped(dedispersed.spectrum(framing.boxcar, burst.time),
                                      framing.subbands.frequencies.step));
        sheet.plots.push_back(dmCurveOf(*sheet.rasters.back()));
    }
    countTimeFrom(burst.time, sheet);
    return sheet;
}

} // namespace cw::burst
