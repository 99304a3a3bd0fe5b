#include "tests/app/shell.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"

#include <QRegularExpression>
#include <QStandardPaths>

#include <csignal>

using namespace cw::test;

namespace {

/// A shell whose lines are those of mpirun. PROGRAM in them stands for Chirpwright.
class Launcher : public Shell {
public:
    Launcher() : program_(process.program()) {
        QProcessEnvironment environment = process.processEnvironment();
        environment.insert("OMPI_ALLOW_RUN_AS_ROOT", "1");
        environment.insert("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1");
        environment.insert("OMPI_MCA_oob_tcp_if_include", "lo");
        environment.insert("OMPI_MCA_btl_tcp_if_include", "lo");
        process.setProcessEnvironment(environment);
    }

    void launch(QString line) {
        process.setProgram("mpirun");
        start("--oversubscribe " + line.replace("PROGRAM", '"' + program_ + '"'));
    }

    Answer shared(const QString& line) {
        launch(line);
        return finish();
    }

    Answer alone(const QString& line) {
        process.setProgram(program_);
        return run(line);
    }

    /// The process of that rank, once it has started.
    [[nodiscard]] pid_t rank(int number) const {
        for (const QString& pid : QDir("/proc").entryList({"[0-9]*"}, QDir::Dirs)) {
            const QString folder = "/proc/" + pid;
            if (QFile::symLinkTarget(folder + "/cwd") == QDir(path(".")).canonicalPath() &&
                contentsOf(folder.toStdString() + "/environ")
                        .find("OMPI_COMM_WORLD_RANK=" + std::to_string(number)) !=
                    std::string::npos) {
                return pid.toInt();
            }
        }
        return 0;
    }

    [[nodiscard]] qint64 keptBytes() const {
        const QStringList kept = files().filter(QRegularExpression(R"(\.(parts|resume)$)"));
        qint64 bytes = 0;
        for (const QString& name : kept) {
            bytes += QFileInfo(path(name)).size();
        }
        return bytes;
    }

private:
    QString program_;
};

/// The same cells, and numbers within rounding.
void compareTables(const QByteArray& shared, const QByteArray& alone) {
    static const QRegularExpression separator("[,\r\n]");
    const QStringList cells = QString(shared).split(separator);
    const QStringList expected = QString(alone).split(separator);
    QVERIFY(alone.count('\n') > 2);
    QCOMPARE(cells.size(), expected.size());
    for (qsizetype i = 0; i < cells.size(); ++i) {
        bool isNumber = false;
        const double value = expected[i].toDouble(&isNumber);
        QVERIFY2(cells[i] == expected[i] ||
                     (isNumber && std::abs(cells[i].toDouble() - value) <= 1e-3 * std::abs(value)),
                 qPrintable(cells[i] + " is not " + expected[i]));
    }
}

constexpr const char* smallSweep =
    "sweep example:point --set radar.pulses=32 --vary radar.carrier=9GHz:10GHz:x7";

} // namespace

class ClusterTest : public QObject {
    Q_OBJECT

private slots:
    static void initTestCase() {
        if (QStandardPaths::findExecutable("mpirun").isEmpty()) {
            QSKIP("there is no mpirun");
        }
    }

    static void threeProcessesGiveOnesTable_data() {
        QTest::addColumn<QString>("line");
        QTest::newRow("sweep") << smallSweep;
        QTest::newRow("rcs") << "rcs trihedral --frequency 3GHz --phi 5 40 1 --theta 70";
        QTest::newRow("radar") << "run example:radar --set radar.frames=13";
        QTest::newRow("search") << "run example:pulsar --set telescope.channels=128";
    }

    static void threeProcessesGiveOnesTable() {
        QFETCH(const QString, line);
        Launcher shell;
        CW_VERIFY_STATUS(shell.alone(line + " -o one.csv"), 0);
        const Answer answer = shell.shared("-n 3 PROGRAM " + line + " -o three.csv --json");
        CW_VERIFY_STATUS(answer, 0);
        QCOMPARE(answer.json()["processes"].toInt(), 3);
        QVERIFY(answer.json()["parts"].toInt() > 1);
        QCOMPARE(shell.files(), (QStringList{"one.csv", "three.csv"}));
        compareTables(shell.read("three.csv"), shell.read("one.csv"));
    }

