#include "core/base/error.hpp"
#include "core/base/random.hpp"
#include "tests/support/direct_image.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using sar::Method;
using test::Setup;

namespace {

constexpr Axis band = Axis::around(9.6e9, 1.5e6, 100);
constexpr Setup orbit{
    .transmitters = 1, .receivers = 1, .pulses = 600, .frequency = band, .patches = 0};
constexpr Setup aircraft{.position = {-4000, 900, 3000},
                         .flight = {0, 100, 0},
                         .baseline = {3000, 2500, -900},
                         .transmitters = 1,
                         .receivers = 1,
                         .pulses = 600,
                         .frequency = band,
                         .patches = 0};

template <class Change>
Setup changed(Setup setup, Change change) {
    change(setup);
    return setup;
}

class Hills final : public sar::Ground {
public:
    Hills(const Surface& surface, double height) : surface_(surface), height_(height) {}

    void place(const Axis& x, const Axis& y, std::span<Vec3> positions) const override {
        for (std::size_t i = 0; i < positions.size(); ++i) {
            const double east = x.at(i % x.count);
            const double north = y.at(i / x.count);
            // With a cliff.
            const double rise =
                std::sin(east / height_) * std::cos(north / height_ / 2) + (east > north ? 0.5 : 0);
            positions[i] = surface_.at(east, north) + height_ * rise * surface_.up();
        }
    }

private:
    Surface surface_;
    double height_;
};

sar::FocusSettings settingsOf(const Setup& setup, double spacing,
                              Method method = Method::factorized) {
    sar::FocusSettings settings{test::gridOf(setup, spacing, 150, 203)};
    settings.method = method;
    return settings;
}

/// On dense random samples, on every target.
void check(const sar::Collection& collection, const sar::FocusSettings& settings,
           std::optional<Method> expected) {
    const std::vector<Complex> samples = test::randomSamples(collection);
    const test::DirectImage direct(collection, samples, settings, 60);
    test::MemoryCube cube(collection, samples);
    test::onEveryTarget([&](const std::shared_ptr<Backend>& backend) {
        const sar::Images images =
            sar::process(test::focusJob(&cube, settings), test::contextFor(backend));
        QCOMPARE(images.method, expected.value_or(images.method));
        CW_VERIFY_BELOW(direct.errorOf(images.sum->values()), settings.tolerance);
    });
}

sar::Collection collectionOf(const Setup& setup) {
    return test::simulationOf(setup).collection;
}

void moveStations(sar::Collection& collection, const std::function<Vec3(std::size_t pulse)>& by) {
    for (auto* positions : {&collection.txPosition, &collection.rxPosition}) {
        for (std::size_t i = 0; i < positions->size(); ++i) {
            (*positions)[i] = (*positions)[i] + by(i % collection.pulses);
        }
    }
}

/// A strip of 240 m, of which a pulse lights a fifth.
sar::Collection stripmap() {
    sar::Collection collection = collectionOf(changed(aircraft, [](Setup& s) {
        s.position.y = 0;
        s.flight.y = 300;
        s.pulses = 1500;
    }));
    collection.beams.assign(collection.pulses, {{0.8, 0, -0.6}, {0, 200, 0}, {30, 0, 40}});
    return collection;
}

} // namespace

class FactorizedTest : public QObject {
    Q_OBJECT

private slots:
    static void matchesTheDirectSum_data() {
        QTest::addColumn<Setup>("setup");
        QTest::addColumn<double>("spacing");
        QTest::newRow("orbit") << orbit << 1.0;
        QTest::newRow("oblique") << changed(orbit, [](Setup& s) {
            s.position = {-370e3, 260e3, 600e3};
            s.flight = {3400, 4900, 0};
        }) << 1.0;
        QTest::newRow("looking along y") << changed(orbit, [](Setup& s) {
            s.position = {0, 440e3, 600e3};
            s.flight = {6000, 0, 0};
        }) << 0.3;
        QTest::newRow("on the ellipsoid, moving in flight") << changed(orbit, [](Setup& s) {
            s.surface = test::earth;
            s.realistic = true;
        }) << 1.5;
        QTest::newRow("coarse pixels") << changed(orbit, [](Setup& s) { s.flight.y = 600; }) << 9.0;
        QTest::newRow("airborne") << aircraft << 0.5;
        QTest::newRow("wide bistatic") << changed(aircraft, [](Setup& s) {
            s.receivers = 2;
            s.pulses = 300;
        }) << 0.5;
        QTest::newRow("circle") << changed(aircraft, [](Setup& s) {
            s.flight = {};
            s.circleDegrees = 360;
            s.pulses = 1500;
        }) << 0.005;
        QTest::newRow("metres away") << changed(aircraft, [](Setup& s) {
            s.position = {-3.5, 0, 0.5};
            s.flight.y = 1.8;
            s.frequency = {8e9, 40e6, 101};
        }) << 0.01;
        QTest::newRow("standing still")
            << changed(aircraft, [](Setup& s) { s.flight = {}; }) << 0.5;
        QTest::newRow("two pulses") << changed(orbit, [](Setup& s) {
            s.flight.y = 3;
            s.pulses = 2;
        }) << 1.0;
        QTest::newRow("three frequencies")
            << changed(orbit, [](Setup& s) { s.frequency.count = 3; }) << 1.0;
    }

