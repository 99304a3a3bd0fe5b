#include "tests/support/closed_form_radar.hpp"
#include "tests/support/engine_fixtures.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::radar;
using namespace cw::test;

namespace {

/// 64 pulses at 500 Hz and 1 GHz, with 15 m cells: 1000 m/s crosses 8.5 cells in a burst.
ClosedFormRadar slowRadar() {
    ClosedFormRadar radar = ClosedFormRadar::chirp(60, 0.8);
    radar.sensor.carrier = 1e9;
    radar.sensor.prfs = {500};
    radar.sensor.pulses = 64;
    radar.sensor.samples = 200;
    radar.dopplerWithinPulse = true;
    return radar;
}

const std::vector<std::string> bank{"processing.doppler=bank", "processing.min_velocity=-1100",
                                    "processing.max_velocity=-700",
                                    "processing.max_acceleration=90"};

double strongestLevel(const ClosedFormRadar& radar, Backend& backend, const PointEcho& echo) {
    const Design design = radar.design();
    const ProcessedBurst processed(design.bursts[0].plan, backend,
                                   radar.samples(0, std::span(&echo, 1)));
    float level = -HUGE_VALF;
    for (int map = 0; map < processed.chain.maps(); ++map) {
        level = std::max(level, std::ranges::max(processed.chain.levels(map)));
    }
    return level;
}

/// What a Hann-weighted FFT keeps of a target that it does not follow, as the sum over its pulses
/// of the response of a Hamming window.
double lossOfFft(const ClosedFormRadar& radar, const PointEcho& echo) {
    const auto pulses = static_cast<double>(radar.sensor.pulses);
    std::complex<double> sum;
    for (std::size_t q = 0; q < radar.sensor.pulses; ++q) {
        const double share = (static_cast<double>(q) + 0.5) / pulses - 0.5;
        const double t = share * pulses / radar.sensor.prfs[0];
        const double x = 0.8 * echo.velocity * t / 15;
        sum += (1 + std::cos(twoPi * share)) / pulses *
               (sinc(x) + 0.23 / 0.54 * (sinc(x - 1) + sinc(x + 1))) *
               std::polar(1.0, twoPi * echo.acceleration * t * t / radar.sensor.wavelength());
    }
    return -toDecibels(std::norm(sum));
}

} // namespace

class BankTest : public QObject {
    Q_OBJECT

private slots:
    static void gainsWhatTheFftLosesToMotion() {
        ClosedFormRadar radar = slowRadar();
        radar.seed = 0;
        // On a cell, a row and a hypothesis, so that nothing is lost between them.
        const double row = radar.sensor.wavelength() * 500 / 128;
        const PointEcho echo{1050, -850 * row, 40, 80};
        const double windows = toDecibels(1.3628 * 1.5);
        for (const auto& backend : backends()) {
            radar.settings = {};
            const double fft = strongestLevel(radar, *backend, echo);
            radar.settings = bank;
            radar.settings.insert(radar.settings.end(),
                                  {"processing.acceleration_step=40",
                                   "processing.velocity_step=" + std::to_string(50 * row)});
            const double followed = strongestLevel(radar, *backend, echo);
            qInfo("the bank gains %.2f dB, and theory %.2f dB", followed - fft,
                  lossOfFft(radar, echo));
            CW_COMPARE_NEAR(followed, 40 - windows, 0.15);
            CW_COMPARE_NEAR(followed - fft, lossOfFft(radar, echo), 0.3);
            QVERIFY(followed - fft > 6);
        }
    }

    static void findsAFaintTargetThatTheFftMisses() {
        ClosedFormRadar radar = slowRadar();
        const PointEcho echo{1040, -1010, 18.5, 75};
        const Design fft = radar.design();
        radar.settings = bank;
        const Design followed = radar.design();
        const auto near = [&](const Detection& d) { return std::abs(d.range - echo.range) < 100; };
        for (const auto& backend : backends()) {
            std::ptrdiff_t byFft = 0;
            std::ptrdiff_t byBank = 0;
            for (radar.seed = 1; radar.seed <= 20; ++radar.seed) {
                byFft += std::ranges::count_if(radar.detect(fft, *backend, {echo}), near);
                byBank += std::ranges::count_if(radar.detect(followed, *backend, {echo}), near);
            }
            QVERIFY2(byFft <= 3 && byBank >= 16 && byBank <= 20,
                     qPrintable(QStringLiteral("%1 and %2").arg(byFft).arg(byBank)));
        }
    }

