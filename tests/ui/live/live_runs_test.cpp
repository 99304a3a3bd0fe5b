#include "tests/support/suite.hpp"
#include "tests/ui/live/beacon.hpp"
#include "tests/ui/window/point_study.hpp"
#include "ui/live/gauge.hpp"
#include "ui/run/liveness.hpp"
#include "ui/view/listing_table.hpp"

#include <QClipboard>
#include <QHeaderView>
#include <QListWidget>

using namespace cw;
using namespace cw::test;

namespace {

ui::Gauge& gauge(const User& user, const QString& key) {
    return dynamic_cast<ui::Gauge&>(user.find("stream." + key));
}

std::size_t findsListed(const User& user) {
    return user.find<ui::ListingTable>("stream.finds").listing().rows.size();
}

/// Waits until the run in hand has shown them.
void send(User& user, int packets) {
    QTRY_VERIFY(user.window.runner().bulletin() && !user.window.runner().isStopping());
    const std::size_t before = findsListed(user);
    beacon->waiting += packets;
    QTRY_COMPARE(findsListed(user), before + packets);
    QTRY_COMPARE(beacon->waiting, 0);
    QApplication::processEvents();
}

void stop(User& user) {
    user.view().setFocus();
    User::press(Qt::Key_Escape);
    QVERIFY(user.waitUntilIdle());
    QApplication::processEvents();
}

QByteArray textOf(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : "missing";
}

std::vector<std::size_t> findsInHistory(User& user) {
    std::vector<std::size_t> counts;
    for (const ui::History::Entry& entry : user.window.history().entries()) {
        counts.push_back(entry.outcome->result.found.rows.size());
    }
    return counts;
}

const QKeySequence exportKeys("Ctrl+Shift+D");

} // namespace

class LiveRunsTest : public QObject {
    Q_OBJECT

private slots:
    static void initTestCase() { CW_REQUIRE_DISPLAY(); }
    static void init() { beacon = std::make_unique<Beacon>(); }

    static void thePanelWaitsShowsTheStreamAndKeepsTheResult() {
        User user(beaconStudy());
        QTRY_VERIFY(user.reads("stream.state").startsWith("Waiting for the first packet"));
        QCOMPARE(gauge(user, "rate").reading(), "–");
        send(user, 3);
        QVERIFY(user.reads("stream.state").startsWith("Receiving"));
        QCOMPARE(gauge(user, "rate").reading(), "2.5 Gbit/s");
        QCOMPARE(gauge(user, "loss").reading(), "1.25 %");
        QCOMPARE(gauge(user, "ring_fill").reading(), "25 %");
        QCOMPARE(gauge(user, "latency").reading(), "1.5 ms");
        QCOMPARE(user.reads("stream.counts").simplified(), "Packets: 3");
        QCOMPARE(user.reads("stream.warnings"), "The <b>lane</b> is silent");
        QCOMPARE(user.reads("state"), "Running live…");
        const QSize least = user.window.minimumSizeHint();
        QCOMPARE(least.boundedTo({1366, 700}), least);
        stop(user);
        QCOMPARE(findsInHistory(user), std::vector<std::size_t>{3});
        QVERIFY(user.reads("stream.state").startsWith("Run 1 ended"));
        QCOMPARE(findsListed(user), 3U);
        QCOMPARE(user.reads("stale"), "");
        QCOMPARE(beacon->reels, 0);
    }

