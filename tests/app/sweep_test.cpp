#include "core/io/csv.hpp"
#include "tests/app/shell.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"

#include <QImage>

#include <csignal>
#include <numbers>

using namespace cw;
using namespace cw::test;

namespace {

constexpr const char* longSweep =
    "sweep small.toml --set effects.thermal_noise=true --count 120 --draw platform.squint=-1:1 "
    "-o out.h5 -o out.csv";

struct Sweeping : Shell {
    Sweeping() { write("small.toml", smallScenario); }

    [[nodiscard]] QStringList journals() const { return files().filter(".resume"); }

    /// Starts the command, and freezes it once it has kept some points more than before.
    [[nodiscard]] bool freezeMidway(const QString& line) {
        const auto kept = [this] {
            qint64 bytes = 0;
            for (const QString& name : journals()) {
                bytes += QFileInfo(path(name)).size();
            }
            return bytes;
        };
        const qint64 before = kept();
        start(line);
        while (kept() < before + 60'000 && !process.waitForFinished(1)) {
        }
        return process.state() == QProcess::Running && signal(SIGSTOP);
    }

    bool signal(int number) { return kill(static_cast<pid_t>(process.processId()), number) == 0; }

    Answer endWith(int number) {
        signal(number);
        signal(SIGCONT);
        return finish();
    }
};

double at(const Answer& answer, const QString& metric, int point) {
    return answer.json().value("metrics")[metric]["values"][point].toDouble(NAN);
}

} // namespace

class SweepCommandTest : public QObject {
    Q_OBJECT

    QByteArray table_;
    QByteArray dataset_;

    void verifyResumes(Sweeping& shell) {
        QVERIFY(!shell.files().contains("out.h5") && !shell.files().contains("out.csv"));
        const Answer answer = shell.run(longSweep, {"--json"});
        CW_VERIFY_STATUS(answer, 0);
        QVERIFY(answer.json()["resumed"].toInt() >= 3);
        QCOMPARE(shell.files(), (QStringList{"out.csv", "out.h5", "small.toml"}));
        QVERIFY(shell.read("out.csv") == table_);
        QVERIFY(shell.read("out.h5") == dataset_);
    }

private slots:
    void initTestCase() {
        Sweeping shell;
        CW_VERIFY_STATUS(shell.run(longSweep), 0);
        table_ = shell.read("out.csv");
        dataset_ = shell.read("out.h5");
        QCOMPARE(table_.count('\n'), 121);
    }

    static void followsTheoryAndSingleRuns() {
        Sweeping shell;
        const Answer answer =
            shell.run("sweep small.toml --set effects.thermal_noise=true --json "
                      "--vary satellite.1.power=1kW,10kW --vary radar.pulses=64,128");
        CW_VERIFY_STATUS(answer, 0);
        CW_COMPARE_NEAR(at(answer, "image_noise", 0) - at(answer, "image_noise", 2), 10, 1e-3);
        CW_COMPARE_NEAR(at(answer, "image_noise", 0) - at(answer, "image_noise", 1), 3.01, 0.01);
        const Answer single = shell.run("run small.toml --set effects.thermal_noise=true --json "
                                        "--set satellite.1.power=10kW --set radar.pulses=128");
        QCOMPARE(at(answer, "peak_level", 3),
                 single.json().value("figures")["peak_level"]["value"].toDouble());
        QCOMPARE(shell.files(), QStringList{"small.toml"});
    }

    static void refusesAKindWithoutSweeps() {
        const Answer answer = Sweeping().run("sweep example:lunar --vary seed=1,2");
        CW_VERIFY_STATUS(answer, 2);
        CW_VERIFY_CONTAINS(answer.err, "lunar scenarios cannot be swept");
    }

    static void printsATableAndWritesEveryFormat() {
        Sweeping shell;
        const Answer answer = shell.run(
            "sweep small.toml --set satellite=2 --set satellite.2.transmits=false "
            "--set formation.spacing=0 --vary satellite.2.phase_offset=0:90:45 --metric level "
            "-o a.csv -o a.png -o a.svg -o a.pdf -o a.h5");
        CW_VERIFY_STATUS(answer, 0);
        CW_VERIFY_CONTAINS(answer.out, "satellite.2.phase_offset  target.1.level");
        CW_VERIFY_CONTAINS(answer.out, "45 deg");
        const CsvTable table(shell.path("a.csv").toStdString());
        QCOMPARE(table.header().front(), "satellite.2.phase_offset (deg)");
        QCOMPARE(table.numbers(0), (std::vector<double>{0, 45, 90}));
        // The two receivers add up as two phasors, 45 degrees apart.
        const std::size_t level = table.column({"target.1.level"});
        CW_COMPARE_NEAR(table.number(1, level) - table.number(0, level),
                        20 * std::log10(std::cos(std::numbers::pi / 8)), 0.1);
        QVERIFY(QImage(shell.path("a.png")).width() > 1000);
        CW_VERIFY_CONTAINS(shell.read("a.svg"), "90°");
        QVERIFY(shell.read("a.pdf").startsWith("%PDF"));
        CW_VERIFY_CONTAINS(shell.run("info a.h5").out, "3 x 24 x 32");
        for (const char* command : {"focus a.h5", "run a.h5"}) {
            const Answer refused = shell.run(command);
            CW_VERIFY_STATUS(refused, 2);
            CW_VERIFY_CONTAINS(refused.err, "is a sweep's dataset");
        }
    }

