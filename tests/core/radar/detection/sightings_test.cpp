#include "core/base/random.hpp"
#include "core/io/npy.hpp"
#include "tests/support/closed_form_radar.hpp"
#include "tests/support/engine_fixtures.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::radar;
using namespace cw::test;

namespace {

using Radar = ClosedFormRadar;

const std::map<QString, Radar>& radars() {
    static const std::map<QString, Radar> all{
        {"short chirp", Radar::chirp(20, 0.8)},
        {"chirp", Radar::chirp(120, 0.83)},
        {"critical chirp", Radar::chirp(64, 1)},
        {"chirp from 0 Hz", Radar::chirp(100, 0.8, 0.4)},
        {"falling chirp", Radar::chirp(100, -0.5)},
        {"long chirp", Radar::chirp(500, 0.8)},
        {"dechirped", Radar::dechirped()},
        {"dechirped and real", Radar::dechirped(true)},
        {"code, Barker", Radar::code(CodeFamily::barker, 13, 1)},
        {"code, oversampled Barker", Radar::code(CodeFamily::barker, 13, 2.5)},
        {"code, Gold", Radar::code(CodeFamily::gold, 63, 2)},
        {"code, Frank", Radar::code(CodeFamily::frank, 36, 2)}};
    return all;
}

void addRadars(bool codes) {
    QTest::addColumn<QString>("name");
    for (const auto& [name, radar] : radars()) {
        if (codes || !name.startsWith("code")) {
            QTest::newRow(qPrintable(name)) << name;
        }
    }
}

/// With so few false alarms that any report is a target or a sidelobe.
Radar quiet(const QString& name, std::vector<std::string> settings = {}) {
    Radar radar = radars().at(name);
    radar.settings = std::move(settings);
    radar.settings.emplace_back("cfar.pfa=1e-9");
    return radar;
}

/// In columns and rows of the first map.
PointEcho echoAt(const Design& design, double column, double row, double snr) {
    const BurstDesign& burst = design.bursts[0];
    return {column * burst.range.step, row * burst.hypotheses[0].velocity.step, snr};
}

std::ptrdiff_t countNear(const std::vector<Detection>& found, const PointEcho& place,
                         const PointEcho& tolerance) {
    return std::ranges::count_if(found, [&](const Detection& d) {
        return std::abs(d.range - place.range) < tolerance.range &&
               std::abs(d.velocity - place.velocity) < tolerance.velocity;
    });
}

/// The file holds [sweep][antenna][sample], as signed counts that were stored unsigned.
std::vector<Complex> measuredFrame() {
    const SampleFile file = openNpy(dataFolder() / "radar/doppler_example_1.npy");
    std::vector<Complex> samples(file.count());
    for (std::size_t row = 0; row < std::size_t{128} * 8; ++row) {
        file.read(row * 128, std::span(samples).subspan((row % 8 * 128 + row / 8) * 128, 128));
    }
    for (Complex& value : samples) {
        value -= Complex(value.real() >= 32768 ? 65536 : 0, value.imag() >= 32768 ? 65536 : 0);
    }
    return samples;
}

} // namespace

class SightingsTest : public QObject {
    Q_OBJECT

private slots:
    static void reportsNoSidelobe_data() { addRadars(true); }

    static void reportsNoSidelobe() {
        QFETCH(const QString, name);
        const Random random(1, "targets");
        std::uint64_t draw = 0;
        for (const char* setting : {"cfar.method=cell-averaging", "cfar.method=ordered-statistic",
                                    "processing.doppler=bank"}) {
            Radar radar = quiet(name, {setting});
            const Design design = radar.design();
            const BurstDesign& burst = design.bursts[0];
            const double cellInABurst = burst.range.step * radar.sensor.prfs[0] / burst.plan.pulses;
            for (const double snr : {25, 45, 70, 100}) {
                for (const double migration : {0.001, 3.0}) {
                    radar.seed = snr == 70 ? 0 : draw + 1;
                    const double range = (0.3 + 0.4 * random.uniform(++draw)) * burst.range.last();
                    const PointEcho echo{
                        range, (2 * random.uniform(++draw) - 1) * migration * cellInABurst, snr};
                    radar.dopplerWithinPulse = burst.plan.usesBank();
                    if (radar.dopplerWithinPulse &&
                        std::abs(echo.velocity) > design.search.maxVelocity) {
                        continue;
                    }
                    for (const auto& backend : backends()) {
                        const std::size_t count = radar.detect(design, *backend, {echo}).size();
                        QVERIFY2(count == 1,
                                 qPrintable(QStringLiteral("%1 reports with %2 at %3 dB and %4 m/s")
                                                .arg(count)
                                                .arg(setting)
                                                .arg(snr)
                                                .arg(echo.velocity)));
                    }
                }
            }
        }
    }

