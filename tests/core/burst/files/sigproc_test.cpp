#include "core/base/random.hpp"
#include "tests/support/burst_files.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/suite.hpp"

#include <utime.h>

using namespace cw;
using namespace cw::burst;
using namespace cw::test;

class SigprocTest : public QObject {
    Q_OBJECT

    RecordingFolder folder_;

    QString refusalOf(const std::string& bytes) {
        return refusal([&] { folder_.open(bytes); });
    }

    /// Three samples of two channels, in which each IF has one value.
    static std::string withIfs(const std::vector<float>& levels) {
        SigprocFile file;
        file.integers = {{"nchans", 2}, {"nbits", 32}, {"nifs", static_cast<int>(levels.size())}};
        file.data.clear();
        for (int sample = 0; sample < 3; ++sample) {
            for (const float level : levels) {
                file.data += littleEndian(level) + littleEndian(level);
            }
        }
        return file.bytes();
    }

    /// Detected from 16 random voltages a value, of which B's have less gain. Each IF is rescaled
    /// to a mean of 128. A few spectra are lost, and polarized interference raises a few others.
    static std::string withRescaledIfs(bool isStokes) {
        constexpr std::size_t channels = 32;
        const Random random(1, "voltages");
        SigprocFile file;
        file.integers = {{"nchans", channels}, {"nbits", 8}, {"nifs", 4}};
        file.data.assign(channels * 4 * 4096, '\0');
        for (std::size_t value = 0; value < file.data.size() / 4; ++value) {
            const std::size_t sample = value / channels;
            std::array<float, 4> sums{-16, -16 * 0.81F, 0, 0};
            for (std::size_t i = 32 * value; i < 32 * (value + 1); i += 2) {
                const Complex a = random.complexNormal(i) + (sample % 500 == 7 ? 1.5F : 0);
                const Complex b =
                    0.9F * random.complexNormal(i + 1) + (sample % 500 == 7 ? 1.F : 0);
                const Complex cross = a * std::conj(b);
                sums = {sums[0] + std::norm(a), sums[1] + std::norm(b), sums[2] + cross.real(),
                        sums[3] + cross.imag()};
            }
            if (isStokes) {
                sums = {sums[0] + sums[1], sums[0] - sums[1], 2 * sums[2], 2 * sums[3]};
            }
            for (std::size_t p = 0; p < 4 && sample % 700 != 3; ++p) {
                file.data[(4 * sample + p) * channels + value % channels] =
                    static_cast<char>(std::lround(std::min(128 + 2 * sums.at(p), 255.F)));
            }
        }
        return file.bytes();
    }

private slots:
    void tellsRescaledIfsByTheirNoise() {
        for (const bool isStokes : {false, true}) {
            const std::string bytes = withRescaledIfs(isStokes);
            const std::string choice = isStokes ? "first" : "first+second";
            const std::vector<float> expected =
                valuesOf(*folder_.open(bytes, {"input.polarization=" + choice}));
            const auto source = folder_.open(bytes);
            QCOMPARE(warningsOf(*source), "");
            QVERIFY(valuesOf(*source) == expected);
        }
    }

    void readsEveryDepthFromAnySample() {
        for (const int bits : {1, 2, 4, 8, 16}) {
            for (const int channels : {1, 3, 64}) {
                const std::vector<int> values = scrambled(std::size_t{40} * channels, 1 << bits);
                SigprocFile file;
                file.integers = {{"nchans", channels}, {"nbits", bits}};
                file.data = packed(values, bits, false);
                const auto source = folder_.open(file.bytes());
                QCOMPARE(source->info().layout.type == SampleType::uint8, bits <= 8);
                QCOMPARE(warningsOf(*source), "");
                QCOMPARE(valuesOf(*source), asFloats(values));
                const auto part =
                    folder_.open(file.bytes(), {"input.start=3ms", "input.duration=10ms"});
                QCOMPARE(part->info().skipped, 3);
                QCOMPARE(part->info().observation.startMjd, 60000);
                QCOMPARE(valuesOf(*part), asFloats({&values[std::size_t{3} * channels],
                                                    &values[std::size_t{13} * channels]}));
            }
        }
    }

    void splitsLargeReadsWithoutASeam() {
        SigprocFile file;
        file.integers = {{"nchans", 1001}, {"nbits", 4}};
        const std::vector<int> bytes = scrambled(std::size_t{1001} * 2500, 256);
        file.data.assign(bytes.begin(), bytes.end());
        file.doubles["foff"] = -0.1;
        const std::vector<float> values = valuesOf(*folder_.open(file.bytes()));
        QCOMPARE(values.size(), 2 * bytes.size());
        std::size_t wrong = 0;
        for (std::size_t i = 0; i < bytes.size(); ++i) {
            wrong += static_cast<int>(values[2 * i] + 16 * values[2 * i + 1]) != bytes[i] ? 1 : 0;
        }
        QCOMPARE(wrong, 0U);
    }

