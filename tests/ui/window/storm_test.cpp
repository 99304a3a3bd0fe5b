#include "core/run/catalog.hpp"
#include "tests/support/suite.hpp"
#include "tests/ui/window/point_study.hpp"
#include "tests/ui/window/user.hpp"
#include "ui/editors/editor.hpp"
#include "ui/picture_reader.hpp"

#include <QAbstractButton>
#include <QListWidget>
#include <QTabWidget>

#include <random>

using namespace cw;
using namespace cw::test;

namespace {

int setting(const char* variable, int usual) {
    return qEnvironmentVariableIsSet(variable) ? qEnvironmentVariableIntValue(variable) : usual;
}

/// Does things to a window at random, without waiting for its runs.
class Storm {
public:
    Storm(User& user, QString file, unsigned seed)
        : user_(user), file_(std::move(file)), random_(seed) {}

    void step() {
        const std::array moves{&Storm::type,  &Storm::assignSome, &Storm::drag,    &Storm::drag,
                               &Storm::drag,  &Storm::command,    &Storm::command, &Storm::command,
                               &Storm::visit, &Storm::clickImage, &Storm::reopen};
        (this->*moves.at(below(moves.size())))();
        QTest::qWait(below(4) == 0 ? below(40) : 0);
    }

    [[nodiscard]] int editsByDragging() const { return editsByDragging_; }

private:
    int below(std::size_t limit) { return static_cast<int>(random_() % limit); }
    const char* oneOf(std::initializer_list<const char*> words) {
        return words.begin()[below(words.size())];
    }
    QPoint pointIn(const QWidget& widget) {
        return {below(widget.width()), below(widget.height())};
    }

    void type() {
        user_.select("Radar");
        user_.type("radar.carrier", oneOf({"9 GHz", "9.6 GHz", "10 GHz", "5 m", "1e"}));
        User::press(below(3) == 0 ? Qt::Key_Escape : Qt::Key_Return);
    }

    void assignSome() {
        assign(user_.window.document(),
               oneOf({"satellite=1", "satellite=3", "radar.pulses=64", "radar.pulses=256",
                      "scene.point=1", "scene.point=12", "image.keep_pairs=true", "image.width=40",
                      "radar.pulse_length=1 ms", "radar.pulse_length=2 us", "seed=2"}));
    }

    void command() {
        user_.view().setFocus();
        const QKeySequence keys(oneOf({"Ctrl+Z",
                                       "Ctrl+Z",
                                       "Ctrl+Shift+Z",
                                       "Esc",
                                       "F5",
                                       "Ctrl+P",
                                       "Ctrl+R",
                                       "Ctrl+Shift+R",
                                       "Alt+Left",
                                       "Alt+2",
                                       "Alt+3",
                                       "Ctrl+L",
                                       "Ctrl+E",
                                       "Ctrl+B",
                                       "F9",
                                       "Space",
                                       "P",
                                       "M",
                                       "F",
                                       "]",
                                       "["}));
        QTest::keySequence(&user_.window, keys);
    }

    /// Uses a command of some editor that opens no dialog, and picks one of the surfaces that the
    /// editor draws itself: large widgets without a layout.
    QWidget* someCanvas() {
        auto& tabs = user_.find<QTabWidget>("editors");
        QTest::keySequence(&user_.window,
                           QKeySequence(QString("Ctrl+%1").arg(1 + drags_++ % tabs.count())));
        QApplication::processEvents();
        QList<QAction*> tools = tabs.currentWidget()->findChild<ui::Editor*>()->actions();
        tools.removeIf([](const QAction* action) { return action->text().endsWith(u'…'); });
        tools.at(below(tools.size()))->trigger();
        // The close-up of the formation, and the scene's tools, where a drag is an edit.
        const QString name = oneOf({"scene.paintTool", "scene.pointTool", "scene.stampTool"});
        const bool aimed = below(4) > 0;
        for (QAction* tool : tools) {
            if (aimed &&
                (tool->objectName() == name || tool->objectName() == "constellation.closeUp")) {
                user_.find<QAction>("pan").trigger();
                tool->trigger();
            }
        }
        QApplication::processEvents();
        QList<QWidget*> canvases = tabs.currentWidget()->findChildren<QWidget*>();
        canvases.removeIf([](const QWidget* widget) {
            return !widget->isVisible() || widget->layout() != nullptr ||
                   widget->inherits("QFrame") || std::min(widget->width(), widget->height()) < 100;
        });
        return canvases.isEmpty() ? &user_.view() : canvases.at(below(canvases.size()));
    }