    static void matchesTheDirectSum() {
        QFETCH(const Setup, setup);
        QFETCH(const double, spacing);
        check(collectionOf(setup), settingsOf(setup, spacing), Method::factorized);
    }

    static void meetsEachTolerance() {
        sar::FocusSettings settings = settingsOf(orbit, 1);
        for (const double tolerance : {-20, -40, -70, -75}) {
            settings.tolerance = tolerance;
            for (const Method method : {Method::factorized, Method::exact}) {
                settings.method = method;
                check(collectionOf(orbit), settings, method);
            }
        }
    }

    static void takesUnevenPulsesAndGaps() {
        sar::Collection collection = collectionOf(orbit);
        const Random random(1, "timing");
        moveStations(collection, [&](std::size_t pulse) {
            return Vec3{
                0, 9 * random.uniform(pulse) + (pulse > 200 ? 200 : 0) + (pulse > 400 ? 5000 : 0),
                0};
        });
        check(collection, settingsOf(orbit, 1), Method::factorized);
    }

    static void followsATrackThatSways() {
        sar::Collection collection = collectionOf(aircraft);
        moveStations(collection, [](std::size_t pulse) {
            const auto time = static_cast<double>(pulse);
            return Vec3{0.5 * std::sin(time / 70), 0, 0.2 * std::cos(time / 45)};
        });
        check(collection, settingsOf(aircraft, 0.5), Method::factorized);
    }

    static void givesWayOnARoughTrack() {
        sar::Collection collection = collectionOf(aircraft);
        const Random random(1, "jitter");
        moveStations(collection,
                     [&](std::size_t pulse) { return Vec3{0, 0, 0.05 * random.uniform(pulse)}; });
        check(collection, settingsOf(aircraft, 0.5), Method::exact);
    }

    static void survivesOneWildPosition() {
        for (const double leap : {0.01, 0.3, 2.0, 300.0}) {
            sar::Collection collection = collectionOf(aircraft);
            moveStations(collection,
                         [&](std::size_t pulse) { return Vec3{0, 0, pulse == 77 ? leap : 0}; });
            check(collection, settingsOf(aircraft, 0.5), std::nullopt);
        }
    }

    static void keepsABrightCornerWithinTheTolerance() {
        const Setup setup = changed(orbit, [](Setup& s) { s.pulses = 2000; });
        sar::Simulation simulation = test::simulationOf(setup);
        sar::FocusSettings settings{test::gridOf(setup, 1, 128, 512)};
        settings.tolerance = -75;
        simulation.scene = {{settings.positionAt(settings.grid.x.start, settings.grid.y.start)},
                            {1}};
        const RunContext context = test::contextFor(test::backends().back());
        const auto exact =
            sar::process(test::focusJob(&simulation, settings), context).sum->values();
        settings.method = Method::automatic;
        settings.tolerance = -60;
        const sar::Images images = sar::process(test::focusJob(&simulation, settings), context);
        QCOMPARE(images.method, Method::factorized);
        CW_VERIFY_BELOW(test::relativeError(images.sum->values(), exact), 1e-3);
    }

    static void focusesOntoAnyGround() {
        for (const Method method : {Method::exact, Method::factorized}) {
            for (const Setup& setup :
                 {changed(orbit, [](Setup& s) { s.surface = test::moon; }), aircraft}) {
                sar::FocusSettings settings = settingsOf(setup, 0.5, method);
                settings.ground = std::make_shared<Hills>(setup.surface, 20);
                check(collectionOf(setup), settings, method);
            }
        }
    }

    static void drapesFromAnyDistance_data() {
        QTest::addColumn<Setup>("setup");
        QTest::addColumn<double>("spacing");
        QTest::newRow("pixels of many bins") << Setup{.pulses = 3} << 25.0;
        QTest::newRow("a continent") << Setup{.pulses = 3, .surface = test::earth} << 512.0;
        QTest::newRow("antenna in the image") << Setup{.position = {-0.5, 0, 1e-4},
                                                       .flight = {0, 1.8, 0},
                                                       .baseline = {0, 0.1, 0},
                                                       .frequency = {8e9, 10e6, 401}}
                                              << 0.02;
        QTest::newRow("all round")
            << Setup{.position = {-7000, 0, 7000}, .flight = {}, .circleDegrees = 360} << 0.4;
    }

