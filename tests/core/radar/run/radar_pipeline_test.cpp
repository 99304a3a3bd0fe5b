#include "core/run/reel.hpp"
#include "tests/support/radar_runs.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::test;

namespace {

Scenario busy(std::string_view more = {}) {
    return with(smallRadar(threeTargets + std::string("radar.frames=12 radar.frame_period=0.1")),
                more);
}

/// In metres, metres a second and decibels.
double largestDifference(const Listing& a, const Listing& b) {
    double largest = a.rows.size() == b.rows.size() ? 0 : INFINITY;
    for (std::size_t row = 0; row < std::min(a.rows.size(), b.rows.size()); ++row) {
        for (std::size_t column = 0; column < a.columns.size(); ++column) {
            // Where two hypotheses see a target equally well, rounding picks between them.
            if (a.columns[column].key != "hypothesis") {
                largest = std::max(largest, std::abs(a.rows[row][column] - b.rows[row][column]));
            }
        }
    }
    return largest;
}

std::size_t blocksIn(const Scenario& scenario, RunContext context) {
    std::size_t blocks = 0;
    context.onProgress = [&](double /*fraction*/) { ++blocks; };
    radar::kind().run(scenario, context);
    return blocks;
}

/// Just enough for one beam of one frame.
std::size_t leastMemory(const Scenario& scenario, const std::shared_ptr<Backend>& backend) {
    for (std::size_t memory = 1 << 15;; memory += memory / 4) {
        try {
            radar::kind().run(scenario, contextFor(backend, memory));
            return memory;
        } catch (const InputError&) {
            if (memory > 1 << 30) {
                throw;
            }
        }
    }
}

} // namespace

class RadarPipelineTest : public QObject {
    Q_OBJECT

private slots:
    static void findsEachTargetInEachFrame() {
        for (const auto& backend : backends()) {
            const Listing found = radar::kind().run(busy(), contextFor(backend)).found;
            QCOMPARE(found.columns[0].key + found.columns[1].key + found.columns[2].key,
                     "range_mvelocity_m_ssnr_db");
            QCOMPARE(found.rows.size(), 36U);
            const std::vector<double> times = columnOf(found, "time_s");
            for (std::size_t row = 0; row < found.rows.size(); ++row) {
                const std::size_t frame = row / 3;
                const auto [range, velocity, beam] = std::array<std::array<double, 3>, 3>{
                    {{11e3, 100, 0}, {12.2e3, -60, 2}, {11.6e3, 200, 1}}}[row % 3];
                CW_COMPARE_NEAR(times[row], 0.1 * static_cast<double>(frame) + 3.1e-3, 2e-4);
                CW_COMPARE_NEAR(found.rows[row][0], range + velocity * times[row], 5);
                CW_COMPARE_NEAR(found.rows[row][1], velocity, 3);
                QCOMPARE(columnOf(found, "frame")[row], frame + 1);
                QCOMPARE(columnOf(found, "beam")[row], beam + 1);
            }
        }
    }

    static void showsTheStrongestBeamWithTrailsAndTruth() {
        const RunResult result = runRadar(busy());
        const Raster& map = *result.rasters.at(0);
        QCOMPARE(map.info().title, "Range-Doppler map, frame 12 of 12, beam 1 at -3°");
        const Survey peak = map.survey();
        CW_COMPARE_NEAR(map.info().x.values.at(peak.x), 11110, 13);
        CW_COMPARE_NEAR(map.info().y.values.at(peak.y), 100, 9.1);
        const auto found = markersOf(map, Marker::Role::found);
        const auto known = markersOf(map, Marker::Role::known);
        QCOMPARE(found.size(), 3U);
        QCOMPARE(known.size(), 3U);
        for (std::size_t target = 0; target < 3; ++target) {
            CW_COMPARE_NEAR(found[target].place.x, known[target].place.x, 5);
            QCOMPARE(found[target].trail.size(), 11U);
        }
        CW_COMPARE_NEAR(found[1].trail.front().x, 12200, 5);
    }

    static void zeroDecibelsIsTheNoise() {
        CW_COMPARE_NEAR(meanPower(*runRadar(smallRadar("radar.pulses=256")).rasters.at(0)), 1,
                        0.04);
    }

    static void agreesAcrossBackEndsThreadsAndMemory_data() {
        QTest::addColumn<QString>("more");
        QTest::newRow("plain") << "";
        QTest::newRow("staggered") << "radar.prf=5000,5600,6100 clutter.ground=true";
        QTest::newRow("bank")
            << "processing.doppler=bank processing.max_velocity=600 processing.velocity_step=500";
    }

