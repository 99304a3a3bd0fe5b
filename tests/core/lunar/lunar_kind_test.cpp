#include "core/io/hdf5.hpp"
#include "core/lunar/kind.hpp"
#include "core/run/catalog.hpp"
#include "tests/core/lunar/lunar_runs.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/thread_team.hpp"

using namespace cw;
using namespace cw::test;

namespace {

const Figure& figureOf(const Measurement& target, std::string_view key) {
    const auto found = std::ranges::find(target.figures, key, &Figure::key);
    if (found == target.figures.end()) {
        throw std::logic_error("there is no figure " + std::string(key));
    }
    return *found;
}

void compareWithTheory(const Measurement& target, double crossSection) {
    CW_COMPARE_NEAR(figureOf(target, "level").value, toDecibels(crossSection), 0.2);
    for (const char* key : {"range_width", "azimuth_width"}) {
        const Figure& width = figureOf(target, key);
        CW_COMPARE_NEAR(width.value / width.predicted.value_or(0), 1, 0.03);
    }
    // A tenth of a pixel of the usual grid, which is finer than a resolution cell.
    const Figure& x = figureOf(target, "error_x");
    const Figure& y = figureOf(target, "error_y");
    CW_COMPARE_NEAR(x.value, x.predicted.value_or(0), 0.4);
    CW_COMPARE_NEAR(y.value, y.predicted.value_or(0), 2);
}

Scenario twoPoints(const std::string& more) {
    return smallLunar("scene.surface=blank point.1.along=-403 point.1.across=1210 "
                      "point.2.along=611 point.2.across=-890 point.2.bounce=depolarised "
                      "point.rcs=1e4 " +
                      more);
}

/// Stops once a share of the work is done.
void interrupt(const Scenario& scenario, RunContext context, double share) {
    std::stop_source source;
    context.stop = source.get_token();
    context.onProgress = [&](double done) { return done > share && source.request_stop(); };
    QVERIFY_THROWS_EXCEPTION(Cancelled, lunar::kind().run(scenario, context));
}

/// With 0 where there are no data.
std::vector<Complex> valuesIn(const std::filesystem::path& file, const char* name) {
    const hdf5::Dataset dataset = hdf5::File::open(file).dataset(name);
    std::vector<Complex> values(dataset.shape().at(0) * dataset.shape().at(1));
    dataset.read(dataset.whole(), values);
    std::ranges::replace_if(values, [](Complex value) { return std::isnan(value.real()); }, 0);
    return values;
}

bool wasResumed(const RunResult& result) {
    return std::ranges::count(result.report.figures, "resumed", &Figure::key) > 0;
}

} // namespace

class LunarKindTest : public QObject {
    Q_OBJECT

private slots:
    static void pointsFocusAsTheorySays() {
        for (const auto& backend : backends()) {
            const RunResult result =
                lunar::kind().run(twoPoints("point.2.height=40"), contextFor(backend));
            const std::vector<Measurement>& targets = result.report.targets;
            compareWithTheory(targets.at(0), 1e4);
            compareWithTheory(targets.at(1), 1e4);
            CW_COMPARE_NEAR(targets[0].x, -403, 0.4);
            CW_COMPARE_NEAR(targets[0].y, 1210, 2);
            CW_VERIFY_BELOW(20, std::abs(figureOf(targets[1], "error_y").value));
            CW_COMPARE_NEAR(figureOf(targets[1], "cpr").value, 1, 0.01);
            QCOMPARE(result.measure(-400, 1200).plots.size(), 2U);
        }
    }

    static void pointsOnLolaTerrainFocusWithinATenthOfACell() {
        CW_REQUIRE_DATA();
        // The foot of the Apennines, and the floor of Mare Crisium.
        for (const char* place : {"collect.latitude=19.4 collect.longitude=-3.4",
                                  "collect.latitude=17 collect.longitude=59 receiver.squint=20"}) {
            Scenario scenario = twoPoints(
                std::string(place) + " collect.duration=3 "
                                     "receiver.beam_across=10 image.height=200 image.center_y=0 "
                                     "image.spacing_along=4 "
                                     "image.spacing_across=20");
            applyAssignment(scenario,
                            "terrain.file=" + (dataFolder() / "sar/dem/ldem_4.img").string());
            for (const auto& backend : backends()) {
                const RunResult result = lunar::kind().run(scenario, contextFor(backend));
                for (const Measurement& target : result.report.targets) {
                    compareWithTheory(target, 1e4);
                    CW_COMPARE_NEAR(figureOf(target, "error_x").value, 0, 0.4);
                    CW_COMPARE_NEAR(figureOf(target, "error_y").value, 0, 2);
                }
            }
            const lunar::Collect collect(scenario, lunar::fields().collect);
            CW_VERIFY_BELOW(250, std::abs(length(collect.targets()[0].position) - 1737.4e3));
        }
    }