    void readsSignedSamples() {
        for (const int bits : {8, 16}) {
            SigprocFile file;
            file.integers["nbits"] = bits;
            const std::vector values{-128, -1, 0, 127};
            file.data = packed(values, bits, false);
            QCOMPARE(valuesOf(*folder_.open(file.bytes(), {"input.signed=true"})),
                     asFloats(values));
            file.extra = counted("signed") + '\1';
            QCOMPARE(valuesOf(*folder_.open(file.bytes())), asFloats(values));
            file.extra = counted("signed") + '\xff';
            QCOMPARE(valuesOf(*folder_.open(file.bytes()))[1], static_cast<float>((1 << bits) - 1));
        }
    }

    void givesTheBandDescending() {
        SigprocFile file;
        file.doubles["foff"] = 2;
        const SourceInfo info = folder_.open(file.bytes())->info();
        QCOMPARE(info.band, evenBand(4, 1506e6, 2e6, 1e-3));
        QVERIFY(info.layout.ascending);
        QVERIFY(!folder_.open(file.bytes(), {"input.flip_band=true"})->info().layout.ascending);
        QCOMPARE(folder_.open(file.bytes(), {"input.coherent_dm=26"})->info().band.coherentDm, 26);
    }

    void readsATableOfFrequencies() {
        SigprocFile file;
        file.doubles["fch1"] = file.doubles["foff"] = 0;
        const auto withTable = [&](std::initializer_list<double> table) {
            file.extra = counted("FREQUENCY_START");
            for (const double frequency : table) {
                file.extra += counted("fchannel") + littleEndian(frequency);
            }
            file.extra += counted("FREQUENCY_END");
            return file.bytes();
        };
        QCOMPARE(folder_.open(withTable({1500, 1497, 1400, 1397}))->info().band,
                 (Band{{1500e6, 1497e6, 1400e6, 1397e6}, 3e6, 1e-3}));
        CW_VERIFY_CONTAINS(refusalOf(withTable({1500, 1400, 1497, 1397})), "neither rise nor fall");
        CW_VERIFY_CONTAINS(refusalOf(withTable({1500, 1400})), "2 frequencies for 4 channels");
    }

    void findsTotalIntensity() {
        const auto first = [&](const std::vector<float>& levels, const std::string& choice) {
            return valuesOf(*folder_.open(withIfs(levels), {"input.polarization=" + choice}))[5];
        };
        QCOMPARE(first({50, 40}, "total"), 90.F);
        QCOMPARE(first({50, 40, -1, 2}, "total"), 90.F);
        QCOMPARE(first({90, 10, -2, 4}, "total"), 90.F);
        QCOMPARE(warningsOf(*folder_.open(withIfs({90, 10, -2, 4}))), "");
        const std::vector<float> rescaled{128, 127, 126, 125};
        QCOMPARE(first(rescaled, "total"), 128.F);
        CW_VERIFY_CONTAINS(warningsOf(*folder_.open(withIfs(rescaled))), "first+second");
        QCOMPARE(first(rescaled, "first+second"), 255.F);
        QCOMPARE(first(rescaled, "third"), 126.F);
        CW_VERIFY_CONTAINS(refusal([&] { first({1, 2}, "third"); }), "holds only 2");

        SigprocFile file;
        file.integers = {{"nchans", 2}, {"nbits", 2}, {"nifs", 2}};
        file.data = packed({0, 1, 2, 3, 3, 3, 1, 0}, 2, false);
        QCOMPARE(valuesOf(*folder_.open(file.bytes())), asFloats({2, 4, 4, 3}));
        QCOMPARE(valuesOf(*folder_.open(file.bytes(), {"input.polarization=second"})),
                 asFloats({2, 3, 1, 0}));
    }

    void passesOverUnknownKeywords() {
        SigprocFile file;
        file.extra = counted("npuls") + littleEndian(std::int64_t{7}) + counted("gain") +
                     littleEndian(1.5) + counted("beam") + littleEndian(4) + counted("observer") +
                     counted("night shift") + counted("project") + counted("P958") +
                     counted("flag") + '\1' + counted("nsamples") + littleEndian(std::int64_t{10}) +
                     counted("source_name") + counted(std::string("B0329\n\xff  \0x", 11));
        const auto source = folder_.open(file.bytes());
        QCOMPARE(source->info().samples, 10);
        QCOMPARE(source->info().observation.target, "B0329??");
        QCOMPARE(warningsOf(*source), "");
    }