    static void drapesFromAnyDistance() {
        QFETCH(const Setup, setup);
        QFETCH(const double, spacing);
        // Beams without edges, which tiles do not take.
        sar::Collection collection = collectionOf(setup);
        collection.beams.assign(collection.rxPosition.size(), {-setup.surface.up(), {}, {}});
        check(collection, settingsOf(setup, spacing, Method::exact), Method::exact);
    }

    static void weighsPulsesByTheirBeams() {
        for (const Method method : {Method::exact, Method::factorized}) {
            sar::FocusSettings settings = settingsOf(aircraft, 0.4, method);
            settings.grid.y = Axis::around(0, 0.4, 600);
            check(stripmap(), settings, method);
        }
    }

    static void dependsOnMemoryAndFramesOnlyByRounding() {
        const sar::Collection collection = stripmap();
        test::MemoryCube cube(collection, test::randomSamples(collection));
        const sar::Job job = test::focusJob(&cube, settingsOf(aircraft, 0.4));
        const auto whole =
            sar::process(job, test::contextFor(test::backends().front())).sum->values();
        for (const auto& backend : test::backends()) {
            RunContext context = test::contextFor(backend, 1200 << 10);
            std::vector<double> progress;
            int frames = 0;
            context.onProgress = [&](double done) { progress.push_back(done); };
            context.onFrame = [&](const auto&) { ++frames; };
            const std::vector<Complex> image = sar::process(job, context).sum->values();
            CW_VERIFY_BELOW(test::relativeError(image, whole), 1e-4);
            QVERIFY(std::ranges::is_sorted(progress));
            QCOMPARE(progress.back(), 1);
            QVERIFY(frames > 1);
        }
    }

    static void showsALargeImageCoarselyFirst() {
        sar::Simulation simulation = test::simulationOf(changed(orbit, [](Setup& s) {
            s.frequency = Axis::around(9.6e9, 2e3, 400);
            s.flight.y = 20;
        }));
        sar::FocusSettings settings{test::gridOf(orbit, 1, 4000, 4000)};
        settings.method = Method::factorized;
        const Vec3 point{900, 0, 0};
        simulation.scene = {{point}, {1}};
        RunContext context = test::contextFor(openBackend(BackendChoice::cpu, 1).backend);
        std::stop_source stop;
        context.stop = stop.get_token();
        std::shared_ptr<const Raster> first;
        context.onFrame = [&](const auto& frame) {
            first = frame;
            stop.request_stop();
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled,
                                 sar::process(test::focusJob(&simulation, settings), context));
        QVERIFY(first && first->width() <= 1024);
        const Axis& x = first->info().x.values;
        CW_COMPARE_NEAR(x.last() - x.start, 4000, 2 * x.step);
        CW_COMPARE_NEAR(x.at(first->survey().x), point.x, x.step);
        CW_COMPARE_NEAR(first->peak(), 1, 0.01);
    }

    static void correctsAndProbesPartOfTheAperture() {
        const Setup setup = changed(aircraft, [](Setup& s) {
            s.receivers = 2;
            s.baseline = {1, 2, 0};
        });
        const sar::Collection collection = collectionOf(setup);
        const std::vector<Complex> samples = test::randomSamples(collection);
        sar::FocusSettings settings = settingsOf(setup, 0.5);
        settings.pulses = {100, 300};
        // The same by other means: samples that are turned, and cleared outside those pulses.
        std::vector<Complex> turned(samples.size());
        for (std::size_t look = 0; look < 2 * setup.pulses; ++look) {
            settings.corrections.push_back(std::sqrt(look));
            const std::size_t pulse = look % setup.pulses;
            for (std::size_t i = look * band.count;
                 i < (look + 1) * band.count && pulse >= 100 && pulse < 400; ++i) {
                turned[i] = samples[i] * Complex(std::polar(2.0, std::sqrt(look)));
            }
        }
        const test::DirectImage direct(collection, turned, settings, 30);
        const std::vector<Vec3> points{{3, -20, 0}, {-30, 11, 4}};
        test::MemoryCube cube(collection, samples);
        for (const auto& backend : test::backends()) {
            for (const Method method : {Method::exact, Method::factorized}) {
                settings.method = method;
                CW_VERIFY_BELOW(direct.errorOf(sar::process(test::focusJob(&cube, settings),
                                                            test::contextFor(backend))
                                                   .sum->values()),
                                -60);
            }
            const std::vector<Complex> values = sar::probe(test::focusJob(&cube, settings), points,
                                                           test::contextFor(backend, 200 << 10));
            QCOMPARE(values.size(), points.size() * 2 * 300);
            std::array<bench::Exact, 2> sums;
            for (std::size_t i = 0; i < values.size(); ++i) {
                sums.at(i % 2) += values[i];
            }
            for (std::size_t i = 0; i < 2; ++i) {
                CW_VERIFY_BELOW(
                    std::abs(sums.at(i) / bench::directPixel(collection, turned, points[i]) - 1.0),
                    1e-3);
            }
        }
    }
};

CW_TEST_SUITE(FactorizedTest)
#include "factorized_test.moc"
