#include "tests/support/closed_form_radar.hpp"
#include "tests/support/engine_fixtures.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::radar;
using namespace cw::test;

namespace {

using Radar = ClosedFormRadar;

/// Hamming's equivalent noise bandwidth is 1.363 bins, and Hann's is 1.5.
const double hammingLoss = toDecibels(1.3628);
const double hannLoss = toDecibels(1.5);

double figureOf(const Design& design, const std::string& key) {
    const std::vector<Figure> figures = processingFigures(design);
    const auto found = std::ranges::find(figures, key, &Figure::key);
    return found == figures.end() ? NAN : found->value;
}

Radar with(Radar radar, std::vector<std::string> settings) {
    radar.settings = std::move(settings);
    return radar;
}

/// [hypothesis][doppler][range]: the sum of the maps of an impulse at each sample of each pulse,
/// which is the mean power of white noise.
std::vector<double> noiseGains(const ChainPlan& plan, Backend& backend) {
    const std::size_t size = plan.samplesPerStream();
    std::vector<Complex> impulses(size * size);
    for (std::size_t i = 0; i < size; ++i) {
        impulses[i * size + i] = 1;
    }
    ChainPlan averaging = plan;
    averaging.looks = static_cast<int>(size);
    const ProcessedBurst processed(averaging, backend, impulses);
    std::vector<double> gains;
    for (int map = 0; map < processed.chain.maps(); ++map) {
        for (const float level : processed.chain.levels(map)) {
            gains.push_back(fromDecibels(level) * static_cast<double>(size));
        }
    }
    return gains;
}

} // namespace

class FiltersTest : public QObject {
    Q_OBJECT

private slots:
    static void windowsSweepsAndLeavesCodesMatched() {
        for (const Radar& sweep :
             {Radar::chirp(20, 0.8), Radar::chirp(64, 1), Radar::chirp(100, -0.5),
              Radar::chirp(100, 0.8, 0.4), Radar::chirp(64, 1, 0.5)}) {
            CW_COMPARE_NEAR(figureOf(sweep.design(), "range_window_loss"), hammingLoss, 0.01);
        }
        for (const Radar& code :
             {Radar::code(CodeFamily::barker, 13, 1), Radar::code(CodeFamily::barker, 13, 4),
              Radar::code(CodeFamily::gold, 63, 2), Radar::code(CodeFamily::frank, 64, 1),
              Radar::code(CodeFamily::p4, 64, 2)}) {
            QCOMPARE(figureOf(code.design(), "range_window_loss"), 0.0);
        }
        const Design dechirped = Radar::dechirped().design();
        CW_COMPARE_NEAR(figureOf(dechirped, "range_window_loss"), hannLoss, 0.01);
        CW_COMPARE_NEAR(figureOf(dechirped, "doppler_window_loss"), hannLoss, 0.01);
        const Radar forced =
            with(Radar::code(CodeFamily::p4, 64, 2), {"processing.range_window=hann"});
        // A code's spectrum falls towards its edges, so a window takes less from it.
        const double loss = figureOf(forced.design(), "range_window_loss");
        QVERIFY(loss > 0.5 && loss < hannLoss);
    }

    static void ignoresTheSilenceAndScaleOfAPulseFile() {
        Radar radar = Radar::chirp(100, 0.8);
        for (Complex& value : radar.sensor.pulse) {
            value *= 3e4F;
        }
        radar.sensor.pulse.resize(180);
        CW_COMPARE_NEAR(figureOf(radar.design(), "range_window_loss"), hammingLoss, 0.01);
    }

    static void givesCompressedSamplesOneTap() {
        Radar radar = Radar::chirp(20, 0.8);
        radar.sensor.pulse.clear();
        const ChainPlan plan = radar.design().bursts[0].plan;
        QCOMPARE(plan.range.filters, std::vector<Complex>{1});
        QCOMPARE(plan.ranges, plan.samples);
    }

    static void passesNoiseAtAGainOfOne_data() {
        QTest::addColumn<bool>("dechirped");
        QTest::addColumn<QString>("doppler");
        QTest::addColumn<QString>("mti");
        for (const bool dechirped : {false, true}) {
            for (const char* doppler : {"fft", "bank"}) {
                for (const char* mti : {"none", "two-pulse", "three-pulse"}) {
                    QTest::addRow("%s, %s, %s", dechirped ? "dechirped" : "pulsed", doppler, mti)
                        << dechirped << doppler << mti;
                }
            }
        }
    }

