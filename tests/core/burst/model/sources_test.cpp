#include "core/burst/fields.hpp"
#include "core/burst/model/sources.hpp"
#include "tests/core/burst/model/spectra.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/sar_runs.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::burst;
using namespace cw::test;

namespace {

OpenedSource open(const std::string& assignments) {
    return openSource(with(Scenario(fields().schema), assignments));
}

SourceInfo infoOf(const std::string& assignments) {
    return open(assignments).source->info();
}

QString refusalOf(const std::string& assignments) {
    return refusal([&] { open(assignments); });
}

} // namespace

class SourcesTest : public QObject {
    Q_OBJECT

private slots:
    static void presetsGiveWhatIsLeftAutomatic() {
        QVERIFY(infoOf("telescope.preset=nenufar").band == evenBand(40e6, 85e6, 768, 5.24288e-3));
        QVERIFY(infoOf("telescope.preset=chime telescope.channels=64 telescope.top=600MHz").band ==
                evenBand(400e6, 600e6, 64, 0.98304e-3));
        const SourceInfo info = infoOf("telescope.duration=2s telescope.sample_time=1ms");
        QCOMPARE(info.samples, 2000);
        QCOMPARE(info.band.frequencies.front(), 1600e6 - 200e6 / 1024);
    }

    static void theAutomaticDurationHoldsEverySweep() {
        const OpenedSource opened =
            open("telescope.preset=nenufar burst.1.dm=1000 burst.1.time=60");
        QVERIFY(opened.truth().at(0).isWhole);
        QVERIFY(opened.source->info().warnings.empty());
        CW_COMPARE_NEAR(static_cast<double>(opened.source->info().samples) * 5.24288e-3, 2200, 120);
        const std::vector<TruePulse> pulses = open("pulsar.1.period=30s").truth();
        CW_VERIFY_BELOW(19, std::ranges::count(pulses, true, &TruePulse::isWhole));
    }

    static void aScenarioGivesWhatItsPlainValuesDo() {
        const OpenedSource opened =
            open("seed=7 telescope.channels=16 telescope.duration=0.256 telescope.coherent_dm=9 "
                 "burst.1.time=10ms burst.1.dm=20 burst.1.width=3ms burst.1.snr=30 "
                 "burst.1.shape=boxcar burst.1.scattering=1ms burst.1.scattering_frequency=1GHz "
                 "burst.1.scattering_index=-3 burst.1.spectral_index=2 "
                 "burst.1.subband_center=1.3GHz burst.1.subband_width=0.2GHz "
                 "pulsar.1.period=40ms pulsar.1.nulling=0.5 pulsar.1.smearing=false "
                 "interference.1.type=periodic interference.1.period=30ms");
        Band band = evenBand(1200e6, 1600e6, 16, 256e-6);
        band.coherentDm = 9;
        const Pulse burst{0.01, 20, 3e-3, 30, PulseShape::boxcar, 1e-3, 1e9, -3, 2, 1.3e9, 0.2e9};
        const Pulsar pulsar{{.time = 1, .dm = 30, .width = 0.01, .smeared = false}, 0.04, 0.3, 0.5};
        const auto plain = simulate(
            {.band = band,
             .samples = 1000,
             .sky = {{burst}, {pulsar}, 7},
             .interference = {{.type = Interference::Type::periodic, .period = 0.03, .time = 0.5}},
             .bandpass = Bandpass::lBand,
             .drift = 0.005,
             .seed = 7});
        QVERIFY(spectraOf(*opened.source) == spectraOf(*plain));
    }

    static void aBrightBurstIsNeverClippedUnasked() {
        QCOMPARE(infoOf("burst.1.snr=500").layout.type, SampleType::uint8);
        QCOMPARE(infoOf("burst.1.snr=5000").layout.type, SampleType::float32);
        const SourceInfo forced = infoOf("burst.1.snr=5000 telescope.sample_type=uint8");
        QCOMPARE(forced.layout.type, SampleType::uint8);
        CW_VERIFY_CONTAINS(QString::fromStdString(forced.warnings.at(0)), "saturate");
    }

    static void aBurstThatIsCutOffGetsAWarning() {
        const SourceInfo info = infoOf("burst.1.time=0.1 burst.2.time=0.9 telescope.duration=1");
        QCOMPARE(info.warnings.size(), 1);
        CW_VERIFY_CONTAINS(QString::fromStdString(info.warnings[0]), "Burst 2 lasts from 0.899 s");
    }

    static void whatCannotBeSimulatedIsRefusedByName() {
        CW_VERIFY_CONTAINS(refusalOf("telescope.bottom=2GHz"), "telescope.bottom: leaves no band");
        CW_VERIFY_CONTAINS(refusalOf("telescope.duration=1us"), "telescope.duration: makes 0");
        CW_VERIFY_CONTAINS(refusalOf("burst.1.subband_width=5MHz burst.1.subband_center=600MHz"),
                           "burst.1.subband_center");
        CW_VERIFY_CONTAINS(refusalOf("burst.1.scattering=2h"),
                           "burst.1.scattering: makes the pulse");
        CW_VERIFY_CONTAINS(refusalOf("pulsar.1.period=1ms pulsar.1.width=1s"), "is too short");
        CW_VERIFY_CONTAINS(refusalOf("pulsar.1.period=1ms telescope.duration=3h"), "pulses in all");
        CW_VERIFY_CONTAINS(refusalOf("interference.1.type=random interference.1.period=1us"),
                           "interference.1.period");
    }

    static void aBurstInARecordingIsTimedFromTheStartOfItsFile() {
        CW_REQUIRE_DATA();
        const std::string file =
            "input.files=" + (dataFolder() / "burst/28.fil").string() + " input.start=3s";
        const OpenedSource opened = open(file + " burst.1.time=4s burst.1.dm=200");
        const SourceInfo& info = opened.source->info();
        std::vector<float> added = spectraOf(*opened.source);
        const std::vector<float> before = spectraOf(*open(file).source);
        // Each channel's plain deviation: this part of the file holds only noise.
        const auto count = static_cast<double>(info.samples);
        for (std::size_t channel = 0; channel < 336; ++channel) {
            double sum = 0;
            double squares = 0;
            for (std::size_t i = channel; i < before.size(); i += 336) {
                sum += before[i];
                squares += before[i] * before[i];
            }
            const double deviation = std::sqrt(squares / count - std::pow(sum / count, 2));
            for (std::size_t i = channel; i < before.size(); i += 336) {
                added[i] = static_cast<float>((added[i] - before[i]) / deviation);
            }
        }
        const TriedBoxcar best = tryEveryBoxcar(dedispersed(added, info.band, 200), 336);
        CW_COMPARE_NEAR(best.snr, 20, 0.4);
        CW_COMPARE_NEAR(info.startTime() + best.center * info.band.sampleTime, 4, 1e-3);
        CW_COMPARE_NEAR(info.startTime() + opened.truth().at(0).time, 4, 1e-9);
    }
};

CW_TEST_SUITE(SourcesTest)
#include "sources_test.moc"