    static void interpolatesWithinTheCell_data() { addRadars(false); }

    static void interpolatesWithinTheCell() {
        QFETCH(const QString, name);
        Radar radar = quiet(name);
        radar.dopplerWithinPulse = true;
        const Design design = radar.design();
        const BurstDesign& burst = design.bursts[0];
        const double half = 0.5 * burst.plan.dopplers;
        const PointEcho cell = echoAt(design, 1, 1, 0);
        for (const auto& [column, row] :
             std::vector<std::pair<double, double>>{{40, 0},
                                                    {40.5, 3.5},
                                                    {31.2, half - 0.7},
                                                    {35.85, -half - 0.3},
                                                    {burst.plan.ranges - 3.4, -6.1}}) {
            const PointEcho echo = echoAt(design, column, row, 55);
            for (const auto& backend : backends()) {
                const std::vector<Detection> found = radar.detect(design, *backend, {echo});
                QCOMPARE(found.size(), 1U);
                CW_COMPARE_NEAR(found[0].range, echo.range, 0.03 * cell.range);
                CW_COMPARE_NEAR(found[0].velocity, echo.velocity, 0.03 * cell.velocity);
            }
        }
    }

    static void interpolatesWithoutWindowsAndBehindACanceller() {
        for (const auto& settings : std::vector<std::vector<std::string>>{
                 {"processing.range_window=none", "processing.doppler_window=none"},
                 {"processing.mti=three-pulse"},
                 {"processing.doppler_oversampling=4"}}) {
            Radar radar = quiet("dechirped", settings);
            radar.settings.emplace_back("processing.stop_and_hop=true");
            const Design design = radar.design();
            const PointEcho cell = echoAt(design, 1, 1, 0);
            for (const double part : {0.0, 0.1, 0.3, 0.5, 0.8}) {
                const PointEcho echo = echoAt(design, 40 + part, 3 - part, 90);
                for (const auto& backend : backends()) {
                    const std::vector<Detection> found = radar.detect(design, *backend, {echo});
                    QCOMPARE(found.size(), 1U);
                    QCOMPARE(countNear(found, echo, {0.03 * cell.range, 0.03 * cell.velocity}), 1);
                }
            }
        }
    }

    static void readsCompressedSamplesOfAnyBandwidth() {
        for (const double oversampling : {1.25, 2.0, 4.0}) {
            Radar radar = Radar::pulsed(400, [=](double t) {
                return std::complex<double>(sinc((t - 200) / oversampling));
            });
            radar.sensor.samples = 480;
            const std::vector<PointEcho> echo{{40.4 * 15, 5, 70}};
            const std::vector<Complex> samples = radar.samples(0, echo);
            radar.sensor.pulse.clear();
            radar.settings = {"cfar.pfa=1e-9"};
            const Design design = radar.design();
            for (const auto& backend : backends()) {
                const ProcessedBurst processed(design.bursts[0].plan, *backend, samples);
                const std::vector<Sighting> found =
                    findSightings(design, {}, processed.chain, processed.crossings);
                QCOMPARE(found.size(), 1U);
                CW_COMPARE_NEAR(found[0].range / 15, 240.4, 0.06);
                CW_COMPARE_NEAR(toDecibels(found[0].power), 70 - toDecibels(1.5 * oversampling),
                                0.6);
            }
        }
    }

    static void measuresTheSnrOfTheory() {
        for (const QString name : {"chirp", "dechirped", "dechirped and real"}) {
            Radar radar = quiet(name);
            radar.sensor.channels = 2;
            const Design design = radar.design();
            const double windows = toDecibels((name == "chirp" ? 1.3628 : 1.5) * 1.5);
            for (const double snr : {35, 60, 80, 100}) {
                for (const auto& backend : backends()) {
                    const std::vector<Detection> found =
                        radar.detect(design, *backend, {echoAt(design, 30.4, 4.45, snr)});
                    QCOMPARE(found.size(), 1U);
                    CW_COMPARE_NEAR(found[0].snr, snr - windows, 0.5);
                }
            }
        }
    }

