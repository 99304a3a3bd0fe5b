#include "tests/support/orbits.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"
#include "tests/ui/editors/constellation/bench.hpp"
#include "tests/ui/editors/importing.hpp"

#include <QComboBox>
#include <QLineEdit>
#include <QListWidget>
#include <QSpinBox>

using namespace cw;
using namespace cw::test;
using sar::fields;

namespace {

/// Searches for a satellite and clicks it.
void choose(QDialog& dialog, const char* text) {
    auto* search = dialog.findChild<QLineEdit*>("import.search");
    search->clear();
    QTest::keyClicks(search, text);
    QTest::mouseClick(dialog.findChild<QListWidget*>()->viewport(), Qt::LeftButton, {}, {20, 6});
}

} // namespace

class ConstellationEditorTest : public QObject {
    Q_OBJECT

    Scratch scratch_;

    std::filesystem::path write(const char* name, const std::string& text) {
        std::ofstream(scratch_ / name) << text;
        return scratch_ / name;
    }

private slots:
    static void addsSwitchesAndRemoves() {
        ConstellationBench bench("satellite.1.power=1kW");
        bench.press(Qt::Key_A);
        bench.press(Qt::Key_T);
        QVERIFY(!bench.scenario().flag(fields().satellite.transmits, 1));
        bench.press(Qt::Key_C);
        QTest::mouseClick(&bench.closeUp(), Qt::LeftButton, {},
                          pixelOf(bench.closeUp(), 0).toPoint());
        bench.press(Qt::Key_Delete);
        QCOMPARE(bench.scenario().items(sar::satelliteSection), 1U);
        QCOMPARE(bench.scenario().quantity(fields().satellite.power), 3000);
        CW_VERIFY_CONTAINS(bench.problem(), "at least one");
        bench.press(Qt::Key_Delete);
        QCOMPARE(bench.document.undoStack().count(), 3);
    }

    static void startsFromAFormation() {
        ConstellationBench bench("satellite.1.offset_up=30");
        bench.answer([](QDialog& dialog) {
            QTest::keyClick(dialog.findChild<QComboBox*>(), Qt::Key_End);
            QTest::keyClick(dialog.findChild<QSpinBox*>(), Qt::Key_Up);
            QTest::keyClick(&dialog, Qt::Key_Return);
        });
        bench.click("constellation.formation");
        QVERIFY(bench.scenario() == smallSar("satellite=4 formation.shape=helix"));
        QCOMPARE(bench.document.undoStack().count(), 1);
        QVERIFY(bench.closeUp().isVisible());
    }

    void importsSatellitesFromACatalogue() {
        ConstellationBench bench("satellite=3");
        bench.answer([](QDialog& dialog) {
            choose(dialog, "beac");
            CW_VERIFY_CONTAINS(dialog.findChild<QLabel*>("import.problem")->text(), "deep-space");
            choose(dialog, "beac");
            choose(dialog, "230002");
            choose(dialog, "radar-a");
            QTest::keyClick(&dialog, Qt::Key_Return);
        });
        QVERIFY(importInto(bench.editor, write("all.txt", sampleTle)));
        bench.settle();
        QCOMPARE(bench.problem(), "");
        QCOMPARE(bench.scenario().word(fields().orbit.name), "RADAR-B");
        QCOMPARE(bench.scenario().items(sar::satelliteSection), 2U);
        QCOMPARE(bench.scenario().word(fields().satellite.orbitName, 1), "RADAR-A");
        QCOMPARE(bench.document.undoStack().count(), 1);

        bench.answer([](QDialog& dialog) { choose(dialog, "far"); });
        QVERIFY(importInto(bench.editor, scratch_ / "all.txt"));
        QCOMPARE(bench.document.undoStack().count(), 1);
        bench.click("satellite.add");
        QCOMPARE(bench.closeUp().baselines().at(0).at(1), "100 m");
    }

    void importsALoneSetWithoutAsking() {
        ConstellationBench bench("satellite=3");
        QVERIFY(importInto(bench.editor,
                           write("a.tle", QString(sampleTle).section('\n', 1, 2).toStdString())));
        bench.settle();
        QCOMPARE(bench.scenario().word(fields().orbit.name), "90001");
        QCOMPARE(bench.closeUp().baselines().at(1).at(1), "200 m");
    }

    void importsStateVectorsAndFindsThemAScene() {
        ConstellationBench bench("scene.longitude=99");
        const std::string header = "t,x_km,y_km,z_km\n";
        bench.answer([](QDialog& dialog) { QTest::keyClick(&dialog, Qt::Key_Return); });
        QVERIFY(
            importInto(bench.editor, write("a.csv", header + stateRows(sampleOrbit(), 20, 10))));
        bench.settle();
        CW_VERIFY_CONTAINS(bench.problem(), "is not seen as asked");
        bench.click("constellation.rescue");
        QTRY_COMPARE(bench.problem(), "");

        const Orbit second = sampleOrbit().neighbour({.along = 500});
        bench.answer([](QDialog& dialog) {
            QTest::keyClick(dialog.findChild<QComboBox*>("import.use"), Qt::Key_Down);
            QTest::keyClick(&dialog, Qt::Key_Return);
        });
        QVERIFY(importInto(bench.editor, write("b.csv", header + stateRows(second, 20, 10))));
        bench.settle();
        const std::vector<Motion>& flying = bench.globe().moment().satellites;
        CW_COMPARE_NEAR(distance(flying.at(0).position, flying.at(1).position), 500, 2);
    }

    void leavesOtherFilesToOtherEditors() {
        ConstellationBench bench("");
        QVERIFY(!importInto(bench.editor, write("pulse.csv", "i,q\n1,0\n0,1\n")));
        QVERIFY(!importInto(bench.editor, write("pulse.txt", "1 0\n0 1\n")));
        QVERIFY(!importInto(bench.editor, write("scene.png", "")));
        const std::string spoilt =
            QString(sampleTle).section('\n', 0, 2).replace("97.44", "97.45").toStdString();
        CW_VERIFY_CONTAINS(
            refusal([&] { return importInto(bench.editor, write("b.tle", spoilt)); }),
            "b.tle:3: the checksum");
        QCOMPARE(bench.document.undoStack().count(), 0);
    }
};

CW_TEST_SUITE(ConstellationEditorTest)
#include "constellation_editor_test.moc"
