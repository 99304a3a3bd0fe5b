#include "core/radar/cfar/noise.hpp"
#include "tests/core/radar/cfar/noise_bench.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::radar;
using namespace cw::test;

namespace {

constexpr double asked = 1e-3;
constexpr std::size_t cellsPerCase = 3'000'000;

std::vector<Complex> noiseFor(const ChainPlan& plan) {
    const std::size_t maps = cellsPerCase / plan.hypotheses() / plan.pulses / plan.ranges;
    return whiteNoise(maps * plan.looks * plan.samplesPerStream());
}

Sensor sensorNamed(const QString& name) {
    Sensor sensor = chirpSensor();
    if (name == "dechirped") {
        sensor.pulse.clear();
        sensor.slope = 1e12;
        sensor.samples = 100;
    } else if (name == "antennas") {
        sensor.channels = 3;
    }
    return sensor;
}

double rateWith(ChainPlan plan, const NoiseColour& noise, const std::vector<Complex>& samples) {
    plan.cfar = calibrate(plan, cfarSettings(radarScenario("cfar.pfa=1e-3"), plan, noise));
    return Processed(plan, *backends().front(), samples).rate();
}

/// Adds what a measurement must see past: still clutter and a strong mover.
NoiseColour measuredUnderEchoes(const ChainPlan& plan, std::vector<Complex> samples) {
    samples.resize(plan.looks * plan.samplesPerStream());
    for (std::size_t i = 0; i < samples.size(); ++i) {
        const auto sample = static_cast<float>(i % plan.samples);
        const auto pulse = static_cast<float>(i / plan.samples % plan.pulses);
        samples[i] += std::polar(100.0F, 0.01F * sample * sample) +
                      std::polar(30.0F, 0.3F * sample + 1.1F * pulse);
    }
    return measureNoise(
        plan, [&](int look) { return std::span(samples).subspan(look * plan.samplesPerStream()); });
}

} // namespace

class RatesTest : public QObject {
    Q_OBJECT

private slots:
    static void noiseCrossesAtTheAskedRate_data() {
        QTest::addColumn<QString>("sensor");
        QTest::addColumn<QString>("assignments");
        const QString small = "cfar.range_guard=1 cfar.range_training=3 cfar.doppler_guard=1 "
                              "cfar.doppler_training=1 ";
        QTest::newRow("default") << "chirp" << "";
        QTest::newRow("small") << "chirp" << small;
        QTest::newRow("range") << "chirp" << "cfar.dimensions=range cfar.range_training=10";
        QTest::newRow("no guard") << "chirp"
                                  << "cfar.dimensions=range cfar.range_guard=0 cfar.rank=0.5 "
                                     "cfar.range_training=12 processing.range_window=none";
        QTest::newRow("notch") << "chirp"
                               << "cfar.dimensions=doppler cfar.doppler_training=6 "
                                  "processing.mti=three-pulse processing.doppler_window=taylor";
        QTest::newRow("padded") << "chirp"
                                << "cfar.dimensions=doppler processing.doppler_oversampling=2";
        QTest::newRow("bank") << "chirp"
                              << small + "processing.doppler=bank processing.mti=two-pulse";
        QTest::newRow("dechirped") << "dechirped" << small;
        QTest::newRow("looks") << "antennas" << small;
    }

