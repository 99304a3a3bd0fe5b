#include "tests/core/scenario/sample_schema.hpp"
#include "tests/support/suite.hpp"
#include "tests/ui/input.hpp"
#include "tests/ui/rasters.hpp"
#include "ui/plot/plot_view.hpp"
#include "ui/view/figure_table.hpp"
#include "ui/view/histogram.hpp"
#include "ui/view/image_view.hpp"
#include "ui/view/result_pane.hpp"
#include "ui/view/view_commands.hpp"

#include <QAbstractButton>
#include <QAbstractSpinBox>
#include <QBoxLayout>
#include <QClipboard>
#include <QComboBox>
#include <QDialog>
#include <QLabel>
#include <QTemporaryDir>
#include <QThread>
#include <QTimer>

#include <latch>

using namespace cw;
using namespace cw::ui;
using namespace cw::test;

namespace {

/// The staircase times `gain`, with two targets. It measures the level of the nearest cell.
Outcome runOf(int number, Complex gain = 1) {
    const auto raster = times(*staircase(), gain);
    Outcome run{number, Scenario(sample::schema), {{}, {raster}}};
    run.result.measure = [raster](double x, double y) {
        if (QThread::currentThread() == qApp->thread() || y > -18.2) {
            throw InputError("no peak here");
        }
        const double level = decibels(valueAt(*raster, {x, y}).value_or(0));
        const Plot cut{"Cut",
                       {"Offset", "m"},
                       {"Level", "dB"},
                       {{"Measured", {0, 1}, {level, level - 3}},
                        {"Theory", {0, 1}, {0, -3}, Curve::Style::dashed}}};
        return Measurement{"Clicked", x,        y, {{"level", "Level", level, "dB", 0.5}},
                           {cut},     {"faint"}};
    };
    for (const double x : {10.0, 11.0}) {
        const double level = decibels(valueAt(*raster, {x, -20}).value_or(0));
        run.result.report.targets.push_back(
            {x < 11 ? "First" : "Second", x, -20, {{"level", "Level", level, "dB"}}});
    }
    return run;
}

std::shared_ptr<const Outcome> shared(Outcome run) {
    return std::make_shared<Outcome>(std::move(run));
}

struct Desk {
    Desk() {
        auto* row = new QHBoxLayout(&window);
        row->addWidget(pane, 1);
        row->addWidget(pane->inspector());
        pane->inspector()->setFixedWidth(270);
        window.resize(900, 600);
        activate(window);
        view.setFocus();
    }

    template <class Widget>
    [[nodiscard]] Widget& find(const QString& name) const {
        auto* found = window.findChild<Widget*>(name);
        if (found == nullptr) {
            throw std::runtime_error("no widget named " + name.toStdString());
        }
        return *found;
    }

    void settle() const { QTRY_VERIFY(!pane->isBusy()); }

    void show(Outcome run) const {
        pane->showOutcome(shared(std::move(run)));
        settle();
    }

    void press(Qt::Key key, Qt::KeyboardModifier modifier = Qt::ShiftModifier) const {
        QTest::keyClick(&view, key, modifier);
        settle();
    }

    [[nodiscard]] QPoint pixelOf(QPointF position) const {
        return view.viewport().toPixel(position).toPoint();
    }

    void click(QPointF position) const {
        QTest::mouseClick(&view, Qt::LeftButton, {}, pixelOf(position));
        settle();
    }

    void drag(Tool tool, QPointF from, QPointF to) const {
        view.setTool(tool);
        dragAcross(view, pixelOf(from), pixelOf(to));
        settle();
    }

    void type(const QString& name, const QString& text) const {
        auto& box = find<QAbstractSpinBox>(name);
        box.selectAll();
        QTest::keyClicks(&box, text);
        QTest::keyClick(&box, Qt::Key_Return);
    }

    [[nodiscard]] QStringList row(const QString& table, std::size_t index = 0) const {
        return dynamic_cast<FigureTable&>(find<QTableWidget>(table)).table().rows.at(index);
    }

    [[nodiscard]] int greyAt(QPointF position) const {
        return qGray(view.grabFramebuffer().pixel(pixelOf(position) * view.devicePixelRatioF()));
    }

    [[nodiscard]] Interval limits() const { return {view.stretch().low, view.stretch().high}; }

    QWidget window;
    ResultPane* pane = new ResultPane(RunOptions{BackendChoice::cpu});
    ImageView& view = pane->view();
};

} // namespace

class ResultPaneTest : public QObject {
    Q_OBJECT

private slots:
    static void initTestCase() { CW_REQUIRE_DISPLAY(); }

