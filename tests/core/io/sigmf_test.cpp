#include "core/io/sigmf.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/sample_files.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"

#include <random>

using namespace cw;
using namespace cw::test;

namespace {

using Values = std::vector<Complex>;

Values valuesOf(const std::filesystem::path& file) {
    const SigmfRecording recording = openSigmf(file);
    Values values(recording.samples.count());
    recording.samples.read(0, values);
    return values;
}

std::string typed(const std::string& type) {
    // NOLINTNEXTLINE(modernize-raw-string-literal): moc misreads a raw string with an odd quote
    return "\"core:datatype\": \"" + type + '"';
}

/// The parts stand for -1 and 0.5.
template <class T>
void checkType(const std::string& name, const std::vector<T>& parts) {
    const Scratch scratch;
    for (const auto& [suffix, order] :
         {std::pair{"_le", std::endian::little}, {"_be", std::endian::big}}) {
        const std::string type = name + (sizeof(T) > 1 ? suffix : "");
        const std::string data = bytesOf(parts, order);
        QCOMPARE(valuesOf(writeSigmf(scratch / "a", typed("r" + type), data)), (Values{-1, 0.5}));
        QCOMPARE(valuesOf(writeSigmf(scratch / "a", typed("c" + type), data)), (Values{{-1, 0.5}}));
    }
}

} // namespace

class SigmfTest : public QObject {
    Q_OBJECT

private slots:
    static void readsEveryTypeAtFullScale() {
        checkType<float>("f32", {-1, 0.5});
        checkType<double>("f64", {-1, 0.5});
        checkType<std::int32_t>("i32", {INT32_MIN, 1 << 30});
        checkType<std::int16_t>("i16", {-32768, 16384});
        checkType<std::int8_t>("i8", {-128, 64});
        checkType<std::uint32_t>("u32", {0, 3U << 30U});
        checkType<std::uint16_t>("u16", {0, 49152});
        checkType<std::uint8_t>("u8", {0, 192});
    }

    static void opensByEitherNameWithRateAndChannels() {
        const Scratch scratch;
        writeSigmf(scratch / "a.1.x",
                   typed("rf32_le") + R"(, "core:sample_rate": 2.5e6, "core:num_channels": 2)",
                   bytesOf<float>({1, 2, 3, 4, 5, 6}),
                   R"({"core:sample_start": 0, "core:frequency": 915000000})");
        for (const char* name : {"a.1.sigmf-meta", "a.1.sigmf-data"}) {
            const SigmfRecording recording = openSigmf(scratch / name);
            QCOMPARE(recording.samples.shape(), (std::vector<std::size_t>{3, 2}));
            QCOMPARE(recording.sampleRate, std::optional(2.5e6));
            QCOMPARE(recording.frequency, std::optional(915e6));
        }
        QVERIFY(!openSigmf(writeSigmf(scratch / "b", typed("ri8"), "x")).sampleRate);
    }

    static void skipsHeadersAndTrailersOfAnotherFile() {
        const Scratch scratch;
        writeFile(scratch / "raw.dat",
                  "abc" + bytesOf<float>({1, 2}) + "defgh" + bytesOf<float>({3, 4, 5}) + "z");
        const auto file = writeSigmf(
            scratch / "a",
            typed("rf32_le") + R"(, "core:dataset": "raw.dat", "core:trailing_bytes": 1)", "",
            R"({"core:sample_start": 0, "core:header_bytes": 3}, {"core:sample_start": 1},
               {"core:sample_start": 2, "core:header_bytes": 5})");
        QCOMPARE(valuesOf(file), (Values{1, 2, 3, 4, 5}));
        Values piece(2);
        openSigmf(file).samples.read(1, piece);
        QCOMPARE(piece, (Values{2, 3}));
    }

    // In the square of their number, they would take hours.
    static void readsACaptureForEachOfManyPulses() {
        constexpr std::size_t pulses = 300'000;
        std::string captures;
        for (std::size_t pulse = 0; pulse < pulses; ++pulse) {
            captures += fmt::format(R"({{"core:sample_start": {}, "x": {{"y": []}}}},)", pulse);
        }
        captures.pop_back();
        const Scratch scratch;
        const SigmfRecording recording =
            openSigmf(writeSigmf(scratch / "a", typed("ri8"), std::string(pulses, 'x'), captures));
        QCOMPARE(recording.captures.size(), pulses);
        QCOMPARE(recording.captures.back().start, pulses - 1);
    }

    static void anyMetadataComeBackAsTheyWereWritten() {
        const Scratch scratch;
        std::mt19937 random(1);
        std::lognormal_distribution<double> number(0, 4);
        for (int round = 0; round < 100; ++round) {
            const std::size_t channels = 1 + random() % 9;
            const double rate = number(random);
            SigmfExtension extension{{{"prf", std::vector<double>(1 + random() % 4)}},
                                     "\u00e9 \"<a>\" \\ \n" + std::to_string(round)};
            std::ranges::generate(extension.numbers["prf"], [&] { return number(random); });
            const auto file = scratch / (std::to_string(round) + ".sigmf-meta");
            writeFile(file, sigmfMetadata(channels, rate, 1 / rate, "", extension));
            writeFile(filesWrittenAs(file).back(), std::string(24 * channels, '\0'));
            const SigmfRecording recording = openSigmf(file);
            QCOMPARE(recording.samples.shape(), (std::vector<std::size_t>{3, channels}));
            QVERIFY(recording.sampleRate == rate && recording.frequency == 1 / rate);
            QVERIFY(recording.numbers == extension.numbers);
            QCOMPARE(sigmfScenario(file), extension.scenario);
        }
    }

    static void namesWhatIsWrong() {
        const Scratch scratch;
        const std::string type = typed("ci16_le");
        const std::vector<std::array<std::string, 3>> cases{
            {typed("cf32"), "", "core:datatype"},
            {typed("_"), "", "core:datatype"},
            {R"("a": 1)", "", "core:datatype"},
            {typed("cf64_le"), "", "do not divide"},
            {type + ",", "", "not valid JSON"},
            {type + R"(, "core:sample_rate": "1 MHz")", "", "core:sample_rate"},
            {type + R"(, "core:sample_rate": 0)", "", "core:sample_rate"},
            {type + R"(, "core:num_channels": 0)", "", "core:num_channels"},
            {type + R"(, "core:dataset": "sub/raw.dat")", "", "same folder"},
            {type + R"(, "core:dataset": "raw.dat")", "", "raw.dat: cannot be read"},
            {type, "1, 2", "list of objects"},
            {type + R"(, "core:version": )" + std::string(100'000, '['), "", "nested"},
            {type, R"({"core:sample_start": 9, "core:header_bytes": 4})", "shorter"}};
        for (const auto& [global, captures, cause] : cases) {
            const auto file = writeSigmf(scratch / "a", global, "12345678", captures);
            CW_VERIFY_CONTAINS(refusal([&] { openSigmf(file); }), cause.c_str());
        }
    }
};

CW_TEST_SUITE(SigmfTest)
#include "sigmf_test.moc"
