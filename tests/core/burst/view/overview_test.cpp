#include "core/burst/view/overview.hpp"

#include "tests/core/burst/view/scenes.hpp"
#include "tests/support/engine_fixtures.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::burst;
using namespace cw::test;

namespace {

const CleanSettings asRecorded{.clip = false, .findBadChannels = false, .zeroDm = false};

void feed(Overview& overview, const Source& source, Backend& backend, int blockTiles,
          std::int64_t endTile) {
    const int pitch = blockTiles * tileSamples;
    const Buffer<Half> memory =
        backend.allocate<Half>(static_cast<std::size_t>(pitch) * source.info().band.channels());
    const ChannelRows rows{memory.data(), pitch, pitch - tileSamples};
    CleanStream stream(source, asRecorded, backend, 0, endTile, blockTiles);
    while (const int tiles = stream.next(rows)) {
        overview.add(rows, tiles);
    }
}

} // namespace

class OverviewTest : public QObject {
    Q_OBJECT

private slots:
    static void noiseHasUnitDeviationWhateverTheBlocks() {
        const auto source = simulate(lBandSky(20'001));
        for (const auto& backend : backends()) {
            const auto valuesOf = [&](int blockTiles, int endTile) {
                Overview overview(source->info(), 0, 100, *backend);
                feed(overview, *source, *backend, blockTiles, endTile);
                return overview.frame();
            };
            const auto whole = valuesOf(3, 10);
            QCOMPARE(whole->values(), valuesOf(1, 10)->values());
            CW_COMPARE_NEAR(whole->info().x.values.last(), 20, 0.032);
            double power = 0;
            for (const Complex value : whole->values()) {
                power += powerOf(value);
            }
            CW_COMPARE_NEAR(power / static_cast<double>(whole->values().size()), 1, 0.05);
            const auto begun = valuesOf(2, 4);
            CW_COMPARE_NEAR(columnMean(*begun, 1), columnMean(*whole, 1), 0.02);
            QCOMPARE(columnMean(*begun, 9), 0.0);
        }
    }

    static void aShortPeakOutlastsALongColumn() {
        Simulation simulation{evenBand(1.2e9, 1.6e9, 4, 1e-3), 4'000'000};
        simulation.interference = {{.type = Interference::Type::impulse,
                                    .strength = 5,
                                    .frequency = 1.35e9,
                                    .bandwidth = 1e8,
                                    .time = 1234.5,
                                    .width = 0.03}};
        const auto source = simulate(simulation);
        for (const auto& backend : backends()) {
            Overview overview(source->info(), 0, 100, *backend);
            feed(overview, *source, *backend, 64, 1000);
            // Its column of 4096 samples has a mean of only 2.3 deviations.
            const HighestCell highest = highestCell(*overview.frame());
            CW_VERIFY_BELOW(7, highest.value);
            CW_COMPARE_NEAR(highest.x, 1234.5, 2.1);
            CW_COMPARE_NEAR(highest.y, 1.35e9, 1);
        }
    }

    static void showsHitsAndMarksTheStrongestOfEachGroup() {
        const WatchedSource source(lBandSky(100'000), 50'000);
        Overview overview(source.info(), 100, 600, *backends().front());
        overview.add(std::vector<Hit>{
            {9, 290, 30'300, 8}, {21, 300, 30'000, 4}, {6, 500, 60'000, 1}, {12, 900, -40, 1}});
        const HighestCell highest = highestCell(*overview.plane({}));
        QCOMPARE(highest.value, 21.0);
        CW_COMPARE_NEAR(highest.x, 80, 0.13);
        CW_COMPARE_NEAR(highest.y, 300, 2);
        const std::vector<Marker> markers = overview.frame()->info().markers;
        QCOMPARE(markers.size(), 2U);
        QCOMPARE(markers.front().label, "S/N 21.0");
        CW_COMPARE_NEAR(markers.front().place.x, 80, 0.05);
    }

    static void theMainRasterIsTheStrongestBurstOrElseTheWhole() {
        const auto source = simulate(lBandSky(9000, {sharpPulse(3, 200, 4e-3, 25)}));
        for (const auto& backend : backends()) {
            const Overview overview(source->info(), 0, 500, *backend);
            const Scope scope(source, {.highestDm = 500});
            const RunContext context = contextFor(backend);
            QCOMPARE(finishedRasters(overview, scope, {}, context).front()->info().title,
                     std::string(overviewTitle));
            const auto rasters =
                finishedRasters(overview, scope, {{{8, 50, 1, 1e-3}, {25, 200, 3, 4e-3}}}, context);
            QCOMPARE(rasters.size(), 3U);
            CW_VERIFY_BELOW(1, columnMean(*rasters.front(), 3));
            QCOMPARE(rasters[1]->info().markers.size(), 2U);
        }
    }
};

CW_TEST_SUITE(OverviewTest)
#include "overview_test.moc"
