#include "core/base/random.hpp"
#include "core/burst/voltage/simulated_voltages.hpp"
#include "core/burst/voltage/spectrometer.hpp"
#include "core/cpu/voltage_kernels.hpp"
#include "tests/core/burst/voltage/spectra.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::burst;
using test::Spectra;

namespace {

VoltageInfo telescope() {
    return {{601e6, 599e6}, 2e6, 2, 100000};
}

Spectra observe(const Sky& sky, SpectrometerSettings settings) {
    const SpectrometerPlan plan = planSpectrometer(telescope(), settings);
    return Spectra(
        *makeSpectrometer(simulateVoltages(telescope(), sky, plan.band.frequencies[0]), plan));
}

/// Of a boxcar on the curve of a DM, against the radiometer equation.
double snrAt(const Spectra& spectra, double dm, double time, int width) {
    const Band& band = spectra.band;
    double sum = 0;
    for (int channel = 0; channel < band.channels(); ++channel) {
        const auto first =
            std::lround(time / band.sampleTime + band.delay(dm, channel) - (width - 1) / 2.0);
        for (int i = 0; i < width; ++i) {
            sum += spectra.at(first + i, channel) / 2 - 1;
        }
    }
    return sum * std::sqrt(2 * band.channelWidth * band.sampleTime / (width * band.channels()));
}

} // namespace

class SimulatedVoltagesTest : public QObject {
    Q_OBJECT

private slots:
    static void drawsTheNoiseOfItsPlace() {
        const Random random(3, "test");
        const std::uint64_t first = (std::uint64_t{1} << 32) - 21;
        std::vector<Complex> values(45);
        cpu::fillNormal(random.key(), first, values);
        for (std::size_t i = 0; i < values.size(); ++i) {
            CW_VERIFY_BELOW(std::abs(values[i] - random.complexNormal(first + i)), 1e-4);
        }
    }

    // A burst's own noise scatters its S/N by 1 / sqrt(polarizations x bandwidth x width), or 4 %.
    static void givesABurstItsSnr() {
        const Sky sky{
            {{.time = 0.02, .dm = 100, .width = 80e-6, .snr = 200, .shape = PulseShape::boxcar}}};
        const Spectra coherent = observe(sky, {100, 4, 1});
        CW_COMPARE_NEAR(snrAt(coherent, 100, 0.02, 40), 200, 25);
        CW_VERIFY_BELOW(snrAt(coherent, 100, 0.02 + 100e-6, 40), 5);
        CW_VERIFY_BELOW(snrAt(coherent, 100, 0.02 - 100e-6, 40), 5);
        // It sweeps through a fine channel in 1.92 ms.
        const Spectra smeared = observe(sky, {0, 4, 1});
        CW_COMPARE_NEAR(snrAt(smeared, 100, 0.02, 960), 200 * std::sqrt(80 / 1920.0), 7);
        CW_VERIFY_BELOW(snrAt(smeared, 100, 0.02, 40), 15);
    }

    static void repeatsAPulsar() {
        const Pulse pulse{
            .time = 0.503, .dm = 50, .width = 200e-6, .snr = 50, .shape = PulseShape::boxcar};
        const Spectra spectra = observe({{}, {{pulse, 0.01}}}, {50, 1, 5});
        for (int k = 0; k < 4; ++k) {
            CW_COMPARE_NEAR(snrAt(spectra, 50, 0.003 + 0.01 * k, 80), 50, 8);
            CW_COMPARE_NEAR(snrAt(spectra, 50, 0.008 + 0.01 * k, 80), 0, 4);
        }
    }

    static void ignoresHowReadsAreCut() {
        const Sky sky{{{.time = 0.004, .dm = 100, .width = 1e-5, .snr = 1000}}};
        std::vector<Complex> whole(20000);
        std::vector<Complex> cut(20000);
        simulateVoltages(telescope(), sky, 601e6)->read({0, 10000, 0, 2, whole.data(), 10000});
        const auto voltages = simulateVoltages(telescope(), sky, 601e6);
        for (int first = 9375; first >= 0; first -= 625) {
            voltages->read({first, 625, 0, 2, &cut[first], 10000});
        }
        QVERIFY(whole == cut);
    }

    static void refusesAnEndlessPulse() {
        CW_VERIFY_CONTAINS(
            test::refusal([] { simulateVoltages(telescope(), {{{.dm = 1e5}}}, 601e6); }),
            "raise telescope.channels");
    }
};

CW_TEST_SUITE(SimulatedVoltagesTest)
#include "simulated_voltages_test.moc"
