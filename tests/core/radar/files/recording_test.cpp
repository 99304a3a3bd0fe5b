#include "tests/core/radar/files/feeding.hpp"
#include "tests/support/engine_fixtures.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/sample_files.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"

using namespace cw;
using namespace cw::test;
using radar::Block;

namespace {

constexpr std::size_t pulses = 24;
constexpr std::size_t channels = 3;

/// The labels as 16-bit integers, with the axes in an order such as "pcsi", the slowest first.
std::string labelsIn(const std::string& order, std::size_t samples) {
    const std::map<char, std::size_t> lengths{
        {'p', pulses}, {'c', channels}, {'s', samples}, {'i', 2}};
    std::vector<std::int16_t> parts(pulses * channels * samples * 2);
    for (std::size_t place = 0; place < parts.size(); ++place) {
        std::array<std::size_t, 128> index{};
        std::size_t rest = place;
        for (auto axis = order.rbegin(); axis != order.rend(); rest /= lengths.at(*axis++)) {
            index.at(*axis) = rest % lengths.at(*axis);
        }
        const Complex label = labelOf(index['p'], index['c'], index['s']);
        parts[place] = static_cast<std::int16_t>(index['i'] == 0 ? label.real() : label.imag());
    }
    return bytesOf(parts);
}

/// Asks for blocks in an order that the feed is told, and in one that it is not.
void verifyBlocks(const radar::Recording& recording, const auto& valueOf) {
    const radar::Sensor& sensor = recording.sensor();
    const std::vector<Block> blocks{{0, 0, 1, 1, 1},
                                    {sensor.bursts() - 1, 1, 2, 0, channels},
                                    {0, 0, sensor.frames, 1, 2},
                                    {0, 2, 1, 0, channels}};
    for (const auto& backend : backends()) {
        const auto feed = recording.open(*backend);
        for (std::size_t i = 0; i < blocks.size(); ++i) {
            feed->expect(blocks[i == 1 ? 0 : (i + 1) % blocks.size()]);
            QVERIFY(fed(*feed, sensor, *backend, blocks[i]) == blockOf(sensor, blocks[i], valueOf));
        }
    }
}

/// The first eight samples of a raw file, on each back end.
void verifyRaw(const std::string& format, const std::string& sample, Complex expected,
               bool bigEndian = false) {
    const Scratch scratch;
    std::string bytes;
    for (int i = 0; i < 8; ++i) {
        bytes += sample;
    }
    writeFile(scratch / "a.bin", bytes);
    const auto recording =
        recordingOf(scratch / "a.bin",
                    {"format=" + format, "samples=4", fmt::format("big_endian={}", bigEndian)});
    QCOMPARE(recording->sensor().realSamples, format[0] == 'r');
    for (const auto& backend : backends()) {
        QVERIFY2(fed(*recording->open(*backend), recording->sensor(), *backend, {}) ==
                     std::vector<Complex>(8, expected),
                 format.c_str());
    }
}

} // namespace

class RecordingTest : public QObject {
    Q_OBJECT

private slots:
    static void convertsEveryFormat() {
        constexpr auto big = std::endian::big;
        verifyRaw("cu8", bytesOf<std::uint8_t>({192, 0}), {0.5, -1});
        verifyRaw("cs8", bytesOf<std::int8_t>({-32, 64}), {-0.25, 0.5});
        verifyRaw("cu16", bytesOf<std::uint16_t>({49152, 32769}), {0.5, 0x1p-15});
        verifyRaw("cs16", bytesOf<std::int16_t>({-32768, 1}, big), {-1, 0x1p-15}, true);
        verifyRaw("cs32", bytesOf<std::int32_t>({1 << 30, -1}), {0.5, -0x1p-31});
        verifyRaw("cf16", bytesOf<std::uint16_t>({0xc100, 0x0001}), {-2.5, 0x1p-24});
        verifyRaw("cf16", bytesOf<std::uint16_t>({0x7bff, 0x3c00}, big), {65504, 1}, true);
        verifyRaw("cf32", bytesOf<float>({1.5, -7}, big), {1.5, -7}, true);
        verifyRaw("cf64", bytesOf<double>({0.25, 3}), {0.25, 3});
        verifyRaw("rs16", bytesOf<std::int16_t>({-8192}), {-0.25, 0});
        verifyRaw("ru8", bytesOf<std::uint8_t>({64}), {-0.5, 0});
    }

