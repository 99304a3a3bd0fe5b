#include "core/run/catalog.hpp"
#include "tests/support/suite.hpp"
#include "tests/ui/input.hpp"
#include "ui/gallery/gallery.hpp"
#include "ui/text.hpp"

#include <QLabel>
#include <QListWidget>
#include <QTabWidget>
#include <QTimer>

using namespace cw;

namespace {

QListWidget& front(const QWidget& dialog) {
    return dynamic_cast<QListWidget&>(*dialog.findChild<QTabWidget*>("kinds")->currentWidget());
}

template <class Use>
QString choose(const Use& use, const Kind& first = *kinds().front()) {
    QTimer::singleShot(0, [&] {
        QWidget& dialog = *QApplication::activeModalWidget();
        test::activate(dialog);
        use(front(dialog));
        dialog.close(); // if it is still open, a check has failed
    });
    return ui::chooseExample(nullptr, first);
}

} // namespace

class GalleryTest : public QObject {
    Q_OBJECT

private slots:
    static void initTestCase() { CW_REQUIRE_DISPLAY(); }

    static void everyExampleHasAThumbnailAndALessonUnderItsKind() {
        std::size_t shown = 0;
        for (const Kind* kind : kinds()) {
            if (kind->schema->kind == "image") { // it only opens files
                continue;
            }
            const auto look = [&](QListWidget& cards) {
                for (int row = 0; row < cards.count(); ++row, ++shown) {
                    cards.setCurrentRow(row);
                    const QListWidgetItem& card = *cards.item(row);
                    QCOMPARE(&kindOf(openInputs({"example:" + card.text().toStdString()})), kind);
                    QVERIFY2(!card.data(Qt::DecorationRole).value<QPixmap>().isNull(),
                             qPrintable("run resources/gallery/make " + card.text()));
                    QVERIFY(cards.window()->findChild<QLabel*>("lesson")->text().size() > 40);
                }
                QTest::keyClick(&cards, Qt::Key_Escape);
            };
            QCOMPARE(choose(look, *kind), "");
        }
        QCOMPARE(shown, examples().size());
    }

    static void keysReachTheNextKind() {
        const Example& wanted = *ui::shelves().at(1).examples.at(1);
        QCOMPARE(choose([&](QListWidget& cards) {
                     QTest::keyClick(&cards, Qt::Key_Tab, Qt::ControlModifier);
                     QTest::keyClick(QApplication::focusWidget(), Qt::Key_Right);
                     QCOMPARE(cards.window()->findChild<QLabel*>("lesson")->text(),
                              ui::lessonOf(wanted));
                     QTest::keyClick(QApplication::focusWidget(), Qt::Key_Return);
                 }),
                 ui::toQt(wanted.name));
    }

    static void keysChoose() {
        QCOMPARE(choose([](QListWidget& cards) {
                     QVERIFY(cards.hasFocus());
                     QTest::keyClick(&cards, Qt::Key_Right);
                     QTest::keyClick(&cards, Qt::Key_Return);
                 }),
                 ui::toQt(ui::shelves().front().examples[1]->name));
    }

    static void aDoubleClickChooses() {
        QCOMPARE(choose([](QListWidget& cards) {
                     const QPoint at = cards.visualItemRect(cards.item(2)).center();
                     QTest::mouseClick(cards.viewport(), Qt::LeftButton, {}, at);
                     QTest::mouseDClick(cards.viewport(), Qt::LeftButton, {}, at);
                 }),
                 ui::toQt(ui::shelves().front().examples[2]->name));
    }
};

CW_TEST_SUITE(GalleryTest)
#include "gallery_test.moc"
