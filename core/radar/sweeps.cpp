#include "core/radar/sweeps.hpp"

#include "core/radar/run/cuts.hpp"
#include "core/radar/run/map_reel.hpp"
#include "core/radar/run/outlook.hpp"

namespace cw::radar {
namespace {

Grid grid(const Scenario& scenario, const PictureReader& /*readPicture*/) {
    const Setup setup(scenario);
    const BurstDesign& burst = setup.design.bursts.front();
    const Axis& rows = burst.hypotheses.front().velocity;
    // Each hypothesis has its own middle.
    return {burst.range, Axis::around(0, rows.step, rows.count)};
}

/// A map's cells follow from the radar, so there is nothing to set.
Grid fixGrid(Scenario& scenario, const Grid& /*wanted*/) {
    return grid(scenario, {});
}

std::optional<cw::Truth> truth(const Scenario& /*scenario*/, const RunResult& result,
                               const PictureReader& /*readPicture*/) {
    if (!result.reel) {
        return std::nullopt;
    }
    const auto& reel = dynamic_cast<const MapReel&>(*result.reel);
    const Setup& setup = reel.setup();
    if (!setup.study) {
        return std::nullopt;
    }
    const MapIndex map = reel.openingMap();
    const Raster& raster = *result.rasters.front();
    cw::Truth truth{std::vector<float>(raster.width() * raster.height()),
                    "",
                    {{"x", "m"},
                     {"y", "m/s"},
                     {"range", "m"},
                     {"velocity", "m/s"},
                     {"acceleration", "m/s2"},
                     {"azimuth", "deg"},
                     {"snr", ""},
                     {"time", "s"}},
                    {}};
    truth.targets.resize(truth.columns.size());
    const double time = setup.design.sensor.middleOf(map.frame, map.burst);
    for (std::size_t target = 0; target < setup.study->targets(); ++target) {
        const Truth state = setup.study->truth(target, time);
        const Marker::Place place = placeOf(setup, map, target);
        const double snr = meanSnrIn(setup, target, map);
        const Cell cell = cellAt(raster, place);
        truth.brightness[cell.doppler * raster.width() + cell.range] += static_cast<float>(snr);
        auto column = truth.targets.begin();
        for (const double value : {place.x, place.y, state.range, state.velocity,
                                   state.acceleration, state.azimuth / degree, snr, time}) {
            (column++)->push_back(value);
        }
    }
    return truth;
}

} // namespace

const SweepSupport& sweepSupport() {
    static const SweepSupport support{
        .leadingFigures = {"detection_probability", "false_alarm_rate", "range_error",
                           "velocity_error", "target.1.snr", "false_reports", "detections",
                           "target.1.detection_probability", "target.1.range", "target.1.velocity",
                           "false_alarms"},
        .grid = grid,
        .fixGrid = fixGrid,
        .truth = truth,
        .rowsShift = true,
        .usualSweep = {"target.1.snr", "6:30:2"}};
    return support;
}

} // namespace cw::radar
