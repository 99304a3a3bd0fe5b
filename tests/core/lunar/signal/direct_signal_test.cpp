#include "core/lunar/model/flight.hpp"
#include "core/lunar/model/simulated_samples.hpp"
#include "core/lunar/signal/smoothing.hpp"
#include "core/lunar/signal/tracker.hpp"
#include "tests/support/lunar_collects.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::lunar;

namespace {

/// One second of a collect, tracked and compared with the simulation's truth.
struct Trial {
    explicit Trial(std::vector<std::string> assignments) {
        assignments.emplace_back("collect.duration=1");
        const Scenario scenario = test::collectScenario(assignments);
        const Header header = planFlight(scenario, test::collectFields(), nullptr);
        const Geometry geometry(header, 0);
        SimulatedSamples samples(scenario, test::collectFields(), geometry, nullptr);
        const SampleRange all{0, header.samples};
        samples.prepare(all, test::cpuContext());
        const Stretch stretch(samples, all);
        const std::optional<Lock> lock = findLock(geometry, stretch, all);
        if (!lock) {
            return;
        }
        const Clocks& clocks = samples.clocks();
        driftError = lock->oscillator.rate / clocks.rate() - 1;
        for (const DirectPulse& pulse : trackPulses(geometry, *lock, stretch, all)) {
            // Both are compared at the same sample.
            const double time = pulse.time * lock->oscillator.rate / clocks.rate();
            const double departure = time - geometry.directDelay(time);
            const std::int64_t number = clocks.pulseAt(departure + header.pulseInterval / 2);
            ++fates[pulse.fate];
            misjudged += pulse.isUsable() != clocks.isSent(number) ? 1 : 0;
            if (pulse.isUsable()) {
                const double turns =
                    lock->oscillator
                        .passage(header.carrier, pulse.time, geometry.direct(pulse.time))
                        .turns +
                    pulse.wander - clocks.passage(time, geometry.direct(time)).turns;
                timeErrors.push_back(departure - clocks.departure(number));
                phaseErrors.push_back(360 * std::remainder(turns, 1.0));
                claimedPhaseErrors.push_back(360 * std::sqrt(pulse.wanderVariance));
            }
        }
        qInfo("%zu pulses, %.3g ns, %.3g deg (claimed %.3g), drift off by %.2g", timeErrors.size(),
              1e9 * rms(timeErrors), rms(phaseErrors), rms(claimedPhaseErrors), driftError);
    }

    static double rms(const std::vector<double>& values) {
        return std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0) /
                         static_cast<double>(values.size()));
    }

    std::vector<double> timeErrors;
    std::vector<double> phaseErrors;
    std::vector<double> claimedPhaseErrors;
    std::map<Fate, int> fates;
    int misjudged = 0;
    double driftError = 1;
};

} // namespace

class DirectSignal : public QObject {
    Q_OBJECT

private slots:
    static void recoversTimingAndPhase_data() {
        QTest::addColumn<QString>("assignments");
        QTest::addColumn<double>("nanoseconds");
        QTest::addColumn<double>("degrees");
        QTest::newRow("usual") << "seed=1" << 0.5 << 0.2;
        QTest::newRow("bad clocks")
            << "errors.clock_drift_ppm=-20 errors.clock_offset=0.7013 errors.phase_wander=3600"
            << 2.0 << 0.5;
        QTest::newRow("down-chirp in X band")
            << "station.sweep=down station.carrier=7.15GHz station.pulse_interval=1ms "
               "receiver.sample_rate=4.1MHz receiver.converter=16-bit errors.clock_drift_ppm=7"
            << 2.0 << 0.3;
        QTest::newRow("10 dB") << "receiver.direct_level=-93 errors.clock_drift_ppm=9" << 30.0
                               << 5.0;
        QTest::newRow("under the ground's echo")
            << "scene.surface=uniform scene.patch_area=50000 station.pulse_interval=0.43ms "
               "receiver.direct_level=-50"
            << 5.0 << 1.0;
        QTest::newRow("beside brighter points")
            << "point=2 point.rcs=1e8 point.2.across=3km receiver.converter=16-bit" << 0.5 << 0.2;
    }

