#include "core/io/atomic_file.hpp"
#include "core/sar/cphd/cphd.hpp"
#include "core/sar/cphd/scene_coordinates.hpp"
#include "core/sar/cphd/vector_maths.hpp"
#include "core/sar/kind.hpp"
#include "tests/support/engine_fixtures.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/sar_runs.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"

#include <random>

namespace fs = std::filesystem;
using namespace cw;
using namespace cw::sar;
using namespace cw::test;

namespace {

/// Opens the files and reads them in blocks.
std::vector<Complex> samplesOf(const std::vector<fs::path>& paths, std::size_t block = 1000) {
    const auto reader = openCphd(paths, Scenario(*kind().schema));
    const Collection& cube = reader->collection();
    std::vector<Complex> samples(cube.pulses * cube.samplesPerPulse());
    for (std::size_t q = 0; q < cube.pulses; q += block) {
        reader->read({q, std::min(block, cube.pulses - q)},
                     std::span(samples).subspan(q * cube.samplesPerPulse()));
    }
    return samples;
}

} // namespace

class CphdTest : public QObject {
    Q_OBJECT

    [[nodiscard]] std::size_t headerValue(const std::string& key) const {
        return std::stoul(good_.substr(good_.find(key) + key.size() + 4, 20));
    }

    /// The good file with some text replaced. Indentation makes room, so that nothing else moves.
    [[nodiscard]] std::string edited(const std::string& from, const std::string& to) const {
        const std::size_t at = good_.find(from);
        const std::size_t xml = headerValue("XML_BLOCK_BYTE_OFFSET");
        const std::size_t end = at < xml ? xml : xml + headerValue("XML_BLOCK_SIZE");
        std::string part = good_.substr(0, end).replace(at, from.size(), to);
        while (at >= xml && part.size() > end) {
            part.erase(part.rfind("  "), 1);
        }
        part.resize(end, ' ');
        return part + good_.substr(end);
    }

    [[nodiscard]] QString refusalOf(const std::string& contents) const {
        std::ofstream(folder_ / "bad.cphd", std::ios::binary) << contents;
        return refusal([&] { samplesOf({folder_ / "bad.cphd"}); });
    }

    Scratch folder_;
    std::string good_;

private slots:
    void initTestCase() {
        RunContext context = sarContext();
        context.datasets = {folder_ / "good.cphd"};
        kind().run(smallSar("radar.pulses=16 radar.pulse_length=1us"), context);
        good_ = contentsOf(folder_ / "good.cphd");
    }

    void readsTheSameInAnyBlocks() {
        const fs::path file = folder_ / "good.cphd";
        QVERIFY(samplesOf({file}, 3) == samplesOf({file}));
    }

