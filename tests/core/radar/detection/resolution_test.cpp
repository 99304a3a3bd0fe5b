#include "core/base/random.hpp"
#include "tests/support/closed_form_radar.hpp"
#include "tests/support/engine_fixtures.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::radar;
using namespace cw::test;

namespace {

/// Its ranges fold at about 7 km, and its velocities at about 320 m/s.
ClosedFormRadar staggered(std::vector<double> prfs) {
    ClosedFormRadar radar = ClosedFormRadar::chirp(32, 0.8);
    radar.sensor.prfs = std::move(prfs);
    radar.sensor.samples = 430;
    radar.dopplerWithinPulse = true;
    radar.settings = {"cfar.pfa=1e-8"};
    return radar;
}

ClosedFormRadar fan() {
    ClosedFormRadar radar = ClosedFormRadar::chirp(20, 0.8);
    radar.sensor.channels = 7;
    for (int beam = -3; beam <= 3; ++beam) {
        radar.sensor.beamAzimuths.push_back(2 * beam * degree);
    }
    radar.settings = {"cfar.pfa=1e-9"};
    return radar;
}

bool matches(const Detection& found, const PointEcho& echo, double velocityTolerance) {
    return std::abs(found.range - echo.range) < 8 &&
           std::abs(found.velocity - echo.velocity) < velocityTolerance;
}

std::size_t burstsThatShow(const Design& design, const PointEcho& echo) {
    std::size_t count = 0;
    for (std::size_t burst = 0; burst < design.bursts.size(); ++burst) {
        count += appearanceOf(design, burst, {echo.range, echo.velocity}).onMap ? 1 : 0;
    }
    return count;
}

} // namespace

class ResolutionTest : public QObject {
    Q_OBJECT

private slots:
    static void unfoldsADozenTargets_data() {
        QTest::addColumn<std::vector<double>>("prfs");
        QTest::newRow("two rates") << std::vector{20e3, 22.5e3};
        QTest::newRow("three rates") << std::vector{20e3, 21.3e3, 23.1e3};
        QTest::newRow("five rates") << std::vector{20e3, 20.7e3, 21.3e3, 22.3e3, 23.1e3};
    }

    static void unfoldsADozenTargets() {
        QFETCH(const std::vector<double>, prfs);
        ClosedFormRadar radar = staggered(prfs);
        const Design design = radar.design();
        for (const auto& backend : backends()) {
            std::ptrdiff_t right = 0;
            std::ptrdiff_t reports = 0;
            for (radar.seed = 1; radar.seed <= 8; ++radar.seed) {
                const Random random(radar.seed, "targets");
                std::vector<PointEcho> echoes;
                for (std::uint64_t i = 0; echoes.size() < 12; i += 3) {
                    const PointEcho echo{45e3 * random.uniform(i),
                                         2000 * (random.uniform(i + 1) - 0.5),
                                         22 + 10 * random.uniform(i + 2)};
                    if (burstsThatShow(design, echo) >= design.search.minBursts) {
                        echoes.push_back(echo);
                    }
                }
                const std::vector<Detection> found = radar.detect(design, *backend, echoes);
                reports += std::ssize(found);
                right += std::ranges::count_if(echoes, [&](const PointEcho& echo) {
                    return std::ranges::any_of(
                        found, [&](const Detection& d) { return matches(d, echo, 4); });
                });
            }
            qInfo("%td of 96 found, with %td ghosts", right, reports - right);
            QVERIFY(right >= 90);
            QVERIFY(reports - right <= 3);
        }
    }

    static void unfoldsTheBanksVelocity() {
        ClosedFormRadar radar = staggered({2000, 2130, 2310});
        radar.settings.insert(radar.settings.end(),
                              {"processing.doppler=bank", "processing.max_velocity=3000",
                               "processing.max_acceleration=150"});
        const Design design = radar.design();
        const std::vector<PointEcho> echoes{
            {2000, 2700, 30, 120}, {4000, -1234, 26, -50}, {5200, 7, 40}};
        for (const auto& backend : backends()) {
            const std::vector<Detection> found = radar.detect(design, *backend, echoes);
            QCOMPARE(found.size(), 3U);
            QVERIFY(matches(found[0], echoes[2], 0.3));
            QVERIFY(matches(found[1], echoes[0], 0.3));
            QVERIFY(matches(found[2], echoes[1], 0.3));
            CW_COMPARE_NEAR(found[1].acceleration, 120, 10);
        }
    }

