#include "ui/view/view_commands.hpp"

#include "tests/support/refusal.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"
#include "tests/ui/plot/plots.hpp"
#include "tests/ui/rasters.hpp"
#include "ui/figure/figure.hpp"
#include "ui/plot/plot_view.hpp"

#include <QAction>
#include <QBoxLayout>
#include <QClipboard>
#include <QComboBox>
#include <QLabel>
#include <QMessageBox>
#include <QPushButton>
#include <QSignalSpy>
#include <QSpinBox>
#include <QTimer>

using namespace cw;
using namespace cw::ui;
using namespace cw::test;

namespace {

struct RasterView : PlotView {
    [[nodiscard]] std::shared_ptr<const Drawing> drawing() const override {
        return drawingOf(staircase(), {});
    }
};

struct Window : QWidget {
    Window() {
        auto* row = new QHBoxLayout(this);
        for (PlotView* view : {first, second, image}) {
            view->setPlot(stylesPlot());
            row->addWidget(view);
        }
        activate(*this);
    }

    void trigger(const char* name) const { commands->findChild<QAction*>(name)->trigger(); }

    /// Closes the message.
    QString message() {
        if (!QTest::qWaitFor([this] { return findChild<QMessageBox*>() != nullptr; })) {
            return {};
        }
        return std::unique_ptr<QMessageBox>(findChild<QMessageBox*>())->text();
    }

    Scratch scratch;
    std::string stem = "out";
    bool allowed = true;
    PlotView* first = new PlotView;
    PlotView* second = new PlotView;
    PlotView* image = new RasterView;
    ViewCommands* commands = new ViewCommands(
        *this, {[this] { return first; }, [this](const Viewer&) { return allowed; },
                [this](const QString&, const QStringList& extensions) {
                    return scratch / (stem + extensions.front().toStdString());
                }});
};

void type(QWidget& dialog, const char* name, const char* text) {
    auto* box = dialog.findChild<QAbstractSpinBox*>(name);
    box->selectAll();
    QTest::keyClicks(box, text);
    box->interpretText();
}

} // namespace

class ViewCommandsTest : public QObject {
    Q_OBJECT

private slots:
    static void keysGoToTheViewerThatHadTheFocus() {
        Window window;
        const double whole = window.first->visibleRange().width();
        QTest::mouseClick(window.second, Qt::RightButton);
        QTest::keyClick(&window, Qt::Key_Plus);
        QCOMPARE(window.first->visibleRange().width(), whole);
        QCOMPARE(window.second->visibleRange().width(), whole / 1.5);
        QTest::keyClick(&window, Qt::Key_F);
        QCOMPARE(window.second->visibleRange().width(), whole);
        window.image->setFocusPolicy(Qt::NoFocus);
        window.first->setFocusPolicy(Qt::NoFocus);
        delete window.second;
        QCOMPARE(window.commands->viewer(), window.first);
    }

    static void aToolServesEveryViewerUntilItIsPutAway() {
        Window window;
        const QSignalSpy readouts(window.commands, &ViewCommands::readoutChanged);
        QTest::keyClick(&window, Qt::Key_M);
        PlotView& view = *window.second;
        dragAcross(view, view.toPixel({2, 4}).toPoint(), view.toPixel({6, 3}).toPoint());
        QCOMPARE(readouts.back().front().toString(), "Δx 4 m   Δy −1 dB");
        QTest::keyClick(&window, Qt::Key_C, Qt::ControlModifier | Qt::ShiftModifier);
        QCOMPARE(QApplication::clipboard()->text(), "Δx 4 m   Δy -1 dB");
        QTest::keyClick(&window, Qt::Key_M);
        QVERIFY(window.commands->findChild<QAction*>("pan")->isChecked());
    }

    static void exportsAFigureOfTheChosenSize() {
        Window window;
        QTimer::singleShot(0, &window, [&] {
            QWidget& dialog = *QApplication::activeModalWidget();
            dialog.findChild<QComboBox*>("unit")->setCurrentText("Millimetres");
            type(dialog, "width", "80");
            type(dialog, "resolution", "254");
            const auto* preview = dialog.findChild<QLabel*>("preview");
            window.allowed = QTest::qWaitFor([&] { return !preview->pixmap().isNull(); });
            QTest::mouseClick(dialog.findChild<QPushButton*>("save"), Qt::LeftButton);
        });
        QTest::keyClick(&window, Qt::Key_F, Qt::ControlModifier | Qt::ShiftModifier);
        QVERIFY(window.allowed);
        QTRY_VERIFY(!window.commands->isExporting());
        QCOMPARE(QImage((window.scratch / "out.png").c_str()).size(), QSize(800, 500));
    }

    static void exportsPixelsNumbersAndCopies() {
        Window window;
        const QSignalSpy written(window.commands, &ViewCommands::wrote);
        window.trigger("exportNumbers");
        window.image->setFocus();
        window.trigger("exportPixels");
        window.trigger("copyFigure");
        QTRY_VERIFY(!window.commands->isExporting());
        QCOMPARE(written.count(), 2);
        QVERIFY(contentsOf(window.scratch / "out.csv").starts_with("Curve,Label,Range (m)"));
        QCOMPARE(QImage((window.scratch / "out.png").c_str()).size(), QSize(8, 5));
        QCOMPARE(QApplication::clipboard()->image().size(), window.image->drawing()->naturalSize());
    }

    static void saysWhyNothingWasWritten() {
        Window window;
        window.allowed = false;
        window.trigger("exportNumbers");
        QVERIFY(!window.commands->isExporting());
        window.allowed = true;
        window.trigger("exportPixels");
        CW_VERIFY_CONTAINS(window.message(), "Only an image has pixels");
        window.stem = "missing/out";
        window.trigger("exportNumbers");
        CW_VERIFY_CONTAINS(window.message(), "missing");
        window.first->setPlot({});
        window.trigger("exportFigure");
        CW_VERIFY_CONTAINS(window.message(), "nothing to export");
        QCOMPARE(window.scratch.entries(), 0);
    }
};

CW_TEST_SUITE(ViewCommandsTest)
#include "view_commands_test.moc"