    static void keepsANeighbour_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<double>("columns");
        QTest::addColumn<double>("rows");
        QTest::addColumn<double>("weaker");
        QTest::newRow("equal, in range") << "chirp" << 3.2 << 0.0 << 0.0;
        QTest::newRow("equal, in Doppler") << "chirp" << 0.0 << 2.8 << 0.0;
        QTest::newRow("equal, dechirped") << "dechirped" << 2.8 << 0.0 << 0.0;
        QTest::newRow("above range sidelobes") << "long chirp" << 9.0 << 0.0 << 30.0;
        QTest::newRow("above Doppler sidelobes") << "chirp" << 0.0 << 9.0 << 40.0;
        QTest::newRow("diagonal") << "dechirped" << 6.0 << 6.0 << 55.0;
        QTest::newRow("above a code's sidelobes") << "code, Barker" << 5.0 << 0.0 << 8.0;
        QTest::newRow("beside a code's sidelobes") << "code, Barker" << 4.0 << -10.0 << 45.0;
    }

    static void keepsANeighbour() {
        QFETCH(const QString, name);
        QFETCH(const double, columns);
        QFETCH(const double, rows);
        QFETCH(const double, weaker);
        const Radar radar = quiet(name);
        const Design design = radar.design();
        // The shifts change the phase between the two.
        for (const double shift : {0.0, 0.01013, 0.02031, 0.4}) {
            const std::vector<PointEcho> echoes{
                echoAt(design, 60.2, 2.3, 80),
                echoAt(design, 60.2 + columns + shift, 2.3 + rows, 80 - weaker)};
            for (const auto& backend : backends()) {
                const std::vector<Detection> found = radar.detect(design, *backend, echoes);
                QCOMPARE(found.size(), 2U);
                QCOMPARE(countNear(found, echoes[1], echoAt(design, 1, 0.5, 0)), 1);
            }
        }
    }

    static void losesAMaskedNeighbourWithoutTheSecondLook() {
        for (const bool again : {false, true}) {
            const Radar radar = quiet(
                "chirp", {again ? "processing.second_look=true" : "processing.second_look=false",
                          "cfar.method=cell-averaging"});
            const Design design = radar.design();
            for (const auto& backend : backends()) {
                QCOMPARE(radar
                             .detect(design, *backend,
                                     {echoAt(design, 60, 2, 50), echoAt(design, 68, 2, 25)})
                             .size(),
                         again ? 2U : 1U);
            }
        }
    }

    static void reportsNothingOfAnEchoThatEndsAfterTheSamples() {
        const Radar radar = quiet("chirp", {"cfar.method=ordered-statistic"});
        const Design design = radar.design();
        for (const double beyond : {10.3, 40.0, 70.6}) {
            const PointEcho echo = echoAt(design, design.bursts[0].plan.ranges + beyond, 5.2, 80);
            for (const auto& backend : backends()) {
                QVERIFY(!ProcessedBurst(design.bursts[0].plan, *backend,
                                        radar.samples(0, std::span(&echo, 1)))
                             .crossings.empty());
                QCOMPARE(radar.detect(design, *backend, {echo}).size(), 0U);
            }
        }
    }

    static void findsTheTargetsOfAMeasuredFrame() {
        CW_REQUIRE_DATA();
        const Radar radar{{.carrier = 77.4201e9,
                           .sampleRate = 2.5e6,
                           .prfs = {1 / 184e-6},
                           .channels = 8,
                           .pulses = 128,
                           .samples = 128,
                           .slope = 60e12}};
        const Design design = radar.design();
        const auto bins = [](double range, double doppler) {
            return PointEcho{range * 0.048794, doppler * 0.082207};
        };
        for (const auto& backend : backends()) {
            const ProcessedBurst processed(design.bursts[0].plan, *backend, measuredFrame());
            const std::vector<Detection> found =
                resolveFrame(design, findSightings(design, {.channels = 8}, processed.chain,
                                                   processed.crossings));
            for (const PointEcho& listed :
                 {bins(60, 7), bins(61, -6), bins(60, -10), bins(107, 0), bins(1, 0)}) {
                QCOMPARE(countNear(found, listed, bins(0.5, 0.5)), 1);
                QCOMPARE(countNear(found, listed, bins(1.5, 1.5)), 1);
            }
            // The rest stand still, or are the movers' parts and multipath, but for a few faint
            // ones.
            std::vector<Detection> others = found;
            std::erase_if(others, [&](const Detection& d) {
                return countNear({d}, bins(64, 0), bins(64, 0.1)) +
                           countNear({d}, bins(69, 0), bins(11, 12.5)) >
                       0;
            });
            CW_VERIFY_BELOW(others.size(), 6U);
            QVERIFY(others.empty() || others.front().snr < 12);
            CW_VERIFY_BELOW(found.size(), 45U);
        }
    }
};

CW_TEST_SUITE(SightingsTest)
#include "sightings_test.moc"