    static void refusesDamage_data() {
        QTest::addColumn<QString>("from");
        QTest::addColumn<QString>("to");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* from, const char* to, const char* message) {
            QTest::newRow(to) << from << to << message;
        };
        row("CPHD/1.1.0", "CPHD/0.3", "convert it to version");
        row("CPHD/1.1.0", "NITF02.10", "is no CPHD file");
        row("PVP_BLOCK_SIZE", "OTHER", "no count of bytes for PVP_BLOCK_SIZE");
        row("XML_BLOCK_SIZE := ", "XML_BLOCK_SIZE := 99999999999", "cut short");
        row("SIGNAL_BLOCK_BYTE_OFFSET := ", "SIGNAL_BLOCK_BYTE_OFFSET := -", "no count of bytes");
        row("<CPHD ", "<!DOCTYPE CPHD [<!ENTITY e 'x'>]><CPHD ", "DOCTYPE");
        row("</Global>", "</Local>", "XML is damaged at line");
        row("<NumVectors>16", "<NumVectors>17", "ends beyond the PVP block");
        row("<NumVectors>16", "<NumVectors>0", "NumVectors is 0");
        row("<NumVectors>16", "<NumVectors>4611686018427387904", "must be from 1 to");
        row("<NumVectors>16", "<NumVectors>99999999999999999999", "must be a whole number");
        row("<SignalArrayByteOffset>0", "<SignalArrayByteOffset>8", "beyond the SIGNAL block");
        row("<PVPArrayByteOffset>0", "<PVPArrayByteOffset>-8", "PVPArrayByteOffset is -8");
        row("<Offset>14", "<Offset>25", "PVP/SRPPos/Offset is 25, but must be from 0 to 24");
        row("<Offset>26", "<Offset>24", "no vector of channel");
        row("<NumBytesPVP>216", "<NumBytesPVP>0", "NumBytesPVP is 0");
        row(">CF8<", ">CF16<", "must be CI2, CI4 or CF8");
        row("<SGN>-1", "<SGN>0", "must be +1 or -1");
        row("order1=\"0\"", "order1=\"2000000000\"", "must be from 0 to 64");
        row(">FX<", ">TOA<", "convert it to FX");
        row("<NumBytesPVP>", "<SignalCompressionID>Z</SignalCompressionID><NumBytesPVP>",
            "compressed by \"Z\"");
    }

    void refusesDamage() {
        QFETCH(const QString, from);
        QFETCH(const QString, to);
        QFETCH(const QString, message);
        const QString refused = refusalOf(edited(from.toStdString(), to.toStdString()));
        CW_VERIFY_CONTAINS(refused, "bad.cphd: ");
        CW_VERIFY_CONTAINS(refused, message);
    }

    void refusesAFileCutAnywhere() {
        for (std::size_t size = 0; size < good_.size(); size += 1 + size / 3) {
            CW_VERIFY_CONTAINS(refusalOf(good_.substr(0, size)), "bad.cphd: ");
        }
        CW_VERIFY_CONTAINS(refusalOf(good_.substr(0, good_.size() - 1)), "cut short");
    }

    void namesAVectorThatIsNotFinite() {
        CW_VERIFY_CONTAINS(refusalOf(good_.substr(0, good_.size() - 4) + "\x7f\xc1\x01\x01"),
                           "vector 15 of channel \"TX1_RX1\"");
    }

    void givesFiniteGeometryWhateverThePvps() {
        std::mt19937 random(1);
        for (int trial = 0; trial < 200; ++trial) {
            std::string bytes = good_;
            for (int word = 0; word < 20; ++word) {
                const std::size_t first = 8 * (random() % (headerValue("PVP_BLOCK_SIZE") / 8));
                bytes[headerValue("PVP_BLOCK_BYTE_OFFSET") + first + random() % 3] =
                    static_cast<char>(random() % 2 == 0 ? 0x7f : random());
            }
            if (const QString refused = refusalOf(bytes); refused != "(accepted)") {
                CW_VERIFY_CONTAINS(refused, "check SC0 and SCSS");
                continue;
            }
            const auto reader = openCphd({folder_ / "bad.cphd"}, Scenario(*kind().schema));
            QVERIFY(std::ranges::all_of(reader->collection().referenceDelay,
                                        [](double delay) { return std::isfinite(delay); }));
        }
    }

    void describesWhatItCannotFocus() {
        writeFile(folder_ / "toa", edited(">FX<", ">TOA<"));
        const auto lines = kind().describe(folder_ / "toa").value_or(Description());
        QVERIFY(std::ranges::any_of(lines, [](const auto& line) {
            return line.second == "complex float32, big-endian, TOA domain, SGN -1";
        }));
    }

    static void decodesAsThePlainReaderDoes() {
        std::mt19937 random(2);
        std::string bytes(std::size_t{8} * 37, 0);
        // Without the exponent's top bit, floats are finite.
        std::ranges::generate(bytes, [&] { return static_cast<char>(random() & 0xbfU); });
        onEveryTarget([&](const auto& /*backend*/) {
            for (const std::size_t width : {1, 2, 4}) {
                using enum SampleFormat::Number;
                const SampleFormat format{width == 4 ? floating : signedInteger, width, true,
                                          std::endian::big};
                std::vector<Complex> expected(37);
                std::vector<Complex> decoded(37);
                convertSamples(Conversion(format), bytes.data(), expected);
                QVERIFY(cphd::decode(format, bytes.data(), {1, 1}, decoded));
                QVERIFY(decoded == expected);
            }
        });
    }

    static void interpolatesATone() {
        const cphd::Resampler resampler(0.9);
        const Axis places{100.3, 0.987, 50};
        std::vector<Complex> expected(places.count);
        for (std::size_t j = 0; j < places.count; ++j) {
            expected[j] = Complex(std::polar(1.0, twoPi * 0.45 * places.at(j)));
        }
        onEveryTarget([&](const auto& /*backend*/) {
            std::vector<Complex> tone(251, 1);
            std::vector<Complex> between(places.count);
            cphd::advance(tone, {0, 1, tone.size()}, 0.45);
            resampler(tone.data(), places, between.data());
            QCOMPARE_LT(relativeError(between, expected), 3e-4);
        });
    }

    static void weighsAPulseByItsPlaceInTheDwell() {
        const XmlDocument xml("SceneCoordinates", "urn:test");
        const Vec3 origin{wgs84.equatorial, 0, 0};
        nga::addEarthPoint(xml.root(), "IARP", origin);
        const XmlElement plane = xml.root().add("ReferenceSurface").add("Planar");
        nga::addXyz(plane, "uIAX", {0, 1, 0});
        nga::addXyz(plane, "uIAY", {0, 0, 1});
        const cphd::SceneCoordinates scene(xml.root());
        const cphd::Area area{{-2e3, -20e3}, {2e3, 20e3}};
        // A satellite flies north at 7 km/s, and lights each point for half a second.
        const cphd::Dwell dwell{{{{3, 1 / 7e3}}}, {{{0.5}}}};
        QVERIFY(dwell.sweeps(area));
        QVERIFY(!(cphd::Dwell{{{{3, 1e-7}}}, {{{0.5}}}}.sweeps(area)));
        const Vec3 receiver = origin + Vec3{600e3, -400e3, 14e3};
        const sar::Beam beam = dwell.beamAt(5, receiver, scene, area);
        for (const double late : {-0.4, -0.25, -0.1, 0.0, 0.2, 0.32}) {
            const double expected = std::pow(std::max(0.0, 1 - std::pow(late / 0.3125, 2)), 2);
            const Vec3 sight = scene.at({1e3, 14e3 + 7e3 * late}) - receiver;
            QCOMPARE_LT(std::abs(beam.weight(sight) - expected), 2e-3);
        }
    }

    static void readsDatesInAnyZone() {
        const auto shown = [](const char* text) {
            const auto instant = nga::parseDateTime(text);
            return instant ? nga::formatDateTime(*instant) : "none";
        };
        QCOMPARE(shown("2022-12-05T18:41:24.051402Z"), "2022-12-05T18:41:24.051402Z");
        QCOMPARE(shown("2023-01-01T01:00:00+05:30"), "2022-12-31T19:30:00.000000Z");
        QCOMPARE(shown("2023-01-01T01:00:00"), "2023-01-01T01:00:00.000000Z");
        QCOMPARE(shown("yesterday"), "none");
    }
};

CW_TEST_SUITE(CphdTest)
#include "cphd_test.moc"
