#include "tests/app/shell.hpp"
#include "tests/support/suite.hpp"
#include "tests/ui/input.hpp"

#include <csignal>

using namespace cw::test;

namespace {

/// With the display, and with settings and data of its own.
QProcessEnvironment environmentWith(const QTemporaryDir& home) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("XDG_CONFIG_HOME", home.path());
    environment.insert("XDG_DATA_HOME", home.path());
    return environment;
}

bool catchesTermination(const QProcess& process) {
    QFile status(QString("/proc/%1/status").arg(process.processId()));
    const QString text = status.open(QFile::ReadOnly) ? status.readAll() : QByteArray();
    const quint64 caught = text.section("SigCgt:\t", 1).section('\n', 0, 0).toULongLong({}, 16);
    return (caught >> (SIGTERM - 1) & 1) != 0;
}

} // namespace

class LaunchTest : public QObject {
    Q_OBJECT

private slots:
    static void initTestCase() { CW_REQUIRE_DISPLAY(); }

    static void aScreenshotLeavesTheUsersSettingsAlone() {
        Shell shell;
        const QTemporaryDir home;
        shell.process.setProcessEnvironment(environmentWith(home));
        shell.write("a.toml", smallScenario);
        CW_VERIFY_STATUS(shell.run("a.toml --screenshot window.png"), 0);
        QVERIFY(!QImage(shell.path("window.png")).isNull());
        QVERIFY(!QFile::exists(home.filePath("chirpwright")));
    }

    static void aScreenshotOfFramesEnds() {
        Shell shell;
        const QTemporaryDir home;
        shell.process.setProcessEnvironment(environmentWith(home));
        CW_VERIFY_STATUS(shell.run("example:staggered --set radar.frames=4 --screenshot a.png"), 0);
        QVERIFY(!QImage(shell.path("a.png")).isNull());
    }

    static void aSignalExitsWith130AndLeavesNoFile() {
        for (const QString options : {"", "--screenshot window.png"}) {
            Shell shell;
            const QTemporaryDir home;
            shell.process.setProcessEnvironment(environmentWith(home));
            shell.write("a.toml", smallScenario);
            shell.start("a.toml --backend cpu --threads 1 --set radar.pulses=8192 "
                        "--set image.width=2048 --set image.height=2048 " +
                        options);
            QTRY_VERIFY_WITH_TIMEOUT(catchesTermination(shell.process), 20'000);
            kill(static_cast<pid_t>(shell.process.processId()), SIGTERM);
            CW_VERIFY_STATUS(shell.finish(), 130);
            QCOMPARE(shell.files(), QStringList{"a.toml"});
        }
    }
};

CW_TEST_SUITE(LaunchTest)
#include "launch_test.moc"
