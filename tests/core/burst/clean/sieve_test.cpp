#include "core/burst/fields.hpp"
#include "core/burst/files/recording.hpp"
#include "core/cpu/cpu_backend.hpp"
#include "tests/core/burst/clean/spectra.hpp"
#include "tests/support/engine_fixtures.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::burst;
using namespace cw::test;
using namespace cw::test::clean;

namespace {

constexpr int channels = 64;
constexpr int samples = 4 * tileSamples;

const Spectra& quiet() {
    static const Spectra spectra = noise(lBand(channels), samples);
    return spectra;
}

const Spectra& fine() {
    static const Spectra spectra = noise(lBand(256), samples);
    return spectra;
}

/// The lowest channels of NenuFAR's band, which a burst at DM 100 takes 145 samples each to cross.
Band lowBand(int count) {
    return burst::evenBand(40e6, 40e6 + count * 58.6e3, count, 5.24288e-3);
}

/// The share of a pulse's matched S/N that cleaning keeps, beside an exact zero-DM filter.
double keptShare(const Spectra& background, const Spectra& shape, double snr, double highestDm,
                 Backend& backend) {
    Spectra both = background;
    both.edit(both.all(), [&](float value, int t, int c) { return value + snr * shape.at(t, c); });
    const Cleaned with = cleaned(both, {.highestDm = highestDm, .makesUpForMasks = false}, backend);
    double found = 0;
    double ideal = 0;
    for (int t = 0; t < shape.samples; ++t) {
        const double mean = both.mean({t, t + 1, 0, shape.band.channels()});
        for (int c = 0; c < shape.band.channels(); ++c) {
            found += shape.at(t, c) * with.at(t, c);
            ideal += shape.at(t, c) * (both.at(t, c) - mean);
        }
    }
    return found / ideal;
}

} // namespace

class SieveTest : public QObject {
    Q_OBJECT

private slots:
    static void keepsBursts_data() {
        QTest::addColumn<bool>("low");
        QTest::addColumn<double>("dm");
        QTest::addColumn<double>("width");
        QTest::addColumn<double>("snr");
        QTest::addColumn<int>("lit");
        QTest::newRow("near the threshold in each sample") << false << 20.0 << 1.0 << 40.0 << 64;
        QTest::newRow("bright at a low DM") << false << 20.0 << 8.0 << 1000.0 << 64;
        QTest::newRow("hardly dispersed") << false << 20.0 << 30.0 << 1000.0 << 64;
        QTest::newRow("near the threshold in each cell") << false << 900.0 << 250.0 << 45.0 << 64;
        QTest::newRow("in a fifth of the band") << false << 500.0 << 4.0 << 300.0 << 13;
        QTest::newRow("slow") << true << 30.0 << 1.0 << 1000.0 << 64;
        QTest::newRow("slow and wide") << true << 100.0 << 1000.0 << 1000.0 << 64;
    }
    static void keepsBursts() {
        QFETCH(const bool, low);
        QFETCH(const double, dm);
        QFETCH(const double, width);
        QFETCH(const double, snr);
        QFETCH(const int, lit);
        const Spectra background = low ? noise(lowBand(channels), 7 * tileSamples) : quiet();
        const Spectra shape = pulse(background.band, background.samples, dm, 2040, width,
                                    (channels - lit) / 2, (channels + lit) / 2);
        for (const auto& backend : backends()) {
            CW_COMPARE_NEAR(keptShare(background, shape, snr, low ? 300 : 2000, *backend), 1.0,
                            0.04);
        }
    }

    static void keepsANarrowBurstThatSweeps_data() {
        QTest::addColumn<double>("dm");
        QTest::addColumn<double>("width");
        QTest::addColumn<double>("snr");
        QTest::newRow("within a segment") << 150.0 << 2.0 << 300.0;
        QTest::newRow("no sample stands out") << 1500.0 << 60.0 << 50.0;
        QTest::newRow("across segments") << 1900.0 << 100.0 << 2000.0;
    }
    static void keepsANarrowBurstThatSweeps() {
        QFETCH(const double, dm);
        QFETCH(const double, width);
        QFETCH(const double, snr);
        const Spectra shape = pulse(fine().band, samples, dm, 500, width, 60, 73);
        for (const auto& backend : backends()) {
            CW_COMPARE_NEAR(keptShare(fine(), shape, snr, 2000, *backend), 1.0, 0.04);
        }
    }