    static void stepsThroughTargetsAndMeasuresAClick() {
        const Desk desk;
        desk.show(runOf(1));
        QCOMPARE(desk.find<QLabel>("target").text(), "First");
        desk.press(Qt::Key_BracketRight, Qt::NoModifier);
        QCOMPARE(desk.row("measurement"), (QStringList{"Level (dB)", "−2.00"}));
        QCOMPARE(desk.view.marks().target, QPointF(11, -20));

        desk.click({11.5, -19});
        QCOMPARE(desk.find<QLabel>("notes").text(), "Faint");
        QCOMPARE(desk.find<PlotView>("cut1").plot().curves.size(), 2);
        desk.pane->showFrame(staircase());
        QVERIFY(!desk.find<QWidget>("measurement").isEnabled());
        desk.show(runOf(2, 10));
        QTest::mouseClick(&desk.find<QAbstractButton>("copyMeasurement"), Qt::LeftButton);
        QCOMPARE(QGuiApplication::clipboard()->text(),
                 "\tMeasured\tTheory\nLevel (dB)\t1.00\t0.50\n");

        desk.click({11.5, -18});
        QCOMPARE(desk.find<QLabel>("notes").text(), "No peak here");
        QVERIFY(!desk.find<QWidget>("measurement").isVisible());
    }

    static void rulerProfileAndRegionFollowNewRuns() {
        const Desk desk;
        desk.show(runOf(1));
        desk.drag(Tool::ruler, {10, -20}, {11.5, -18});
        CW_COMPARE_NEAR(desk.row("rulerFigures")[1].toDouble(), 2.5, 0.02);
        desk.drag(Tool::pan, {11.5, -18}, {13, -20}); // by its end
        CW_COMPARE_NEAR(desk.row("rulerFigures")[1].toDouble(), 3, 0.02);
        desk.drag(Tool::profile, {10, -19}, {13.5, -19});
        desk.pane->showFrame(times(*staircase(), 10));
        desk.settle();
        CW_COMPARE_NEAR(desk.find<PlotView>("profilePlot").plot().curves.at(0).y.at(7), -3, 1e-4);

        desk.drag(Tool::region, {10.3, -19.7}, {10.7, -19.3});
        QCOMPARE(desk.row("regionFigures"), (QStringList{"Mean power (dB)", "11.00"}));
        desk.show(runOf(2, 100));
        QCOMPARE(desk.row("regionFigures")[1], "31.00");
        desk.press(Qt::Key_M);
        QVERIFY(!desk.find<QWidget>("regionFigures").isVisible());
    }

    static void theStretchCanBeTypedDraggedAndLocked() {
        const Desk desk;
        desk.show(runOf(1));
        desk.type("range", "30");
        QCOMPARE(desk.limits(), Interval(-30, 0));
        desk.press(Qt::Key_K);
        desk.show(runOf(2, 10));
        QCOMPARE(desk.limits(), Interval(-30, 0));
        desk.press(Qt::Key_P);
        QCOMPARE(desk.limits(), Interval(-180, 180));
        desk.press(Qt::Key_P);
        QCOMPARE(desk.limits(), Interval(-30, 0));
        desk.press(Qt::Key_K);
        CW_COMPARE_NEAR(desk.limits().high, 20, 1e-4);

        desk.type("low", "25");
        desk.type("high", "28");
        QCOMPARE(desk.limits(), Interval(25, 28));
        desk.type("low", "-5");
        auto& histogram = dynamic_cast<Histogram&>(desk.find<QWidget>("histogram"));
        dragAcross(histogram, {histogram.xOf(28), 20}, {histogram.xOf(10), 20});
        CW_COMPARE_NEAR(desk.limits().high, 10, 0.3);
        QCOMPARE(desk.limits().low, -5);
        QCOMPARE(desk.find<QComboBox>("stretch").currentText(), "Limits");
    }

    static void flipsAndWipesWithOneStretch() {
        const Desk desk;
        desk.pane->setReference(shared(runOf(1)));
        desk.show(runOf(2, 10));
        desk.type("range", "60");
        const QPointF left(10.5, -19);
        const QPointF right(13, -19);
        const int now = desk.greyAt(left);
        QTest::keyPress(&desk.view, Qt::Key_B);
        CW_COMPARE_NEAR(now - desk.greyAt(left), 256.0 / 3, 1);
        QTest::keyRelease(&desk.view, Qt::Key_B);
        QCOMPARE(desk.greyAt(left), now);

        desk.press(Qt::Key_W);
        CW_COMPARE_NEAR(desk.greyAt(right) - desk.greyAt(left), 256.0 * (20 - 5) / 60, 1);
        desk.drag(Tool::pan, {11.75, -19}, {10.1, -19});
        QCOMPARE(desk.greyAt(left), now);
        desk.pane->setReference(nullptr);
        QCOMPARE(desk.view.depiction().title(), "Test");
    }

