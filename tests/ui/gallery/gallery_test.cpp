#include "core/run/catalog.hpp"
#include "tests/support/suite.hpp"
#include "tests/ui/input.hpp"
#include "ui/gallery/gallery.hpp"
#include "ui/text.hpp"

#include <QLabel>
#include <QListWidget>
#include <QTimer>

using namespace cw;

namespace {

template <class Use>
QString choose(const Use& use) {
    QTimer::singleShot(0, [&] {
        QWidget& dialog = *QApplication::activeModalWidget();
        test::activate(dialog);
        use(*dialog.findChild<QListWidget*>("examples"));
        dialog.close(); // if it is still open, a check has failed
    });
    return ui::chooseExample(nullptr);
}

} // namespace

class GalleryTest : public QObject {
    Q_OBJECT

private slots:
    static void initTestCase() { CW_REQUIRE_DISPLAY(); }

    static void everyExampleHasAThumbnailAndALesson() {
        const QString chosen = choose([](QListWidget& cards) {
            QCOMPARE(cards.count(), std::ssize(examples()));
            for (int row = 0; row < cards.count(); ++row) {
                cards.setCurrentRow(row);
                const QListWidgetItem& card = *cards.item(row);
                QVERIFY2(!card.data(Qt::DecorationRole).value<QPixmap>().isNull(),
                         qPrintable("run resources/gallery/make " + card.text()));
                QVERIFY(cards.window()->findChild<QLabel*>("lesson")->text().size() > 40);
            }
            QTest::keyClick(&cards, Qt::Key_Escape);
        });
        QCOMPARE(chosen, "");
    }

    static void keysChoose() {
        QCOMPARE(choose([](QListWidget& cards) {
                     QVERIFY(cards.hasFocus());
                     QTest::keyClick(&cards, Qt::Key_Right);
                     QTest::keyClick(&cards, Qt::Key_Return);
                 }),
                 ui::toQt(examples()[1].name));
    }

    static void aDoubleClickChooses() {
        QCOMPARE(choose([](QListWidget& cards) {
                     const QPoint at = cards.visualItemRect(cards.item(2)).center();
                     QTest::mouseClick(cards.viewport(), Qt::LeftButton, {}, at);
                     QTest::mouseDClick(cards.viewport(), Qt::LeftButton, {}, at);
                 }),
                 ui::toQt(examples()[2].name));
    }
};

CW_TEST_SUITE(GalleryTest)
#include "gallery_test.moc"