    void drag() {
        const QPointer<QWidget> canvas = someCanvas();
        const Scenario before = user_.scenario();
        // What can be grabbed is mostly near the middle.
        QPoint at = canvas->rect().center() +
                    (pointIn(*canvas) - canvas->rect().center()) / (1 + below(12));
        QTest::mousePress(canvas, Qt::LeftButton, {}, at);
        for (int move = below(8); move >= 0 && canvas; --move) {
            at += QPoint(below(17) - 8, below(17) - 8);
            movePointer(*canvas, at, Qt::LeftButton);
            QTest::qWait(below(3));
            if (below(12) == 0) {
                QTest::keySequence(&user_.window,
                                   QKeySequence(oneOf({"Ctrl+Z", "Esc", "F5", "Ctrl+2"})));
            }
        }
        if (canvas) {
            QTest::mouseRelease(canvas, Qt::LeftButton, {}, at);
        }
        editsByDragging_ += user_.scenario() != before ? 1 : 0;
    }

    void visit() {
        QTest::keySequence(&user_.window, QKeySequence("Alt+1"));
        QWidget* cards = user_.find<QListWidget>("history").viewport();
        QTest::mouseClick(cards, Qt::LeftButton, {}, pointIn(*cards));
    }

    void clickImage() {
        QTest::mouseClick(&user_.view(), Qt::LeftButton, {}, pointIn(user_.view()));
    }

    void reopen() {
        if (below(3) == 0) {
            user_.drop(file_);
        }
    }

    User& user_;
    QString file_;
    std::mt19937 random_;
    int drags_ = 0;
    int editsByDragging_ = 0;
};

/// Answers every question about unsaved edits with Discard.
void discardWhenAsked(User& user) {
    if (const auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget())) {
        QVERIFY2(box->button(QMessageBox::Discard) != nullptr, qPrintable(box->text()));
        box->button(QMessageBox::Discard)->click();
        user.window.activateWindow();
    }
}

} // namespace

/// CHIRPWRIGHT_STORM_STEPS and CHIRPWRIGHT_STORM_SEED choose another storm.
class StormTest : public QObject {
    Q_OBJECT

private slots:
    static void initTestCase() { CW_REQUIRE_DISPLAY(); }

    static void theImageEndsAsAFreshRunWouldMakeIt() {
        const Folder folder;
        User user(folder.study());
        QTimer poll;
        connect(&poll, &QTimer::timeout, [&] { discardWhenAsked(user); });
        poll.start(5);
        Storm storm(user, folder.filePath("point.toml"), setting("CHIRPWRIGHT_STORM_SEED", 1));
        for (int step = setting("CHIRPWRIGHT_STORM_STEPS", 80); step > 0; --step) {
            QVERIFY(QTest::qWaitForWindowActive(&user.window));
            storm.step();
        }
        qInfo("%d drags were edits", storm.editsByDragging());
        QVERIFY(storm.editsByDragging() > 0);

        // The last edit, made while the storm's runs go on, leaves a scenario that can run.
        ui::Document& document = user.window.document();
        QVERIFY(!document.inGesture());
        user.find<QAction>("live").setChecked(true);
        Scenario last = user.scenario();
        for (const char* assignment : {"radar.pulse_length=2 us", "seed=3"}) {
            applyAssignment(last, assignment);
        }
        document.change(last, "Change");
        user.find<QAction>("resultOnly").trigger();
        QTest::keyClick(&user.find("raster"), Qt::Key_Home);
        QVERIFY(user.waitUntilIdle());
        QCOMPARE(user.reads("banner"), "");

        RunContext context;
        context.backend = openBackend(BackendChoice::automatic).backend;
        context.readPicture = ui::readPicture;
        context.onFrame = [](const std::shared_ptr<const Raster>&) {
        }; // the same blocks, for the same rounding
        const RunResult fresh = document.kind().run(user.scenario(), context);
        QVERIFY(user.view().raster()->values() == fresh.rasters.front()->values());
    }
};

CW_TEST_SUITE(StormTest)
#include "storm_test.moc"
