#include "core/radar/run/map_reel.hpp"

#include "tests/support/radar_runs.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::test;

namespace {

Scenario busy(std::string_view more = {}) {
    return with(smallRadar(threeTargets + std::string("radar.frames=8 radar.frame_period=0.1")),
                more);
}

/// Counts the blocks that a source's feeds fill.
class Counted final : public radar::Source {
public:
    explicit Counted(std::shared_ptr<const Source> source) : source_(std::move(source)) {}

    [[nodiscard]] const radar::Sensor& sensor() const override { return source_->sensor(); }
    [[nodiscard]] std::size_t bytesPerStream() const override { return source_->bytesPerStream(); }
    [[nodiscard]] std::unique_ptr<radar::Feed> open(Backend& backend) const override {
        ++feeds;
        return std::make_unique<Feed>(source_->open(backend), fills);
    }

    mutable int feeds = 0;
    mutable int fills = 0;

private:
    struct Feed final : radar::Feed {
        Feed(std::unique_ptr<radar::Feed> inner, int& count)
            : feed(std::move(inner)), fills(&count) {}
        void fill(const radar::Block& block, Complex* samples) override {
            ++*fills;
            feed->fill(block, samples);
        }

        std::unique_ptr<radar::Feed> feed;
        int* fills;
    };

    std::shared_ptr<const Source> source_;
};

std::size_t longestTrail(const Still& still) {
    std::size_t longest = 0;
    for (const Marker& marker : still.raster->info().markers) {
        longest = std::max(longest, marker.trail.size());
    }
    return longest;
}

} // namespace

class MapReelTest : public QObject {
    Q_OBJECT

private slots:
    static void equalsTheRunInAnyOrder() {
        const Scenario scenario = busy("radar.prf=5000,5600,6100");
        for (const auto& backend : backends()) {
            const RunContext context = contextFor(backend);
            const RunResult result = radar::kind().run(scenario, context);
            const std::vector<double> ranges = columnOf(result.found, "range_m");
            QCOMPARE(ranges.size(), 24U);
            for (const auto& reel : {result.reel, radar::kind().reel(scenario)}) {
                QCOMPARE(reel->times(), (Axis{0, 0.1, 8}));
                for (const std::size_t frame : {5, 0, 7, 2}) {
                    const Still still = reel->show({frame}, context);
                    QCOMPARE(still.found.rows.size(), 3U);
                    for (std::size_t row = 0; row < 3; ++row) {
                        CW_COMPARE_NEAR(still.found.rows[row][0], ranges[3 * frame + row], 0.01);
                    }
                }
                const Still opening = reel->show({7}, context);
                QCOMPARE(opening.raster->info().title, result.rasters[0]->info().title);
                CW_VERIFY_BELOW(
                    relativeError(opening.raster->values(), result.rasters[0]->values()), 1e-5);
            }
        }
    }

    static void offersEachChoiceThatThereIs() {
        QVERIFY(radar::kind().reel(smallRadar())->selectors().empty());
        const auto reel =
            radar::kind().reel(busy("radar.prf=5000,5600 processing.doppler=bank "
                                    "processing.max_velocity=600 processing.velocity_step=500"));
        const std::vector<Selector> selectors = reel->selectors();
        QCOMPARE(selectors.size(), 3U);
        QCOMPARE(selectors[0].options, (std::vector<std::string>{"Strongest", "Beam 1 at -3°",
                                                                 "Beam 2 at 0°", "Beam 3 at 3°"}));
        QCOMPARE(selectors[1].options, (std::vector<std::string>{"5 kHz", "5.6 kHz"}));
        const RunContext context = contextFor(backends().back());
        QCOMPARE(reel->show({1, {3, 1, 1}}, context).raster->info().title,
                 "Range-Doppler map, frame 2 of 8, beam 3 at 3°, 5.6 kHz, " +
                     selectors[2].options.at(1));
        QCOMPARE(reel->show({99, {9, 9, 99}}, context).raster->info().title,
                 reel->show({7}, context).raster->info().title);
    }

    static void followsTheStrongestFindOrTheCursor() {
        const auto reel = radar::kind().reel(busy());
        const RunContext context = contextFor(backends().back());
        const Still first = reel->show({}, context);
        CW_COMPARE_NEAR(first.cursor.x, 11000, 5);
        QVERIFY(first.raster->info().title.ends_with("beam 1 at -3°"));
        QVERIFY(reel->show({0, {}, first.places.at(1)}, context)
                    .raster->info()
                    .title.ends_with("beam 3 at 3°"));
        CW_COMPARE_NEAR(reel->show({0, {3}}, context).cursor.x, 12200, 5);
    }

    static void staysWithATargetThatFluctuates() {
        const RunContext context = contextFor(backends().back());
        const RunResult result = radar::kind().run(
            smallRadar(
                "radar.frames=80 antenna.beams=3 antenna.spacing=3 target=2 "
                "target.1.range=11km target.1.azimuth=-3 target.1.snr=36 target.1.swerling=1 "
                "target.2.range=12km target.2.azimuth=3 target.2.snr=27"),
            context);
        int outshone = 0;
        for (std::size_t frame = 16; frame < 80; ++frame) {
            const Still still = result.reel->show({frame}, context);
            if (still.places.size() == 2) {
                outshone += still.places[0].x > 11500 ? 1 : 0;
                QVERIFY(still.raster->info().title.ends_with("beam 1 at -3°"));
                QVERIFY(still.cursor.x < 11500);
            }
        }
        QVERIFY(outshone > 0);
    }

