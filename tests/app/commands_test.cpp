#include "tests/app/shell.hpp"
#include "tests/support/suite.hpp"

#include <QImage>

#include <fcntl.h>

#include <csignal>

using cw::test::Answer;
using cw::test::Shell;
using cw::test::smallScenario;

class CommandsTest : public QObject {
    Q_OBJECT

private slots:
    static void badUsageExitsWith2AndWritesNothing_data() {
        QTest::addColumn<QString>("message");
        QTest::newRow("fcous a.mat") << "did you mean focus?";
        QTest::newRow("run") << "SCENARIO is required";
        QTest::newRow("run a.toml --bakend cpu") << "did you mean --backend?";
        QTest::newRow("run a.toml --backend gpu") << "auto, cpu or cuda";
        QTest::newRow("run a.toml --threads 0") << "--threads: cannot be 0";
        QTest::newRow("run a.toml --memory 2") << "--memory: cannot be 2 B";
        QTest::newRow("run a.toml --memory 2GHz") << "write a size";
        QTest::newRow("run a.toml --set radar.puless=3") << "did you mean radar.pulses?";
        QTest::newRow("run a.toml --products imgae") << "did you mean image?";
        QTest::newRow("run a.toml --products cube -o a.h5 -o a.png")
            << "add image or pairs to --products";
        QTest::newRow("run a.toml -o a.h5 -o a.doc") << "the extension picks the format";
        QTest::newRow("run a.toml -o a.h5 -o absent/a.png") << "absent/a.png";
        QTest::newRow("run a.toml -o a.h5 -o ./a.h5") << "named twice";
        QTest::newRow("run a.toml -o ./a.toml") << "is an input";
        QTest::newRow("run a.toml --set scene.picture=map.png -o map.png") << "is an input";
        QTest::newRow("run absent.toml") << "absent.toml: cannot be read";
        QTest::newRow("focus a.toml") << "chirpwright run a.toml";
        QTest::newRow("info") << "needs a FILE";
        QTest::newRow("examples dasr") << "did you mean dsar?";
        QTest::newRow("bench datacub") << "did you mean datacube?";
        QTest::newRow("bench --repeat 0") << "--repeat: cannot be 0";
        QTest::newRow("a.toml -o a.png") << "need a command";
        QTest::newRow("a.toml --screenshot a.jpg") << "end the name with .png";
    }

    static void badUsageExitsWith2AndWritesNothing() {
        QFETCH(const QString, message);
        Shell shell;
        shell.write("a.toml", smallScenario);
        const Answer answer = shell.run(QTest::currentDataTag());
        CW_VERIFY_STATUS(answer, 2);
        CW_VERIFY_CONTAINS(answer.err, message);
        QCOMPARE(answer.out, "");
        QCOMPARE(shell.files(), QStringList{"a.toml"});
        QCOMPARE(shell.read("a.toml"), smallScenario);
    }

    static void aDamagedInputIsBlamedBeforeTheOutputsFormat() {
        Shell shell;
        shell.write("bursts.h5", "");
        const Answer answer = shell.run("run bursts.h5 -o bursts.csv");
        CW_VERIFY_STATUS(answer, 2);
        CW_VERIFY_CONTAINS(answer.err, "bursts.h5");
    }

    static void otherFailuresExitWith1() {
        Shell shell;
        const Answer answer = shell.run("example:dsar");
        CW_VERIFY_STATUS(answer, 1);
        CW_VERIFY_CONTAINS(answer.err, "needs a display");
        shell.process.setStandardOutputFile("/dev/full");
        CW_VERIFY_STATUS(shell.run("examples"), 1);
    }

    static void writesEachOutputAndOneJsonObject() {
        Shell shell;
        shell.write("a.toml", smallScenario);
        const Answer answer = shell.run(
            "--set radar.pulses=48 run -o b.H5 -o b.PNG -o b.pdf -o b.svg a.toml -o b.toml "
            "--json --backend cpu --threads 1 --set seed=7");
        CW_VERIFY_STATUS(answer, 0);
        QCOMPARE(answer.err, "");
        QCOMPARE(answer.json()["backend"], "cpu");
        QCOMPARE(answer.json()["outputs"],
                 QJsonValue(QJsonArray{"b.H5", "b.PNG", "b.pdf", "b.svg", "b.toml"}));
        QCOMPARE(shell.files(),
                 (QStringList{"a.toml", "b.H5", "b.pdf", "b.PNG", "b.svg", "b.toml"}));
        QVERIFY(shell.read("b.pdf").startsWith("%PDF") && shell.read("b.svg").contains("<svg"));
        QVERIFY(!QImage(shell.path("b.PNG")).isNull());
        CW_VERIFY_CONTAINS(shell.read("b.toml"), "\nseed = 7\n");
        CW_VERIFY_CONTAINS(shell.read("b.toml"), "\npulses = 48\n");
        CW_VERIFY_CONTAINS(shell.run("info b.H5").out, "48");
        QCOMPARE(shell.run("info b.H5 --json").json()["type"], "data");

        const QJsonValue peak = answer.json()["figures"].toObject().value("peak_level");
        QCOMPARE(peak["unit"], "dB");
        const Answer again = shell.run("run b.toml --json --backend cpu --threads 1");
        QCOMPARE(again.json()["figures"].toObject().value("peak_level"), peak);
        QCOMPARE(shell.files().size(), 6);
    }

