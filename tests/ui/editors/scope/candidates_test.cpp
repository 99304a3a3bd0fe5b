#include "tests/support/suite.hpp"
#include "tests/ui/editors/scope/observer.hpp"

#include <QHeaderView>

using namespace cw;
using namespace cw::test;

namespace {

constexpr int verdictColumn = 0;
constexpr int timeColumn = 3;

QStringList marks(const char* first, const char* second, const char* third) {
    return {first, second, third};
}

void sortBy(const ui::CandidateTable& table, int column) {
    const QHeaderView& header = *table.horizontalHeader();
    QTest::mouseClick(header.viewport(), Qt::LeftButton, {},
                      {header.sectionViewportPosition(column) + header.sectionSize(column) / 2, 5});
}

} // namespace

class CandidatesTest : public QObject {
    Q_OBJECT

private slots:
    static void initTestCase() { CW_REQUIRE_DISPLAY(); }

    static void arrowsStepThroughTheRowsAsTheyAreSorted() {
        Observer user;
        User::press(Qt::Key_Down);
        QVERIFY(std::abs(user.shot().peak.time - 9) < 0.004 && std::abs(user.aim().dm - 200) < 4);
        sortBy(user.table(), timeColumn);
        QCOMPARE(user.table().currentIndex().row(), 2);
        user.table().setFocus();
        User::press(Qt::Key_Up);
        User::press(Qt::Key_Up);
        QVERIFY(std::abs(user.shot().peak.time - 2) < 0.004 && std::abs(user.aim().dm - 120) < 6);

        User::press(Qt::Key_F);
        QTest::mouseClick(user.table().viewport(), Qt::LeftButton, {}, {60, 5});
        QVERIFY(user.aim().span < 1);
    }

    static void verdictsAreUndoneAndSavedWithoutARun() {
        Observer user;
        User::press(Qt::Key_K);
        user.table().setFocus();
        User::press(Qt::Key_R);
        QCOMPARE(user.column(verdictColumn), marks("✓", "✗", ""));
        QVERIFY(std::abs(user.shot().peak.time - 2) < 0.004);
        QVERIFY(user.find<QAction>("pan").isChecked());
        User::press(QKeySequence::Undo);
        QCOMPARE(user.column(verdictColumn), marks("✓", "", ""));
        User::press(QKeySequence("Ctrl+Shift+Z"));
        QCOMPARE(user.runs, 0);
        QCOMPARE(user.reads("scope.count"), "3 candidates, 1 kept");

        const Folder folder;
        user.window.document().save(folder.pathOf("judged.toml"));
        const Observer later(ui::openStudy({folder.pathOf("judged.toml")}));
        QCOMPARE(later.column(verdictColumn), marks("✓", "✗", ""));
    }

    static void aVerdictNeitherCancelsARunNorHidesTheHistory() {
        Observer user;
        assign(user.window.document(), "search.snr=10");
        QVERIFY(user.window.runs().isRunning());
        User::press(Qt::Key_R);
        QVERIFY(user.waitUntilIdle());
        QCOMPARE(user.column(verdictColumn), marks("✗", "", ""));
        QCOMPARE(user.window.history().entries().back().changes, QStringList{"Min. S/N 10"});

        // Restoring the first run recalls it, and keeps the verdict.
        user.find<QAction>("earlier").trigger();
        user.find<QAction>("restore").trigger();
        QCOMPARE(user.scenario().quantity(burst::fields().search.snr), 9);
        QCOMPARE(user.column(verdictColumn), marks("✗", "", ""));
        QCOMPARE(user.runs, 1);
    }

    static void exportsHaveTheVerdictsAndKeepTheResult() {
        const Folder folder;
        Observer user;
        user.pressAnswering(Qt::Key_E, {QMessageBox::Save, folder.filePath("burst.png")});
        QVERIFY(user.waitUntilIdle());
        QVERIFY(!QImage(folder.filePath("burst.png")).isNull());

        User::press(Qt::Key_R);
        const ui::SharedOutcome before = user.window.history().entries().back().outcome;
        user.answering({folder.filePath("found.cand")}, [&] { user.click("scope.table"); });
        QVERIFY(user.waitUntilIdle());
        QFile file(folder.filePath("found.cand"));
        QVERIFY(file.open(QFile::ReadOnly));
        QList<int> seconds;
        while (!file.atEnd()) {
            seconds << qRound(file.readLine().split('\t').at(2).toDouble());
        }
        QCOMPARE(seconds, (QList{2, 9}));
        QCOMPARE(user.window.history().entries().back().outcome, before);
        QCOMPARE(user.reads("scope.count"), "3 candidates");
    }

    static void thousandsOfRowsSortAndSelect() {
        constexpr std::size_t count = 20'000;
        const auto found = std::make_shared<burst::Findings>();
        found->setup = std::make_shared<const burst::Setup>(burstStudy().scenario);
        for (std::size_t i = 0; i < count; ++i) {
            found->candidates.push_back(
                {static_cast<double>(7 + i * 7919 % count), 100, static_cast<double>(i), 1e-3});
        }
        ui::CandidateTable table;
        table.setFound(found);
        activate(table);
        QVERIFY(!table.current());
        table.step(1);
        const std::size_t strongest = table.current().value_or(0);
        QCOMPARE(found->candidates[strongest].snr, 6 + count);
        sortBy(table, timeColumn);
        QCOMPARE(table.currentIndex().row(), strongest);
        QCOMPARE(table.selected(), std::vector{strongest});
        QTest::keySequence(&table, QKeySequence::SelectAll);
        QCOMPARE(table.selected().size(), count);
    }
};

CW_TEST_SUITE(CandidatesTest)
#include "candidates_test.moc"