    static void staysInTheBeamOfATargetThatFades() {
        const RunContext context = contextFor(backends().back());
        const RunResult result = radar::kind().run(
            smallRadar("radar.frames=40 antenna.beams=3 antenna.spacing=3 target.1.range=11km "
                       "target.1.azimuth=3 target.1.snr=22 target.1.swerling=1"),
            context);
        int misses = 0;
        for (std::size_t frame = 8; frame < 40; ++frame) {
            const Still still = result.reel->show({frame}, context);
            misses += still.places.empty() ? 1 : 0;
            QVERIFY(still.raster->info().title.ends_with("beam 3 at 3°"));
        }
        QVERIFY(misses > 0);
    }

    static void theCutsCrossTheirThresholdsOnlyAtTheTarget() {
        for (const auto& backend : backends()) {
            for (const char* method : {"cell-averaging", "ordered-statistic"}) {
                const Scenario scenario =
                    smallRadar("target.1.range=11km target.1.velocity=90 target.1.snr=24 "
                               "cfar.method=" +
                               std::string(method));
                const Still still = radar::kind().reel(scenario)->show({}, contextFor(backend));
                for (const auto& [cut, centre, lobe] :
                     {std::tuple{still.cuts.at(0), 11e3, 40}, {still.cuts.at(1), 90, 20}}) {
                    const Curve& level = cut.curves.at(0);
                    const Curve& threshold = cut.curves.at(1);
                    QCOMPARE(threshold.style, Curve::Style::dashed);
                    int above = 0;
                    for (std::size_t i = 0; i < level.x.size(); ++i) {
                        above += level.y[i] > threshold.y[i] ? 1 : 0;
                        QVERIFY(level.y[i] < threshold.y[i] ||
                                std::abs(level.x[i] - centre) < lobe);
                    }
                    QVERIFY(above > 0);
                    // Noise of a known power would need 11.4 dB.
                    CW_COMPARE_NEAR(threshold.y.back(), 12, 3);
                }
            }
        }
    }

    static void trailsKnowTheFramesShown() {
        const RunContext context = contextFor(backends().back());
        const auto reel = radar::kind().reel(busy());
        QCOMPARE(longestTrail(reel->show({6}, context)), 0U);
        std::ignore = reel->show({1}, context);
        std::ignore = reel->show({4}, context);
        QCOMPARE(longestTrail(reel->show({6}, context)), 2U);
        QCOMPARE(longestTrail(runRadar(busy()).reel->show({6}, context)), 6U);
    }

    static void aTrailFollowsAFoldedTargetAndBreaksAtTheEdge() {
        const RunResult result = runRadar(
            smallRadar("radar.frames=10 radar.frame_period=0.2 cfar.pfa=1e-9 target.1.snr=35 "
                       "target.1.range=10.5km target.1.velocity=840 target.1.acceleration=25"));
        const Marker marker = markersOf(*result.rasters[0], Marker::Role::found).at(0);
        QCOMPARE(marker.trail.size(), 10U);
        QCOMPARE(
            std::ranges::count_if(marker.trail, [](auto place) { return std::isnan(place.x); }), 1);
        CW_COMPARE_NEAR(marker.trail.front().x, 10500, 10);
    }

    static void keepsItsMapsUntilTwoOtherReelsAreShown() {
        for (const auto& backend : backends()) {
            const RunContext context = contextFor(backend);
            auto setup = std::make_shared<radar::Setup>(busy("radar.prf=5000,5600"));
            const auto counted = std::make_shared<Counted>(setup->source);
            setup->source = counted;
            const radar::MapReel reel(setup);
            for (const Cue& cue : {Cue{3}, {3, {2, 1}}, {3, {1, 0}, {{12e3, 0}}}}) {
                std::ignore = reel.show(cue, context);
            }
            QCOMPARE(counted->fills, 2);
            std::ignore = reel.show({4}, context);
            QCOMPARE(counted->feeds, 1);

            const long holders = backend.use_count();
            const std::array others{radar::kind().reel(busy()), radar::kind().reel(busy())};
            for (const auto& other : others) {
                std::ignore = other->show({}, context);
            }
            QCOMPARE(backend.use_count(), holders + 1);
            // A frame that it knows needs only the burst that is shown.
            QCOMPARE(reel.show({3}, context).found.rows.size(), 3U);
            QCOMPARE(counted->fills, 5);
        }
    }

    static void recoversFromAStop() {
        RunContext context = contextFor(backends().back());
        const auto reel = radar::kind().reel(busy());
        const std::stop_source stop;
        stop.request_stop();
        context.stop = stop.get_token();
        QVERIFY_THROWS_EXCEPTION(Cancelled, std::ignore = reel->show({2}, context));
        context.stop = {};
        QCOMPARE(reel->show({2}, context).found.rows.size(), 3U);
    }
};

CW_TEST_SUITE(MapReelTest)
#include "map_reel_test.moc"
