#include "core/io/atomic_file.hpp"
#include "core/scan/files/scan_files.hpp"
#include "core/scan/files/series.hpp"
#include "core/scan/files/touchstone.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"

#include <fmt/format.h>
#include <random>

using namespace cw;
using namespace cw::scan;
using namespace cw::test;

namespace {

using Numbers = std::vector<double>;

Recording read(const std::string& name, const std::string& text,
               const std::string& parameter = {}) {
    const Scratch folder;
    writeFile(folder / name, text);
    return readTouchstone(folder / name, parameter);
}

Numbers positionsIn(const std::vector<std::string>& names) {
    Numbers millimetres;
    for (const Vec3 place : placesOf(Series(names).scales(false), names.size()).position) {
        millimetres.push_back(std::round(1e4 * (place.x + place.y)) / 10);
    }
    return millimetres;
}

} // namespace

class TouchstoneTest : public QObject {
    Q_OBJECT

private slots:
    static void everySpellingGivesTheSameSweep_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("text");
        const auto row = [](const char* what, const char* name, const char* text) {
            QTest::newRow(what) << name << text;
        };
        row("defaults", "a.s1p", "#\n8 0.1 90\n9 1 180\n");
        row("Windows", "A.S1P",
            "\uFEFF! VNA\r\n# MHZ S DB R 50\r\n8000\t-20 90 ! ok\r\n\r\n9E3 0 +180");
        row("any order", "a.s1p", "  #r 75.0 ri khz s\r8e6 0 .1\r9e6 -1 0\r\x1a");
        row("decimal commas", "a.s1p", "# GHz S RI R 50,0\n8,000 0,0 0,100\n9,000 -1,000 0,0\n");
        row("wrapped, with noise", "a.s2p",
            "# GHz RI\n8 7 7 0 0.1\n 7 7 7 7\n9 7 7 -1 0 7 7 7 7\n! noise\n8 1 0.5 20 0.3\n");
        row("version 2", "a.ts",
            "[Version] 2.1\n# GHz S RI R 50\n[Number of Ports] 2\n[Two-Port Data Order] 12_21\n"
            "[Number of Frequencies] 2\n[Reference] 50\n75\n[Begin Information]\n[End]\n# 1\n"
            "[End Information]\n[Network Data]\n8 7 7 7 7 0 0.1 7 7\n9 7 7 7 7 -1 0 7 7\n"
            "[Noise Data]\n10 1 0.5 20 0.3\n[End]\n");
        row("lower", "a.ts",
            "[VERSION] 2.0\n# RI\n[Number of Ports] 3\n[Matrix Format] Lower\n[Network Data]\n"
            "8 7 7\n0 0.1 7 7\n7 7 7 7 7 7\n9 7 7\n-1 0 7 7\n7 7 7 7 7 7\n");
    }

    static void everySpellingGivesTheSameSweep() {
        QFETCH(const QString, name);
        QFETCH(const QString, text);
        const Recording sweep = read(name.toStdString(), text.toStdString());
        QCOMPARE(sweep.frequency, (Numbers{8e9, 9e9}));
        CW_VERIFY_BELOW(std::abs(sweep.samples.at(0) - Complex(0, 0.1F)), 1e-6);
        CW_VERIFY_BELOW(std::abs(sweep.samples.at(1) - Complex(-1, 0)), 1e-6);
    }

    static void findsEachEntryOfATriangle() {
        const std::string text = "[Version] 2.0\n# RI\n[Number of Ports] 3\n[Matrix Format] Upper\n"
                                 "[Network Data]\n8 11 0 12 0 13 0 22 0 23 0 33 0\n";
        for (const int entry : {11, 12, 13, 22, 23, 33}) {
            const std::string mirrored = fmt::format("S{}{}", entry % 10, entry / 10);
            QCOMPARE(read("a.ts", text, mirrored).samples.at(0).real(), float(entry));
        }
    }

    static void namesWhatIsWrong() {
        const auto problem = [](const char* name, const char* text) {
            return refusal([&] { read(name, text); });
        };
        CW_VERIFY_CONTAINS(problem("a.s1p", "# RI\n8 1\n9 1 0\n"), "a.s1p:3: does not end where");
        CW_VERIFY_CONTAINS(problem("a.s1p", "# RI\n8 1 0\n9 nan 0\n"), "a.s1p:3: \"nan\"");
        CW_VERIFY_CONTAINS(problem("a.s2p", "# RI\n8 1 0 1 0"), "ends within");
        CW_VERIFY_CONTAINS(problem("a.s1p", "# GHz Z RI\n8 1 0\n"), "export S-parameters");
        CW_VERIFY_CONTAINS(problem("a.s1p", "8 1 0\n"), "before any option line");
        CW_VERIFY_CONTAINS(problem("a.ts", "# RI\n8 1 0\n"), "number of ports");
        CW_VERIFY_CONTAINS(problem("a.s1p", "! nothing\n"), "no network data");
        CW_VERIFY_CONTAINS(
            problem("a.s1p", "# RI\n[Number of Frequencies] 2\n[Network Data]\n8 1 0"),
            "declares 2 frequencies and holds 1");
    }

    static void readsBackRandomSweeps() {
        std::mt19937 random(1);
        std::uniform_real_distribution<float> part(-1, 1);
        for (int trial = 0; trial < 60; ++trial) {
            const std::size_t ports = 1 + random() % 4;
            const std::size_t wanted = random() % (ports * ports);
            const int form = trial % 3;
            std::string text =
                fmt::format("# MHz S {} R 50", std::array{"RI", "MA", "DB"}.at(form));
            std::vector<Complex> expected;
            for (std::size_t i = 0; i < 5 * ports * ports; ++i) {
                const Complex value(part(random), part(random));
                const std::size_t entry = i % (ports * ports);
                const std::array<double, 3> firsts{value.real(), std::abs(value),
                                                   toDecibels(powerOf(value))};
                text += entry == 0 ? fmt::format("\n{}", 1000 + i) : "";
                text += fmt::format(" {} {}{}", firsts.at(form),
                                    form == 0 ? value.imag() : std::arg(value) / degree,
                                    random() % 3 == 0 ? "\r\n" : "");
                if (entry == wanted) {
                    expected.push_back(value);
                }
            }
            // Two ports alone are listed by columns.
            const std::string name =
                ports == 2 ? fmt::format("S{}{}", wanted % 2 + 1, wanted / 2 + 1)
                           : fmt::format("S{}{}", wanted / ports + 1, wanted % ports + 1);
            QVERIFY(
                std::ranges::equal(read(fmt::format("a.s{}p", ports), text, name).samples, expected,
                                   [](Complex a, Complex b) { return std::abs(a - b) < 1e-5; }));
        }
    }

    static void aPositionMayHaveADecimalComma() {
        const Places places = read("a.s1p", "! x=12,5 mm,y=3 mm\n# RI\n8 1 0\n").places;
        QVERIFY(places.hasUnit);
        CW_VERIFY_BELOW(distance(places.position.at(0), {0.0125, 0.003, 0}), 1e-12);
    }

    static void readsPositionsInNames() {
        QCOMPARE(positionsIn({"x_-5mm", "x_0mm", "x_+12.5mm"}), (Numbers{-5, 0, 12.5}));
        QCOMPARE(positionsIn({"scan-5mm", "scan-1cm"}), (Numbers{5, 10}));
        QCOMPARE(positionsIn({"scan--5mm", "scan-5mm"}), (Numbers{-5, 5}));
        QCOMPARE(positionsIn({"Y=-2 cm", "Y=-1 cm"}), (Numbers{-20, -10}));
        QCOMPARE(positionsIn({"8GHz_001_0p25m", "8GHz_002_0p5m"}), (Numbers{250, 500}));
        QCOMPARE(positionsIn({"x_-0.01", "x_1.1e-17"}), (Numbers{-10, 0}));
        QVERIFY(positionsIn({"sweep1", "sweep2"}).empty());
    }

    static void countsInNames() {
        QCOMPARE(Series({"a10", "a2", "A1"}).order(), (std::vector<std::size_t>{2, 1, 0}));
        QCOMPARE(Series({"a1", "cal", "a2"}).stranger(), 1U);
        QVERIFY(Series({"r1c5", "r1c6", "r2c5", "r2c6"}).cells()[1] == (Vec3{1, 0}));
        QVERIFY(Series({"x1y5", "x1y6", "x2y5", "x2y6"}).cells()[1] == (Vec3{0, 1}));
        QVERIFY(Series({"t120005", "t120112", "t120131"}).cells().empty());
    }

    static void aFolderFollowsItsFiles() {
        const Scratch folder;
        const auto write = [&](int number, const char* last) {
            writeFile(folder / fmt::format("p{}.s1p", number),
                      fmt::format("! Position: {} mm\n# RI\n8 {} 0\n{}", 3 * number, number, last));
        };
        write(10, "9 0 0");
        write(2, "9 0 0");
        writeFile(folder / "._p2.s1p", "not a sweep");
        const auto scan = readScan({folder.path()}, {});
        QCOMPARE(scan->samples, (std::vector<Complex>{2, 0, 10, 0}));
        QCOMPARE(scan->places.position.at(1).x, 0.03);
        write(10, "9.5 0 0");
        CW_VERIFY_CONTAINS(refusal([&] { readScan({folder.path()}, {}); }), "p10.s1p: has 2 S11");
    }
};

CW_TEST_SUITE(TouchstoneTest)
#include "touchstone_test.moc"