    void takesATimeSeriesAsOneChannel() {
        SigprocFile file;
        file.integers["data_type"] = 2;
        file.doubles["refdm"] = 56.7;
        const SourceInfo info = folder_.open(file.bytes())->info();
        QCOMPARE(info.band.channels(), 1);
        QCOMPARE(info.samples, 40);
        QCOMPARE(info.observation.dm, 56.7);
    }

    void countsSamplesByTheSize() {
        SigprocFile file;
        for (const int promised : {5, 50}) {
            file.integers["nsamples"] = promised;
            const auto source = folder_.open(file.bytes());
            QCOMPARE(source->info().samples, 10);
            CW_VERIFY_CONTAINS(warningsOf(*source), "holds 10 samples");
        }
        file.data.pop_back();
        const auto source = folder_.open(file.bytes());
        QCOMPARE(valuesOf(*source).size(), 36U);
        CW_VERIFY_CONTAINS(warningsOf(*source), "is cut off within a sample; its 9 whole");
        CW_VERIFY_CONTAINS(refusal([&] { folder_.open(file.bytes(), {"input.start=9ms"}); }),
                           "input.start: the recording lasts only 9");
    }

    void refusesImpossibleHeaders() {
        const std::vector<std::pair<std::string, int>> integers{
            {"nchans", 0}, {"nchans", -4}, {"nchans", 1 << 30}, {"nbits", 0},
            {"nbits", 3},  {"nbits", 64},  {"nifs", 1 << 30},   {"data_type", 3}};
        for (const auto& [key, value] : integers) {
            SigprocFile file;
            file.integers[key] = value;
            CW_VERIFY_CONTAINS(refusalOf(file.bytes()), key.c_str());
        }
        for (const char* key : {"tsamp", "tstart", "fch1", "foff"}) {
            for (const double value : {std::nan(""), -1000.0, 1e300}) {
                SigprocFile file;
                file.doubles[key] = value;
                CW_VERIFY_CONTAINS(refusalOf(file.bytes()), key);
            }
        }
        SigprocFile file;
        file.doubles.erase("tsamp");
        CW_VERIFY_CONTAINS(refusalOf(file.bytes()), "gives no tsamp");
        file.extra = counted("source_name") + littleEndian(-1);
        CW_VERIFY_CONTAINS(refusalOf(file.bytes()), "over the limit of 4096");
        file.extra = littleEndian(1 << 30);
        CW_VERIFY_CONTAINS(refusalOf(file.bytes()), "byte 16: no keyword");
        CW_VERIFY_CONTAINS(refusalOf("kind = \"burst\""), "neither a SIGPROC header");
        CW_VERIFY_CONTAINS(refusalOf(""), "is empty");
    }

    void refusesAFileCutBeforeItsFirstSample() {
        const std::string whole = SigprocFile().bytes();
        const std::size_t header = whole.size() - 40;
        for (std::size_t size = 16; size < header + 4; ++size) {
            CW_VERIFY_CONTAINS(refusalOf(whole.substr(0, size)),
                               size < header ? "copy it again" : "no whole sample");
        }
    }

    void noticesAFileThatShrinks() {
        const std::filesystem::path path = folder_.add(SigprocFile().bytes());
        const auto source = openFiles({path});
        std::filesystem::resize_file(path, std::filesystem::file_size(path) - 5);
        CW_VERIFY_CONTAINS(refusal([&] { valuesOf(*source); }), "cut short");
    }

    void stampsItsFiles() {
        const std::string path = folder_.add("12345");
        const utimbuf times{0, 86'400 + 3661};
        QCOMPARE(utime(path.c_str(), &times), 0);
        Scenario scenario(fields().schema);
        scenario.set(fields().inputFiles, std::vector{path});
        QCOMPARE(stampsOfRecording(scenario), "5\t1970-01-02T01:01:01Z\t" + path + "\n");
    }

    void adoptsBySignature() {
        const std::filesystem::path path = folder_.add(SigprocFile().bytes());
        const std::optional<Scenario> scenario = adoptRecording({path});
        QCOMPARE(scenario ? openRecording(*scenario)->info().samples : 0, 10);
        const std::filesystem::path other = folder_.add("text");
        QVERIFY(!adoptRecording({path, other}));
        QVERIFY(!describeRecording(other));
        const Description lines = describeRecording(path).value_or(Description());
        const std::map facts(lines.begin(), lines.end());
        QCOMPARE(facts.at("Centres"), "1494 MHz to 1500 MHz");
        QCOMPARE(facts.at("Values"), "8-bit unsigned");
    }
};

CW_TEST_SUITE(SigprocTest)
#include "sigproc_test.moc"
