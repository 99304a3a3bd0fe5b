#include "tests/core/burst/clean/spectra.hpp"
#include "tests/support/engine_fixtures.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::burst;
using namespace cw::test;
using namespace cw::test::clean;

namespace {

const CleanSettings onlyLevelling{.clip = false, .findBadChannels = false, .zeroDm = false};

double largestDifference(const Spectra& a, const Spectra& b) {
    double largest = 0;
    for (std::size_t i = 0; i < a.values.size(); ++i) {
        const double difference = std::abs(a.values[i] - b.values[i]);
        largest = difference <= largest ? largest : difference; // keeps NaN
    }
    return largest;
}

/// With something for each step to do, and a last tile that is not full.
Spectra troubled(int channels, int samples) {
    Spectra spectra = noise(lBand(channels), samples);
    spectra.add({3000, 3002, 5, 6}, 15);
    spectra.add({4000, 4700, 9, 10}, 3);
    spectra.add({5000, 5003, 0, channels}, 4);
    spectra.edit(spectra.all(), [](float x, int, int c) { return 100.0 + c + 6 * x; });
    spectra.edit({6100, 6500, 0, channels}, [](float, int, int) { return 0; });
    return spectra;
}

std::vector<std::uint8_t> bytesOf(const Spectra& spectra) {
    return {spectra.values.begin(), spectra.values.end()};
}

/// The CPU as a back end with memory of its own, so that spectra are staged as for a GPU.
class Apart final : public Backend {
public:
    [[nodiscard]] std::string name() const override { return cpu_->name(); }
    [[nodiscard]] std::string device() const override { return cpu_->device(); }
    [[nodiscard]] double cores() const override { return cpu_->cores(); }
    [[nodiscard]] bool sharesHostMemory() const override { return false; }
    [[nodiscard]] std::size_t freeMemory() const override { return cpu_->freeMemory(); }
    std::shared_ptr<void> allocateBytes(std::size_t bytes, Memory where) override {
        return cpu_->allocateBytes(bytes, where);
    }
    void copyBytes(void* to, const void* from, std::size_t bytes) override {
        cpu_->copyBytes(to, from, bytes);
    }
    void finish() override {}
    sar::Kernels& sarKernels() override { return cpu_->sarKernels(); }
    radar::Kernels& radarKernels() override { return cpu_->radarKernels(); }
    burst::Kernels& burstKernels() override { return cpu_->burstKernels(); }
    scatter::Kernels& scatterKernels() override { return cpu_->scatterKernels(); }
    transponder::Kernels& transponderKernels() override { return cpu_->transponderKernels(); }

private:
    std::shared_ptr<Backend> cpu_ = backends().front();
};

} // namespace

class CleanStreamTest : public QObject {
    Q_OBJECT

private slots:
    static void takesAwayEachChannelsLevelAndNoise() {
        const Spectra truth = noise(lBand(19), 8000);
        Spectra raw = truth;
        raw.edit(raw.all(), [](float x, int, int c) { return 50 * c - 300 + (1 + c) * 0.5 * x; });
        onEveryTarget([&](const std::shared_ptr<Backend>& backend) {
            Cleaned out = cleaned(raw, onlyLevelling, *backend);
            QCOMPARE(out.power({8000, 8192, 0, 19}), 0.0);
            out.values.resize(truth.values.size());
            CW_VERIFY_BELOW(largestDifference(out, truth), 0.15);
            CW_COMPARE_NEAR(out.record.level[7], 50.0, 0.2);
            CW_COMPARE_NEAR(out.record.noise[7], 4.0, 0.1);
            QCOMPARE(out.masked(), 0.0);
            QCOMPARE(out.record.clipped, 0.0);
        });
    }

