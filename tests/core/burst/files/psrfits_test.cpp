#include "tests/support/burst_files.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/suite.hpp"

#include <fmt/format.h>

using namespace cw;
using namespace cw::burst;
using namespace cw::test;

namespace {

/// The first channel.
std::vector<float> series(const Source& source) {
    std::vector<float> values = valuesOf(source);
    for (std::size_t i = 0; 2 * i < values.size(); ++i) {
        values[i] = values[2 * i];
    }
    values.resize(values.size() / 2);
    return values;
}

double secondsAfterNoon(const Source& source) {
    return (source.info().observation.startMjd.value_or(0) - 60000.5) * 86400;
}

} // namespace

class PsrfitsTest : public QObject {
    Q_OBJECT

    RecordingFolder folder_;

    QString refusalOf(const std::string& bytes) {
        return refusal([&] { folder_.open(bytes); });
    }

private slots:
    void readsTheHeader() {
        PsrfitsFile file;
        file.primary["CHAN_DM"] = "2.65D1";
        file.primary["SRC_NAME"] = "'B0329+54  '";
        file.subint["ZERO_OFF"] = "'*'";
        file.subint["NSTOT"] = "*";
        const auto source = folder_.open(file.bytes());
        const SourceInfo& info = source->info();
        QCOMPARE(info.band, (Band{{1404e6, 1400e6}, 4e6, 0.5, 26.5}));
        QCOMPARE(info.observation.target, "B0329+54");
        QCOMPARE(info.observation.rightAscension, 22.5);
        QCOMPARE(info.observation.declination, -0.5);
        CW_COMPARE_NEAR(secondsAfterNoon(*source), 0.25, 1e-6);
        QCOMPARE(valuesOf(*source), std::vector<float>(8, 1));
    }

    void scalesEveryDepthRowByRow() {
        for (const int bits : {1, 2, 4, 8, 16}) {
            for (const bool isSigned : {false, true}) {
                PsrfitsFile file({0.5, 1.5});
                file.subint["NBITS"] = std::to_string(bits);
                file.subint["SIGNINT"] = isSigned ? "1" : "0";
                file.subint["ZERO_OFF"] = "0.5";
                std::vector<int> raw = scrambled(8, 1 << bits);
                raw.back() = 1;
                file.rows[0].data = packed(raw, bits, true);
                file.rows[1] = {1.5, file.rows[0].data, {2, 4}, {10, -20}, {0.5, 1}};
                std::vector<float> expected;
                for (const PsrfitsFile::Row& row : file.rows) {
                    for (std::size_t i = 0; i < raw.size(); ++i) {
                        const bool isNegative = isSigned && raw[i] >= 1 << (bits - 1);
                        const auto value =
                            static_cast<float>(raw[i] - (isNegative ? 1 << bits : 0));
                        expected.push_back(
                            ((value - 0.5F) * row.scales[i % 2] + row.offsets[i % 2]) *
                            row.weights[i % 2]);
                    }
                }
                QCOMPARE(valuesOf(*folder_.open(file.bytes())), expected);
            }
        }
    }

    void readsColumnsOfShortsAndFloats() {
        PsrfitsFile file;
        const std::vector values{-300, 2, 3, 4, 5, 6, 7, 30000};
        file.dataType = "I";
        file.subint["NBITS"] = "16";
        file.rows[0].data = packed(values, 16, true);
        QCOMPARE(valuesOf(*folder_.open(file.bytes())), asFloats(values));
        file.subint["TZERO6"] = "32768";
        QCOMPARE(valuesOf(*folder_.open(file.bytes())).back(), 62768.F);
        file.subint.erase("TZERO6");
        file.dataType = "E";
        file.subint["NBITS"] = "32";
        file.rows[0].data = fitsBytes(asFloats(values));
        QCOMPARE(valuesOf(*folder_.open(file.bytes())), asFloats(values));
    }

    void findsTotalIntensity() {
        PsrfitsFile file;
        file.subint["NPOL"] = "4";
        file.subint["NSBLK"] = "1";
        file.rows[0].data = packed({200, 100, 130, 90, -3, 3, -4, 4}, 8, true);
        file.rows[0].scales = {1, 2};
        const auto read = [&](const std::string& type, const std::string& choice) {
            file.subint["POL_TYPE"] = "'" + type + "'";
            return valuesOf(*folder_.open(file.bytes(), {"input.polarization=" + choice}));
        };
        QCOMPARE(read("IQUV", "total"), asFloats({200, 200}));
        QCOMPARE(read("IQUV", "second"), asFloats({-126, 180}));
        QCOMPARE(read("AABBCRCI", "total"), asFloats({330, 380}));
        QCOMPARE(read("AABBCRCI", "fourth"), asFloats({-4, 8}));
        file.rows[0].scales = {1, 2, 3, 4, 5, 6, 7, 8};
        QCOMPARE(read("AABBCRCI", "total"), asFloats({590, 560}));
    }

    void marksWhatHasNoWeight() {
        PsrfitsFile file({0.5, 1.5});
        file.rows[0].weights = {0, 0};
        file.rows[1].weights = {0, 1};
        const auto source = folder_.open(file.bytes());
        QCOMPARE(source->info().deadChannels, std::vector{0});
        QVERIFY(std::isnan(valuesOf(*source)[1]));
        QCOMPARE(valuesOf(*source)[9], 2.F);
        file.frequencies = {1400, 1404};
        const SourceInfo rising = folder_.open(file.bytes())->info();
        QVERIFY(rising.layout.ascending);
        QCOMPARE(rising.deadChannels, std::vector{1});
    }

