#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"
#include "tests/ui/window/failing_device.hpp"
#include "tests/ui/window/point_study.hpp"
#include "tests/ui/window/user.hpp"

#include <QRegularExpression>

using namespace cw;
using namespace cw::test;
using Fault = FailingDevice::Fault;

namespace {

/// A small study of each kind that has workers of its own.
ui::Study smallStudy(const QString& kind, const Folder& folder) {
    const std::map<QString, std::vector<std::string>> studies{
        {"radar", {"example:staggered", "radar.frames=4"}},
        {"burst", {"example:burst", "telescope.channels=64", "search.max_dm=600"}},
        {"scatter", {"example:corner-reflector", "aspect.phi_step=30"}}};
    if (!studies.contains(kind)) {
        return folder.study();
    }
    ui::Study study = ui::openStudy({studies.at(kind).front()});
    for (const std::string& assignment : std::span(studies.at(kind)).subspan(1)) {
        applyAssignment(study.scenario, assignment);
    }
    return study;
}

/// The names of the labels in sight that match.
QStringList complaintsIn(const User& user, const QString& words) {
    QStringList names;
    for (const QLabel* label : user.window.findChildren<QLabel*>()) {
        if (label->isVisible() && label->text().contains(QRegularExpression(words))) {
            names << label->objectName();
        }
    }
    names.sort();
    return names;
}

bool runsOnTheCpu(User& user) {
    const auto isOver = [&] {
        return user.window.isIdle() && user.window.runner().outcome() &&
               complaintsIn(user, "illegal memory") == QStringList{"backend", "deviceNotice"};
    };
    return QTest::qWaitFor(isOver, 60'000) && user.reads("backend").startsWith("CPU");
}

} // namespace

class WindowFaultsTest : public QObject {
    Q_OBJECT

private slots:
    static void initTestCase() { CW_REQUIRE_DISPLAY(); }

    static void everyKindOutlivesWantOfMemoryAndAFailedLaunch_data() {
        QTest::addColumn<QString>("kind");
        for (const char* kind : {"sar", "radar", "burst", "scatter"}) {
            QTest::newRow(kind) << kind;
        }
    }

    static void everyKindOutlivesWantOfMemoryAndAFailedLaunch() {
        const QFETCH(QString, kind);
        const Folder folder;
        const FailingDevice device;
        User user(smallStudy(kind, folder));
        const Scenario scenario = user.scenario();
        QVERIFY(user.waitUntilIdle());
        for (const Fault fault : {Fault::badAlloc, Fault::outOfMemory, Fault::none}) {
            device.failWith(fault);
            User::press(Qt::Key_F5);
            QVERIFY(user.waitUntilIdle());
            QTRY_COMPARE(complaintsIn(user, "(enough|out of) memory").isEmpty(),
                         fault == Fault::none);
            QCOMPARE(user.window.runner().outcome() != nullptr, fault == Fault::none);
            QCOMPARE(user.reads("backend"), "CUDA: Posing");
        }
        device.failWith(Fault::launch);
        User::press(Qt::Key_F5);
        QVERIFY2(runsOnTheCpu(user), qPrintable(complaintsIn(user, "illegal").join(' ')));
        QVERIFY(user.scenario() == scenario);
        user.click("deviceNoticeDismiss");
        QTRY_COMPARE(user.reads("deviceNotice"), "");
    }

    static void aLossTakesOnlyTheImagesThatWereOnTheDevice() {
        const Folder folder;
        const FailingDevice device;
        device.keepCopiesOnTheHost(true);
        User user(folder.study());
        QVERIFY(user.waitUntilIdle());
        User::press(QKeySequence("Ctrl+P"));
        const ui::SharedOutcome reference = user.window.history().pinned();
        device.keepCopiesOnTheHost(false);
        user.enter("radar.carrier", "3 GHz");
        QVERIFY(user.waitUntilIdle());
        const std::vector<Complex> before = user.view().raster()->values();

        device.lose(); // nothing runs, so the readout is the first to meet it
        QTest::mouseClick(&user.view(), Qt::LeftButton);
        QVERIFY(runsOnTheCpu(user));
        QCOMPARE(carrierOf(user.scenario()), "3 GHz");
        QVERIFY(user.view().raster()->values() == before);
        QCOMPARE(user.window.history().entries().size(), 2);
        QVERIFY(reference && user.window.history().pinned() == reference);
        user.window.document().undoStack().undo();
        QVERIFY(runsOnTheCpu(user));
    }

