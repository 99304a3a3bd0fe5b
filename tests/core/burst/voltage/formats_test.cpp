#include "core/burst/fields.hpp"
#include "core/burst/files/recording.hpp"
#include "core/burst/voltage/formats.hpp"
#include "core/run/catalog.hpp"
#include "tests/core/burst/voltage/spectra.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/sample_files.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/telescope_formats.hpp"

using namespace cw;
using namespace cw::burst;
using test::dadaHeader;
using test::guppiHeader;
using test::Spectra;
namespace fs = std::filesystem;

namespace {

constexpr int channels = 3;

/// It fits 8 bits, and tells where it belongs.
Complex valueAt(std::int64_t time, int channel, int polarization) {
    return {static_cast<float>(time % 101 - 50),
            static_cast<float>(10 * channel - 3 * polarization)};
}

/// `order` names the axes, slowest first.
template <class T = std::int8_t>
std::string samplesIn(const std::string& order, int first, int count) {
    std::vector<T> parts;
    for (int i = 0; i < count * channels * 2; ++i) {
        std::map<char, int> at{{'t', count}, {'f', channels}, {'p', 2}};
        for (int axis = 2, rest = i; axis >= 0; --axis) {
            const int length = std::exchange(at[order[axis]], rest % at[order[axis]]);
            rest /= length;
        }
        const Complex value = valueAt(first + at['t'], at['f'], at['p']);
        parts.insert(parts.end(), {static_cast<T>(value.real()), static_cast<T>(value.imag())});
    }
    return test::bytesOf(parts);
}

Scenario scenarioOf(const std::vector<fs::path>& files, const std::vector<std::string>& settings) {
    Scenario scenario(fields().schema);
    scenario.set(fields().inputFiles, std::vector<std::string>(files.begin(), files.end()));
    for (const std::string& setting : settings) {
        applyAssignment(scenario, setting);
    }
    return scenario;
}

std::shared_ptr<const Voltages> voltagesOf(VoltageFile file) {
    file.rate = file.rate.value_or(1e6);
    return storedVoltages(joinVoltageFiles({std::move(file)}));
}

/// Reads the last two channels. `origin` is the time of sample 0.
bool holdsPattern(const Voltages& voltages, int first, int count, int origin = 0, float scale = 1) {
    std::vector<Complex> values(std::size_t{4} * count);
    voltages.read({first, count, 1, 4, values.data(), count});
    for (int i = 0; i < 4 * count; ++i) {
        const int row = i / count;
        if (values[i] * scale != valueAt(origin + first + i % count, 1 + row / 2, row % 2)) {
            return false;
        }
    }
    return true;
}

} // namespace

class VoltageFormatsTest : public QObject {
    Q_OBJECT

    test::Scratch scratch_;

    fs::path write(const std::string& name, const std::string& bytes) {
        writeFile(scratch_ / name, bytes);
        return scratch_ / name;
    }

    QString refusalOf(const std::string& name, const std::string& bytes,
                      const std::vector<std::string>& settings = {}) {
        return test::refusal([&] { openRecording(scenarioOf({write(name, bytes)}, settings)); });
    }

private slots:
    void readsDada() {
        const auto voltages =
            voltagesOf(openDada(write("a.dada", dadaHeader("ORDER TFP\nOBS_OFFSET 12000000") +
                                                    samplesIn("tfp", 0, 200) + "x"),
                                "auto"));
        const VoltageInfo& info = voltages->info();
        QCOMPARE(info.frequencies, (std::vector{601e6, 600e6, 599e6}));
        QVERIFY(info.lowerSideband);
        QCOMPARE(info.samples, 200);
        QCOMPARE(info.observation.target, "B0531+21");
        CW_COMPARE_NEAR(info.observation.startMjd.value_or(0), 51544.5 + 1.5 / 86400, 1e-10);
        CW_COMPARE_NEAR(info.observation.rightAscension.value_or(0), 83.625, 1e-9);
        QCOMPARE(info.observation.declination, -0.5);
        CW_VERIFY_CONTAINS(info.warnings.at(0).c_str(), "cut off");
        QVERIFY(holdsPattern(*voltages, 7, 193));

        const fs::path other =
            write("b.dada", dadaHeader("NBIT -32") + samplesIn<float>("tpf", 0, 50));
        QVERIFY(holdsPattern(*voltagesOf(openDada(other, "tpf")), 0, 50));
        CW_VERIFY_CONTAINS(openDada(other, "auto").warnings.at(0).c_str(), "no ORDER");
    }