    static void unfoldsDechirpedVelocities() {
        ClosedFormRadar radar = ClosedFormRadar::dechirped();
        radar.sensor.prfs = {10e3, 12e3};
        radar.dopplerWithinPulse = true;
        const Design design = radar.design();
        for (const auto& backend : backends()) {
            const std::vector<Detection> found = radar.detect(design, *backend, {{20, -43.2, 40}});
            QCOMPARE(found.size(), 1U);
            CW_COMPARE_NEAR(found[0].range, 20, 0.02);
            CW_COMPARE_NEAR(found[0].velocity, -43.2, 0.02);
        }
    }

    static void needsAsManyBurstsAsAsked() {
        ClosedFormRadar radar = staggered({20e3, 21.3e3, 23.1e3});
        const std::vector<Sighting> sightings{
            {.burst = 0, .range = 3000, .power = 1e3, .background = 1},
            {.burst = 2, .range = 3000, .power = 1e3, .background = 1},
            {.burst = 1, .range = 777, .velocity = 50, .power = 1e2, .background = 1}};
        for (const std::size_t bursts : {1U, 2U, 3U}) {
            radar.settings = {"processing.min_bursts=" + std::to_string(bursts)};
            QCOMPARE(resolveFrame(radar.design(), sightings).size(), 3 - bursts);
        }
    }

    static void sortsOutThousandsOfSightings() {
        ClosedFormRadar radar = staggered({1000, 1130, 1310});
        radar.sensor.samples = 7600;
        radar.sensor.pulses = 64;
        radar.settings = {"processing.max_velocity=100", "processing.max_range=400e3"};
        const Design design = radar.design();
        const Random random(1, "targets");
        const double middle = 0.5 * radar.sensor.timeOf(0, 2, 63);
        std::vector<PointEcho> echoes;
        std::vector<Sighting> sightings;
        for (std::uint64_t i = 0; echoes.size() < 1000; i += 2) {
            const PointEcho echo{400e3 * random.uniform(i), 200 * (random.uniform(i + 1) - 0.5)};
            if (burstsThatShow(design, echo) < 3) {
                continue;
            }
            echoes.push_back(echo);
            for (std::size_t burst = 0; burst < 3; ++burst) {
                const double time = radar.sensor.middleOf(0, burst) - middle;
                const Appearance seen =
                    appearanceOf(design, burst, {echo.range + echo.velocity * time, echo.velocity});
                sightings.push_back({.burst = burst,
                                     .range = seen.range,
                                     .velocity = seen.velocity,
                                     .power = 300,
                                     .background = 1});
            }
        }
        const std::vector<Detection> found = resolveFrame(design, sightings);
        QCOMPARE(found.size(), 1000U);
        for (const PointEcho& echo : echoes) {
            QVERIFY(std::ranges::any_of(
                found, [&](const Detection& d) { return matches(d, echo, 0.01); }));
        }
    }

    static void interpolatesAzimuthAndReportsNoOtherBeam() {
        const ClosedFormRadar radar = fan();
        const Design design = radar.design();
        for (const double snr : {35, 60, 100}) {
            for (const double azimuth : {0.0, 0.5, -1.0, 2.7, -5.6}) {
                for (const auto& backend : backends()) {
                    const std::vector<Detection> found =
                        radar.detect(design, *backend, {{1500, 5, snr, 0, azimuth * degree}});
                    QCOMPARE(found.size(), 1U);
                    CW_COMPARE_NEAR(found[0].azimuth / degree, azimuth, 0.15);
                }
            }
        }
    }

    static void partsTargetsThatOnlyAzimuthResolves() {
        const ClosedFormRadar radar = fan();
        for (const auto& backend : backends()) {
            const std::vector<Detection> found =
                radar.detect(radar.design(), *backend,
                             {{1500, 5, 50, 0, -4 * degree}, {1500, 5, 45, 0, 2.4 * degree}});
            QCOMPARE(found.size(), 2U);
            CW_COMPARE_NEAR(found[0].azimuth / degree, -4, 0.3);
            CW_COMPARE_NEAR(found[1].azimuth / degree, 2.4, 0.3);
        }
    }

    static void joinsAntennasThatShareAView() {
        ClosedFormRadar radar = fan();
        radar.sensor.beamAzimuths.clear();
        for (const std::string channels : {"auto", "separate"}) {
            radar.settings = {"cfar.pfa=1e-9", "processing.channels=" + channels};
            const Design design = radar.design();
            QCOMPARE(design.beams(), channels == "auto" ? 1U : 7U);
            for (const auto& backend : backends()) {
                const std::vector<Detection> found =
                    radar.detect(design, *backend, {{1500, 5, 30}});
                QCOMPARE(found.size(), 1U);
                QVERIFY(std::isnan(found[0].azimuth));
            }
        }
    }
};

CW_TEST_SUITE(ResolutionTest)
#include "resolution_test.moc"