    static void noiseOfAnyKindComesOutWithUnitVariance_data() {
        QTest::addColumn<std::size_t>("index");
        std::size_t index = 0;
        for (const char* name : {"Gaussian", "one bit", "lopsided bit", "two bits", "huge level",
                                 "huge", "tiny", "power of two polarisations"}) {
            QTest::newRow(name) << index++;
        }
    }
    static void noiseOfAnyKindComesOutWithUnitVariance() {
        QFETCH(const std::size_t, index);
        std::minstd_rand random(2);
        std::gamma_distribution<double> power(2);
        const std::array<std::function<double(double)>, 8> shapes{
            [](double x) { return x; },
            [](double x) { return x > 0 ? 1 : 0; },
            [](double x) { return x > 1 ? 3 : 2; },
            [](double x) { return std::clamp(std::floor(x + 2), 0.0, 3.0); },
            [](double x) { return 1e10 + 4000 * x; },
            [](double x) { return 1e25 * x; },
            [](double x) { return 1e-25 * (5 + x); },
            [&](double) { return power(random); }};
        Spectra raw = noise(lBand(32), 8 * tileSamples);
        raw.edit(raw.all(), [&](float x, int, int) { return shapes[index](x); });
        for (const auto& backend : backends()) {
            const Cleaned out = cleaned(raw, {.zeroDm = false}, *backend);
            CW_COMPARE_NEAR(std::sqrt(out.power(out.all())), 1.0, 0.01);
            CW_COMPARE_NEAR(out.mean(out.all()), 0.0, 0.004);
            CW_VERIFY_BELOW(out.masked() + out.record.clipped, 1e-3);
            for (int c = 0; c < 32; ++c) {
                CW_COMPARE_NEAR(out.mean({0, out.samples, c, c + 1}), 0.0, 0.03);
            }
        }
    }

    static void blocksChangeNothing() {
        const Spectra raw = troubled(17, 14 * tileSamples - 100);
        const MemorySource source(raw.band, bytesOf(raw));
        const CleanSettings settings{.patches = {{2000, 9000, 2, 4}}, .highestDm = 3000};
        for (const auto& backend : backends()) {
            const Cleaned one = cleaned(source, settings, *backend, 1);
            for (const int blockTiles : {2, 5, 20}) {
                const Cleaned other = cleaned(source, settings, *backend, blockTiles);
                QVERIFY(other.values == one.values);
                QVERIFY(other.record.masked == one.record.masked);
                QCOMPARE(other.record.clipped, one.record.clipped);
            }
        }
    }

    static void stagingChangesNothing() {
        const Spectra raw = troubled(10, 20 * tileSamples - 100);
        const MemorySource source(raw.band, raw.values);
        const Cleaned expected = cleaned(source, {}, *backends().front());
        Apart apart;
        for (const int blockTiles : {1, 3, 7}) {
            QVERIFY(cleaned(source, {}, apart, blockTiles).values == expected.values);
        }
    }

    static void layoutsAndBackEndsAgree() {
        Spectra raw = troubled(70, 7000);
        raw.edit(raw.all(), [](float x, int, int) { return std::round(x); });
        Spectra flipped = raw;
        flipped.edit(raw.all(), [&](float, int t, int c) { return raw.at(t, 69 - c); });
        const CleanSettings settings{.masked = {1, 2}, .patches = {{100, 700, 20, 30}}};
        const Cleaned expected = cleaned(raw, settings, *backends().front());
        onEveryTarget([&](const std::shared_ptr<Backend>& backend) {
            const Cleaned out =
                cleaned(MemorySource(raw.band, bytesOf(flipped), true), settings, *backend);
            CW_VERIFY_BELOW(largestDifference(out, expected), 0.01);
            QVERIFY(out.record.masked == expected.record.masked);
            QCOMPARE(out.record.clipped, expected.record.clipped);
        });
    }

