#include "core/transponder/secondary/interrogator.hpp"

#include "core/base/numbers.hpp"
#include "core/transponder/secondary/interrogator_fields.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::transponder;

class InterrogatorTest : public QObject {
    Q_OBJECT

private slots:
    static void hasThePatternsOfAnAperture() {
        const Interrogator radar;
        const double length = 0.53798 / std::sin(radar.beamwidth / 2);
        for (int step = -100; step <= 100; ++step) {
            const double angle = 0.003 * step;
            constexpr int elements = 2000;
            std::complex<double> sum;
            std::complex<double> difference;
            for (int i = 0; i < elements; ++i) {
                const double x = (i + 0.5) / elements - 0.5;
                const auto wave = std::polar(1.0 / elements, twoPi * x * length * std::sin(angle));
                sum += (1 + 0.5 * std::cos(twoPi * x)) * wave;
                difference += 1.5 * std::sin(twoPi * x) * wave;
            }
            CW_COMPARE_NEAR(gainsAt(radar, angle).sum, sum.real(), 1e-5);
            CW_COMPARE_NEAR(gainsAt(radar, angle).difference, difference.imag(), 1e-5);
        }
    }

    static void coversEverySidelobeWithTheControl() {
        for (const double beamwidth : {0.5 * degree, 2.4 * degree, 30 * degree}) {
            const Interrogator radar{.beamwidth = beamwidth};
            CW_COMPARE_NEAR(gainsAt(radar, beamwidth / 2).sum, std::sqrt(0.5), 1e-4);
            for (int step = -5000; step <= 5000; ++step) {
                const double angle = pi * step / 5000;
                const auto [sum, difference, control] = gainsAt(radar, angle);
                if (std::abs(angle) < beamwidth) {
                    CW_VERIFY_BELOW(control, sum);
                    CW_COMPARE_NEAR(angleOfRatio(radar, difference / sum), angle, 1e-9);
                } else if (std::abs(angle) > 1.5 * beamwidth) {
                    CW_VERIFY_BELOW(2 * toDecibels(std::abs(sum)), -25.5);
                    CW_VERIFY_BELOW(2 * std::abs(sum), control);
                }
            }
        }
    }

    static void turnsClockwiseThroughNorth() {
        const Interrogator radar{.azimuth = 350 * degree};
        CW_COMPARE_NEAR(radar.azimuthAt(1), 80 * degree, 1e-12);
        CW_COMPARE_NEAR(radar.azimuthAt(-4e6), 350 * degree, 1e-8);
        QCOMPARE(compassAngle(-1e-20), 0.0);
        QCOMPARE(radar.questionOf(-1), Question::altitude);
    }

    static void readsItsSection() {
        InterrogatorFields f;
        Schema schema;
        declare(f, schema);
        Scenario scenario(schema);
        QVERIFY(!interrogatorOf(scenario, f));
        for (const char* assignment : {"interrogator.enabled=true", "interrogator.prf=400 Hz",
                                       "interrogator.azimuth=90", "interrogator.pattern=s, A/c"}) {
            applyAssignment(scenario, assignment);
        }
        const Interrogator radar = interrogatorOf(scenario, f).value_or(Interrogator());
        QCOMPARE(radar.period, 2.5e-3);
        QCOMPARE(radar.azimuth, pi / 2);
        QVERIFY(radar.pattern ==
                std::vector({Question::allCall, Question::identity, Question::altitude}));
        Scenario staring = scenario;
        staring.set(f.beamwidth, 30.0);
        staring.set(f.turn, 60.0);
        QVERIFY_THROWS_EXCEPTION(FieldError, interrogatorOf(staring, f));
        for (const char* pattern : {"", "AB", "AAAACCCCS"}) {
            scenario.set(f.pattern, pattern);
            QVERIFY_THROWS_EXCEPTION(FieldError, interrogatorOf(scenario, f));
        }
    }
};

CW_TEST_SUITE(InterrogatorTest)
#include "interrogator_test.moc"
