#include "core/sar/model/transmitters.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/sample_files.hpp"
#include "tests/support/sar_runs.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"

#include <fmt/format.h>

using namespace cw;
using namespace cw::test;

namespace {

constexpr const char* tiny = "radar.pulses=32 image.width=48 image.height=16 image.spacing=0.8 ";

Scenario sending(const std::filesystem::path& file, const std::string& more = {}) {
    Scenario scenario = smallSar(tiny + more + " satellite.waveform=file");
    applyAssignment(scenario, "satellite.waveform_file=" + file.string());
    return scenario;
}

Scenario atRate(const std::filesystem::path& file, const char* rate, const std::string& more = {}) {
    return with(sending(file, more), std::string("satellite.waveform_rate=") + rate);
}

double difference(const Scenario& one, const Scenario& other) {
    const std::vector<Complex> a = runSar(one).rasters.front()->values();
    const std::vector<Complex> b = runSar(other).rasters.front()->values();
    double error = 0;
    double total = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        error += powerOf(a[i] - b[i]);
        total += powerOf(b[i]);
    }
    return std::sqrt(error / total);
}

QString warningsOf(const Scenario& scenario) {
    QString all;
    for (const std::string& warning : checkSar(scenario).warnings) {
        all += warning.c_str();
    }
    return all;
}

} // namespace

class TransmittersTest : public QObject {
    Q_OBJECT

private slots:
    static void aChirpFromEachFormatGivesTheBuiltInImage() {
        const Scratch scratch;
        const std::vector<Complex> chirp = chirpSamples(100e6, 5e-6, 437e6);
        std::string table = "Time (us),I,Q\n";
        for (std::size_t i = 0; i < chirp.size(); ++i) {
            table += fmt::format("{},{},{}\n", static_cast<double>(i) / 437, 7 * chirp[i].real(),
                                 7 * chirp[i].imag());
        }
        writeFile(scratch / "a.csv", table);
        writeVector(scratch / "a.npy", chirp);
        const auto sigmf =
            writeSigmf(scratch / "a", R"("core:datatype": "cf32_le", "core:sample_rate": 437e6)",
                       bytesOf(chirp));
        // With noise, the image also tells whether the pulse has the same energy and timing.
        const std::string noisy = "effects.thermal_noise=true";
        for (const Scenario& imported : {sending(scratch / "a.csv", noisy), sending(sigmf, noisy),
                                         atRate(scratch / "a.npy", "437MHz", noisy)}) {
            CW_VERIFY_BELOW(difference(imported, smallSar(tiny + noisy)), 1e-3);
            for (const char* key : {"resolution_x", "image_noise", "duty_cycle"}) {
                CW_COMPARE_NEAR(figure(checkSar(imported), key),
                                figure(checkSar(smallSar(tiny + noisy)), key), 0.01);
            }
        }
    }

    static void eachSplitBandGetsThePulseAtItsMiddle() {
        const Scratch scratch;
        writeVector(scratch / "a.npy", chirpSamples(50e6, 5e-6, 400e6));
        const Scenario imported = atRate(scratch / "a.npy", "400MHz", "satellite=2");
        CW_VERIFY_BELOW(difference(imported, smallSar(tiny + std::string("satellite=2"))), 1e-3);
        QVERIFY(!warningsOf(imported).contains("same waveform"));
        CW_VERIFY_CONTAINS(warningsOf(with(imported, "radar.bands=shared")), "same waveform");
    }

    static void spectrumIsTheDirectSumWithoutImages() {
        const Scratch scratch;
        const std::vector<Complex> samples{{1, 0}, {0, 0.5}, {-0.3F, 0.2F}, {0.1F, -0.7F}};
        writeVector(scratch / "a.npy", samples);
        const Axis frequency = Axis::around(9.6e9, 1.01e6, 119);
        const std::vector<Complex> spectrum =
            sar::readTransmitters(atRate(scratch / "a.npy", "60MHz"))[0].waveform.spectrum(
                frequency);
        const auto sum = [&](double offset) {
            std::complex<double> total;
            for (int i = 0; i < 4 && std::abs(offset) < 30e6; ++i) {
                total += std::complex<double>(samples[i]) *
                         std::polar(1.0, -twoPi * offset * (i - 1.5) / 60e6);
            }
            return total;
        };
        const double scale = std::abs(spectrum[59]) / std::abs(sum(0));
        for (std::size_t k = 0; k < frequency.count; ++k) {
            const std::complex<double> value(spectrum[k]);
            CW_VERIFY_BELOW(std::abs(value - scale * sum(frequency.at(k) - 9.6e9)), 1e-4);
        }
    }

    static void theLargestSampleHasThePeakPower() {
        const Scratch scratch;
        writeVector(scratch / "a.npy", {0, 5, 10, 5, 0, 0});
        const Scenario scenario = atRate(scratch / "a.npy", "1MHz", "satellite.power=200");
        CW_COMPARE_NEAR(sar::readTransmitters(scenario)[0].energy, 200 * 1.5e-6, 1e-12);
    }

    static void aPulseThatItsBandCutsIsNamed() {
        const Scratch scratch;
        const auto file = scratch / "a.npy";
        writeVector(file, chirpSamples(100e6, 5e-6, 200e6));
        QVERIFY(!warningsOf(atRate(file, "200MHz")).contains("outside its band"));
        const Scenario halved = atRate(file, "200MHz", "satellite=2");
        CW_VERIFY_CONTAINS(warningsOf(halved), "satellite 2 has 50 % of its energy outside");
        CW_COMPARE_NEAR(sar::readTransmitters(halved)[0].energy, 3000 * 5e-6 * 0.5 / 0.88, 1e-4);
        const QString message =
            refusal([&] { checkSar(with(halved, "satellite=3 satellite.3.transmits=true")); });
        CW_VERIFY_CONTAINS(message, "satellite.1.waveform_file");
        CW_VERIFY_CONTAINS(message, "set radar.bands to shared");
    }

    static void aMissingRateOrFileAndALongPulseAreRefused() {
        const Scratch scratch;
        const auto file = scratch / "a.npy";
        writeVector(file, std::vector<Complex>(100, 1));
        const auto problem = [](const Scenario& scenario) {
            return refusal<FieldError>([&] { checkSar(scenario); });
        };
        CW_VERIFY_CONTAINS(problem(sending(file)), "waveform_rate: needs a value");
        CW_VERIFY_CONTAINS(problem(smallSar("satellite.waveform=file")), "waveform_file: is empty");
        CW_VERIFY_CONTAINS(problem(sending(scratch / "b.npy")), "b.npy: cannot be read");
        CW_VERIFY_CONTAINS(problem(atRate(file, "40kHz")), "lasts 2.5 ms");
        CW_VERIFY_CONTAINS(problem(atRate(file, "100Hz")), "takes more than");
        CW_VERIFY_CONTAINS(problem(atRate(file, "1MHz", "radar.frequencies=1024")), "too few");
        QCOMPARE(problem(atRate(file, "10MHz", "radar.pulse_length=0.1s")), "(accepted)");
    }
};

CW_TEST_SUITE(TransmittersTest)
#include "transmitters_test.moc"
