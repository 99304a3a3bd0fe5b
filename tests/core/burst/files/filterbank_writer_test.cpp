#include "core/burst/files/filterbank_writer.hpp"

#include "tests/support/burst_files.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/suite.hpp"

#include <random>

using namespace cw;
using namespace cw::burst;
using namespace cw::test;

class FilterbankWriterTest : public QObject {
    Q_OBJECT

    static MemorySource large() {
        return {evenBand(1000, 1500e6, 1e5, 1e-3), asFloats(scrambled(2'500'000, 1000))};
    }

private slots:
    static void keepsTheObservation() {
        const Scratch scratch;
        MemorySource source(evenBand(3, 1400e6, 2e6, 1e-3),
                            std::vector<std::uint8_t>{1, 2, 3, 4, 5, 6}, true);
        SourceInfo& info = source.editInfo();
        info.band.coherentDm = 26.7;
        info.deadChannels = {0};
        info.skipped = 86'400;
        info.observation = {"B0329+54", "Parkes", 60000, 22.5, -0.51, {}};
        writeFilterbank(source, scratch / "a.fil");

        const std::string bytes = contentsOf(scratch / "a.fil");
        QVERIFY(bytes.ends_with(counted("HEADER_END") + packed({0, 2, 1, 0, 5, 4}, 8, false)));
        for (const auto& [key, value] : std::map<std::string, double>{
                 {"fch1", 1400}, {"foff", -2}, {"src_raj", 13000}, {"src_dej", -3036}}) {
            QVERIFY2(bytes.find(counted(key) + littleEndian(value)) != std::string::npos,
                     key.c_str());
        }
        const SourceInfo back = openFiles({scratch / "a.fil"})->info();
        QCOMPARE(back.band, info.band);
        QCOMPARE(back.observation.target, "B0329+54");
        QCOMPARE(back.observation.telescope, "Parkes");
        CW_COMPARE_NEAR(back.observation.startMjd.value_or(0), 60000.001, 1e-10);
        CW_COMPARE_NEAR(back.observation.declination.value_or(0), -0.51, 1e-9);
    }

    static void keepsAnUnevenBandAndATimeSeries() {
        const Scratch scratch;
        const Band band{{80e6, 79e6, 50e6}, 2e5, 0.02};
        writeFilterbank(MemorySource(band, asFloats({1, 2, 3})), scratch / "a.fil");
        QCOMPARE(openFiles({scratch / "a.fil"})->info().band, band);

        MemorySource series(evenBand(1, 80e6, 2e5, 0.02), asFloats({1, 2, 3}));
        series.editInfo().observation.dm = 12.5;
        writeFilterbank(series, scratch / "a.tim");
        QCOMPARE(openFiles({scratch / "a.tim"})->info().observation.dm, 12.5);
    }

    static void anySpectraReadBackAsTheyWereWritten() {
        const Scratch scratch;
        std::mt19937 random(7);
        const auto between = [&](double low, double high) {
            return low * std::pow(high / low, std::uniform_real_distribution()(random));
        };
        for (int round = 0; round < 100; ++round) {
            const auto channels = static_cast<int>(between(2, 300));
            const double top = between(1e7, 1e11);
            Band band =
                evenBand(channels, top, top * between(1e-3, 0.9) / channels, between(1e-7, 10));
            band.frequencies.front() += round % 3 == 0 ? band.channelWidth : 0;
            const std::vector<int> values = scrambled(channels * (1 + random() % 50), 256);
            const MemorySource source =
                round % 2 == 0
                    ? MemorySource(band, asFloats(values))
                    : MemorySource(band, std::vector<std::uint8_t>(values.begin(), values.end()));
            const std::filesystem::path file = scratch / (std::to_string(round) + ".fil");
            writeFilterbank(source, file);
            const std::shared_ptr<const Source> back = openFiles({file});
            QCOMPARE(valuesOf(*back), asFloats(values));
            QCOMPARE(back->info().band.sampleTime, band.sampleTime);
            QVERIFY(
                std::ranges::equal(back->info().band.frequencies, band.frequencies,
                                   [](double a, double b) { return std::abs(a / b - 1) < 1e-12; }));
        }
    }

    static void writesInBlocks() {
        const Scratch scratch;
        const MemorySource source = large();
        std::vector<double> progress;
        writeFilterbank(source, scratch / "a.fil", {}, [&](double f) { progress.push_back(f); });
        QVERIFY(progress.size() > 2);
        QCOMPARE(progress.back(), 1);
        QVERIFY(valuesOf(*openFiles({scratch / "a.fil"})) == valuesOf(source));
    }

    static void leavesNothingWhenItFails() {
        const Scratch scratch;
        const MemorySource source = large();
        const std::stop_source stop;
        QCOMPARE(refusal<Cancelled>([&] {
                     writeFilterbank(source, scratch / "a.fil", stop.get_token(),
                                     [&](double) { stop.request_stop(); });
                 }),
                 "interrupted");
        const FileSizeLimit limit(5'000'000);
        CW_VERIFY_CONTAINS(
            refusal<std::runtime_error>([&] { writeFilterbank(source, scratch / "a.fil"); }),
            "a.fil");
        QCOMPARE(scratch.entries(), 0);
    }
};

CW_TEST_SUITE(FilterbankWriterTest)
#include "filterbank_writer_test.moc"