    static void recoversTimingAndPhase() {
        QFETCH(const QString, assignments);
        QFETCH(const double, nanoseconds);
        QFETCH(const double, degrees);
        std::vector<std::string> list;
        for (const QString& assignment : assignments.split(' ')) {
            list.push_back(assignment.toStdString());
        }
        const Trial trial(list);
        QVERIFY(trial.timeErrors.size() > 620);
        QCOMPARE(trial.misjudged, 0);
        CW_VERIFY_BELOW(1e9 * Trial::rms(trial.timeErrors), nanoseconds);
        CW_VERIFY_BELOW(Trial::rms(trial.phaseErrors), degrees);
        CW_VERIFY_BELOW(std::abs(trial.driftError), 4e-8);
    }

    static void knowsItsOwnError() {
        const Trial trial({"receiver.direct_level=-85", "errors.phase_wander=1000"});
        const double ratio = Trial::rms(trial.claimedPhaseErrors) / Trial::rms(trial.phaseErrors);
        QVERIFY2(ratio > 0.6 && ratio < 1.6, qPrintable(QString::number(ratio)));
    }

    static void leavesOutPulsesThatWereNotSent() {
        Trial trial({"errors.missing_pulses=0.3"});
        QCOMPARE(trial.misjudged, 0);
        CW_COMPARE_NEAR(trial.fates[Fate::missing], 0.3 * 625, 40);
        CW_VERIFY_BELOW(Trial::rms(trial.phaseErrors), 0.2);
    }

    static void bridgesAShortFade() {
        Trial trial({"errors.fading=60", "receiver.direct_level=-60"});
        QVERIFY(trial.fates[Fate::bridged] > 20);
        QCOMPARE(trial.misjudged, 0);
        CW_VERIFY_BELOW(Trial::rms(trial.phaseErrors), 2);
        CW_VERIFY_BELOW(Trial::rms(trial.timeErrors), 5e-9);
    }

    static void saysWhenALongFadeLosesPulses() {
        const Collect collect(test::collectScenario({"collect.duration=1", "errors.fading=80",
                                                     "receiver.direct_level=-85"}),
                              test::collectFields());
        const std::size_t kept = collect.pulses(0, 1, test::cpuContext())->sights().size();
        const Report report = collect.recovery();
        QVERIFY(test::collectFigure(report, "pulses_lost") > 60);
        CW_COMPARE_NEAR(static_cast<double>(kept) + test::collectFigure(report, "pulses_lost"), 624,
                        1);
        CW_VERIFY_CONTAINS(QString::fromStdString(report.warnings.at(0)), "was lost");
    }

    static void measuresTheExpectedSnr() {
        const Collect collect(
            test::collectScenario({"collect.duration=0.5", "receiver.direct_level=-75"}),
            test::collectFields());
        QVERIFY(!collect.pulses(0, 1, test::cpuContext())->sights().empty());
        CW_COMPARE_NEAR(test::collectFigure(collect.recovery(), "direct_snr"),
                        test::collectFigure(collect.report(), "direct_snr_expected"), 0.3);
    }

    static void takesNoEchoForTheDirectSignal() {
        const Collect collect(
            test::collectScenario({"collect.duration=1", "receiver.direct_level=-150",
                                   "point.1.rcs=1e7", "scene.surface=uniform",
                                   "scene.patch_area=50000"}),
            test::collectFields());
        CW_VERIFY_CONTAINS(test::refusal([&] { return collect.pulses(0, 1, test::cpuContext()); }),
                           "no direct signal was found");
    }

    static void smoothsNoiseAndKeepsJitter() {
        const Random random(1, "test");
        for (const double jitter : {0.0, 1.0}) {
            std::vector<double> truth;
            std::vector<Reading> readings;
            for (std::uint64_t i = 0; i < 600; ++i) {
                const Complex draw = std::numbers::sqrt2_v<float> * random.complexNormal(i);
                truth.push_back(std::sin(static_cast<double>(i) / 200) + jitter * draw.real());
                readings.push_back({truth.back() + 0.1 * draw.imag(), 100});
            }
            const std::vector<Reading> estimates = smooth(readings, 0.1);
            std::ranges::transform(truth, estimates, truth.begin(), std::minus(), {},
                                   &Reading::value);
            CW_VERIFY_BELOW(Trial::rms(truth), jitter > 0 ? 0.11 : 0.03);
        }
    }
};

CW_TEST_SUITE(DirectSignal)
#include "direct_signal_test.moc"