    static void theMapFillsInFromTheStartOfTheTrack() {
        RunContext context = sarContext();
        std::vector<std::shared_ptr<const Raster>> frames;
        context.onFrame = [&](auto frame) { frames.push_back(std::move(frame)); };
        const RunResult result = lunar::kind().run(smallLunar(), context);
        const auto filled = [](const Raster& raster) {
            return std::ranges::count_if(raster.values(), [](Complex c) { return c != 0.0F; });
        };
        CW_VERIFY_BELOW(4 * filled(*frames.front()), filled(*frames.back()));
        QCOMPARE(frames.back(), result.rasters.front());
        CW_VERIFY_CONTAINS(QString::fromStdString(frames.back()->info().locate(0, 0)),
                           "23.7000° N, 47.4000° W");
        for (const LazyRaster& view : result.views) {
            QCOMPARE(view.make(context)->info().title, view.title);
        }
    }

    static void anInterruptedRunGoesOnUnlessItsScenarioChanged() {
        const Scenario scenario = smallLunar("collect.duration=4 point=1 point.along=-2km "
                                             "point.rcs=1e6 image.spacing_along=4");
        const Scratch folder;
        RunContext context = sarContext();
        context.memory = 16 << 20;
        const RunResult unbroken = lunar::kind().run(scenario, context);
        context.datasets = {folder / "maps.h5"};

        interrupt(scenario, context, 0.7);
        QVERIFY(!std::filesystem::exists(context.datasets[0]));
        const RunResult resumed = lunar::kind().run(scenario, context);
        QVERIFY(wasResumed(resumed));
        QVERIFY(resumed.rasters[0]->values() == unbroken.rasters[0]->values());
        CW_COMPARE_NEAR(resumed.report.targets.at(0).x, unbroken.report.targets.at(0).x, 0.01);
        QCOMPARE(folder.entries(), 1);

        interrupt(scenario, context, 0.7);
        QVERIFY(!wasResumed(lunar::kind().run(with(scenario, "seed=2"), context)));
        QCOMPARE(folder.entries(), 1);
    }

    static void aTeamGivesWhatOneProcessDoesAndGoesOnFromItsStrips() {
        const Scenario scenario = smallLunar("collect.duration=4 point.1.along=-2km "
                                             "point.2.along=2km point.rcs=1e6 image.method=exact");
        const Scratch folder;
        RunContext context = sarContext();
        context.products = {"maps", "images"};
        context.datasets = {folder / "alone.h5"};
        const Report alone = lunar::kind().run(scenario, context).report;
        const auto compareFiles = [&] {
            for (const char* name : {"/maps/s1", "/maps/s4", "/images/v"}) {
                CW_VERIFY_BELOW(relativeError(valuesIn(folder / "team.h5", name),
                                              valuesIn(folder / "alone.h5", name)),
                                1e-3);
            }
            QCOMPARE(folder.entries(), 2);
        };

        context.datasets = {folder / "team.h5"};
        const Report team = runAsTeam(scenario, context, 3).report;
        compareFiles();
        for (const char* key : {"pulses_heard", "clock_drift_ppm", "direct_snr", "mean_power"}) {
            CW_COMPARE_NEAR(figure(team, key), figure(alone, key), 1e-3);
        }
        for (const std::size_t i : {0, 1}) {
            CW_COMPARE_NEAR(figureOf(team.targets.at(i), "level").value,
                            figureOf(alone.targets.at(i), "level").value, 1e-3);
        }

        // Small strips, which end within a part of the team's.
        RunContext tight = context;
        tight.onFrame = [](const auto& /*frame*/) {};
        interrupt(scenario, tight, 0.7);
        const RunResult resumed = runAsTeam(scenario, context, 3);
        QVERIFY(wasResumed(resumed));
        QCOMPARE(figure(resumed.report, "cells_with_data"), figure(alone, "cells_with_data"));
        compareFiles();
    }

    static void refusesWhatCannotBe() {
        const auto check = [](const char* settings) {
            return refusal([&] { lunar::kind().check(smallLunar(settings), {}); });
        };
        CW_VERIFY_CONTAINS(check("map.spacing=125"), "map.spacing: is not a whole number");
        CW_VERIFY_CONTAINS(check("image.spacing_across=0.1 receiver.beam_across=10"),
                           "image.spacing_across");
        CW_VERIFY_CONTAINS(check("image.height=65536"), "image.height");

        const Scratch folder;
        RunContext context = sarContext();
        context.datasets = {folder / "both.tif"};
        context.products = {"maps", "images"};
        CW_VERIFY_CONTAINS(refusal([&] { lunar::kind().run(smallLunar(), context); }),
                           "either the maps or the images");
        QCOMPARE(folder.entries(), 0);
    }

    static void theBenchmarkHasItsStatedSize() {
        const Report report = lunar::kind().check(openInputs({"example:lunar-benchmark"}), {});
        CW_COMPARE_NEAR(4 * figure(report, "image_width"), 600 * 1600, 20e3);
        QCOMPARE(figure(report, "looks"), 125.0);
    }
};

CW_TEST_SUITE(LunarKindTest)
#include "lunar_kind_test.moc"