    static void aKilledProcessEndsTheJobAndARerunResumes() {
        Launcher shell;
        const QString line = "run example:dsar --backend cpu --products image --json -o ";
        shell.write("out.h5", "precious");
        shell.launch("-n 3 PROGRAM " + line + "out.h5");
        QTRY_VERIFY_WITH_TIMEOUT(shell.keptBytes() > 3'000'000, 100'000);
        QVERIFY(shell.rank(2) > 0);
        kill(shell.rank(2), SIGKILL);
        const Answer failed = shell.finish();
        QVERIFY(failed.status > 0);
        CW_VERIFY_CONTAINS(failed.err, "rank 2");
        QCOMPARE(shell.read("out.h5"), "precious");

        const Answer resumed = shell.shared("-n 2 PROGRAM " + line + "out.h5");
        CW_VERIFY_STATUS(resumed, 0);
        QVERIFY(resumed.json()["resumed"].toInt() > 0);
        QCOMPARE(shell.keptBytes(), 0);
        const auto peak = [](const Answer& answer) {
            return answer.json().value("figures")["peak_level"]["value"].toDouble(NAN);
        };
        QVERIFY(std::abs(peak(resumed) - peak(shell.alone(line + "one.h5"))) < 0.02);
    }

    static void badInputIsToldOnce() {
        Launcher shell;
        const Answer answer = shell.shared("-n 3 PROGRAM run missing.toml -o out.h5");
        CW_VERIFY_STATUS(answer, 2);
        QCOMPARE(answer.err.count("missing.toml"), 1);
    }

    static void aFollowersErrorNamesItsProcess() {
        Launcher shell;
        shell.write("a.toml", smallScenario);
        const Answer answer = shell.shared("-n 1 PROGRAM run a.toml -o a.h5 : "
                                           "-n 1 -wdir / PROGRAM run a.toml -o a.h5");
        CW_VERIFY_STATUS(answer, 2);
        QVERIFY2(answer.err.contains(QRegularExpression("process 1 on .*a.toml: cannot be read")),
                 qPrintable(answer.err));
        QCOMPARE(shell.files(), QStringList{"a.toml"});
    }

    static void differentCommandsRunApartOnlyWhenAsked() {
        Launcher shell;
        shell.write("a.toml", smallScenario);
        const QString line =
            "-n 1 %1 PROGRAM run a.toml -o a.h5 : -n 1 %1 PROGRAM run a.toml -o b.h5";
        const Answer answer = shell.shared(line.arg(""));
        CW_VERIFY_STATUS(answer, 2);
        CW_VERIFY_CONTAINS(answer.err, "CHIRPWRIGHT_MPI=off");
        CW_VERIFY_STATUS(shell.shared(line.arg("-x CHIRPWRIGHT_MPI=off")), 0);
        QCOMPARE(shell.files(), (QStringList{"a.h5", "a.toml", "b.h5"}));
    }

    static void aRunThatCannotBeCutSaysSo() {
        Launcher shell;
        const Answer answer =
            shell.shared("-n 2 PROGRAM run example:adsb --set simulation.duration=0.2 -o a.csv");
        CW_VERIFY_STATUS(answer, 0);
        QCOMPARE(answer.err.count("One of the 2 processes did all the work"), 1);
        QCOMPARE(shell.files(), QStringList{"a.csv"});
    }

    static void onlyALauncherBringsInMpi() {
        Launcher shell;
        QProcessEnvironment environment = shell.process.processEnvironment();
        environment.insert("LD_DEBUG", "files");
        shell.process.setProcessEnvironment(environment);
        QVERIFY(!shell.alone(smallSweep).err.contains("libmpi"));
        QVERIFY(shell.shared(QString("-n 2 PROGRAM ") + smallSweep).err.contains("libmpi"));
    }
};

CW_TEST_SUITE(ClusterTest)
#include "cluster_test.moc"
