#include "core/io/csv.hpp"

#include "core/scenario/words.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"

#include <random>

using namespace cw;
using namespace cw::test;
using namespace std::chrono_literals;

namespace {

CsvTable tableOf(const QByteArray& text) {
    return {text.toStdString(), "a.csv"};
}

} // namespace

class CsvTest : public QObject {
    Q_OBJECT

private slots:
    static void quotesTextAndDisarmsFormulas() {
        const Scratch scratch;
        CsvWriter writer(scratch / "a.csv", {"name", "=1+1", "a,b"});
        writer.text("say \"hi\"").text(" @SUM(A1)").text("-3 dB").endRow();
        writer.text("-3.5").number(-0.1F).whole(-7).endRow();
        writer.number(std::nan("")).text("two\nlines").text("a;=b").endRow();
        QVERIFY(!std::filesystem::exists(scratch / "a.csv"));
        writer.commit();
        QCOMPARE(contentsOf(scratch / "a.csv"), "name,'=1+1,\"a,b\"\r\n"
                                                "\"say \"\"hi\"\"\",' @SUM(A1),'-3 dB\r\n"
                                                "-3.5,-0.1,-7\r\n"
                                                ",\"two\nlines\",\"a;=b\"\r\n");
    }

    static void readsBackEveryDigit() {
        const Scratch scratch;
        std::mt19937_64 random(1);
        std::vector<double> values(60'000);
        CsvWriter writer(scratch / "a.csv", {"note", "value"});
        for (double& value : values) {
            value = std::ldexp(std::normal_distribution()(random),
                               static_cast<int>(random() % 600) - 300);
            writer.text("a \"b\",\nc").number(value).endRow();
        }
        writer.commit();
        const CsvTable table(scratch / "a.csv");
        QVERIFY(table.numbers(table.column({"value"})) == values);
        QCOMPARE(table.text(59'999, 0), "a \"b\",\nc");
    }

    static void keepsAnyTextAsText() {
        const std::array<std::string, 22> pieces{"a", "é", "雷達", "#", "%",   "//",  "\"",   "'",
                                                 ",", ";", "\t",   "|", " ",   "\n",  "\r\n", "=",
                                                 "+", "-", "@",    "1", "0.5", "sep="};
        const Scratch scratch;
        std::mt19937 random(1);
        for (int trial = 0; trial < 200; ++trial) {
            std::vector<std::string> texts(1 + random() % 20);
            std::vector<double> values;
            CsvWriter writer(scratch / "a.csv", {"note", "x", "y"});
            for (std::string& text : texts) {
                for (auto count = random() % 6; count > 0; --count) {
                    text += pieces.at(random() % pieces.size());
                }
                values.push_back(std::normal_distribution()(random));
                writer.text(text).number(values.back()).whole(trial).endRow();
            }
            writer.commit();
            const CsvTable table(scratch / "a.csv");
            QCOMPARE(table.numbers(table.column({"x"})), values);
            for (std::size_t row = 0; row < texts.size(); ++row) {
                const std::string read(table.text(row, 0));
                QVERIFY2(read == trimmed(texts[row]) || read == trimmed("'" + texts[row]),
                         read.c_str());
                QVERIFY2(read.find_first_of("=@") != 0, read.c_str());
            }
        }
    }

    static void readsVeryLongRows() {
        const QByteArray row = QByteArray("0.123456789,").repeated(100000) + "7\n";
        const CsvTable table = tableOf("A title\n" + row + row);
        QCOMPARE(table.numbers(100000), (std::vector{7.0, 7.0}));
    }

    static void readsTablesAsPeopleSaveThem_data() {
        QTest::addColumn<QByteArray>("text");
        for (const char* text : {
                 "t,x\n0,1234.5\n1,-0.25\n",
                 "\xEF\xBB\xBFt,x\r\n0,1234.5\r\n1,-0.25",
                 "t, x\n0, 1234.5\n1, -0.25\n",
                 "t,x\r0,1234.5\r1,-0.25\r",
                 "t;x\n0;1234,5\n1;-0,25\n",
                 "sep=;\nt;x\n0;1.234,5\n1;\u22120,25\n",
                 "t\tx\n0\t1234,5\n1\t-2,5E-01\n",
                 "\"t\",\"x\"\n\"0\",\"1,234.50\"\n\"1\",\"-0.25\"\n",
                 "t,x\n0,\"1234,5\"\n1,\"-0,25\"\n",
                 "My orbit, 2024\nRate,10\n\n T , X (km) ,,\n 0 , +1234.5 ,,\n,,,\n1,-.25,,\n\n",
                 "% made by hand\nt,x\n0,1234.5\n# a note, too\n1,-0.25\n",
                 "# t x\n0.0e+00   1.2345e+03\n1.0e+00  -2.5e-01\n",
                 "name,x,t\nA 1,1234.5,0\nB 2,-0.25,1\n",
             }) {
            QTest::newRow(QByteArray(text).toPercentEncoding(" ,;")) << QByteArray(text);
        }
    }

    static void readsTablesAsPeopleSaveThem() {
        QFETCH(const QByteArray, text);
        const CsvTable table = tableOf(text);
        QCOMPARE(table.numbers(table.column({"time", "t"})), (std::vector{0.0, 1.0}));
        QCOMPARE(table.numbers(table.column({"x"})), (std::vector{1234.5, -0.25}));
    }

    static void needsNoHeader() {
        for (const char* text : {"1,-2\n3,4\n", "A title\n1,-2\n3,4\n", "1 -2\n3 4\n"}) {
            const CsvTable table = tableOf(text);
            QVERIFY(table.header().empty());
            QCOMPARE(table.numbers(1), (std::vector{-2.0, 4.0}));
        }
        QCOMPARE(tableOf("100 200\n300 400\n").numbers(1), (std::vector{200.0, 400.0}));
    }

    static void tellsUnitsAndTitlesFromLookalikes() {
        QCOMPARE(tableOf("phi (degrees),RCS (VV)\ndeg,dBsm\n1,2\n").unit(1), "dBsm");
        QCOMPARE(tableOf("f,S21(DB)\nHz,dB\n1,2\n").numbers(1), std::vector{2.0});
        QCOMPARE(tableOf("Coating,None\n1,-2\n3,4\n").numbers(1), (std::vector{-2.0, 4.0}));
    }

    static void tellsDecimalCommasFromColumns() {
        QCOMPARE(tableOf("i,q\n1,5\n2,25\n").numbers(1), (std::vector{5.0, 25.0}));
        QCOMPARE(tableOf("# i,q\n1,5\n2,25\n").numbers(1), (std::vector{5.0, 25.0}));
        QCOMPARE(tableOf("sep=,\n1,5\n2,25\n").numbers(1), (std::vector{5.0, 25.0}));
        QCOMPARE(tableOf("\"sep=;\"\r\n1,5\r\n2,25").numbers(0), (std::vector{1.5, 2.25}));
        QCOMPARE(tableOf("level\n1,5\n2,25\n").numbers(0), (std::vector{1.5, 2.25}));
        QCOMPARE(tableOf("1\n1,5\n2,25\n").numbers(0), (std::vector{1.0, 1.5, 2.25}));
    }

    static void readsComplexCells() {
        const CsvTable table = tableOf("1+2j\n (1.5e-1-2e+1j)\n3 - 4i\n-2j\n7\n(1+-2j)\n");
        const std::vector<std::complex<double>> expected{{1, 2},  {0.15, -20}, {3, -4},
                                                         {0, -2}, {7, 0},      {1, -2}};
        QCOMPARE(table.rows(), expected.size());
        for (std::size_t row = 0; row < expected.size(); ++row) {
            QCOMPARE(table.complex(row, 0), expected[row]);
        }
        QCOMPARE(tableOf("0,5+1,5i\n1,5-2,5i\n").complex(1, 0), std::complex(1.5, -2.5));
    }

    static void readsTimeStampsAndUnits() {
        const CsvTable table = tableOf("Time,V_x [km/s]\n2024-03-01T12:00:00.25Z,1\n"
                                       "2024-03-01 13:30:00.25+01:30,2\n2024-03-01 12:00 UTC,3\n"
                                       "60,4\n2023-02-29T12:00:00,5\n01/02/2024 12:00,6\n");
        // date -u -d 2024-03-01T12:00:00 +%s
        const CsvTable::TimeStamp noon(1'709'294'400s);
        QVERIFY(table.timeStamp(0, 0) == noon + 250ms);
        QVERIFY(table.timeStamp(1, 0) == noon + 250ms);
        QVERIFY(table.timeStamp(2, 0) == noon);
        QVERIFY(!table.timeStamp(3, 0));
        CW_VERIFY_CONTAINS(refusal([&] { return table.timeStamp(4, 0); }), "a.csv:6: column");
        CW_VERIFY_CONTAINS(refusal([&] { return table.timeStamp(5, 0); }), "a time such as");
        QCOMPARE(table.unit(table.column({"vx"})), "km/s");
        const CsvTable twoRows = tableOf("time,x,vx\n,km,[km/s]\n0,1.5,2\n");
        QCOMPARE(twoRows.header(), (std::vector<std::string>{"time", "x (km)", "vx [km/s]"}));
        QCOMPARE(tableOf("x (mm),f \uFF08MHz\uFF09\nmm,-\n0,1.5\n").header(),
                 (std::vector<std::string>{"x (mm)", "f (MHz)"}));
        QCOMPARE(tableOf("f\tRe 0\tIm 0\nGHz\tdB\tdeg\n8\t1\t2\n9\t3\t4\n").header(),
                 (std::vector<std::string>{"f (GHz)", "Re 0 (dB)", "Im 0 (deg)"}));
    }

    static void namesTheCause_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QString>("cause");
        const auto row = [](const QByteArray& text, const char* cause) {
            QTest::newRow(cause) << text << cause;
        };
        row("", "a.csv: is empty");
        row("t,x\n", "holds no numbers");
        row("level\nn/a\n1.5\n", "a.csv:2: column \"level\"");
        row("#DIV/0!\n1.5\n2.5\n", "a.csv:1: column 1: \"#DIV/0!\" is not");
        row("sep=;\nt;x\n1;a\n", "a.csv:3: column \"x\"");
        row("t,x (mm)\ns,m\n1,2\n", "a.csv:2: gives the unit \"m\"");
        row("1.5,2\n" + QByteArray(",").repeated(1 << 21) + "1\n", "at most 1048576 cells");
        row(QByteArray("\xFF\xFE"
                       "1\0,\0",
                       6),
            "UTF-16");
        row("1,5\n2,5\n", "a.csv:1: \"1,5\" could be two numbers");
        row("t\tx\n1\t1,234\n", "could hold decimals or thousands");
        row("t,x\n1,5,2,5\n", "a.csv:2: has 4 cells, but the table has 2");
        row("t,x\n\noops,1.5\n2,3\n4,5\n", R"(a.csv:3: column "t": "oops" is not a finite)");
        row("0.5x\n1.5\n", "a.csv:1: column 1");
        row("1.5\n#N/A\n2.5\n", "a.csv:2: column 1");
        row("t,x\n1.5,2\n3\n4,5\n", "a.csv:3: column \"x\": is empty");
        row("t,x\n1.5,nan\n", "\"nan\" is not a finite");
        row("t;x\n1,5;2.5\n", "does not fit the decimal commas");
    }

    static void namesTheCause() {
        QFETCH(const QByteArray, text);
        QFETCH(const QString, cause);
        CW_VERIFY_CONTAINS(refusal([&] {
                               const CsvTable table = tableOf(text);
                               return std::pair{table.numbers(0), table.numbers(1)};
                           }),
                           cause);
    }

    static void refusesMissingColumnsAndHugeFiles() {
        const CsvTable table = tableOf("x,X,y\n1,2,3\n");
        CW_VERIFY_CONTAINS(refusal([&] { return table.column({"z"}); }), "no column named z");
        CW_VERIFY_CONTAINS(refusal([&] { return table.column({"x"}); }), "several columns");
        const Scratch scratch;
        writeFile(scratch / "a.csv", "1\n");
        std::filesystem::resize_file(scratch / "a.csv", (largestCsvMiB << 20U) + 1);
        CW_VERIFY_CONTAINS(refusal([&] { return CsvTable(scratch / "a.csv"); }), "at most 256 MiB");
    }
};

CW_TEST_SUITE(CsvTest)
#include "csv_test.moc"
