#include "tests/support/suite.hpp"
#include "tests/ui/input.hpp"
#include "tests/ui/window/point_study.hpp"
#include "ui/edit/field_form.hpp"
#include "ui/edit/item_table.hpp"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QTableView>

using namespace cw;
using namespace cw::test;

namespace {

/// The default example's three satellites in a table, and the third in a form.
struct Bench {
    Bench() {
        auto* layout = new QVBoxLayout(&window);
        layout->addWidget(table);
        layout->addWidget(form);
        window.resize(500, 300);
        activate(window);
    }

    [[nodiscard]] const Field* field(const char* name) const {
        return findField(document.scenario().schema(), std::string("satellite.") + name);
    }

    [[nodiscard]] QModelIndex cell(int row, int column) const {
        return table->view().model()->index(row, column);
    }

    void click(int row, int column) const {
        const QRect rect = table->view().visualRect(cell(row, column));
        QTest::mouseClick(table->view().viewport(), Qt::LeftButton, {},
                          {rect.left() + 9, rect.center().y()});
    }

    void enter(int row, int column, const QString& text) const {
        click(row, column);
        QTest::keyClick(&table->view(), Qt::Key_F2);
        QTest::keyClicks(QApplication::focusWidget(), text);
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Return);
        QApplication::processEvents();
    }

    ui::Document document{ui::openStudy({})};
    QWidget window;
    ui::ItemTable* table = new ui::ItemTable(
        document, "satellite", {field("transmits"), field("waveform"), field("offset_along")});
    ui::FieldForm* form = new ui::FieldForm(document, {field("offset_along")}, 2);
};

} // namespace

class ItemTableTest : public QObject {
    Q_OBJECT

private slots:
    static void cellsTakeUnitsChecksAndChoices() {
        Bench bench;
        const Scenario& scenario = bench.document.scenario();
        bench.enter(2, 2, "1.5km");
        QCOMPARE(scenario.quantity(*bench.field("offset_along"), 2), 1500.0);
        QCOMPARE(bench.form->findChild<QLineEdit*>()->text(), "1.5 km");
        bench.click(1, 0);
        QVERIFY(!scenario.flag(*bench.field("transmits"), 1));

        bench.click(0, 1);
        QTest::keyClick(&bench.table->view(), Qt::Key_F2);
        QTest::keyClick(QApplication::focusWidget(), Qt::Key_Down);
        QCOMPARE(scenario.word(*bench.field("waveform")), bench.field("waveform")->choices.at(1));
        QCOMPARE(bench.document.undoStack().count(), 3);
        bench.document.undoStack().setIndex(0);
        QCOMPARE(bench.cell(1, 0).data(Qt::CheckStateRole).toInt(), Qt::Checked);
    }

    static void aBadValueStaysFlaggedInItsCellAndChangesNothing() {
        const Bench bench;
        bench.enter(0, 2, "3 GHz");
        QVERIFY(!bench.document.isModified());
        QCOMPARE(bench.cell(0, 2).data().toString(), "3 GHz");
        QVERIFY(bench.cell(0, 2).data(Qt::BackgroundRole).isValid());
        const auto* note = bench.table->findChild<QLabel*>("satellite.problem");
        QVERIFY(note->isVisible());
        bench.enter(1, 2, "3");
        QVERIFY(!note->isVisible());
        QVERIFY(!bench.cell(0, 2).data(Qt::BackgroundRole).isValid());
    }

    static void rowsFollowTheSelectionAndComeAndGo() {
        Bench bench;
        const auto press = [&](const QString& name) {
            QTest::mouseClick(bench.table->findChild<QWidget*>("satellite." + name),
                              Qt::LeftButton);
        };
        bench.document.select(*findSection(bench.document.scenario().schema(), "satellite"), 1);
        QCOMPARE(bench.table->currentItem(), 1U);
        press("remove");
        QCOMPARE(bench.document.scenario().items("satellite"), 2U);
        QVERIFY(!bench.form->findChild<QLineEdit*>()->isVisible());

        bench.table->prepareNewItems([&](Scenario& scenario, std::size_t item) {
            scenario.set(*bench.field("offset_along"), 70.0, item);
        });
        press("add");
        QCOMPARE(bench.table->currentItem(), 2U);
        QCOMPARE(bench.cell(2, 2).data().toString(), "70 m");
        QVERIFY(bench.form->findChild<QLineEdit*>()->isVisible());
        QCOMPARE(bench.document.undoStack().count(), 2);
    }
};

CW_TEST_SUITE(ItemTableTest)
#include "item_table_test.moc"
