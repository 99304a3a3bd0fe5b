#include "tests/support/suite.hpp"
#include "tests/ui/window/point_study.hpp"
#include "tests/ui/window/user.hpp"
#include "ui/editors/editor.hpp"
#include "ui/widgets.hpp"
#include "ui/window/shortcuts.hpp"

#include <QCheckBox>
#include <QDoubleSpinBox>
#include <QMenuBar>
#include <QTabWidget>
#include <QTableView>

using namespace cw;
using namespace cw::test;

namespace {

/// The editor within which an action's keys work; null if they work in the whole window.
const QObject* scopeOf(const QAction& action) {
    for (const QObject* owner : action.associatedObjects()) {
        if (action.shortcutContext() != Qt::WindowShortcut &&
            qobject_cast<const ui::Editor*>(owner) != nullptr) {
            return owner;
        }
    }
    return nullptr;
}

bool clash(const QAction& a, const QAction& b) {
    const bool apart = scopeOf(a) != nullptr && scopeOf(b) != nullptr && scopeOf(a) != scopeOf(b);
    return &a != &b && !apart && std::ranges::any_of(a.shortcuts(), [&](const QKeySequence& keys) {
        return b.shortcuts().contains(keys);
    });
}

} // namespace

class LayoutTest : public QObject {
    Q_OBJECT

private slots:
    static void initTestCase() { CW_REQUIRE_DISPLAY(); }

    static void everyActionIsInAMenuAndHasKeysOfItsOwn() {
        const Folder folder;
        const User user(folder.study());
        const std::vector<ui::Command> commands = ui::commandsOf(*user.window.menuBar());
        QStringList faults;
        for (const auto& [menu, action] : commands) {
            if (action->shortcut().isEmpty()) {
                faults << action->text() + " has no key";
            }
            for (const ui::Command& other : commands) {
                if (clash(*action, *other.action)) {
                    faults << action->text() + " shares a key with " + other.action->text();
                }
            }
        }
        for (const QAction* action : user.window.findChildren<QAction*>()) {
            if (!action->shortcut().isEmpty() &&
                std::ranges::count(commands, action, &ui::Command::action) == 0) {
                faults << action->text() + " is in no menu";
            }
        }
        QVERIFY2(faults.isEmpty(), qPrintable(faults.join('\n')));
        QCOMPARE(user.window.findChildren<ui::Editor*>().size(),
                 user.find<QTabWidget>("editors").count());
    }

    static void theQuestionMarkListsTheKeys() {
        const Folder folder;
        const User user(folder.study());
        User::press(Qt::Key_Question);
        const auto& dialog = user.find("shortcutList");
        const auto* list = dialog.findChild<QTreeWidget*>();
        const QTreeWidgetItem* cancel = list->findItems("Cancel", Qt::MatchRecursive).first();
        QCOMPARE(cancel->text(1), "Esc");
        const auto editor = list->findItems("Editors › Constellation", {});
        QVERIFY(editor.size() == 1 && editor.first()->childCount() > 1);
        QTest::keyClicks(dialog.findChild<QLineEdit*>(), "zoom");
        QVERIFY(cancel->isHidden());
    }

    static void singleKeysDoNotFireWhileTyping() {
        const Folder folder;
        User user(folder.study());
        QVERIFY(user.waitUntilIdle());
        QStringList fired;
        for (const ui::Command& command : ui::commandsOf(*user.window.menuBar())) {
            connect(command.action, &QAction::triggered, &user.window,
                    [&fired, command] { fired << command.action->text(); });
        }
        const QString keys = "fpmb ?1+-zlr[]MI";
        user.type("radar.carrier", keys);
        QCOMPARE(user.find<QLineEdit>("radar.carrier").text(), keys);
        User::press(Qt::Key_Escape);

        auto& table = user.find<QTableView>("satellite.table");
        table.setFocus();
        table.setCurrentIndex(table.model()->index(0, table.model()->columnCount() - 1));
        User::press(Qt::Key_1);
        QVERIFY(qobject_cast<QLineEdit*>(QApplication::focusWidget()) != nullptr);
        User::press(Qt::Key_Escape);
        QCOMPARE(fired, QStringList());
    }