    static void agreesAcrossBackEndsThreadsAndMemory() {
        QFETCH(const QString, more);
        const Scenario scenario = busy("radar.frames=5 " + more.toStdString());
        const RunResult serial =
            radar::kind().run(scenario, contextFor(openBackend(BackendChoice::cpu, 1).backend));
        QVERIFY(serial.found.rows.size() >= 10);
        for (const auto& backend : backends()) {
            const std::size_t least = leastMemory(scenario, backend);
            QVERIFY(blocksIn(scenario, contextFor(backend, least)) >= 15);
            for (const std::size_t memory : {std::size_t{0}, least, 2 * least, 7 * least}) {
                const RunResult result = radar::kind().run(scenario, contextFor(backend, memory));
                CW_VERIFY_BELOW(largestDifference(result.found, serial.found), 0.1);
                QCOMPARE(result.rasters[0]->info().title, serial.rasters[0]->info().title);
                CW_VERIFY_BELOW(
                    relativeError(result.rasters[0]->values(), serial.rasters[0]->values()), 2e-3);
            }
        }
    }

    static void averagesLargeChannelsInParts() {
        // Six beams of 12 MB, which would need over 140 MB at once.
        const Scenario scenario =
            busy("radar.frames=2 radar.frame_period=1 radar.far_range=28km radar.pulses=2048 "
                 "antenna.beams=6 processing.channels=average");
        const Scenario apart = with(scenario, "processing.channels=separate");
        for (const auto& backend : backends()) {
            const RunContext context = contextFor(backend, std::size_t{90} << 20);
            const auto mapOf = [&](const Scenario& one, std::size_t choice) {
                return radar::kind().reel(one)->show({1, {choice}}, context).raster->values();
            };
            const std::vector<Complex> averaged = mapOf(scenario, 0);
            std::vector<Complex> expected(averaged.size());
            for (std::size_t beam = 1; beam <= 6; ++beam) {
                std::ranges::transform(
                    mapOf(apart, beam), expected, expected.begin(),
                    [](Complex value, Complex sum) { return sum + value * value / 6.0F; });
            }
            std::ranges::transform(expected, expected.begin(),
                                   [](Complex power) { return std::sqrt(power); });
            CW_VERIFY_BELOW(relativeError(averaged, expected), 1e-5);
        }
    }

    static void batchesSmallFrames() {
        for (const auto& backend : backends()) {
            CW_VERIFY_BELOW(blocksIn(smallRadar("radar.frames=400"), contextFor(backend)), 40U);
        }
    }

    static void namesTheMemoryThatItNeeds() {
        CW_VERIFY_CONTAINS(
            refusal([] { radar::kind().run(busy(), contextFor(backends().back(), 1000)); }),
            "--memory allows");
    }

    static void showsAFrameAfterTheFirstBlockAndEndsWithItsMap() {
        for (const auto& backend : backends()) {
            RunContext context = contextFor(backend, 4 * leastMemory(busy(), backend));
            std::vector<double> progress;
            std::vector<std::pair<std::size_t, std::shared_ptr<const Raster>>> frames;
            context.onProgress = [&](double fraction) { progress.push_back(fraction); };
            context.onFrame = [&](const auto& map) { frames.emplace_back(progress.size(), map); };
            const RunResult result = radar::kind().run(busy(), context);
            QVERIFY(std::ranges::is_sorted(progress) && progress.size() > 3);
            QCOMPARE(progress.back(), 1);
            QCOMPARE(frames.front().first, 1U);
            QCOMPARE(frames.back().second, result.rasters.at(0));
        }
    }

    static void stopsBetweenBlocksAndLeavesNoFile() {
        for (const auto& backend : backends()) {
            const Scratch folder;
            RunContext context = contextFor(backend, 8 << 20);
            context.datasets = {folder / "a.h5", folder / "a.csv"};
            const std::stop_source stop;
            context.stop = stop.get_token();
            int blocks = 0;
            context.onProgress = [&](double /*fraction*/) {
                ++blocks;
                stop.request_stop();
            };
            QVERIFY_THROWS_EXCEPTION(Cancelled,
                                     radar::kind().run(busy("radar.frames=200"), context));
            QCOMPARE(blocks, 1);
            QCOMPARE(folder.entries(), 0);
        }
    }

    static void measuresNearAClick() {
        const RunResult result =
            runRadar(smallRadar("target.1.range=11km target.1.velocity=90 target.1.snr=35"));
        const Measurement peak = result.measure(11040, 105);
        CW_COMPARE_NEAR(peak.x, 11000, 13);
        CW_COMPARE_NEAR(peak.y, 90, 1);
        CW_COMPARE_NEAR(figure({peak.figures, {}}, "level"),
                        20 * std::log10(result.rasters[0]->peak()), 1e-3);
        CW_COMPARE_NEAR(figure({peak.figures, {}}, "background"), 0, 2.5);
        QCOMPARE(peak.plots.size(), 2U);
        QCOMPARE(result.measure(-1e9, 1e9).title, "Cell below its threshold");
    }
};

CW_TEST_SUITE(RadarPipelineTest)
#include "radar_pipeline_test.moc"