    static void setsTwoRunsSideBySide() {
        Desk desk;
        desk.pane->setReference(shared(runOf(1)));
        Outcome run = runOf(2, std::polar(3.0F, 0.5F));
        run.scenario.setItems("satellite", 3);
        run.scenario.setText(sample::x, "2 m");
        desk.show(run);
        const QString changes = desk.find<QLabel>("changes").text();
        QVERIFY(changes.startsWith("Run 1 → Run 2: ") && changes.contains("1: X 0 m → 2 m; Sat") &&
                changes.endsWith("2 → 3"));
        desk.click({11.5, -19});
        QCOMPARE(desk.row("measurement"), (QStringList{"Level (dB)", "−19.00", "−9.46", "+9.54"}));
        const std::vector curves = desk.find<PlotView>("cut1").plot().curves;
        QCOMPARE(curves.size(), 2);
        QCOMPARE(curves[1].label, "Run 1");
        CW_COMPARE_NEAR(curves[1].y[0], -19, 1e-4);

        desk.press(Qt::Key_D);
        QVERIFY(desk.view.depiction().readout({12, -19}).endsWith("level difference 9.54 dB"));
        QCOMPARE(desk.limits(), Interval(-10, 10));
        desk.press(Qt::Key_H);
        QVERIFY(desk.view.depiction().readout({12, -19}).endsWith("phase difference 28.6°"));
        QCOMPARE(desk.view.depiction().comparison.changes, changes);

        const QTemporaryDir folder;
        const std::filesystem::path file = folder.filePath("sheet.svg").toStdString();
        const ViewCommands commands(desk.window,
                                    {[] { return nullptr; }, [](const Viewer&) { return true; },
                                     [&](const auto&...) { return std::filesystem::path(file); }});
        QTimer::singleShot(
            0, [] { qobject_cast<QDialog*>(QApplication::activeModalWidget())->accept(); });
        QTest::keyClick(&desk.view, Qt::Key_X, Qt::ShiftModifier);
        QTRY_VERIFY(!commands.isExporting());
        QFile svg(file);
        QVERIFY(svg.open(QFile::ReadOnly));
        const QString words = svg.readAll();
        for (const char* said : {"Run 2 − Run 1", "Satellites", "+9.54", "Offset"}) {
            QVERIFY2(words.contains(said), said);
        }
    }

    static void saysWhyItCannotCompare() {
        const Desk desk;
        Outcome moved = runOf(1);
        moved.result.rasters = {
            relabelled(*staircase(), [](RasterInfo& info) { info.x.values.step = 0.6; })};
        desk.pane->setReference(shared(moved));
        desk.show(runOf(2));
        desk.press(Qt::Key_H);
        QVERIFY(desk.find<QLabel>("refusal").text().contains("coincide"));
        QCOMPARE(desk.view.stretch().quantity, Quantity::level);
        desk.press(Qt::Key_D);
        QVERIFY(!desk.find<QLabel>("refusal").isVisible());
        QCOMPARE(desk.view.stretch().quantity, Quantity::change);
    }

    static void makesAViewOnDemandAndKeepsTheChoice() {
        std::atomic<int> made = 0;
        std::latch mayFinish(1);
        const auto withViews = [&](int number, float gain) {
            Outcome run = runOf(number);
            const auto surface = [&, gain](const RunContext&) {
                mayFinish.wait();
                ++made;
                return delayDoppler(*times(*staircase(), gain));
            };
            const auto broken = [](const RunContext&) -> std::shared_ptr<const Raster> {
                throw InputError("the file has gone");
            };
            run.result.views = {{"Cube", "Surface", surface}, {"Cube", "Broken", broken}};
            return run;
        };
        const Desk desk;
        desk.show(withViews(1, 2));
        auto& list = desk.find<QComboBox>("raster");
        QTest::keyClick(&list, Qt::Key_Down);
        const bool showedProgress = desk.find<QWidget>("viewProgress").isVisible();
        mayFinish.count_down();
        desk.settle();
        QVERIFY(showedProgress);
        QCOMPARE(desk.view.raster()->peak(), 2);

        desk.pane->showFrame(staircase());
        QCOMPARE(desk.view.raster()->peak(), 2);
        const auto second = shared(withViews(2, 4));
        desk.pane->showOutcome(second);
        desk.pane->setReference(second);
        desk.settle();
        desk.show(withViews(3, 8));
        QCOMPARE(desk.view.raster()->peak(), 8);
        QCOMPARE(desk.view.depiction().comparison.reference->peak(), 4);
        QCOMPARE(made, 3);

        QTest::keyClick(&list, Qt::Key_Down);
        desk.settle();
        QVERIFY(desk.find<QLabel>("banner").text().endsWith("the file has gone"));
        QCOMPARE(desk.view.raster()->info().title, "Test");
    }
};

CW_TEST_SUITE(ResultPaneTest)
#include "result_pane_test.moc"