    void joinsDadaFiles() {
        const auto part = [&](int first, int count) {
            return openDada(write(fmt::format("{}.dada", first),
                                  dadaHeader(fmt::format("OBS_OFFSET {}", 12 * first)) +
                                      samplesIn("tfp", first, count)),
                            "tfp");
        };
        const auto voltages =
            storedVoltages(joinVoltageFiles({part(150, 50), part(10, 60), part(60, 60)}));
        QCOMPARE(voltages->info().samples, 190);
        QCOMPARE(voltages->info().gaps.at(0).first, 110);
        QCOMPARE(voltages->info().gaps.at(0).end, 140);
        QVERIFY(holdsPattern(*voltages, 0, 110, 10));
        QVERIFY(holdsPattern(*voltages, 140, 50, 10));
        std::vector<Complex> across(64, 1);
        voltages->read({109, 32, 0, 2, across.data(), 32});
        QCOMPARE(std::ranges::count(across, Complex()), 60);
        CW_VERIFY_CONTAINS(test::refusal([&] { joinVoltageFiles({part(0, 9), part(0, 9)}); }),
                           "name each file once");
        CW_VERIFY_CONTAINS(
            test::refusal([&] { storedVoltages(joinVoltageFiles({part(0, 9), part(999, 9)})); }),
            "one by one");
    }

    void readsGuppi() {
        for (const bool direct : {false, true}) {
            std::string bytes;
            for (const int block : {2, 3, 5, 6}) {
                bytes += guppiHeader({{"DIRECTIO", direct ? "'1 '" : "0"},
                                      {"OVERLAP", "20"},
                                      {"PKTFMT", direct ? "'1SFA'" : "'SIMPLE  '"},
                                      {"PKTIDX", std::to_string(15 * block)}});
                bytes.resize(roundUp<std::size_t>(bytes.size(), direct ? 512 : 1));
                bytes += samplesIn(direct ? "ftp" : "tfp", 80 * block, block == 6 ? 50 : 100);
                bytes.resize(roundUp<std::size_t>(bytes.size(), direct ? 512 : 1));
            }
            const auto voltages = voltagesOf(openGuppi(write("a.raw", bytes)));
            const VoltageInfo& info = voltages->info();
            QCOMPARE(info.frequencies, (std::vector{599e6, 600e6, 601e6}));
            QCOMPARE(info.samples, 340);
            QCOMPARE(info.gaps.size(), 1U);
            QCOMPARE(info.observation.target, "FRB 1/2");
            CW_COMPARE_NEAR(info.observation.startMjd.value_or(0), 60000.5 + 160e-6 / 86400, 2e-11);
            CW_VERIFY_CONTAINS(info.warnings.at(0).c_str(), "cut off");
            QVERIFY(holdsPattern(*voltages, 3, 177, 160));
            QVERIFY(holdsPattern(*voltages, 240, 100, 160));
        }
    }

    void unpacksFewBits() {
        const auto second = [&](const std::string& bits) {
            const std::string header =
                guppiHeader({{"NBITS", bits}, {"BLOCSIZE", "6"}, {"NPOL", "1"}});
            Complex value;
            voltagesOf(openGuppi(write("a.raw", header + "..\x1c\x79..")))
                ->read({1, 1, 1, 1, &value, 1});
            return value;
        };
        QCOMPARE(second("4"), Complex(7, -7));
        QCOMPARE(second("2"), Complex(-3.335875F, 3.335875F));
    }

    void readsArraysAndRawSamples() {
        const Scenario three =
            scenarioOf({"a"}, {"voltage.coarse_channels=3", "voltage.polarizations=2"});
        const auto holds = [&](const fs::path& file, float scale) {
            return holdsPattern(*voltagesOf(openSampleArray(file, three)), 5, 45, 0, scale);
        };
        QVERIFY(holds(write("c.npy", test::npyOf(test::npyHeader("<c8", "(50, 3, 2)"),
                                                 samplesIn<float>("tfp", 0, 50))),
                      1));
        QVERIFY(holds(write("f.npy", test::npyOf(test::npyHeader("<c16", "(50, 3, 2)", "True"),
                                                 samplesIn<double>("pft", 0, 50))),
                      1));
        QVERIFY(holds(write("a.cs16", samplesIn<std::int16_t>("tfp", 0, 50)), 32768));

        const fs::path sigmf =
            test::writeSigmf(scratch_ / "a", R"("core:datatype": "ci8", "core:num_channels": 6)",
                             samplesIn("tfp", 0, 30) + samplesIn("tfp", 40, 20),
                             R"({"core:sample_start": 0, "core:frequency": 6e8},
               {"core:sample_start": 30, "core:global_index": 40})");
        const auto voltages = voltagesOf(openSampleArray(sigmf, three));
        QCOMPARE(voltages->info().frequencies[1], 6e8);
        QCOMPARE(voltages->info().samples, 60);
        QVERIFY(holdsPattern(*voltages, 0, 30, 0, 128));
        QVERIFY(holdsPattern(*voltages, 40, 20, 0, 128));
    }