    static void aStreamMayBeginAnywhere() {
        const Spectra truth = noise(lBand(8), 9 * tileSamples);
        const MemorySource source(truth.band, truth.values);
        for (const auto& backend : backends()) {
            for (const int tile : {0, 3, 8}) {
                Cleaned out = cleaned(source, onlyLevelling, *backend, 2, tile, tile + 1);
                out.edit(out.all(), [&](float x, int t, int c) {
                    return x - truth.at(tile * tileSamples + t, c);
                });
                CW_VERIFY_BELOW(std::sqrt(out.power(out.all())), 0.03);
            }
            const Cleaned beyond = cleaned(source, {}, *backend, 2, 12, 13);
            QCOMPARE(beyond.power(beyond.all()), 0.0);
        }
    }

    static void whatIsMissingIsZeroAndTeachesNothing() {
        Spectra raw = noise(lBand(24), 4 * tileSamples);
        raw.add(raw.all(), 1000);
        const std::array<MaskedPatch, 4> holes{
            {{0, 3000, 0, 24}, {5000, 5003, 0, 24}, {6000, 6900, 4, 5}, {7000, 7001, 8, 10}}};
        const std::array<float, 4> fills{0, 0, NAN, INFINITY};
        for (std::size_t i = 0; i < holes.size(); ++i) {
            raw.edit(holes[i], [&](float, int, int) { return fills[i]; });
        }
        onEveryTarget([&](const std::shared_ptr<Backend>& backend) {
            const Cleaned out = cleaned(raw, onlyLevelling, *backend);
            for (const MaskedPatch& hole : holes) {
                QCOMPARE(out.power(hole), 0.0);
            }
            CW_COMPARE_NEAR(out.power({3000, 5000, 0, 24}), 1.0, 0.02);
            CW_COMPARE_NEAR(out.mean({3000, 8192, 0, 24}), 0.0, 0.01);
        });
    }

    static void masksByHandAreExactAndTheSumKeepsItsNoise() {
        const Spectra raw = noise(lBand(40), 4 * tileSamples);
        const MaskedPatch patch{1001, 7003, 10, 20};
        CleanSettings settings{.masked = {0, 1, 2, 3}, .patches = {patch}};
        for (const auto& backend : backends()) {
            settings.zeroDm = true;
            const Cleaned out = cleaned(raw, settings, *backend);
            QCOMPARE(out.power({0, out.samples, 0, 4}), 0.0);
            QCOMPARE(out.power(patch), 0.0);
            QVERIFY(out.at(1000, 10) != 0 && out.at(7003, 19) != 0 && out.at(1001, 20) != 0);
            CW_COMPARE_NEAR(out.mean({2000, 2001, 0, 40}), 0.0, 1e-3);
            CW_COMPARE_NEAR(out.record.masked[15], 6002.0 / 8192, 1e-6);
            QCOMPARE(out.record.masked[2], 1.0F);

            settings.zeroDm = false;
            CW_COMPARE_NEAR(cleaned(raw, settings, *backend).power({1001, 7003, 0, 40}) * 40, 36.0,
                            0.4);
        }
    }

    static void followsAStepOfGainAtOnce() {
        Spectra raw = noise(lBand(16), 14 * tileSamples);
        raw.edit(raw.all(), [](float x, int t, int) { return (30 + x) * (t < 12000 ? 1 : 1.3); });
        for (const auto& backend : backends()) {
            const Cleaned out = cleaned(raw, {.zeroDm = false, .baselineSamples = 1e6}, *backend);
            for (const int first : {9000, 12032}) {
                CW_COMPARE_NEAR(out.mean({first, first + 2000, 0, 16}), 0.0, 0.03);
                CW_COMPARE_NEAR(out.power({first, first + 2000, 0, 16}), 1.0, 0.04);
            }
        }
    }

    static void passesOnWhatTheSourceThrows() {
        MemorySource source(lBand(4), std::vector<float>(std::size_t{4} * 100));
        source.editInfo().samples = 100000;
        QVERIFY_THROWS_EXCEPTION(std::out_of_range, cleaned(source, {}, *backends().back()));
    }
};

CW_TEST_SUITE(CleanStreamTest)
#include "clean_stream_test.moc"