    static void noiseCrossesAtTheAskedRate() {
        QFETCH(const QString, sensor);
        QFETCH(const QString, assignments);
        for (const std::string& method : fields().cfar.method.choices) {
            const Design design = designProcessing(
                radarScenario(assignments + " cfar.pfa=1e-3 cfar.method=" + method.c_str()),
                sensorNamed(sensor));
            const ChainPlan& plan = design.bursts.front().plan;
            const double rate = plan.cfar.falseAlarmRate;
            QVERIFY(rate >= asked && rate < 1.31 * asked);
            const std::vector<Complex> noise = noiseFor(plan);
            const auto atEdge = [&](int /*doppler*/, int range) {
                return std::min(range, plan.ranges - 1 - range) < 8;
            };
            const auto atNotch = [&](int doppler, int /*range*/) {
                return std::abs(doppler - plan.dopplers / 2) < 3;
            };
            for (const auto& backend : backends()) {
                const Processed processed(plan, *backend, noise);
                // About 3000 crossings, and 300 of each kind, in clumps: 3.5 standard errors.
                CW_COMPARE_NEAR(processed.rate() / rate, 1, 0.12);
                CW_COMPARE_NEAR(processed.rate(atEdge) / rate, 1, 0.3);
                CW_COMPARE_NEAR(processed.rate(atNotch) / rate, 1, 0.3);
            }
        }
    }

    static void holdsWhereTheBankReachesPastTheEnds() {
        Sensor sensor = chirpSensor();
        sensor.samples = 63 + 24;
        const Design design = designProcessing(
            radarScenario("cfar.pfa=1e-4 processing.doppler=bank processing.mti=three-pulse"),
            sensor);
        const ChainPlan& plan = design.bursts.front().plan;
        const Processed processed(plan, *backends().front(),
                                  whiteNoise(3000 * plan.samplesPerStream()));
        const double rate = processed.rate(
            [&](int /*doppler*/, int range) { return range < 2 || range >= plan.ranges - 2; });
        CW_COMPARE_NEAR(rate / 1e-4, 1, 0.35);
    }

    static void takesWhiteNoiseAsWhite() {
        for (const int beatSize : {0, 128}) {
            ChainPlan plan = plainPlan(128, 64);
            plan.looks = 8;
            plan.range.beatSize = beatSize;
            const std::vector<Complex> noise = whiteNoise(8 * plan.samplesPerStream());
            QCOMPARE(measuredUnderEchoes(plan, noise), NoiseColour());
            const std::vector<Complex> silence(plan.samplesPerStream());
            QCOMPARE(measureNoise(plan, [&](int) { return std::span(silence); }), NoiseColour());
        }
    }

    static void doesNotTakeEchoesForNoise() {
        for (const int pulses : {1, 2, 4, 8}) {
            ChainPlan plan = plainPlan(256, pulses);
            plan.looks = 4;
            QCOMPARE(measuredUnderEchoes(plan, whiteNoise(4 * plan.samplesPerStream())),
                     NoiseColour());
        }
    }

    static void followsAReceiversFilter() {
        const ChainPlan plan = plainPlan(512, 32);
        std::vector<Complex> samples = noiseFor(plan);
        for (int pass = 0; pass < 12; ++pass) {
            for (std::size_t i = 0; i + 1 < samples.size(); ++i) {
                samples[i] = (samples[i] + Complex(0, 1) * samples[i + 1]) * 0.55F;
            }
        }
        const NoiseColour noise = measuredUnderEchoes(plan, samples);
        // So many crossings share a report that their rate is raised.
        CW_COMPARE_NEAR(rateWith(plan, noise, samples) / asked, 1.3, 0.2);
        CW_VERIFY_BELOW(1.4, rateWith(plan, {}, samples) / asked);
    }

    static void followsLooksThatShareNoise() {
        ChainPlan plan = plainPlan(256, 32);
        plan.looks = 4;
        std::vector<Complex> samples = whiteNoise(400 * plan.samplesPerStream());
        const std::size_t size = plan.samplesPerStream();
        for (std::size_t i = 0; i < samples.size(); ++i) {
            const std::size_t look = i / size % 4;
            samples[i] += look > 0 ? 0.8F * samples[i - look * size] : 0;
        }
        const NoiseColour noise = measuredUnderEchoes(plan, samples);
        CW_COMPARE_NEAR(rateWith(plan, noise, samples) / asked, 1, 0.2);
        CW_VERIFY_BELOW(3, rateWith(plan, {}, samples) / asked);
    }
};

CW_TEST_SUITE(RatesTest)
#include "rates_test.moc"