    static void recordsAnImpossiblePoint() {
        Sweeping shell;
        const Answer answer =
            shell.run("sweep small.toml --vary platform.look_angle=30,80,40 -o a.csv");
        CW_VERIFY_STATUS(answer, 0);
        CW_VERIFY_CONTAINS(answer.err, "At platform.look_angle=80 deg");
        const CsvTable table(shell.path("a.csv").toStdString());
        const std::size_t problem = table.column({"problem"});
        QVERIFY(table.text(1, problem).starts_with("platform.look_angle: "));
        QVERIFY(table.text(2, problem).empty());
        QVERIFY(table.number(2, table.column({"slant_range"})) > 700e3);
    }

    static void warnsOfAFieldThatChangedNothing() {
        Sweeping shell;
        const QString line = "sweep small.toml --vary satellite.1.phase_noise=0,10";
        QVERIFY(!shell.run(line).err.contains("changed no figure"));
        CW_VERIFY_CONTAINS(shell.run(line + " --set effects.clock_errors=false").err,
                           "satellite.1.phase_noise changed no figure");
    }

    static void refusesBeforeItRuns_data() {
        QTest::addColumn<QString>("options");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* options, const char* message) {
            QTest::newRow(options) << options << message;
        };
        row("", "add --vary");
        row("--vary seed", "write KEY=A,B,C");
        row("--vary platform.look_angle=80,85 -o a.csv", "no point of the sweep is possible");
        row("--vary image.width=8,16 -o a.h5", "one grid");
        row("--count 2 -o a.txt", ".csv for a table");
        row("--count 2 -o small.toml", "is an input");
        row("--count 2 -o a.h5 --products cube", "a sweep has no product");
        row("--count 2 --metric peak_levl", "peak_level");
    }

    static void refusesBeforeItRuns() {
        QFETCH(const QString, options);
        QFETCH(const QString, message);
        Sweeping shell;
        const Answer answer = shell.run("sweep small.toml " + options);
        CW_VERIFY_STATUS(answer, 2);
        CW_VERIFY_CONTAINS(answer.err, message);
        QCOMPARE(shell.files(), QStringList{"small.toml"});
    }

    void resumesAfterAnInterruptAndAKill() {
        Sweeping shell;
        QVERIFY(shell.freezeMidway(longSweep));
        const Answer interrupted = shell.endWith(SIGINT);
        CW_VERIFY_STATUS(interrupted, 130);
        CW_VERIFY_CONTAINS(interrupted.err, "of 120 points are kept");
        QVERIFY(shell.freezeMidway(longSweep));
        CW_VERIFY_STATUS(shell.endWith(SIGKILL), -1);
        verifyResumes(shell);
    }

    void resumesPastADamagedRecord() {
        Sweeping shell;
        QVERIFY(shell.freezeMidway(longSweep));
        shell.endWith(SIGKILL);
        QByteArray bytes = shell.read(shell.journals().at(0));
        bytes.replace(55'000, 100, QByteArray(100, 'x'));
        shell.write(shell.journals().at(0), bytes);
        verifyResumes(shell);
    }

    void resumesAfterAFullDisk() {
        Sweeping shell;
        {
            const FileSizeLimit limit(200'000);
            shell.start(longSweep);
            QVERIFY(shell.process.waitForStarted());
        }
        const Answer answer = shell.finish();
        CW_VERIFY_STATUS(answer, 1);
        CW_VERIFY_CONTAINS(answer.err, "out.h5: writing failed");
        verifyResumes(shell);
    }

    void aSecondProcessIsTurnedAway() {
        Sweeping first;
        QVERIFY(first.freezeMidway(longSweep));
        Shell second;
        second.process.setWorkingDirectory(first.path(""));
        const Answer same = second.run(longSweep);
        const Answer other = second.run(longSweep, {"--set", "seed=2"});
        CW_VERIFY_STATUS(first.endWith(SIGCONT), 0);
        for (const Answer& answer : {same, other}) {
            CW_VERIFY_STATUS(answer, 1);
            CW_VERIFY_CONTAINS(answer.err, "another run is writing it");
        }
        QVERIFY(first.read("out.h5") == dataset_);
    }

    static void neverReusesStalePoints() {
        Sweeping shell;
        const QString line = "sweep small.toml --set scene.pattern=picture --set scene.size=20 "
                             "--set scene.picture=a.pgm --count 100 -o out.h5 --json";
        shell.write("a.pgm", "P2 2 1 255\n255 100\n");
        QVERIFY(shell.freezeMidway(line));
        shell.endWith(SIGKILL);
        QVERIFY(shell.freezeMidway(line + " --set scene.size=21"));
        shell.endWith(SIGKILL);
        QCOMPARE(shell.journals().size(), 2);
        shell.write("a.pgm", "P2 2 1 255\n100 255\n");
        QCOMPARE(shell.run(line).json()["resumed"].toInt(-1), 0);
        QCOMPARE(shell.journals().size(), 0);

        QVERIFY(shell.freezeMidway(line));
        shell.write("a.pgm", "P2 2 1 255\n255 255\n");
        CW_VERIFY_CONTAINS(shell.endWith(SIGCONT).err, "a.pgm: changed during the run");
    }
};

CW_TEST_SUITE(SweepCommandTest)
#include "sweep_test.moc"
