#include "core/burst/sweeps.hpp"

#include "core/burst/detection/cutout_pass.hpp"
#include "core/burst/fields.hpp"
#include "core/burst/live/stream_source.hpp"
#include "core/burst/run/findings.hpp"
#include "core/burst/run/score.hpp"

namespace cw::burst {
namespace {

constexpr int columns = 128;
constexpr int mostRows = 64;

int channelsPerRow(const Band& band) {
    return divideUp(band.channels(), mostRows);
}

/// Each cut-out has a scale of time of its own, so they share only their cells.
Grid gridOf(const Band& band) {
    const auto rows = static_cast<std::size_t>(divideUp(band.channels(), channelsPerRow(band)));
    return {Axis::around(0, 1, columns), {0, 1, rows}};
}

Grid grid(const Scenario& scenario, const PictureReader& /*readPicture*/) {
    return gridOf(Setup(scenario).band());
}

Grid fixGrid(Scenario& scenario, const Grid& /*wanted*/) {
    if (takesPackets(scenario)) {
        scenario.reject(fields().stream.source,
                        "gives spectra that are not kept, so a sweep has no images of them; record "
                        "them as .fil and sweep that, or write only the metrics");
    }
    return grid(scenario, {});
}

/// Around the strongest candidate, or else the strongest pulse put in, or else the middle of the
/// data. The burst is about two columns wide.
CutoutRequest requestOf(const Findings& findings) {
    const SourceInfo& source = findings.setup->info();
    const Band& band = source.band;
    const Candidate burst = findings.strongest();
    const int step = std::max(static_cast<int>(burst.width / band.sampleTime / 2), 1);
    const std::int64_t middle = std::llround((burst.time - source.startTime()) / band.sampleTime);
    return {burst.dm, middle - step / 2 - std::int64_t{step} * (columns / 2), columns, step,
            channelsPerRow(band)};
}

std::shared_ptr<const Raster> image(const RunResult& result, const RunContext& context) {
    const std::shared_ptr<const Findings> findings = findingsOf(result);
    const Setup& setup = *findings->setup;
    const Cutout cutout =
        gatherCutouts(*setup.source, setup.clean, std::array{requestOf(*findings)}, context)
            .front();
    std::vector<Complex> values;
    for (int row = cutout.rows - 1; row >= 0; --row) {
        for (int column = 0; column < columns; ++column) {
            values.emplace_back(cutout.at(row, column));
        }
    }
    const Grid cells = gridOf(setup.band());
    return std::make_shared<HostRaster>(RasterInfo{.title = "Dedispersed",
                                                   .x = {"Column", "", cells.x},
                                                   .y = {"Sub-band", "", cells.y},
                                                   .reference = "σ",
                                                   .bearings = {},
                                                   .hasPhase = false,
                                                   .isLinear = true},
                                        std::move(values));
}

/// The brightness is 1 where a pulse's boxcar lies.
std::optional<Truth> truth(const Scenario& /*scenario*/, const RunResult& result,
                           const PictureReader& /*readPicture*/) {
    const std::shared_ptr<const Findings> findings = findingsOf(result);
    const SourceInfo& source = findings->setup->info();
    const Band& band = source.band;
    const CutoutRequest request = requestOf(*findings);
    const int rows = request.rows(band);
    const double step = request.samplesPerColumn;
    Truth truth{std::vector<float>(static_cast<std::size_t>(rows) * columns),
                "",
                {{"x", ""}, {"snr", ""}, {"dm", "pc/cm3"}, {"time", "s"}, {"width", "s"}},
                {}};
    truth.targets.resize(truth.columns.size());
    for (const Expected& expected : expectedPulses(*findings->setup)) {
        const Candidate& pulse = expected.candidate;
        const double sample = (pulse.time - source.startTime()) / band.sampleTime;
        const double top = (sample - static_cast<double>(request.first) + 0.5) / step - 0.5;
        const double reach = std::max(pulse.width / band.sampleTime / step, 1.0) / 2;
        bool isSeen = false;
        for (int row = 0; row < rows; ++row) {
            const int channel = std::min(row * request.channelsPerRow + request.channelsPerRow / 2,
                                         band.channels() - 1);
            const double centre = top + band.delay(pulse.dm - request.dm, channel) / step;
            for (int column = 0; column < columns; ++column) {
                if (std::abs(column - centre) <= reach) {
                    truth.brightness[(rows - 1 - row) * columns + column] = 1;
                    isSeen = true;
                }
            }
        }
        if (isSeen) {
            auto column = truth.targets.begin();
            for (const double value :
                 {top - columns / 2.0, pulse.snr, pulse.dm, pulse.time, pulse.width}) {
                (column++)->push_back(value);
            }
        }
    }
    return truth;
}

} // namespace

const SweepSupport& sweepSupport() {
    static const SweepSupport support{.leadingFigures = {"completeness", "recovered",
                                                         "target.1.snr", "candidates",
                                                         "highest_snr", "other_candidates"},
                                      .grid = grid,
                                      .fixGrid = fixGrid,
                                      .truth = truth,
                                      .usualSweep = {"burst.1.snr", "5:15:1"},
                                      .image = image};
    return support;
}

} // namespace cw::burst
