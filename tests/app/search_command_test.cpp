#include "tests/app/shell.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"

using cw::test::Answer;
using cw::test::Shell;

namespace {

QString recording(const QString& name) {
    return QString::fromStdString(cw::test::dataFolder() / "burst") + '/' + name;
}

QList<QJsonObject> above(double snr, const Answer& answer) {
    QList<QJsonObject> strong;
    for (const auto& row : answer.json().value("found").toArray()) {
        if (row.toObject()["snr"].toDouble() > snr) {
            strong << row.toObject();
        }
    }
    return strong;
}

double figureOf(const Answer& answer, const char* key) {
    return answer.json().value("figures")[key]["value"].toDouble(NAN);
}

} // namespace

class SearchCommandTest : public QObject {
    Q_OBJECT

private slots:
    static void findsFrb180417_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QString>("options");
        QTest::newRow("filterbank") << "28.fil" << "--dm 0 1000";
        QTest::newRow("PSRFITS") << "28.fits" << "--dm 0 1000";
        QTest::newRow("no options") << "28.fil" << "";
        QTest::newRow("narrow range") << "28.fits" << "--dm 400 550 --snr 10";
    }

    static void findsFrb180417() {
        CW_REQUIRE_DATA();
        QFETCH(const QString, file);
        QFETCH(const QString, options);
        const Answer answer = Shell().run("search --json " + options, {recording(file)});
        CW_VERIFY_STATUS(answer, 0);
        const QList<QJsonObject> found = above(0, answer);
        QCOMPARE(found.size(), 1);
        CW_VERIFY_BELOW(16, found[0]["snr"].toDouble());
        CW_COMPARE_NEAR(found[0]["dm"].toDouble(), 474.5, 1.5);
        CW_COMPARE_NEAR(found[0]["time_s"].toDouble(), 2.0289, 1.3e-3);
        CW_COMPARE_NEAR(found[0]["width_s"].toDouble(), 2.5e-3, 1.4e-3);
    }

    static void theParkesFilesHoldNoBurst() {
        CW_REQUIRE_DATA();
        for (const char* file :
             {"parkes_1bit.fil", "parkes_4bit.fil", "parkes_8bit_1.fil", "parkes_4bit.sf"}) {
            for (const QString options : {"", "--dm 0 100", "--dm 0 1000"}) {
                const Answer answer = Shell().run("search --json " + options, {recording(file)});
                CW_VERIFY_STATUS(answer, 0);
                QVERIFY2(above(9, answer).empty(), qPrintable(file + options + answer.out));
            }
        }
    }

    static void findsThePeriodOfAPulsar() {
        CW_REQUIRE_DATA();
        const Answer answer = Shell().run("search --json", {recording("GBT_J1807-0847.tim")});
        CW_VERIFY_STATUS(answer, 0);
        CW_COMPARE_NEAR(figureOf(answer, "period") / 0.16371, 1, 1e-3);
        const QJsonObject best = above(figureOf(answer, "highest_snr") - 1e-6, answer).value(0);
        CW_COMPARE_NEAR(best["sample"].toDouble(), 121342 + 7.5, 2);
        // 62 on the deviation of all samples, which the pulses raise by about a tenth.
        CW_COMPARE_NEAR(best["snr"].toDouble(), 68, 4);
    }

    static void saysThatDataAreTooShort() {
        CW_REQUIRE_DATA();
        Shell shell;
        CW_VERIFY_STATUS(shell.run("info", {recording("small.fil")}), 0);
        const Answer answer = shell.run("search --dm 0 1000 -o a.csv", {recording("small.fil")});
        CW_VERIFY_STATUS(answer, 2);
        CW_VERIFY_CONTAINS(answer.err, "small.fil: is too short to search");
        QVERIFY(shell.files().empty());
    }

    static void searchesACutOffFileWithAWarning() {
        CW_REQUIRE_DATA();
        Shell shell;
        const std::string whole = cw::test::contentsOf(recording("28.fil").toStdString());
        // 1120 of its 5120 spectra, and the end of one more.
        shell.write("cut.fil", QByteArray::fromStdString(whole).chopped(1120 * 336 + 100));
        const Answer answer = shell.run("search cut.fil --dm 0 1000 --json");
        CW_VERIFY_STATUS(answer, 0);
        CW_COMPARE_NEAR(figureOf(answer, "duration") / figureOf(answer, "sample_time"), 3999, 1e-6);
        QCOMPARE(above(15, answer).size(), 1);
        CW_VERIFY_CONTAINS(answer.json().value("warnings")[0].toString(), "cut");
    }

    static void writesOnlyWhatIsAskedFor() {
        CW_REQUIRE_DATA();
        Shell shell;
        const Answer answer = shell.run("search -o a.h5 -o a.csv -o a.toml", {recording("28.fil")});
        CW_VERIFY_STATUS(answer, 0);
        QCOMPARE(shell.files(), (QStringList{"a.csv", "a.h5", "a.toml"}));
        CW_VERIFY_BELOW(shell.read("a.h5").size(), 500'000);
        CW_VERIFY_STATUS(shell.run("run a.toml -o b.csv --memory 40MiB --threads 1"), 0);
        QCOMPARE(shell.read("b.csv"), shell.read("a.csv"));
    }

    static void refusesWhatItCannotSearch() {
        Shell shell;
        shell.write("sim.toml", "kind = 'burst'\n[telescope]\nchannels = 16\n");
        shell.write("notes.txt", "Buy milk.\n");
        CW_VERIFY_STATUS(shell.run("run sim.toml --products samples -o sim.fil"), 0);
        for (const auto& [line, message] :
             {std::pair{"search sim.toml", "use `chirpwright run sim.toml`"},
              {"search absent.fil", "absent.fil: cannot be read"},
              {"search notes.txt", "notes.txt: starts with neither"},
              {"search sim.fil --dm 300 100", "give the lower first"},
              {"search sim.fil --dm 300", "--dm"},
              {"search sim.fil --snr 1", "--snr"},
              {"search sim.fil -o sim.fil", "is an input"},
              {"search sim.fil --products truth -o a.csv", "no truth"},
              {"search sim.fil --products cutouts -o a.csv", "add -o FILE.h5"},
              {"focus sim.fil", "use `chirpwright search`"}}) {
            const Answer answer = shell.run(line);
            CW_VERIFY_STATUS(answer, 2);
            CW_VERIFY_CONTAINS(answer.err, message);
        }
        QCOMPARE(shell.files(), (QStringList{"notes.txt", "sim.fil", "sim.toml"}));
    }
};

CW_TEST_SUITE(SearchCommandTest)
#include "search_command_test.moc"