    static void scalesWhatAFloatCouldNotSquare() {
        verifyRaw("cf64", bytesOf<double>({0x1.8p700, -0x1p699}), {1.5, -0.5});
        verifyRaw("cf32", bytesOf<float>({0x1p-100, 0x1p-102}), {1, 0.25});
    }

    static void readsArraysInAnyOrder() {
        const Scratch scratch;
        constexpr std::size_t samples = 1100;
        const std::string usual = fmt::format("({}, {}, {}, 2)", pulses, channels, samples);
        const auto verify = [&](const std::string& header, const std::string& order,
                                const std::string& axes) {
            writeFile(scratch / "a.npy", npyOf(header, labelsIn(order, samples)));
            verifyBlocks(*recordingOf(scratch / "a.npy", {"pulses=8", "axes=" + axes}), labelOf);
            verifyBlocks(
                *recordingOf(scratch / "a.npy", {"pulses=4", "prf=1e4,2e4", "axes=" + axes}),
                labelOf);
        };
        verify(npyHeader("<i2", usual), "pcsi", "");
        verify(npyHeader("<i2", usual, "True"), "iscp", "");
        verify(npyHeader("<i2", "(3, 2, 24, 1100)"), "cips", "channel, iq, pulse, sample");
        verify(npyHeader("<i2", "(3, 8, 3, 1100, 2)"), "pcsi", "");
    }

    static void opensItsFirstPulsesAlone() {
        const Scratch scratch;
        writeFile(scratch / "a.npy",
                  npyOf(npyHeader("<i2", "(24, 3, 50, 2)"), labelsIn("pcsi", 50)));
        const auto opening =
            recordingOf(scratch / "a.npy", {"pulses=6", "prf=1e4,2e4"})->opening(4);
        const radar::Sensor& sensor = opening->sensor();
        QCOMPARE(sensor.pulses, 4U);
        Backend& backend = *backends().front();
        const Block block{.firstChannel = 2};
        QVERIFY(fed(*opening->open(backend), sensor, backend, block) ==
                blockOf(sensor, block, labelOf));
    }

    static void readsFallingSweepsBackwards() {
        const Scratch scratch;
        writeFile(scratch / "a.npy",
                  npyOf(npyHeader("<i2", "(24, 3, 50, 2)"), labelsIn("pcsi", 50)));
        const auto recording =
            recordingOf(scratch / "a.npy", {"pulses=8", "slope=-1e12", "conjugate=true"});
        QCOMPARE(recording->sensor().slope, 1e12);
        verifyBlocks(*recording, [](std::size_t pulse, std::size_t channel, std::size_t sample) {
            return std::conj(labelOf(pulse, channel, 49 - sample));
        });
    }

    static void cutsStreamsIntoPulses() {
        const Scratch scratch;
        const auto scaled = [](std::size_t skipped) {
            return [skipped](std::size_t pulse, std::size_t channel, std::size_t sample) {
                return labelOf(pulse, channel, sample + skipped) / 32768.0F;
            };
        };
        const auto file = scratch / "a.cs16";
        writeFile(file, labelsIn("psci", 100));
        verifyBlocks(*recordingOf(file, {"channels=3", "pulses=8"}), scaled(0));
        verifyBlocks(*recordingOf(file, {"channels=3", "pulses=7", "continuous=true", "samples=60",
                                         "skip=30"}),
                     scaled(30));
        writeFile(file, "123" + labelsIn("pcsi", 70));
        verifyBlocks(*recordingOf(file, {"channels=3", "pulses=8", "samples=70", "header_bytes=3",
                                         "interleave=pulse"}),
                     scaled(0));
    }

