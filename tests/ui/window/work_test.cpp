#include "tests/support/suite.hpp"
#include "tests/ui/window/point_study.hpp"
#include "tests/ui/window/user.hpp"
#include "ui/view/figure_table.hpp"

#include <QComboBox>

using namespace cw;
using namespace cw::test;

namespace {

/// A row of the inspector's measurement. Column 1 is this run's, or with a reference, column 2.
double measured(const User& user, const QString& label, int column) {
    for (const auto& row : dynamic_cast<ui::FigureTable&>(user.find("measurement")).table().rows) {
        if (row[0].startsWith(label)) {
            return QString(row[column]).replace(u'−', '-').section(' ', 0, 0).toDouble();
        }
    }
    return 0;
}

} // namespace

/// One piece of work from start to end, by mouse and keys. Each step builds on the one before.
class WorkTest : public QObject {
    Q_OBJECT

    Folder folder_;
    std::unique_ptr<User> user_;

private slots:
    void initTestCase() {
        CW_REQUIRE_DISPLAY();
        user_ = std::make_unique<User>(
            folder_.study("antenna.pointing = 'spotlight'\neffects.thermal_noise = false\n"));
        QVERIFY(user_->waitUntilIdle());
    }

    void cleanupTestCase() { user_.reset(); }

    void editsAndUndoes() {
        const auto first = user_->view().raster();
        user_->enter("radar.bandwidth", "40 MHz");
        QVERIFY(user_->waitUntilIdle());
        QVERIFY(user_->view().raster()->values() != first->values());
        user_->click("undoButton");
        QVERIFY(user_->view().raster() == first);
        user_->click("redoButton");
        QCOMPARE(user_->find<QLineEdit>("radar.bandwidth").text(), "40 MHz");
    }

    void runsAndCancels() {
        user_->click("liveButton");
        user_->enter("radar.pulses", "16384");
        QTRY_VERIFY(user_->find("stale").isVisible());
        User::press(Qt::Key_F5);
        User::press(Qt::Key_Escape);
        QVERIFY(user_->reads("state").startsWith("Cancelled"));
        user_->enter("radar.pulses", "512");
        user_->click("runButton");
        QVERIFY(user_->waitUntilIdle());
        QVERIFY(user_->reads("state").startsWith("Done"));
        user_->click("liveButton");
    }

    void measuresThePoint() {
        ui::ImageView& view = user_->view();
        QTest::mouseClick(&view, Qt::LeftButton, {}, view.viewport().toPixel({12, -8}).toPoint());
        QTRY_VERIFY(user_->find("measurement").isVisible());
        QVERIFY(user_->waitUntilIdle());
        CW_COMPARE_NEAR(measured(*user_, "Peak level", 1), 30, 0.2); // 1000 m²
    }

    void comparesWithAPinnedRun() {
        user_->click("pinButton");
        user_->select("Point 1");
        user_->enter("scene.point.rcs", "10000");
        QVERIFY(user_->waitUntilIdle());
        QVERIFY2(user_->reads("changes").contains("10000"), qPrintable(user_->reads("changes")));
        CW_COMPARE_NEAR(measured(*user_, "Peak level", 2) - measured(*user_, "Peak level", 1), 10,
                        0.02);

        ui::ImageView& view = user_->view();
        view.setFocus();
        QTest::keyPress(&view, Qt::Key_B);
        QVERIFY(view.depiction().comparison.mode == ui::Compare::reference);
        QTest::keyRelease(&view, Qt::Key_B);
        QVERIFY(view.depiction().comparison.mode == ui::Compare::present);
    }

    void exportsAFigureAndADataset() {
        user_->pressAnswering(QKeySequence("Ctrl+Shift+F"),
                              {QMessageBox::Save, folder_.filePath("figure")});
        user_->pressAnswering(QKeySequence("Ctrl+Shift+D"), {folder_.filePath("data")});
        QVERIFY(user_->waitUntilIdle());
        QVERIFY(QImage(folder_.filePath("figure.png")).width() > 500);
        QVERIFY(QFile::exists(folder_.filePath("data.h5")));
    }

    void savesAndReopensInAnotherWindow() {
        user_->pressAnswering(QKeySequence("Ctrl+Shift+S"), {folder_.filePath("bright")});
        const Scenario saved = user_->scenario();
        const float peak = user_->view().raster()->peak();
        for (const char* name : {"bright.toml", "data.h5"}) {
            user_ = std::make_unique<User>(folder_.study());
            user_->pressAnswering(QKeySequence::Open, {folder_.filePath(name)});
            QVERIFY(user_->waitUntilIdle());
            QVERIFY2(user_->scenario() == saved, name);
            CW_COMPARE_NEAR(user_->view().raster()->peak(), peak, 1e-5 * peak);
        }
    }
};

CW_TEST_SUITE(WorkTest)
#include "work_test.moc"
