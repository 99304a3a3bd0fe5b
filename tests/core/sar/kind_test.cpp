#include "core/run/catalog.hpp"
#include "core/sar/kind.hpp"
#include "tests/core/sar/files/cubes.hpp"
#include "tests/support/sar_runs.hpp"
#include "tests/support/suite.hpp"

#include <QTemporaryDir>

using namespace cw;
using namespace cw::test;

namespace {

Scenario adopted(const std::vector<std::filesystem::path>& files) {
    const std::optional<Scenario> scenario = sar::kind().adopt(files);
    if (!scenario) {
        throw std::runtime_error("the files were not adopted");
    }
    return *scenario;
}

RunResult runInto(const Scenario& scenario, const std::filesystem::path& file,
                  std::vector<std::string> products = {}) {
    RunContext context = sarContext();
    context.datasets = {file};
    context.products = std::move(products);
    return sar::kind().run(scenario, context);
}

/// A straight pass in the local frame, 1 km from `target`.
Cube passBy(Vec3 target) {
    Cube cube = randomCube(32, 64);
    sar::Collection& collection = cube.collection;
    for (std::size_t i = 0; i < collection.txPosition.size(); ++i) {
        collection.txPosition[i] = target + Vec3{-800, static_cast<double>(i % 32) - 16, 600};
    }
    std::copy_n(collection.txPosition.begin(), 64, collection.rxPosition.begin());
    collection.sceneCenter = {};
    return cube;
}

} // namespace

class KindTest : public QObject {
    Q_OBJECT

private slots:
    static void examplesRaiseNoWarning() {
        for (const Example& example : examples()) {
            const Scenario scenario = openInputs({"example:" + std::string(example.name)});
            const Report report = kindOf(scenario).check(scenario, {});
            QVERIFY2(report.warnings.empty(), std::string(example.name).c_str());
        }
    }

    static void theBenchmarkHasItsStatedSize() {
        const Report report = checkSar(openInputs({"example:dsar-benchmark"}));
        QCOMPARE(figure(report, "pairs"), 9.0);
        QCOMPARE(figure(report, "patches"), 50000.0);
        QCOMPARE(figure(report, "cube_size"), 3.0 * 8192 * 19582 * 8);
        CW_COMPARE_NEAR(figure(report, "slant_range"), 750e3, 50);
    }

    static void refusesWhatCannotBe_data() {
        QTest::addColumn<QString>("settings");
        QTest::addColumn<QString>("key");
        const auto row = [](const char* settings, const char* key) {
            QTest::newRow(settings) << settings << key;
        };
        row("satellite.transmits=false", "satellite.transmits");
        row("platform.inclination=20", "scene.latitude");
        row("platform.look_angle=70", "platform.look_angle");
        row("platform.squint=40", "platform.squint");
        row("platform.eccentricity=0.2", "platform.eccentricity");
        row("platform.path=straight formation.shape=helix", "formation.shape");
        row("satellite.offset_up=-700km", "satellite.offset_up");
        row("radar.prf=0.1", "radar.pulses");
        row("satellite=16 radar.pulses=1000000", "radar.pulses");
        row("radar.sample_rate=50MHz", "radar.sample_rate");
        row("radar.carrier=40MHz", "radar.bandwidth");
        row("radar.pulse_length=3ms", "radar.pulse_length");
        row("radar.frequencies=100", "radar.frequencies");
        row("radar.frequencies=500000", "radar.frequencies");
        row("satellite.waveform=gold radar.pulse_length=100ns", "satellite.waveform");
        row("scene.pattern=picture", "scene.picture");
        row("image.spacing=10km image.width=4096", "image.spacing");
    }

    static void refusesWhatCannotBe() {
        QFETCH(const QString, settings);
        QFETCH(const QString, key);
        const Scenario scenario = smallSar(settings.toStdString());
        const auto refusedKey = [&](auto attempt) {
            try {
                attempt(scenario);
            } catch (const FieldError& error) {
                return QString::fromStdString(error.field().key);
            }
            return QString();
        };
        QCOMPARE(refusedKey(checkSar), key);
        QCOMPARE(refusedKey(runSar), key);
    }

    static void warnsOfWhatSpoilsTheImage_data() {
        QTest::addColumn<QString>("settings");
        QTest::addColumn<QString>("words");
        const auto row = [](const char* settings, const char* words) {
            QTest::newRow(words) << settings << words;
        };
        row("radar.prf=500 scene.pattern=random scene.size=900", "aliases");
        row("scene.point.1.x=300 radar.frequencies=640", "wrap around");
        row("scene.point.1.y=3km image.center_y=3km", "half-power beam");
        row("satellite=2 radar.bands=shared", "cannot be separated");
        row("scene.point.1.x=300 image.spacing=0.1", "only part");
    }