    static void interpolatesPulsesThatBeginBetweenSamples() {
        const Scratch scratch;
        const auto tone = [](double place) {
            return Complex(std::polar(1.0, twoPi * 0.43 * place));
        };
        std::vector<Complex> stream(3000);
        for (std::size_t i = 0; i < stream.size(); ++i) {
            stream[i] = tone(static_cast<double>(i));
        }
        writeFile(scratch / "a.cf32", bytesOf(stream));
        const auto recording =
            recordingOf(scratch / "a.cf32", {"prf=9700,8100", "pulses=4", "skip=40"});
        const radar::Sensor& sensor = recording->sensor();
        QCOMPARE(sensor.samples, 103U);
        QCOMPARE(sensor.frames, 3U);
        const Block block{1, 0, 3};
        const auto expected = blockOf(sensor, block, [&](std::size_t q, auto, std::size_t sample) {
            const double time = sensor.timeOf(q / 8, 1, static_cast<double>(q % 4));
            return tone(40 + time * 1e6 + static_cast<double>(sample));
        });
        for (const auto& backend : backends()) {
            const auto samples = fed(*recording->open(*backend), sensor, *backend, block);
            for (std::size_t i = 0; i < samples.size(); ++i) {
                CW_VERIFY_BELOW(toDecibels(powerOf(samples[i] - expected[i])), -70);
            }
        }
    }

    static void choosesThePulsesOfABurst() {
        const Scratch scratch;
        const auto open = [&](std::size_t total) {
            writeFile(scratch / "a.cs8", std::string(total * 8, '\1'));
            return recordingOf(scratch / "a.cs8", {"samples=4"});
        };
        QCOMPARE(open(4096)->sensor().pulses, 4096U);
        QCOMPARE(open(5000)->sensor().pulses, 500U);
        QCOMPARE(open(5000)->sensor().frames, 10U);
        QVERIFY(open(5000)->warnings().empty());
        CW_VERIFY_CONTAINS(open(5003)->warnings().at(0).c_str(), "the last 395 are left out");
        CW_VERIFY_CONTAINS(refusal([&] { open(1); }), "the file has 1 pulse of 4 samples");
    }

    static void namesASampleThatCannotBeUsed() {
        const Scratch scratch;
        for (const float bad : {NAN, -INFINITY, 1e30F}) {
            std::vector<Complex> samples(std::size_t{64} * 2 * 1000, 1);
            samples[(9 * 2 + 1) * 1000 + 77].imag(bad);
            writeFile(scratch / "a.npy",
                      npyOf(npyHeader("<c8", "(64, 2, 1000)"), bytesOf(samples)));
            const auto recording = recordingOf(scratch / "a.npy", {"pulses=8"});
            for (const auto& backend : backends()) {
                const auto feed = recording->open(*backend);
                const QString message =
                    refusal([&] { fed(*feed, recording->sensor(), *backend, {0, 1, 2, 1, 1}); });
                CW_VERIFY_CONTAINS(message, "a.npy: pulse 9, channel 1, sample 77");
                CW_VERIFY_CONTAINS(message, std::isfinite(bad) ? "larger" : "NaN or infinite");
            }
        }
    }

    static void noticesAFileThatShrinks() {
        const Scratch scratch;
        writeFile(scratch / "a.cs8", std::string(2000, '\1'));
        const auto recording = recordingOf(scratch / "a.cs8");
        std::filesystem::resize_file(scratch / "a.cs8", 100);
        Backend& backend = *backends().front();
        CW_VERIFY_CONTAINS(
            refusal([&] { fed(*recording->open(backend), recording->sensor(), backend, {}); }),
            "cut short");
    }
};

CW_TEST_SUITE(RecordingTest)
#include "recording_test.moc"