    static void keepsItsLossBetweenHypotheses() {
        for (ClosedFormRadar radar : {slowRadar(), ClosedFormRadar::dechirped()}) {
            radar.dopplerWithinPulse = true;
            radar.settings = {"processing.doppler=bank", "processing.max_acceleration=80",
                              "processing.bank_loss=0.3"};
            const Design design = radar.design();
            const Search& search = design.search;
            const double range = 50 * design.bursts[0].range.step;
            const double velocity = search.velocities.at(3) + 0.499 * search.velocities.step;
            const double acceleration = 0.499 * search.accelerations.step;
            const double ideal = 60 - appearanceOf(design, 0, {range}).peakLoss;
            for (const auto& backend : backends()) {
                const std::vector<Detection> found =
                    radar.detect(design, *backend, {{range, velocity, 60, acceleration}});
                QCOMPARE(found.size(), 1U);
                const double loss = ideal - toDecibels(found[0].sightings[0].power);
                QVERIFY2(loss > 0.25 && loss < 0.7, qPrintable(QString::number(loss)));
            }
        }
    }

    static void measuresVelocityAndAccelerationBeyondTheFold() {
        ClosedFormRadar wide = ClosedFormRadar::dechirped();
        wide.sensor.slope *= 8;
        for (ClosedFormRadar radar : {slowRadar(), ClosedFormRadar::dechirped(), wide}) {
            radar.dopplerWithinPulse = true;
            radar.settings = {"processing.doppler=bank", "processing.max_acceleration=200"};
            const Design design = radar.design();
            const BurstDesign& burst = design.bursts[0];
            for (const double steps : {-1.8, -0.5, 0.02, 0.51, 1.3}) {
                const PointEcho echo{60.3 * burst.range.step, steps * design.search.velocities.step,
                                     50, 70 * steps};
                for (const auto& backend : backends()) {
                    const std::vector<Detection> found = radar.detect(design, *backend, {echo});
                    QCOMPARE(found.size(), 1U);
                    CW_COMPARE_NEAR(found[0].range, echo.range, 0.05 * burst.range.step);
                    CW_COMPARE_NEAR(found[0].velocity, echo.velocity,
                                    0.1 * burst.hypotheses[0].velocity.step);
                    CW_COMPARE_NEAR(found[0].acceleration, echo.acceleration,
                                    0.15 * design.search.accelerations.step);
                }
            }
        }
    }

    static void matchesEachFilterToItsDoppler() {
        // Doppler turns this code's phase by a whole cycle, which leaves a plain filter nothing.
        ClosedFormRadar radar = ClosedFormRadar::code(CodeFamily::barker, 13, 8);
        radar.sensor.prfs = {20e3};
        radar.sensor.samples = 300;
        radar.dopplerWithinPulse = true;
        radar.seed = 0;
        const PointEcho echo{1500, radar.sensor.wavelength() * radar.sensor.sampleRate / 208, 40};
        for (const auto& backend : backends()) {
            radar.settings = {};
            CW_VERIFY_BELOW(strongestLevel(radar, *backend, echo), 32);
            radar.settings = {"processing.doppler=bank", "processing.max_velocity=1600"};
            CW_COMPARE_NEAR(strongestLevel(radar, *backend, echo), 37.5, 1);
            const std::vector<Detection> found = radar.detect(radar.design(), *backend, {echo});
            QCOMPARE(found.size(), 1U);
            CW_COMPARE_NEAR(found[0].range, echo.range, 15);
        }
    }
};

CW_TEST_SUITE(BankTest)
#include "bank_test.moc"