    static void warnsOfWhatSpoilsTheImage() {
        QFETCH(const QString, settings);
        QFETCH(const QString, words);
        const Report report = checkSar(smallSar("radar.prf=3500 " + settings.toStdString()));
        QCOMPARE(report.warnings.size(), 1U);
        QVERIFY(QString::fromStdString(report.warnings[0]).contains(words));
    }

    static void onePulseHasNoAzimuthResolutionButStillFocuses() {
        const RunResult result = runSar(smallSar("radar.pulses=1"));
        QVERIFY(std::isnan(figure(result.report, "resolution_y")));
        CW_COMPARE_NEAR(figure(result.report, "peak_level"), 0, 0.02);
    }

    static void bearingsFollowTheFlight() {
        const RunResult result =
            runSar(smallSar("platform.path=straight platform.heading=90 platform.side=left"));
        const std::vector<Bearing> expected{{"north", 1, 0}, {"flight", 0, -1}, {"look", 1, 0}};
        const std::vector<Bearing>& bearings = result.rasters.at(0)->info().bearings;
        QCOMPARE(bearings.size(), 3U);
        for (std::size_t i = 0; i < 3; ++i) {
            QCOMPARE(bearings[i].label, expected[i].label);
            CW_VERIFY_BELOW(
                std::hypot(bearings[i].x - expected[i].x, bearings[i].y - expected[i].y), 1e-4);
        }
    }

    static void aWrittenCubeFocusesToTheSameImage() {
        const QTemporaryDir folder;
        const std::filesystem::path cube = folder.filePath("cube.h5").toStdString();
        const std::string size = "image.width=48 image.height=40";
        const Scenario scenario = with(smallSar("satellite=2 platform.squint=10 scene.point.1.x=9 "
                                                "effects.thermal_noise=true"),
                                       size);
        const auto direct = runSar(scenario).rasters.at(0);
        for (const std::string domain : {"frequency", "time"}) {
            QVERIFY(
                runInto(with(scenario, "export.domain=" + domain), cube, {"cube"}).rasters.empty());
            const auto again = runSar(with(adopted({cube}), size)).rasters.at(0);
            QCOMPARE(again->info().x.values, direct->info().x.values);
            std::vector<Complex> difference = again->values();
            std::ranges::transform(difference, direct->values(), difference.begin(), std::minus());
            CW_VERIFY_BELOW(meanPower(HostRaster(direct->info(), difference)),
                            1e-6 * meanPower(*direct));
        }
    }

    static void recordedSamplesAreCopiedOnlyWhenAskedFor() {
        const QTemporaryDir folder;
        const std::filesystem::path cube = folder.filePath("cube.h5").toStdString();
        const std::filesystem::path out = folder.filePath("out.h5").toStdString();
        runInto(smallSar(), cube);
        const Scenario recorded = with(adopted({cube}), "image.width=8 image.height=8");
        runInto(recorded, out);
        QVERIFY_THROWS_EXCEPTION(InputError, runSar(adopted({out})));
        runInto(recorded, out, {"cube", "pairs"});
        QCOMPARE(figure(checkSar(adopted({out})), "pulses"), 256.0);
        QVERIFY_THROWS_EXCEPTION(InputError, runInto(recorded, out, {"scene"}));
    }

    static void theAutomaticGridSuitsThePlaceThatItShows() {
        const Scratch folder;
        save(passBy({}), folder / "near.h5");
        save(passBy({500e3, 4000e3, 0}), folder / "far.h5");
        const Report near = checkSar(adopted({folder / "near.h5"}));
        const Report far = checkSar(
            with(adopted({folder / "far.h5"}), "image.center_x=500km image.center_y=4000km"));
        for (const char* key : {"pixel_spacing", "image_width", "resolution_x", "resolution_y"}) {
            CW_COMPARE_NEAR(figure(far, key), figure(near, key), 1e-3);
        }
    }

    static void theAutomaticGridLiesBesideARailThroughTheOrigin_data() {
        QTest::addColumn<double>("degrees");
        QTest::addColumn<double>("range");
        QTest::newRow("along y, far") << 0.0 << 11.0;
        QTest::newRow("along x, near") << 90.0 << 1.5;
        QTest::newRow("askew") << 30.0 << 6.0;
    }