    void leavesOutPadding() {
        PsrfitsFile file({0.5, 1.5});
        file.subint["NSTOT"] = "7";
        QCOMPARE(folder_.open(file.bytes())->info().samples, 7);
        file.rows[1] = {1.5, packed({0, 0, 5, 0, 0, 0, 0, 0}, 8, true), {1, 1}, {9, 9}};
        for (const char* total : {"8", "1", "'*'"}) {
            file.subint["NSTOT"] = total;
            QCOMPARE(series(*folder_.open(file.bytes())), asFloats({1, 1, 1, 1, 9, 14}));
        }
    }

    void keepsTimeAcrossMissingRows() {
        const auto source = folder_.open(PsrfitsFile({0.5, 1.5, 3.5, 4.5, 7.5}).bytes());
        std::vector<float> expected;
        for (const float row : asFloats({1, 2, 0, 3, 4, 0, 0, 5})) {
            expected.insert(expected.end(), 4, row);
        }
        QCOMPARE(series(*source), expected);
        CW_VERIFY_CONTAINS(warningsOf(*source), "4 s of data are missing before row 5, and 6 s");
        QCOMPARE(folder_.open(PsrfitsFile({0, 0, 0}).bytes())->info().samples, 12);
        CW_VERIFY_CONTAINS(refusalOf(PsrfitsFile({0.5, 1e200}).bytes()), "row 2: OFFS_SUB jumps");
    }

    void joinsFilesThatShareAStart() {
        const std::filesystem::path first = folder_.add(PsrfitsFile({0.5, 1.5}).bytes());
        PsrfitsFile counted({0});
        counted.subint["NSUBOFFS"] = "2";
        for (const PsrfitsFile& second : {PsrfitsFile({2.5}), PsrfitsFile({2}), counted}) {
            const auto source = openFiles({folder_.add(second.bytes()), first});
            QCOMPARE(series(*source), asFloats({1, 1, 1, 1, 2, 2, 2, 2, 1, 1, 1, 1}));
            CW_COMPARE_NEAR(secondsAfterNoon(*folder_.open(second.bytes())), 4.25, 1e-6);
        }
    }

    void readsACutFileToItsLastWholeSample() {
        const PsrfitsFile file({0.5, 1.5});
        const std::size_t end = std::size_t{2} * 2880 + file.table().size();
        for (const auto& [lost, samples] : {std::pair{1, 7}, {4, 6}, {8, 4}, {30, 4}, {57, 3}}) {
            const auto source = folder_.open(file.bytes().substr(0, end - lost));
            QCOMPARE(std::ssize(series(*source)), samples);
            CW_VERIFY_CONTAINS(warningsOf(*source), "is cut off in row");
        }
        QCOMPARE(warningsOf(*folder_.open(file.bytes().substr(0, end))), "");
        for (const std::size_t size : {100, 2880, 4000, 5770}) {
            CW_VERIFY_CONTAINS(refusalOf(file.bytes().substr(0, size)),
                               size < 5760 ? "cut short" : "no whole sample");
        }
    }

    void refusesFoldMode() {
        PsrfitsFile file;
        file.subint["NBIN"] = "1024";
        for (const char* mode : {"'PSR'", "'CAL'"}) {
            file.primary["OBS_MODE"] = mode;
            CW_VERIFY_CONTAINS(refusalOf(file.bytes()), "fold-mode");
        }
    }

    void refusesImpossibleHeaders() {
        for (const char* key : {"NCHAN", "NPOL", "NBITS", "NSBLK", "TBIN"}) {
            for (const char* value : {"0", "-2", "'*'", "1E9", "1E999"}) {
                PsrfitsFile file;
                file.subint[key] = value;
                CW_VERIFY_CONTAINS(refusalOf(file.bytes()), key);
            }
        }
        const std::vector<std::array<const char*, 3>> faults{
            {"EXTNAME", "'OTHER'", "without a SUBINT table"},
            {"TTYPE6", "'OTHER'", "no column DATA"},
            {"TTYPE2", "'OTHER'", "no column DAT_FREQ"},
            {"TFORM5", "'2J'", "DAT_SCL does not hold"},
            {"TFORM1", "'99999999D'", "damaged"}};
        for (const auto& [key, value, message] : faults) {
            PsrfitsFile file;
            file.subint[key] = value;
            CW_VERIFY_CONTAINS(refusalOf(file.bytes()), message);
        }
        PsrfitsFile file;
        file.frequencies[1] = std::nan("");
        CW_VERIFY_CONTAINS(refusalOf(file.bytes()), "DAT_FREQ");
    }

    static void takesNoNameForACommand() {
        const Scratch scratch;
        const std::filesystem::path path = scratch / "a[1](copy.fits)+2.fits";
        writeFile(path, PsrfitsFile().bytes());
        QCOMPARE(openFiles({path})->info().samples, 4);
        QCOMPARE(scratch.entries(), 1);
    }
};

CW_TEST_SUITE(PsrfitsTest)
#include "psrfits_test.moc"
