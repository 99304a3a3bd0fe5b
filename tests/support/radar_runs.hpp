#pragma once

#include "core/radar/kind.hpp"
#include "tests/support/engine_fixtures.hpp"
#include "tests/support/sar_runs.hpp"

namespace cw::test {

/// One frame of 32 pulses, from 10 to 13 km in cells of 25 m, with no target. Velocities fold at
/// 288 m/s each way.
inline Scenario smallRadar(std::string_view assignments = {}) {
    return with(with(Scenario(*radar::kind().schema),
                     "radar.pulses=32 radar.near_range=10km radar.far_range=13km target=0"),
                assignments);
}

/// On the GPU where there is one.
inline RunResult runRadar(const Scenario& scenario) {
    return radar::kind().run(scenario, contextFor(backends().back()));
}

/// NaN where there is no such figure, or no prediction.
inline double predicted(const std::vector<Figure>& figures, std::string_view key) {
    const auto found = std::ranges::find(figures, key, &Figure::key);
    return found == figures.end() ? NAN : found->predicted.value_or(NAN);
}

inline std::vector<double> columnOf(const Listing& listing, std::string_view key) {
    const auto column = static_cast<std::size_t>(
        std::ranges::find(listing.columns, key, &Listing::Column::key) - listing.columns.begin());
    std::vector<double> values;
    values.reserve(listing.rows.size());
    for (const std::vector<double>& row : listing.rows) {
        values.push_back(row.at(column));
    }
    return values;
}

inline std::vector<Marker> markersOf(const Raster& raster, Marker::Role role) {
    std::vector<Marker> markers = raster.info().markers;
    std::erase_if(markers, [&](const Marker& marker) { return marker.role != role; });
    return markers;
}

/// Two targets that differ in beam, and a third in between.
inline constexpr const char* threeTargets =
    "target.1.range=11km target.1.velocity=100 target.1.snr=40 target.1.azimuth=-3 "
    "target.2.range=12.2km target.2.velocity=-60 target.2.snr=34 target.2.azimuth=3 "
    "target.3.range=11.6km target.3.velocity=200 target.3.snr=28 "
    "antenna.beams=3 antenna.spacing=3 antenna.beamwidth=3.5 cfar.pfa=1e-9 ";

} // namespace cw::test