    static void theAutomaticGridLiesBesideARailThroughTheOrigin() {
        QFETCH(const double, degrees);
        QFETCH(const double, range);
        const Vec3 side{std::cos(degrees * degree), std::sin(degrees * degree), 0};
        const Vec3 along = cross({0, 0, 1}, side);
        const Vec3 target = range * side + 0.9 * along;
        Cube cube{{.receivers = 1,
                   .transmitters = 1,
                   .pulses = 101,
                   .frequency = {5e9, 10e6, 101},
                   .waveform = std::vector<Complex>(101, 1),
                   .txPosition = {},
                   .rxPosition = {},
                   .referenceDelay = std::vector<double>(101),
                   .sceneCenter = {}},
                  {}};
        sar::Collection& c = cube.collection;
        for (std::size_t q = 0; q < c.pulses; ++q) {
            const Vec3 antenna = c.txPosition.emplace_back(0.01 * static_cast<double>(q) * along);
            for (std::size_t k = 0; k < c.frequency.count; ++k) {
                cube.samples.emplace_back(
                    std::polar(1.0, -2 * twoPi * c.frequency.at(k) * distance(antenna, target) /
                                        speedOfLight));
            }
        }
        c.rxPosition = c.txPosition;
        const Scratch folder;
        save(cube, folder / "rail.h5");
        const Report report = runSar(adopted({folder / "rail.h5"})).report;
        CW_VERIFY_BELOW(distance({figure(report, "peak_x"), figure(report, "peak_y"), 0}, target),
                        0.1);
        CW_COMPARE_NEAR(figure(report, "peak_level"), 0, 2);
        QCOMPARE(report.warnings.size(), 1U);
        CW_VERIFY_CONTAINS(report.warnings[0].c_str(), "lies beside them");
    }

    static void anImageAreaIsCroppedToTheGivenMemory() {
        const Scratch folder;
        Cube cube = passBy({});
        cube.collection.imageArea = {{-50, -50, 0}, {50, 50, 0}};
        save(cube, folder / "a.h5");
        const Scenario scenario = with(adopted({folder / "a.h5"}), "image.spacing=0.02");
        RunContext context = sarContext();
        context.memory = 8 << 20;
        const auto bytesOf = [](const Report& report) {
            return 8 * figure(report, "image_width") * figure(report, "image_height");
        };
        QVERIFY(bytesOf(checkSar(scenario)) > 8 << 20);
        CW_COMPARE_NEAR(bytesOf(sar::kind().run(scenario, context).report), 6 << 20, 1 << 20);
    }

    static void autofocusIsNotExpectedToSimulateAgain() {
        const Scenario once = smallSar("scene.pattern=random scene.patches=1000000");
        const double ratio = checkSar(with(once, "autofocus.method=pga")).cost.coreSeconds /
                             checkSar(once).cost.coreSeconds;
        QVERIFY(ratio > 1 && ratio < 1.5);
    }

    static void anImageThatOverflowsIsNotWritten() {
        const Scratch folder;
        Cube cube = passBy({});
        std::ranges::fill(cube.samples, 1e30F);
        std::ranges::fill(cube.collection.waveform, 1e-20F);
        save(cube, folder / "a.h5");
        CW_VERIFY_CONTAINS(refusal([&] { runInto(adopted({folder / "a.h5"}), folder / "b.h5"); }),
                           "too large for complex64");
        QVERIFY(!exists(folder / "b.h5"));
    }

    static void warnsOfASceneAboveThePixels() {
        const Scratch folder;
        Cube cube = passBy({});
        save(cube, folder / "a.h5");
        QVERIFY(checkSar(adopted({folder / "a.h5"})).warnings.empty());
        cube.collection.sceneCenter.z = 30;
        save(cube, folder / "a.h5");
        CW_VERIFY_CONTAINS(checkSar(adopted({folder / "a.h5"})).warnings.at(0).c_str(),
                           "30 m above");
    }

    // The brightest point and its width are those of the direct sum over the same files.
    static void choosesAGridThatShowsGotcha() {
        CW_REQUIRE_DATA();
        std::vector<std::filesystem::path> files;
        for (const auto& entry : std::filesystem::directory_iterator(dataFolder() / "sar/gotcha")) {
            if (entry.path().extension() == ".mat") {
                files.push_back(entry.path());
            }
        }
        std::ranges::sort(files);
        const Report report = checkSar(adopted(files));
        CW_COMPARE_NEAR(figure(report, "resolution_x"), 0.31, 0.01);
        CW_COMPARE_NEAR(figure(report, "resolution_y"), 0.29, 0.01);
        CW_COMPARE_NEAR(figure(report, "pixel_spacing"), 0.2, 0.03);
        CW_COMPARE_NEAR(figure(report, "image_width") * figure(report, "pixel_spacing"), 146, 3);
        const Report middle =
            runSar(with(adopted(files), "image.width=256 image.height=256")).report;
        CW_COMPARE_NEAR(figure(middle, "peak_x"), -15.6, 0.2);
        CW_COMPARE_NEAR(figure(middle, "peak_y"), 21.6, 0.2);
    }
};

CW_TEST_SUITE(KindTest)
#include "kind_test.moc"