    static void anExportThatALossEndsSaysSoAndCanBeRepeated() {
        const Folder folder;
        const FailingDevice device;
        User user(folder.study());
        QVERIFY(user.waitUntilIdle());
        writeFile(folder.pathOf("a.h5"), "earlier");
        device.failWith(Fault::launch);
        user.window.runner().exportDataset(folder.pathOf("a.h5"));
        QVERIFY(user.waitUntilIdle());
        QTRY_COMPARE(complaintsIn(user, "illegal"),
                     (QStringList{"backend", "banner", "deviceNotice"}));
        QCOMPARE(contentsOf(folder.pathOf("a.h5")), "earlier");
        user.window.runner().exportDataset(folder.pathOf("a.h5"));
        QVERIFY(runsOnTheCpu(user));
        QVERIFY(contentsOf(folder.pathOf("a.h5")).starts_with("\x89HDF"));
    }

    static void aFullDiskHarmsNoFileAndLosesNoEdit() {
        const Folder folder;
        User user(folder.study());
        user.enter("radar.carrier", "3 GHz");
        QVERIFY(user.waitUntilIdle());
        for (const char* name : {"a.png", "a.svg", "a.csv", "a.h5"}) {
            writeFile(folder.pathOf(name), "earlier");
        }
        const QStringList files = QDir(folder.path()).entryList(QDir::Files);
        const auto fails = [&](const char* keys, QList<User::Answer> answers) {
            const QString said =
                user.pressAnswering(QKeySequence(keys), answers << QMessageBox::Ok);
            return said.contains("make room or write elsewhere");
        };
        {
            const FileSizeLimit full(100);
            QVERIFY(fails("Ctrl+S", {}));
            QVERIFY(fails("Ctrl+Q", {QMessageBox::Save}));
            QVERIFY(fails("Ctrl+Shift+E", {folder.filePath("a.png"), QMessageBox::Yes}));
            QVERIFY(fails("Ctrl+Shift+N", {folder.filePath("a.csv"), QMessageBox::Yes}));
            QVERIFY(fails("Ctrl+Shift+F",
                          {QMessageBox::Save, folder.filePath("a.svg"), QMessageBox::Yes}));
            user.pressAnswering(QKeySequence("Ctrl+Shift+D"),
                                {folder.filePath("a.h5"), QMessageBox::Yes});
            QVERIFY(user.waitUntilIdle());
            QVERIFY2(user.reads("banner").contains("make room"), qPrintable(user.reads("banner")));
        }
        QCOMPARE(QDir(folder.path()).entryList(QDir::Files), files);
        for (const QString& name : files) {
            const std::string_view was = name == "point.toml" ? onePoint : "earlier";
            QCOMPARE(contentsOf(folder.pathOf(name)), was);
        }
        QVERIFY(user.window.isVisible() && user.window.isWindowModified());
        user.pressAnswering(QKeySequence::Save, {});
        QCOMPARE(carrierOf(ui::openStudy({folder.pathOf("point.toml")}).scenario), "3 GHz");
    }

    static void droppedRubbishIsNamedAndChangesNothing() {
        const Folder folder;
        for (const char* kind : {"sar", "scatter"}) {
            User user(smallStudy(kind, folder));
            const Scenario scenario = user.scenario();
            for (const char* type : {"png", "h5", "npy", "fil", "stl", "tif", "cphd", "toml"}) {
                const QString name = QString("<b>é & %1.") + type;
                writeFile(folder.pathOf(name), std::string("\x89\x01\xff\0 no such thing", 18));
                const QString said = user.answering({QMessageBox::NoButton},
                                                    [&] { user.drop(folder.filePath(name)); });
                QVERIFY2(said.contains(name), qPrintable(said));
                QVERIFY(user.scenario() == scenario);
            }
        }
    }
};

CW_TEST_SUITE(WindowFaultsTest)
#include "window_faults_test.moc"