    static void wordsShowSortAndCopy() {
        User user(beaconStudy());
        send(user, 3);
        auto& table = user.find<ui::ListingTable>("stream.finds");
        const QHeaderView& header = *table.horizontalHeader();
        const auto copied = [&] {
            QTest::keySequence(&table, QKeySequence::Copy);
            return QApplication::clipboard()->text();
        };
        QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, {5, 5});
        QTest::mouseClick(header.viewport(), Qt::LeftButton, {},
                          {header.sectionPosition(1) + header.sectionSize(1) / 2, 5});
        QCOMPARE(copied(), "Time (s)\tHue\n1\tblue\n0\tred\n2\tred\n");
        send(user, 1);
        QCOMPARE(copied(), "Time (s)\tHue\n1\tblue\n3\tblue\n0\tred\n2\tred\n");
        QCOMPARE(table.currentIndex().row(), 2);
    }

    static void editsNeitherEndNorStartALiveRun() {
        User user(beaconStudy());
        send(user, 2);
        assign(user.window.document(), "beacon.gain=2");
        QVERIFY(user.find("stream.edited").isVisible());
        user.window.document().undoStack().undo();
        QVERIFY(!user.find("stream.edited").isVisible());
        assign(user.window.document(), "beacon.gain=3");
        send(user, 1);
        QCOMPARE(beacon->runs, 1);
        user.click("stream.start");
        QTRY_COMPARE(beacon->runs, 2);
        send(user, 1);
        stop(user);
        QCOMPARE(findsInHistory(user), (std::vector<std::size_t>{3, 1}));

        // The history has a run of this scenario, which does not stand for a new one.
        user.window.document().undoStack().undo();
        QVERIFY(user.waitUntilIdle());
        QCOMPARE(beacon->runs, 2);
        QVERIFY(!user.window.runner().outcome());
        user.click("stream.start");
        send(user, 2);
        stop(user);
        QCOMPARE(findsInHistory(user), (std::vector<std::size_t>{3, 1, 2}));
    }

    static void ordinaryRunsLeaveTheHistoryBeforeALiveOne() {
        User user(beaconStudy());
        send(user, 2);
        stop(user);
        assign(user.window.document(), "stream.source=simulation");
        for (std::size_t run = 0; run <= ui::History::mostEntries; ++run) {
            assign(user.window.document(), "beacon.gain=" + std::to_string(run + 2));
            QVERIFY(user.waitUntilIdle());
        }
        QCOMPARE(findsInHistory(user).size(), ui::History::mostEntries);
        QCOMPARE(findsInHistory(user).front(), 2U);
        QCOMPARE(beacon->reels, 0);
    }

    static void exportingRecordsDuringARunAndUsesTheDossierAfterIt() {
        const QTemporaryDir folder;
        User user(beaconStudy());
        send(user, 2);
        QCOMPARE(user.find<QAction>("exportDataset").text(), "Record a &Dataset…");
        user.pressAnswering(exportKeys, {folder.filePath("a.pcap")});
        QTRY_COMPARE(beacon->runs, 2);
        send(user, 3);
        QVERIFY(user.reads("stream.state").startsWith("Recording a.pcap"));
        assign(user.window.document(), "beacon.gain=2");
        QVERIFY(!user.find<QAction>("run").isEnabled());
        stop(user);
        QCOMPARE(textOf(folder.filePath("a.pcap")), "3 at gain 1");
        QCOMPARE(findsInHistory(user), (std::vector<std::size_t>{2, 3}));

        QCOMPARE(user.find<QAction>("exportDataset").text(), "Export &Dataset…");
        User::press(QKeySequence("Alt+Left"));
        user.pressAnswering(exportKeys, {folder.filePath("b")});
        QVERIFY(user.waitUntilIdle());
        QCOMPARE(textOf(folder.filePath("b.txt")), "2 at gain 1");
        QCOMPARE(beacon->runs, 2);
    }

    static void withoutADossierTheFindsAreExportedAsATable() {
        const QTemporaryDir folder;
        beacon->hasDossier = false;
        User user(beaconStudy());
        send(user, 2);
        stop(user);
        user.pressAnswering(exportKeys, {folder.filePath("a")});
        QVERIFY(user.waitUntilIdle());
        QCOMPARE(textOf(folder.filePath("a.csv")).simplified(), "time_s,hue 0,red 1,blue");
    }

    static void aRecordingIsCompletedHoweverTheWindowLeavesIt_data() {
        QTest::addColumn<QString>("way");
        for (const char* way : {"close", "open", "exit"}) {
            QTest::newRow(way) << way;
        }
    }

    static void aRecordingIsCompletedHoweverTheWindowLeavesIt() {
        const QFETCH(QString, way);
        const Folder folder;
        std::optional<User> user(std::in_place, beaconStudy({"stream.source=udp"}));
        user->pressAnswering(exportKeys, {folder.filePath("a.pcap")});
        QTRY_COMPARE(beacon->runs, 2);
        send(*user, 2);
        if (way == "close") {
            user->pressAnswering(QKeySequence("Ctrl+Q"), {QMessageBox::NoButton});
            send(*user, 0);
            user->pressAnswering(QKeySequence("Ctrl+Q"), {QMessageBox::Yes});
            QVERIFY(!user->window.isVisible());
        } else if (way == "open") {
            const QString file = QString::fromStdString(folder.study().file);
            user->answering({QMessageBox::Yes}, [&] { user->drop(file); });
            QTRY_VERIFY(user->scenario().schema().kind == "sar");
            QVERIFY(user->waitUntilIdle());
            QCOMPARE(findsInHistory(*user), (std::vector<std::size_t>{2, 0}));
            QVERIFY(!user->find("streamPanel").isVisible());
        } else {
            user.reset();
        }
        QCOMPARE(textOf(folder.filePath("a.pcap")), "2 at gain 1");
    }

    static void aRecordingThatFailsKeepsTheWindowOpen() {
        const QTemporaryDir folder;
        User user(beaconStudy());
        user.pressAnswering(exportKeys, {folder.filePath("a.pcap")});
        QTRY_COMPARE(beacon->runs, 2);
        send(user, 1);
        beacon->diskIsFull = true;
        user.pressAnswering(QKeySequence("Ctrl+Q"), {QMessageBox::Yes});
        QVERIFY(user.window.isVisible());
        QCOMPARE(user.reads("banner"), "the disk is full");
        QCOMPARE(findsInHistory(user).back(), 1);
    }

    static void closingAsksAboutFindsThatNoFileHolds() {
        const QTemporaryDir folder;
        User user(beaconStudy({"stream.source=udp"}));
        send(user, 2);
        const QString said =
            user.pressAnswering(QKeySequence("Ctrl+Q"), {QMessageBox::Yes, QMessageBox::NoButton});
        QVERIFY2(said.contains("What Run 1 found has not been exported"), qPrintable(said));
        user.pressAnswering(exportKeys, {folder.filePath("a")});
        QVERIFY(user.window.close());
    }

    static void onlyLoopbackIsListenedOnUnasked() {
        const auto isOpen = [](const char* listen) {
            return ui::listensBeyondLoopback(beaconStudy({"stream.source=udp", listen}).scenario);
        };
        QVERIFY(!isOpen("stream.listen=4000-4003") && !isOpen("stream.listen=127.0.0.1:4, 5"));
        QVERIFY(isOpen("stream.listen=127.0.0.1:4, 0.0.0.0:5"));
        QVERIFY(isOpen("stream.listen=a.127.0.0.1:4") && isOpen("stream.listen=239.1.1.1:4"));

        const ui::Study open = beaconStudy({"stream.source=udp", "stream.listen=0.0.0.0:4000"});
        User user(open);
        user.window.document().replace(open);
        assign(user.window.document(), "beacon.gain=2");
        user.find<QAction>("live").setChecked(false);
        user.find<QAction>("live").setChecked(true);
        QVERIFY(user.waitUntilIdle());
        QCOMPARE(beacon->runs, 0);
        QVERIFY(user.reads("stream.state").startsWith("Not listening"));
        user.click("stream.start");
        send(user, 1);
    }

    static void aLiveScenarioIsNotSwept() {
        User user(beaconStudy({"stream.duration=1"}));
        beacon->waiting = 1;
        QVERIFY(user.waitUntilIdle());
        User::press(Qt::Key_F6);
        QVERIFY(user.reads("sweepProblem").startsWith("Live input comes only once"));
        QCOMPARE(beacon->runs, 1);
    }

    static void zoomAndStretchHoldWhileFramesRollAndAreLetGo() {
        User user(beaconStudy());
        send(user, 2);
        ui::ImageView& view = user.view();
        view.zoomBy(4);
        const ui::Viewport before = view.viewport();
        const double high = view.stretch().high;
        for (const int frames : {1, 20, 20}) {
            send(user, frames);
        }
        QCOMPARE(view.viewport().scale, before.scale);
        QCOMPARE(view.viewport().centre, before.centre + QPointF(41, 0));
        QCOMPARE(view.stretch().high, high);
        QVERIFY(std::ranges::count(beacon->frames, false, &std::weak_ptr<const Raster>::expired) <=
                2);
    }

    static void aGaugeKeepsOneMinute() {
        ui::Gauge rate("rate", "Rate", {1});
        for (int second = 0; second < 1000; ++second) {
            rate.add(second, {"rate", "Rate", 1, "bit/s"});
        }
        QCOMPARE(rate.plotted(), 61U);
    }
};

CW_TEST_SUITE(LiveRunsTest)
#include "live_runs_test.moc"