    static void editorsAreBuiltWhenNeededAndSpacePlays() {
        const Folder folder;
        User user(folder.study());
        QVERIFY(user.waitUntilIdle());
        QCOMPARE(user.window.findChildren<ui::Editor*>().size(), 1);
        User::press(QKeySequence("Ctrl+2"));
        QCOMPARE(user.window.findChildren<ui::Editor*>().size(), 2);
        User::press(Qt::Key_Space);
        QCOMPARE(user.find<QTabWidget>("editors").currentIndex(), 0);
        QVERIFY(user.find<QAction>("play").isChecked());
    }

    static void everyArrangementFitsASmallScreen() {
        const Folder folder;
        User user(folder.study());
        const QSize room(1366, 700); // less a title bar and a task bar
        for (const char* keys :
             {"Ctrl+2", "Ctrl+3", "Ctrl+L", "Alt+2", "Ctrl+B", "Ctrl+1", "Ctrl+E"}) {
            User::press(QKeySequence(keys));
            QVERIFY(user.waitUntilIdle());
            QApplication::processEvents();
            const QSize least = user.window.minimumSizeHint();
            QVERIFY2(least.boundedTo(room) == least,
                     qPrintable(
                         QString("%1: %2 x %3").arg(keys).arg(least.width()).arg(least.height())));
        }
    }

    static void anExampleKeepsItsLessonInSight() {
        const Folder folder;
        User user(folder.study());
        QCOMPARE(user.reads("lessonText"), "");
        user.window.document().replace(ui::openStudy({"example:point"}));
        QVERIFY(user.reads("lessonText").startsWith("Look: "));
        user.window.document().replace(folder.study());
        QVERIFY(user.find("history").isVisible());
    }

    static void aLimitWithAMinusSignCanBeEdited() {
        const Folder folder;
        User user(folder.study());
        User::press(QKeySequence("Ctrl+L"));
        QVERIFY(user.waitUntilIdle());
        user.enter("low", "-7");
        auto& low = user.find<QDoubleSpinBox>("low");
        QCOMPARE(low.text(), "−7.00 dB");
        low.findChild<QLineEdit*>()->setCursorPosition(1);
        QTest::keyClicks(&low, "1\r");
        QCOMPARE(user.view().stretch().low, -17.0);
    }

    static void anEmptyCheckBoxShowsInTheDark() {
        const auto light = qScopeGuard([] { ui::setDarkTheme(false); });
        ui::setDarkTheme(true);
        QImage picture = QCheckBox().grab().toImage().convertToFormat(QImage::Format_Grayscale8);
        const uchar* row = picture.scanLine(picture.height() / 2);
        QVERIFY(*std::max_element(row, row + picture.width()) > 110);
    }

    static void layoutThemeAndRecentFilesAreKeptUntilReset() {
        const Folder folder;
        const auto light = qScopeGuard([] { ui::setDarkTheme(false); });
        const ui::Profile profile(folder.filePath("settings.ini"), {});
        {
            User first(folder.study(), profile);
            first.window.resize(1300, 720);
            for (const char* keys : {"Ctrl+L", "F8", "Ctrl+T", "Ctrl+Q"}) {
                User::press(QKeySequence(keys));
            }
        }
        ui::setDarkTheme(false);
        const ui::Study study = folder.study();
        User user({study.kind, study.scenario}, profile);
        QCOMPARE(user.window.size(), QSize(1300, 720));
        QVERIFY(!user.find("editors").isVisible() && !user.find("bottom").isVisible());
        QVERIFY(QApplication::palette().window().color().lightness() < 128);
        User::press(QKeySequence("Ctrl+0"));
        QVERIFY(user.find("editors").isVisible() && user.find("bottom").isVisible());

        emit user.window.menuBar()->actions().first()->menu()->aboutToShow();
        user.find<QMenu>("recent").actions().first()->trigger();
        QTRY_VERIFY(user.window.document().file() == study.file);
    }
};

CW_TEST_SUITE(LayoutTest)
#include "layout_test.moc"
