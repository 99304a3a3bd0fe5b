#include "core/sar/model/timing.hpp"

#include "core/base/numbers.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/sar_runs.hpp"
#include "tests/support/suite.hpp"

#include <QRegularExpression>

using namespace cw;
using namespace cw::sar;
using namespace cw::test;

namespace {

/// From 600 km above a sphere of 6371 km, at 30 deg, the range is
/// 6971 cos 30 - sqrt(6371² - 6971² sin² 30) = 704.059 km. Its echo takes 4696.98 us, which is
/// 694.21 us more than the nadir's.
Timing worked(double prf) {
    return {{600e3, 1 / 6371e3}, 4002.769e-6, 20e-6, prf, 30 * degree, 2 * degree};
}

constexpr Span centre{4696.98e-6, 4696.98e-6};

bool isInBand(const Plot& plot, std::string_view label, std::size_t look, double prf) {
    return std::ranges::any_of(plot.curves, [&](const Curve& band) {
        return band.label == label && !band.x.empty() && prf > band.y[look] &&
               prf < band.upper[look];
    });
}

QString timingWarningsOf(const Scenario& scenario) {
    QStringList all;
    for (const std::string& warning : checkSar(scenario).warnings) {
        all << QString::fromStdString(warning);
    }
    return all.filter("a real ").join('\n');
}

} // namespace

class TimingTest : public QObject {
    Q_OBJECT

private slots:
    static void delaysFollowTheSphere() {
        const Timing timing = worked(3000);
        CW_COMPARE_NEAR(timing.delayAt(30 * degree), 4696.98e-6, 0.01e-6);
        CW_COMPARE_NEAR(timing.delayAt(0), 4002.769e-6, 0.01e-6);
        CW_COMPARE_NEAR(timing.horizon() / degree, 66.054, 0.001);
        // sqrt(6971² - 6371²)
        CW_COMPARE_NEAR(timing.delayAt(80 * degree) * speedOfLight / 2, 2829.346e3, 1);
    }

    /// Pulse 16 blocks 16 / (4696.98 ± 20 us) = 3392.0 to 3421.0 Hz, and the second nadir echo
    /// 2 / (694.21 ± 20 us) = 2800.3 to 2966.4 Hz.
    static void bandsHaveTheWorkedEdges() {
        for (const auto& [prf, lost] :
             {std::pair(3391.8, false), {3392.2, true}, {3420.8, true}, {3421.2, false}}) {
            QCOMPARE(worked(prf).meetsTransmit(centre), lost);
        }
        for (const auto& [prf, lost] :
             {std::pair(2800.1, false), {2800.5, true}, {2966.2, true}, {2966.6, false}}) {
            QCOMPARE(worked(prf).meetsNadir(centre), lost);
        }
    }

    /// At 3500 Hz the pulses leave 16 / f + 20 us = 4591.43 us to 17 / f - 20 us = 4837.14 us free.
    static void aWideSceneReachesTheNextPulse() {
        QVERIFY(!worked(3500).meetsTransmit({4592e-6, 4837e-6}));
        QVERIFY(worked(3500).meetsTransmit({4591e-6, 4700e-6}));
        QVERIFY(worked(3500).meetsTransmit({4700e-6, 4838e-6}));
    }

    /// The beam's echoes take 4644.2 to 4752.6 us, and 40 us of them are lost at 3406.5 Hz.
    static void partOfTheSwathIsLost() {
        QCOMPARE(worked(3500).clearShare(), 1.0);
        CW_COMPARE_NEAR(worked(3406.5).clearShare(), 1 - 40 / 108.4, 0.005);
    }

    static void theDiagramAgreesWithTheDelays() {
        const Timing aircraft{{2000, 0}, 4000 / speedOfLight, 20e-6, 20e3, 45 * degree, 0.1};
        for (Timing timing : {worked(3500), aircraft}) {
            const TimingRange range = timingRange(timing);
            const Plot plot = timingPlot(timing, range);
            QCOMPARE(plot.curves.back().x[1], (timing.look + timing.beamwidth / 2) / degree);
            QCOMPARE(plot.curves.back().y[1], timing.prf);
            const std::vector<double>& looks = plot.curves.at(1).x;
            int lost = 0;
            for (std::size_t i = 0; i < looks.size(); ++i) {
                timing.prf = std::lerp(range.prf.minimum, range.prf.maximum,
                                       std::fmod(0.618 * static_cast<double>(i), 1));
                const double delay = timing.delayAt(looks[i] * degree);
                const bool blind = timing.meetsTransmit({delay, delay});
                QCOMPARE(isInBand(plot, "Transmit pulse", i, timing.prf), blind);
                QCOMPARE(isInBand(plot, "Nadir echo", i, timing.prf),
                         timing.meetsNadir({delay, delay}));
                lost += blind ? 1 : 0;
            }
            QVERIFY(lost > 5 && lost < 95);
        }
    }

    static void theSphereMeetsTheScenariosRange() {
        const Scenario scenario = smallSar("platform.look_angle=35 antenna.height=0.7");
        const Timing timing = timingOf(scenario);
        CW_COMPARE_NEAR(timing.look / degree, 35, 1e-6);
        // 0.886 wavelengths of 31.23 mm over 0.7 m
        CW_COMPARE_NEAR(timing.beamwidth / degree, 2.265, 0.001);
        for (const auto& [look, metres] : {std::pair(35, 0.01), {20, 100.0}, {50, 100.0}}) {
            const Scenario other = with(scenario, "platform.look_angle=" + std::to_string(look));
            CW_COMPARE_NEAR(timing.delayAt(look * degree) * speedOfLight / 2,
                            figure(checkSar(other), "slant_range"), metres);
        }
        const Timing aircraft = timingOf(smallSar("platform.path=straight platform.height=3000"));
        CW_COMPARE_NEAR(aircraft.delayAt(60 * degree) * speedOfLight / 2, 6000, 1e-3);
        CW_COMPARE_NEAR(aircraft.nadirDelay * speedOfLight / 2, 3000, 1e-3);
    }

    static void warnsAndNamesAClearRate() {
        const Scenario base = smallSar("effects.radar_equation=true");
        const double delay = 2 * figure(checkSar(base), "slant_range") / speedOfLight;
        const double lag = delay - timingOf(base).nadirDelay;
        for (const auto& [prf, cause] :
             {std::pair(17 / delay, "a transmit pulse"), {3 / lag, "the nadir echo"}}) {
            const QString text = timingWarningsOf(with(base, "radar.prf=" + std::to_string(prf)));
            CW_VERIFY_CONTAINS(text, cause);
            const QString rate = QRegularExpression("to (\\S+) kHz").match(text).captured(1);
            QCOMPARE(timingWarningsOf(with(base, "radar.prf=" + rate.toStdString() + "kHz")), "");
        }
        CW_VERIFY_CONTAINS(
            timingWarningsOf(with(base, "platform.path=straight platform.height=50")),
            "shorten radar.pulse_length");
    }
};

CW_TEST_SUITE(TimingTest)
#include "timing_test.moc"
