#include "core/burst/view/portrait.hpp"

#include "core/burst/detection/cutout_pass.hpp"
#include "core/burst/view/dedispersed.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cw::burst {
namespace {

Framing framingOf(const SourceInfo& info, const CleanSettings& cleaning, const Candidate& burst) {
    Framing framing(aimAt(burst, info.band), info, cleaning.highestDm);
    framing.centreOn(burst.time);
    return framing;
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

std::string timeText(const Candidate& burst, const Band& band) {
    return fixed(burst.time, band.sampleTime / 2);
}

Description factsOf(const Candidate& burst, const SourceInfo& info) {
    const Band& band = info.band;
    Description facts{{"S/N", fixed(burst.snr, 0.1)},
                      {"DM", dmText(burst, band) + ' ' + dmUnit},
                      {"Width", formatFigure(burst.width, "s")},
                      {"Time", timeText(burst, band) + " s"}};
    if (const auto& start = info.observation.startMjd) {
        facts.emplace_back(
            "MJD", fixed(*start + burst.time / secondsPerDay, band.sampleTime / secondsPerDay));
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

Sheet sheetOf(const Candidate& burst, std::size_t number, const Framing& framing, Cutout cutout) {
    const SourceInfo& info = *framing.source;
    const Dedispersed dedispersed(framing, std::move(cutout));
    const std::string& target = info.observation.target;
    Sheet sheet{fmt::format("Candidate {}{}{}", number, target.empty() ? "" : "  ·  ", target),
                subtitleOf(info, framing),
                factsOf(burst, info),
                {},
                {stepped(dedispersed.series(1), framing.times().step)},
                fmt::format("t{}_dm{}", timeText(burst, info.band), dmText(burst, info.band))};
    if (info.band.channels() > 1) {
        sheet.rasters = {dedispersed.spectrogram(dedispersed.spectrogramInfo({})),
                         dedispersed.plane(framing.boxcar, {})};
        sheet.plots.push_back(stepped(dedispersed.spectrum(framing.boxcar, burst.time),
                                      framing.subbands.frequencies.step));
        sheet.plots.push_back(highestOverDm(*sheet.rasters.back()));
    }
    countTimeFrom(burst.time, sheet);
    return sheet;
}

} // namespace

CutoutRequest portraitRequest(const SourceInfo& info, const CleanSettings& cleaning,
                              const Candidate& burst) {
    return framingOf(info, cleaning, burst).dedispersed();
}

std::shared_ptr<const Raster> closeUp(const Scope& scope, const Candidate& burst,
                                      const Sightings& sightings, const RunContext& context) {
    const Framing framing = framingOf(scope.info(), scope.settings(), burst);
    const std::array request{framing.dedispersed()};
    const Dedispersed dedispersed(
        framing, gatherCutouts(scope.source(), scope.settings(), request, context).front());
    RasterInfo info = dedispersed.spectrogramInfo(sightings);
    info.title = "Dedispersed at DM " + dmText(burst, scope.info().band);
    return dedispersed.spectrogram(std::move(info));
}

std::vector<Sheet> portray(const Scope& scope, std::span<const Candidate> candidates,
                           std::span<const std::size_t> indices, const RunContext& context,
                           std::size_t earlier) {
    std::vector<Framing> framings;
    std::vector<CutoutRequest> requests;
    for (const std::size_t index : indices) {
        if (index >= candidates.size()) {
            throw std::out_of_range("there is no such candidate");
        }
        requests.push_back(
            framings.emplace_back(framingOf(scope.info(), scope.settings(), candidates[index]))
                .dedispersed());
    }
    std::vector<Sheet> sheets(indices.size());
    gatherCutouts(scope.source(), scope.settings(), requests, context,
                  [&](std::size_t i, Cutout cutout) {
                      sheets[i] = sheetOf(candidates[indices[i]], earlier + indices[i] + 1,
                                          framings[i], std::move(cutout));
                  });
    return sheets;
}

} // namespace cw::burst
