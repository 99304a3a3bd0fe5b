#include "core/run/catalog.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"
#include "tests/ui/window/point_study.hpp"
#include "tests/ui/window/user.hpp"

#include <QProcess>

using namespace cw;
using namespace cw::test;

namespace {

/// Set for the process that is to be killed. It names the folder of its study.
constexpr const char* victimVariable = "CHIRPWRIGHT_TEST_VICTIM";

ui::Profile profileIn(const QString& folder) {
    return {{}, folder + "/recovery"};
}

qsizetype copiesIn(const Folder& folder) {
    return QDir(folder.filePath("recovery")).entryList({"*.toml"}, QDir::Files).size();
}

QString offer(User& user, const QList<User::Answer>& answers) {
    return user.answering(answers, [&] { user.window.offerRecovery(); });
}

/// A window that ends without being closed, as after Ctrl+C in the terminal.
void loseAnEdit(const Folder& folder) {
    const User user(folder.study(), profileIn(folder.path()));
    user.enter("radar.carrier", "3 GHz");
}

} // namespace

class RecoveryTest : public QObject {
    Q_OBJECT

private slots:
    static void initTestCase() { CW_REQUIRE_DISPLAY(); }

    static void editsSurviveAKilledProcess() {
        if (const QString path = qEnvironmentVariable(victimVariable); !path.isEmpty()) {
            const User victim(ui::openStudy({path.toStdString() + "/point.toml"}), profileIn(path));
            victim.enter("radar.carrier", "3 GHz");
            QTest::qWait(60'000);
            QFAIL("nobody killed this process");
        }
        const Folder folder;
        const ui::Study study = folder.study();
        QProcess victim;
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert(victimVariable, folder.path());
        victim.setProcessEnvironment(environment);
        victim.start(QCoreApplication::applicationFilePath(),
                     {CW_SUITE_NAME, QTest::currentTestFunction()});
        QTRY_COMPARE_WITH_TIMEOUT(copiesIn(folder), 1, 60'000);

        User user({study.kind, study.scenario}, profileIn(folder.path()));
        QCOMPARE(offer(user, {}), ""); // its owner lives
        victim.kill();
        QVERIFY(victim.waitForFinished());
        QVERIFY(offer(user, {QMessageBox::NoButton}).startsWith("Changes to point from "));
        QCOMPARE(carrierOf(user.scenario()), "3 GHz");
        QVERIFY(user.window.isWindowModified());
        QCOMPARE(copiesIn(folder), 1);

        user.pressAnswering(QKeySequence::Save, {});
        QCOMPARE(carrierOf(openInputs({folder.pathOf("point.toml")})), "3 GHz");
        QTRY_COMPARE(copiesIn(folder), 0);
    }

    static void laterKeepsTheWorkAndDiscardRemovesIt() {
        const Folder folder;
        loseAnEdit(folder);
        User user(folder.study(), profileIn(folder.path()));
        offer(user, {QMessageBox::Cancel});
        QCOMPARE(copiesIn(folder), 1);
        offer(user, {QMessageBox::Discard});
        QCOMPARE(copiesIn(folder), 0);
        QVERIFY(!user.window.isWindowModified());
    }

    static void restoredWorkDoesNotOverwriteANewerFile() {
        const Folder folder;
        loseAnEdit(folder);
        User user(folder.study("seed = 7\n"), profileIn(folder.path()));
        offer(user, {QMessageBox::Yes});
        QCOMPARE(carrierOf(user.scenario()), "3 GHz");
        QVERIFY(user.window.document().file().empty());
    }

    static void aFullDiskIsToldUntilACopyIsWritten() {
        const Folder folder;
        User user(folder.study(), profileIn(folder.path()));
        user.enter("radar.carrier", "3 GHz");
        QTRY_COMPARE(copiesIn(folder), 1);
        {
            const FileSizeLimit full(100);
            user.enter("radar.carrier", "4 GHz");
            QTRY_VERIFY(user.reads("recoveryNotice").startsWith("A crash would lose your edits"));
            const QString said = user.window.keepEdits();
            QVERIFY2(said.contains("no copy can be kept") && said.contains("\"4 GHz\""),
                     qPrintable(said));
        }
        const QDir copies(folder.filePath("recovery"), "*.toml");
        QCOMPARE(carrierOf(openInputs({copies.filePath(copies[0]).toStdString()})), "3 GHz");
        user.enter("radar.carrier", "5 GHz");
        QTRY_COMPARE(user.reads("recoveryNotice"), "");
        QVERIFY(user.window.keepEdits().endsWith("the next start offers to restore them"));
    }

    static void editsGivenUpOnClosingLeaveNothing() {
        const Folder folder;
        {
            User user(folder.study(), profileIn(folder.path()));
            user.enter("radar.carrier", "3 GHz");
            QTRY_COMPARE(copiesIn(folder), 1);
            user.pressAnswering(QKeySequence("Ctrl+Q"), {QMessageBox::Discard});
        }
        QVERIFY(QDir(folder.filePath("recovery")).isEmpty());
    }
};

CW_TEST_SUITE(RecoveryTest)
#include "recovery_test.moc"