    static void takesOutWhatComesToManyChannelsAtOnce() {
        Spectra raw = fine();
        const std::array<MaskedPatch, 3> events{
            {{1000, 1004, 20, 110}, {2500, 2800, 150, 200}, {4096, 7000, 30, 130}}};
        for (const MaskedPatch& event : events) {
            raw.add(event, 20);
        }
        for (const auto& backend : backends()) {
            const Cleaned out = cleaned(raw, {.highestDm = 1000}, *backend);
            for (const MaskedPatch& event : events) {
                CW_VERIFY_BELOW(out.power(event), 0.1);
            }
        }
    }

    static void aPulsedTransmitterHasNoExcuse() {
        // Neither a bright burst that passes through it, nor the end of the data.
        Spectra raw = noise(lowBand(128), samples);
        const Spectra burst = pulse(raw.band, samples, 10, 2000, 4);
        raw.edit(raw.all(), [&](float x, int t, int c) { return x + 500 * burst.at(t, c); });
        std::vector<MaskedPatch> pulses;
        for (int first = 100; first < samples - 6; first += 324) {
            raw.add(pulses.emplace_back(MaskedPatch{first, first + 6, 20, 28}), 12);
        }
        for (const auto& backend : backends()) {
            const Cleaned out = cleaned(raw, {.highestDm = 1000}, *backend);
            const auto leaks = [&](const MaskedPatch& patch) { return out.power(patch) > 0; };
            // The burst's own cells may hold one.
            CW_VERIFY_BELOW(std::ranges::count_if(pulses, leaks), 2);
        }
    }

    static void masksChannelsThatShareTheirNoise() {
        Spectra raw = fine();
        const MaskedPatch band{0, samples, 40, 120};
        const Spectra power = noise(lBand(1), samples, 2);
        raw.edit(band, [&](float x, int t, int) { return x + 10 + 2 * power.at(t, 0); });
        for (const auto& backend : backends()) {
            const Cleaned out = cleaned(raw, {.highestDm = 1000}, *backend);
            CW_COMPARE_NEAR(out.masked(), 80.0 / 256, 0.01);
            CW_VERIFY_BELOW(out.power(band), 0.03);
        }
    }

    static void aGapThatWasFilledIsLost() {
        Spectra raw = quiet();
        const MaskedPatch gap{1030, 1900, 0, channels};
        raw.edit(gap, [](float, int, int c) { return 0.001 * c; });
        for (const auto& backend : backends()) {
            const Cleaned out = cleaned(raw, {}, *backend);
            QCOMPARE(out.power(gap), 0.0);
            CW_COMPARE_NEAR(out.power({1024, 1030, 0, channels}), 1.0, 0.25);
        }
    }

    static void threadsChangeNothing() {
        Spectra raw = fine();
        const Spectra burst = pulse(raw.band, samples, 500, 3000, 8, 100, 140);
        raw.edit(raw.all(), [&](float x, int t, int c) { return x + 200 * burst.at(t, c); });
        raw.add({5000, 5600, 55, 75}, 2);
        const CleanSettings settings{.masked = {3, 200}, .highestDm = 1000};
        QVERIFY(cleaned(raw, settings, *cpu::open(1)).values ==
                cleaned(raw, settings, *cpu::open(5)).values);
    }

    static void fillsSpikesThatNoNeighbourShares() {
        Spectra raw = quiet();
        const std::array<MaskedPatch, 3> spikes{
            {{700, 701, 0, 1}, {3000, 3002, 30, 33}, {8191, 8192, 63, 64}}};
        for (const MaskedPatch& spike : spikes) {
            raw.add(spike, 40);
        }
        raw.at(5000, 20) = -40;
        for (const auto& backend : backends()) {
            const Cleaned out = cleaned(raw, {.highestDm = 1000}, *backend);
            for (const MaskedPatch& spike : spikes) {
                QCOMPARE(out.power(spike), 0.0);
            }
            QCOMPARE(out.at(5000, 20), 0.0F);
            QCOMPARE(out.masked(), 0.0);
            CW_COMPARE_NEAR(out.record.clipped * channels * samples, 9.0, 1e-6);
            QVERIFY(cleaned(raw, {.clip = false}, *backend).at(700, 0) > 35);
            QVERIFY(cleaned(raw, {.threshold = 50}, *backend).at(700, 0) > 35);
        }
    }