    static void withNoOutputItWritesAFigureBesideEarlierOnes() {
        Shell shell;
        shell.write("a.toml", smallScenario);
        shell.write("a.png", "precious");
        const Answer answer = shell.run("run a.toml");
        CW_VERIFY_STATUS(answer, 0);
        CW_VERIFY_CONTAINS(answer.out, "a-2.png");
        QCOMPARE(answer.out.contains("Why not CUDA"), !answer.out.contains("cuda ("));
        QVERIFY(!QImage(shell.path("a-2.png")).isNull());
        QCOMPARE(shell.read("a.png"), "precious");
        const Answer quiet = shell.run("run a.toml --quiet");
        QCOMPARE(quiet.out + quiet.err, "");
        QVERIFY(shell.files().contains("a-3.png"));
    }

    static void withNoInputAndNoDisplayItRunsTheDefaultExample() {
        Shell shell;
        const Answer answer = shell.run("--set radar.pulses=16 --set scene.patches=100");
        CW_VERIFY_STATUS(answer, 0);
        CW_VERIFY_CONTAINS(answer.out, "dsar.png");
        QVERIFY(!QImage(shell.path("dsar.png")).isNull());
    }

    static void progressShowsOnATerminalUnlessQuiet() {
        QFile terminal;
        QVERIFY(terminal.open(posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK),
                              QFile::ReadOnly | QFile::Unbuffered, QFile::AutoCloseHandle));
        std::array<char, 64> name{};
        QCOMPARE(unlockpt(terminal.handle()), 0);
        QCOMPARE(ptsname_r(terminal.handle(), name.data(), name.size()), 0);
        Shell shell;
        shell.write("a.toml", smallScenario);
        shell.process.setStandardErrorFile(name.data());
        CW_VERIFY_STATUS(shell.run("run a.toml --json --quiet"), 0);
        QCOMPARE(terminal.read(4096), "");
        CW_VERIFY_STATUS(shell.run("run a.toml --json"), 0);
        CW_VERIFY_CONTAINS(terminal.read(4096), " %");
    }

    static void savesAScreenshotOfTheWindow() {
        if (qEnvironmentVariableIsEmpty("DISPLAY")) {
            QSKIP("there is no display");
        }
        Shell shell;
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("XDG_CONFIG_HOME", shell.path("config"));
        shell.process.setProcessEnvironment(environment);
        shell.write("a.toml", smallScenario);
        CW_VERIFY_STATUS(shell.run("a.toml --screenshot window.png"), 0);
        QVERIFY(QImage(shell.path("window.png")).width() >= 800);
    }

    static void warnsOfASettingThatHasNoEffect() {
        Shell shell;
        shell.write("a.toml", smallScenario);
        CW_VERIFY_CONTAINS(shell.run("info a.toml --set platform.speed=50").err,
                           "only when platform.path is straight or circle");
        CW_VERIFY_STATUS(shell.run("run a.toml -o full.toml"), 0);
        QCOMPARE(shell.run("info full.toml").err, "");
        shell.write("b.toml", "kind = 'sar'\n[scene]\npicture = 'map.png'\nsize = 100");
        CW_VERIFY_CONTAINS(shell.run("info b.toml").err,
                           "b.toml:3: scene.picture has an effect only when scene.pattern is");
        QCOMPARE(shell.run("info b.toml --set scene.pattern=points").err, "");
    }

    static void aSignalExitsWith130AndLeavesNoFile() {
        for (const int signal : {SIGINT, SIGTERM}) {
            Shell shell;
            shell.write("a.toml", smallScenario);
            shell.write("a.h5", "precious");
            shell.start("run a.toml -o a.h5 --backend cpu --threads 1 --set radar.pulses=4096 "
                        "--set image.width=2048 --set image.height=2048");
            // The first sight of a third file may be the trial that the folder is writable.
            for (int look = 0; look < 2; ++look) {
                QTRY_COMPARE_WITH_TIMEOUT(shell.files().size(), 3, 20'000);
                QTest::qWait(100);
            }
            kill(static_cast<pid_t>(shell.process.processId()), signal);
            CW_VERIFY_STATUS(shell.finish(), 130);
            QCOMPARE(shell.files(), (QStringList{"a.h5", "a.toml"}));
            QCOMPARE(shell.read("a.h5"), "precious");
        }
    }

    static void everyListedExamplePrintsAsAScenario() {
        Shell shell;
        const QStringList lines = shell.run("examples").out.split('\n', Qt::SkipEmptyParts);
        QVERIFY(lines.size() >= 2);
        for (const QString& line : lines) {
            const QString name = line.section(' ', 0, 0);
            shell.write("a.toml", shell.run("examples " + name).out.toUtf8());
            const Answer saved = shell.run("info a.toml --json");
            CW_VERIFY_STATUS(saved, 0);
            QCOMPARE(saved.json()["warnings"], QJsonValue(QJsonArray()));
            QCOMPARE(saved.json()["figures"],
                     shell.run("info --json example:" + name).json()["figures"]);
        }
    }

    static void benchPrintsItsResultsAsJson() {
        const Answer answer = Shell().run("bench backprojection --repeat 1 --backend cpu --json");
        CW_VERIFY_STATUS(answer, 0);
        const QJsonArray results = answer.json()["results"].toArray();
        QCOMPARE(results.size(), 1);
        QCOMPARE(results[0]["name"], "backprojection");
        QCOMPARE(results[0]["backend"], "cpu");
        QVERIFY(!results[0]["device"].toString().isEmpty());
        QVERIFY(results[0]["seconds"].toDouble() > 0 && results[0]["rate"].toDouble() > 0);
        CW_VERIFY_BELOW(results[0]["error"].toDouble(1), 1e-3);
    }

    static void theReferencePageIsCurrent() {
        QFile page(CW_REFERENCE_PAGE);
        QVERIFY(page.open(QFile::ReadOnly));
        QVERIFY2(page.readAll() == Shell().run("info --fields").out.toUtf8(),
                 "run: chirpwright info --fields > docs/reference.md");
    }
};

CW_TEST_SUITE(CommandsTest)
#include "commands_test.moc"