    void survivesOddFloats() {
        std::vector<Complex> values(5000, {3e-25F, 4e-25F});
        values[2500] = {NAN, INFINITY};
        test::writeVector(scratch_ / "a.npy", values);
        const Spectra spectra(*openRecording(
            scenarioOf({scratch_ / "a.npy"},
                       {"voltage.rate=1MHz", "voltage.frequency=1GHz", "voltage.channels=3"})));
        QVERIFY(std::isnormal(spectra.at(5, 1)));
        CW_COMPARE_NEAR(spectra.at(20, 1) / spectra.at(5, 1), 1, 1e-3);
    }

    void searchesAPart() {
        const fs::path file = write("a.dada", dadaHeader() + samplesIn("tfp", 0, 200));
        const auto source =
            openRecording(scenarioOf({file}, {"voltage.channels=1", "voltage.average=1",
                                              "input.start=30us", "input.duration=20us"}));
        const Spectra spectra(*source);
        QCOMPARE(source->info().skipped, 30);
        QCOMPARE(spectra.samples, 20);
        QCOMPARE(spectra.at(2, 1), 2 * 18 * 18 + 10 * 10 + 7 * 7);
    }

    void keepsControlCodesOutOfNames() {
        const fs::path dada =
            write("a.dada", dadaHeader("SOURCE J\x1b[2J\xff") + samplesIn("tfp", 0, 200));
        QCOMPARE(openRecording(scenarioOf({dada}, {}))->info().observation.target, "J?[2J?");
    }

    void leavesSampleArraysToTheRadar() {
        const fs::path dada = write("a.bin", dadaHeader() + samplesIn("tfp", 0, 200));
        QCOMPARE(openAsData({dada}).schema().kind, "burst");
        const Description lines = describeRecording(dada).value_or(Description());
        QCOMPARE(lines.at(0).second, "PSRDADA voltages");
        test::writeVector(scratch_ / "a.npy", std::vector<Complex>(8));
        QCOMPARE(openAsData({scratch_ / "a.npy"}).schema().kind, "radar");
    }

    void namesTheFault() {
        const std::string some = samplesIn("tfp", 0, 100);
        const auto dada = [&](const std::string& line) {
            return refusalOf("a.dada", dadaHeader(line) + some);
        };
        CW_VERIFY_CONTAINS(dada("NBIT 2"), "NBIT");
        CW_VERIFY_CONTAINS(dada("TSAMP fast"), "must be a number");
        CW_VERIFY_CONTAINS(dada("TSAMP 0.84375"), "sampled as if");
        CW_VERIFY_CONTAINS(dada("STATE Intensity"), "holds powers");
        CW_VERIFY_CONTAINS(dada("INSTRUMENT CASPSR"), "way of its own");
        CW_VERIFY_CONTAINS(dada("ORDER FT"), "only TFP");
        CW_VERIFY_CONTAINS(refusalOf("a.dada", dadaHeader()), "no whole block");
        CW_VERIFY_CONTAINS(refusalOf("a.dada", dadaHeader() + some, {"voltage.format=cu8"}),
                           "leave it out");
        CW_VERIFY_CONTAINS(refusalOf("a.dada", dadaHeader() + some, {"input.coherent_dm=5"}),
                           "voltage.dm");
        CW_VERIFY_CONTAINS(refusalOf("a.raw", guppiHeader({{"NANTS", "3"}}) + some), "form a beam");
        CW_VERIFY_CONTAINS(refusalOf("a.raw", guppiHeader({{"BLOCSIZE", "1001"}}) + some),
                           "no whole number");
        CW_VERIFY_CONTAINS(refusalOf("a.raw", guppiHeader({}) + some + some),
                           "no header at byte 2000");
        CW_VERIFY_CONTAINS(refusalOf("a.cu8", some), "voltage.rate=");
        CW_VERIFY_CONTAINS(
            refusalOf("a.npy", test::npyOf(test::npyHeader("|i1", "(100, 12)"), some)),
            "save complex voltages");
    }
};

CW_TEST_SUITE(VoltageFormatsTest)
#include "formats_test.moc"