    static void passesNoiseAtAGainOfOne() {
        QFETCH(const bool, dechirped);
        QFETCH(const QString, doppler);
        QFETCH(const QString, mti);
        Radar radar = dechirped ? Radar::dechirped() : Radar::chirp(10, 0.8);
        radar.sensor.pulses = 12;
        radar.sensor.samples = 40;
        radar.sensor.carrier = dechirped ? 2e9 : 5e7;
        radar.settings = {"processing.doppler=" + doppler.toStdString(),
                          "processing.mti=" + mti.toStdString()};
        const ChainPlan plan = radar.design().bursts[0].plan;
        for (const auto& backend : backends()) {
            const std::vector<double> gains = noiseGains(plan, *backend);
            for (std::size_t i = 0; i < gains.size(); ++i) {
                const auto range = static_cast<int>(i % plan.ranges);
                const bool middleRow =
                    static_cast<int>(i / plan.ranges % plan.dopplers) == plan.dopplers / 2;
                if (std::min(range, plan.ranges - 1 - range) > 10 || !plan.usesBank() ||
                    (middleRow && mti == "none")) {
                    CW_COMPARE_NEAR(gains[i], 1, 0.02);
                }
            }
        }
    }

    static void predictsTheStrongestCell_data() {
        QTest::addColumn<QStringList>("settings");
        QTest::newRow("plain") << QStringList();
        QTest::newRow("bare") << QStringList{"processing.range_window=none",
                                             "processing.doppler_window=none"};
        QTest::newRow("canceller")
            << QStringList{"processing.mti=three-pulse", "processing.doppler_oversampling=2"};
        QTest::newRow("bank") << QStringList{"processing.doppler=bank",
                                             "processing.max_acceleration=3000"};
    }

    static void predictsTheStrongestCell() {
        QFETCH(const QStringList, settings);
        for (Radar radar : {Radar::chirp(100, 0.8), Radar::chirp(100, -0.5), Radar::dechirped()}) {
            radar.sensor.carrier = radar.sensor.slope > 0 ? 24e9 : 1e9;
            radar.dopplerWithinPulse = true;
            radar.seed = 0;
            std::ranges::transform(settings, std::back_inserter(radar.settings),
                                   &QString::toStdString);
            const Design design = radar.design();
            const BurstDesign& burst = design.bursts[0];
            for (const double folds : {0.11, -0.493, 2.3, -4.71}) {
                const Kinematics target{(60 + 7 * folds) * burst.range.step,
                                        folds * burst.velocityFold(), 90 * folds};
                const Appearance seen = appearanceOf(design, 0, target);
                const std::vector<PointEcho> echo{
                    {target.range, target.velocity, 40, target.acceleration}};
                for (const auto& backend : backends()) {
                    const std::vector<float> map =
                        ProcessedBurst(burst.plan, *backend, radar.samples(0, echo))
                            .chain.levels(static_cast<int>(seen.hypothesis));
                    QVERIFY(seen.onMap);
                    CW_COMPARE_NEAR(map[seen.row * burst.plan.ranges + seen.column],
                                    40 - seen.cellLoss, 0.2);
                    // Without windows, a smeared peak has ripples that stand above its middle.
                    CW_COMPARE_NEAR(std::ranges::max(map), 40 - seen.cellLoss,
                                    settings.contains("processing.range_window=none") ? 1.5 : 0.2);
                }
            }
        }
    }

    static void foldsARangeOntoTheMap() {
        const Design design = Radar::chirp(20, 0.8).design();
        const double fold = speedOfLight / (2 * 2000);
        CW_COMPARE_NEAR(appearanceOf(design, 0, {2 * fold + 1500}).range, 1500, 1e-6);
        QVERIFY(appearanceOf(design, 0, {2 * fold + 1500}).onMap);
        QVERIFY(!appearanceOf(design, 0, {0.5 * fold}).onMap);
    }

    static void refusesWhatCannotBeProcessed() {
        const auto refused = [](const Radar& radar) {
            return refusal([&] { return radar.design(); });
        };
        const Radar chirp = Radar::chirp(20, 0.8);
        CW_VERIFY_CONTAINS(refused(with(chirp, {"processing.min_bursts=2"})),
                           "processing.min_bursts");
        CW_VERIFY_CONTAINS(
            refused(with(chirp, {"processing.min_velocity=5", "processing.max_velocity=1"})),
            "processing.min_velocity");
        CW_VERIFY_CONTAINS(
            refused(with(chirp, {"processing.doppler=bank", "processing.max_acceleration=1e5",
                                 "processing.acceleration_step=1e-4"})),
            "processing.max_acceleration");
        CW_VERIFY_CONTAINS(refused(with(Radar::dechirped(), {"processing.doppler=bank",
                                                             "processing.max_velocity=7000"})),
                           "processing.max_velocity");
        Radar radar = with(chirp, {"processing.mti=three-pulse"});
        radar.sensor.pulses = 2;
        CW_VERIFY_CONTAINS(refused(radar), "processing.mti");
        radar = chirp;
        radar.sensor.samples = 19;
        CW_VERIFY_CONTAINS(refused(radar), "the pulse's length");
        radar = chirp;
        std::ranges::fill(radar.sensor.pulse, Complex());
        CW_VERIFY_CONTAINS(refused(radar), "all zeros");
    }
};

CW_TEST_SUITE(FiltersTest)
#include "filters_test.moc"