    static void masksChannelsForAsLongAsTheyMisbehave() {
        Spectra raw = quiet();
        const MaskedPatch carrier{1024, 2048, 10, 12};
        const MaskedPatch dropout{4096, 4608, 16, 40};
        const MaskedPatch blip{6010, 6060, 50, 51};
        raw.add(carrier, 1);
        raw.add(dropout, -3);
        raw.add(blip, 2);
        raw.edit({0, samples, 45, 46}, [](float x, int, int) { return 5 * x; });
        raw.edit({0, samples, 55, 56}, [](float x, int t, int) { return x + std::sin(t / 20.0); });
        raw.edit({0, samples, 60, 61}, [](float, int, int) { return 7; });
        for (const auto& backend : backends()) {
            const Cleaned out = cleaned(raw, {.highestDm = 1000}, *backend);
            for (const MaskedPatch& patch : {carrier, dropout, blip}) {
                QCOMPARE(out.power(patch), 0.0);
            }
            QCOMPARE(out.record.masked[10], 0.125F);
            for (const int channel : {45, 55, 60}) {
                QCOMPARE(out.record.masked[channel], 1.0F);
            }
            QCOMPARE(out.record.masked[5], 0.0F);
            CW_COMPARE_NEAR(cleaned(raw, {.findBadChannels = false}, *backend).mean(carrier), 1.0,
                            0.1);
        }
    }

    static void levelsAWanderingChannelAndKeepsItsNoise() {
        Spectra raw = quiet();
        raw.edit({0, samples, 20, 21},
                 [](float x, int t, int) { return x + 0.5 * std::sin(t / 700.0); });
        for (const auto& backend : backends()) {
            const Cleaned out = cleaned(raw, {}, *backend);
            for (int first = 0; first < samples; first += 1024) {
                CW_COMPARE_NEAR(out.mean({first, first + 1024, 20, 21}), 0.0, 0.03);
            }
            CW_COMPARE_NEAR(out.power({0, samples, 20, 21}), 1.0, 0.06);
        }
    }

    static void anUnevenImpulseLeavesNoMoreThanNoise() {
        Spectra raw = quiet();
        const MaskedPatch impulse{3000, 3004, 0, channels};
        raw.edit(impulse, [](float x, int, int c) { return x + 30 + 0.5 * c; });
        for (const auto& backend : backends()) {
            CW_VERIFY_BELOW(cleaned(raw, {}, *backend).power(impulse), 1.0);
            CW_COMPARE_NEAR(cleaned(raw, {.zeroDm = false}, *backend).mean(impulse), 45.75, 1.0);
        }
    }

    static void masksAWideTransmitterThatStaysOn() {
        Spectra raw = quiet();
        const MaskedPatch spell{2048, 5120, 25, 35};
        raw.add(spell, 10);
        for (const auto& backend : backends()) {
            QCOMPARE(cleaned(raw, {.highestDm = 1000}, *backend).power(spell), 0.0);
        }
    }

    static void lostSpectraExcuseNoSpike() {
        Spectra raw = quiet();
        raw.edit({1024, 2048, 0, channels}, [](float, int, int) { return 0; });
        raw.at(2100, 30) = 50;
        for (const auto& backend : backends()) {
            QCOMPARE(cleaned(raw, {.highestDm = 1000}, *backend).at(2100, 30), 0.0F);
        }
    }

    static void humInAllChannelsCostsNoSensitivity() {
        Spectra raw = quiet();
        raw.edit(raw.all(), [](float x, int t, int) { return x + 3 * std::sin(t / 6.0); });
        for (const auto& backend : backends()) {
            const Cleaned out = cleaned(raw, {}, *backend);
            CW_COMPARE_NEAR(out.power(out.all()), 1 - 1.0 / channels, 0.01);
        }
    }

    static void aTimeSeriesKeepsItsPulses() {
        Spectra raw = noise(lBand(1), 20 * tileSamples);
        for (int first = 500; first < 20000; first += 1000) {
            raw.add({first, first + 10, 0, 1}, 30);
        }
        raw.add({30000, 31000, 0, 1}, 3);
        for (const auto& backend : backends()) {
            const Cleaned out = cleaned(raw, {}, *backend);
            CW_COMPARE_NEAR(out.mean({7500, 7510, 0, 1}), 30.0, 1.0);
            CW_COMPARE_NEAR(out.mean({30000, 31000, 0, 1}), 3.0, 0.1);
        }
    }

    static void frb180417KeepsItsStrength() {
        CW_REQUIRE_DATA();
        for (const char* name : {"28.fil", "28.fits"}) {
            Scenario scenario(fields().schema);
            scenario.set(fields().inputFiles,
                         std::vector{(dataFolder() / "burst" / name).string()});
            const auto source = openRecording(scenario);
            const Band& band = source->info().band;
            const Cleaned out = cleaned(*source, {.highestDm = 1000}, *backends().back());
            double sum = 0;
            for (int c = 0; c < band.channels(); ++c) {
                const int first = 1601 + static_cast<int>(std::lround(band.delay(475.25, c)));
                sum += out.at(first, c) + out.at(first + 1, c);
            }
            CW_VERIFY_BELOW(16.0, sum / std::sqrt(2 * band.channels()));
        }
    }
};

CW_TEST_SUITE(SieveTest)
#include "sieve_test.moc"
