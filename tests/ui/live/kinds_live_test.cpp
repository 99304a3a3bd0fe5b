#include "tests/support/suite.hpp"
#include "tests/ui/window/point_study.hpp"
#include "tests/ui/window/user.hpp"
#include "ui/editors/traffic/plan_view.hpp"
#include "ui/view/listing_table.hpp"

#include <QSignalSpy>
#include <sys/stat.h>

#include <fstream>

using namespace cw;
using namespace cw::test;

namespace {

ui::Study example(const std::string& name, std::initializer_list<std::string> assignments) {
    ui::Study study = ui::openStudy({"example:" + name});
    for (const std::string& assignment : assignments) {
        applyAssignment(study.scenario, assignment);
    }
    return study;
}

QString recording() {
    return QString::fromStdString(dataFolder() / "transponder/modes1.bin");
}

QString firstAircraft(const User& user) {
    const auto* table = user.window.findChild<ui::ListingTable*>("traffic.aircraft");
    const auto cell = [&](int column) {
        return table->model()->index(0, column).data().toString();
    };
    return table == nullptr ? QString() : cell(0) + ' ' + cell(1) + ' ' + cell(2);
}

} // namespace

/// The real kinds, with live input.
class KindsLiveTest : public QObject {
    Q_OBJECT

private slots:
    static void initTestCase() { CW_REQUIRE_DISPLAY(); }

    static void aStreamShowsItsFramesAndIsRecordedUntilStopped_data() {
        QTest::addColumn<QString>("name");
        for (const char* name : {"wavefront", "radar-stream"}) {
            QTest::newRow(name) << name;
        }
    }

    static void aStreamShowsItsFramesAndIsRecordedUntilStopped() {
        const QFETCH(QString, name);
        const Folder folder;
        User user(example(name.toStdString(), {"stream.source=loopback"}));
        user.window.runner().exportDataset(folder.pathOf("a.pcap"));
        QTRY_VERIFY_WITH_TIMEOUT(
            user.reads("stream.state").startsWith("Recording") && user.view().raster(), 60'000);
        QVERIFY(user.view().showsFrames());
        user.click("stream.stop");
        QVERIFY(user.waitUntilIdle());
        QCOMPARE(user.reads("banner"), "");
        QVERIFY(user.window.runner().outcome()->isLive);

        // The recording is a stream too, but not a live one.
        user.window.document().replace(
            example(name.toStdString(),
                    {"stream.source=files", "stream.files=" + folder.pathOf("a.pcap")}));
        QVERIFY(user.waitUntilIdle());
        QCOMPARE(user.reads("banner"), "");
        QVERIFY(!user.window.runner().outcome()->isLive);
        QTRY_VERIFY(user.reads("stream.counts").startsWith("Packets:"));
    }

    static void recordingPacketsLeavesTheRunAlone() {
        const Folder folder;
        {
            User user(example("wavefront", {"stream.source=loopback", "simulation.duration=600"}));
            QTRY_VERIFY_WITH_TIMEOUT(user.view().raster(), 60'000);
            const QSignalSpy starts(&user.window.runs(), &ui::RunController::started);
            user.pressAnswering(QKeySequence("Ctrl+Alt+R"), {folder.filePath("late")});
            QVERIFY(user.reads("stream.state").startsWith("Recording late.pcap"));
            const QSignalSpy frames(&user.window.runs(), &ui::RunController::frameArrived);
            QTRY_VERIFY_WITH_TIMEOUT(frames.size() > 3, 60'000);
            QCOMPARE(starts.size(), 0);
        } // as after a signal, which must complete it
        User user(example("wavefront",
                          {"stream.source=files", "stream.files=" + folder.pathOf("late.pcap")}));
        QVERIFY(user.waitUntilIdle());
        QCOMPARE(user.reads("banner"), "");
        QVERIFY(user.view().raster());
    }

    static void aDroppedRecordingOfTranspondersShowsItsAircraft() {
        CW_REQUIRE_DATA();
        const Folder folder;
        User user(folder.study());
        user.drop(recording());
        QTRY_COMPARE_WITH_TIMEOUT(firstAircraft(user), "AMC421 4D2023 0112", 60'000);
        QVERIFY(user.waitUntilIdle());
        QVERIFY(!user.find("streamPanel").isVisible());
        for (const char* keys : {"Ctrl+B", "Ctrl+E"}) {
            User::press(QKeySequence(keys));
            QApplication::processEvents();
            const QSize least = user.window.minimumSizeHint();
            QCOMPARE(least.boundedTo({1366, 700}), least);
        }
        QVERIFY(user.find<ui::PlanView>().scene().rim > 4e3);
        assign(user.window.document(), "plan.range=4 km");
        QCOMPARE(user.find<ui::PlanView>().scene().rim, 4e3);
    }

    static void aPipeShowsItsAircraftWhileItStaysOpen() {
        CW_REQUIRE_DATA();
        QFile samples(recording());
        QVERIFY(samples.open(QIODevice::ReadOnly));
        const Folder folder;
        const std::string path = folder.pathOf("pipe");
        QCOMPARE(mkfifo(path.c_str(), 0600), 0);
        std::fstream pipe(path); // both ways, so that opening it waits for nobody
        User user(example("adsb", {"input.files=" + path, "input.rate=2 MHz", "input.format=cu8"}));
        QTRY_VERIFY(user.window.runner().isLive());
        pipe << samples.readAll().toStdString() << std::flush;
        QTRY_COMPARE_WITH_TIMEOUT(firstAircraft(user), "AMC421 4D2023 0112", 60'000);
        user.find<QAction>("traffic.next").trigger();
        user.click("stream.stop");
        QVERIFY(user.waitUntilIdle());
        QVERIFY(user.reads("traffic.repliesTitle").contains("AMC421"));
        user.pressAnswering(QKeySequence("Ctrl+Shift+D"), {folder.filePath("replies.csv")});
        QVERIFY(user.waitUntilIdle());
        QFile table(folder.filePath("replies.csv"));
        QVERIFY(table.open(QIODevice::ReadOnly) && table.readAll().count("4D2023") > 284);
    }
};

CW_TEST_SUITE(KindsLiveTest)
#include "kinds_live_test.moc"
