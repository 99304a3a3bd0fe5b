#include "core/sar/fields.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/sar_runs.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"
#include "tests/ui/editors/importing.hpp"
#include "tests/ui/input.hpp"
#include "ui/edit/document.hpp"
#include "ui/editors/scene/scene_editor.hpp"
#include "ui/editors/scene/scene_overlays.hpp"
#include "ui/editors/scene/scene_view.hpp"

#include <QComboBox>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QSignalSpy>
#include <QTableView>

using namespace cw;
using namespace cw::test;
using sar::fields;

namespace {

struct Bench {
    explicit Bench(std::string_view settings = "scene.point=0 scene.pattern=blank scene.size=200")
        : document(ui::studyOf(smallSar(settings), {})) {
        editor.resize(480, 520);
        activate(editor);
        view.setFocus();
        settle();
    }

    void settle() const {
        QVERIFY(QTest::qWaitFor([&] { return !view.isBusy(); }));
    }
    [[nodiscard]] const Scenario& scenario() const { return document.scenario(); }
    [[nodiscard]] QPointF pixel(QPointF place) const { return view.viewport().toPixel(place); }
    /// The metres in two pixels.
    [[nodiscard]] double slack() const { return 2 / view.viewport().scale; }
    [[nodiscard]] double sigmaAt(QPointF place) const {
        return powerOf(ui::valueAt(*view.ground().raster, place).value_or(NAN));
    }
    [[nodiscard]] QRectF grid() const {
        const std::optional<RasterInfo>& image = view.survey().image;
        return image ? ui::extentOf(*image) : QRectF();
    }

    void press(Qt::Key key) const {
        QTest::keyClick(&view, key);
        settle();
    }
    void click(QPointF place) const {
        QTest::mouseClick(&view, Qt::LeftButton, {}, pixel(place).toPoint());
        settle();
    }
    void drag(QPointF from, QPointF to) const {
        dragAcross(view, pixel(from), pixel(to));
        settle();
    }

    ui::Document document;
    ui::SceneEditor editor{document};
    ui::scene::SceneView& view = *editor.findChild<ui::scene::SceneView*>();
};

bool holds(const QImage& image, const QColor& colour) {
    for (int i = 0; i < image.width() * image.height(); ++i) {
        const QColor seen = image.pixelColor(i % image.width(), i / image.width());
        if (std::hypot(seen.red() - colour.red(), seen.green() - colour.green(),
                       seen.blue() - colour.blue()) < 20) {
            return true;
        }
    }
    return false;
}

} // namespace

class SceneEditorTest : public QObject {
    Q_OBJECT

private slots:
    static void initTestCase() { CW_REQUIRE_DISPLAY(); }

    static void aStrokeShowsAtOnceAndIsOneStep() {
        Bench bench;
        bench.press(Qt::Key_D);
        bench.editor.findChild<QDoubleSpinBox*>("scene.tool.level")->setValue(3);
        QTest::mousePress(&bench.view, Qt::LeftButton, {}, bench.pixel({-60, 40}).toPoint());
        movePointer(bench.view, bench.pixel({0, 40}), Qt::LeftButton);
        bench.settle();
        CW_COMPARE_NEAR(bench.sigmaAt({-30, 40}), 2, 0.01);
        movePointer(bench.view, bench.pixel({0, -40}), Qt::LeftButton);
        QTest::mouseRelease(&bench.view, Qt::LeftButton, {}, bench.pixel({0, -40}).toPoint());
        bench.settle();
        CW_COMPARE_NEAR(bench.sigmaAt({0, -20}), 2, 0.01);
        QCOMPARE(bench.sigmaAt({-30, 0}), 0);
        QCOMPARE(bench.document.undoStack().count(), 1);

        movePointer(bench.view, bench.pixel({80, 80}));
        const QImage screen = bench.view.grab().toImage();
        const auto greyAt = [&](QPointF place) {
            return qGray(screen.pixel((bench.pixel(place) * screen.devicePixelRatio()).toPoint()));
        };
        QVERIFY(greyAt({-30, 40}) > 200 && greyAt({-30, -40}) < 20);
        QCOMPARE(greyAt({80, 80}), greyAt({-30, 40})); // the brush shows its level

        bench.press(Qt::Key_E);
        bench.click({0, -20});
        QCOMPARE(bench.sigmaAt({0, -20}), 0);
        bench.document.undoStack().undo();
        bench.document.undoStack().undo();
        QCOMPARE(bench.scenario().items(sar::strokeSection), 0U);
    }

    static void aStampIsTurnedMovedAndRemoved() {
        const Bench bench;
        const sar::StrokeFields& f = fields().scene.stroke;
        bench.press(Qt::Key_T);
        bench.editor.findChild<QComboBox*>("scene.tool.shape")->setCurrentText("ship");
        bench.drag({0, 0}, {0, 40});
        QCOMPARE(bench.scenario().word(f.shape), "ship");
        CW_COMPARE_NEAR(bench.scenario().quantity(f.size), 80, 2 * bench.slack());
        CW_COMPARE_NEAR(bench.scenario().quantity(f.angle), 90, 2);
        bench.press(Qt::Key_S);
        bench.drag({0, -20}, {50, -20});
        CW_COMPARE_NEAR(bench.scenario().numbers(f.path).at(0), 50, 2 * bench.slack());
        bench.press(Qt::Key_Delete);
        QCOMPARE(bench.scenario().items(sar::strokeSection), 0U);
    }

    static void aDraggedPointLeavesTheViewStill() {
        Bench bench("image.width=auto image.height=auto image.spacing=auto");
        const QPointF origin = bench.pixel({0, 0});
        const QRectF grid = bench.grid();
        const QPointF far = grid.bottomRight() * 3;
        QTest::mousePress(&bench.view, Qt::LeftButton, {}, origin.toPoint());
        movePointer(bench.view, bench.pixel(far), Qt::LeftButton);
        bench.settle();
        QVERIFY(bench.grid().width() > 2 * grid.width());
        QCOMPARE(bench.pixel({0, 0}), origin);
        QTest::mouseRelease(&bench.view, Qt::LeftButton, {}, bench.pixel(far).toPoint());
        CW_COMPARE_NEAR(bench.scenario().quantity(fields().point.x), far.x(), bench.slack());
        CW_COMPARE_NEAR(bench.scenario().quantity(fields().point.y), far.y(), bench.slack());
        QCOMPARE(bench.document.undoStack().count(), 1);
    }

    static void theCentrePointIsAPointLikeAnyOther() {
        const Bench bench("scene.point=0 image.spacing=1 image.width=100 image.height=100");
        bench.press(Qt::Key_A);
        bench.click({30, 30});
        QCOMPARE(bench.scenario().items(sar::pointSection), 2U);
        QCOMPARE(bench.scenario().quantity(fields().point.rcs, 1), 1000);
        QCOMPARE(bench.editor.findChild<QTableView*>("scene.point.table")->currentIndex().row(), 1);
        bench.press(Qt::Key_Delete);
        bench.click({0, 0});
        bench.press(Qt::Key_Delete);
        QVERIFY(sar::listedPoints(bench.scenario()).empty());
    }

    static void aMoverIsMarkedWhereTheImageShowsIt() {
        const Bench bench("image.spacing=2 image.width=64 image.height=256");
        bench.click({0, 0});
        const ui::scene::VelocityArrow arrow{1.0 * bench.view.fontMetrics().height()};
        const QPointF point = bench.pixel({0, 0});
        dragAcross(bench.view, point + arrow.tipOf({}), point + arrow.tipOf({2, 0, 0}));
        bench.settle();
        CW_COMPARE_NEAR(bench.scenario().quantity(fields().point.velocityX), 2, 0.11);
        const Peak peak = findPeak(*runSar(bench.scenario()).rasters.at(0));
        QVERIFY(std::abs(peak.y) > 100);
        CW_COMPARE_NEAR(bench.view.survey().apparent.at(0).y(), peak.y, 2);
        dragAcross(bench.view, point + arrow.tipOf({2, 0, 0}), point);
        QCOMPARE(bench.scenario().quantity(fields().point.velocityX), 0);
    }

    static void theImageGridIsMovedAndResized() {
        const Bench bench("scene.pattern=blank scene.size=300 image.spacing=2 image.width=50 "
                          "image.height=51");
        const QRectF first = bench.grid();
        bench.drag({first.left(), 0}, {first.left() + 40, -20});
        const QRectF moved = bench.grid();
        QCOMPARE(moved.size(), first.size());
        CW_COMPARE_NEAR(moved.left() - first.left(), 40, 2 * bench.slack());
        CW_COMPARE_NEAR(moved.top() - first.top(), -20, 2 * bench.slack());
        bench.drag(moved.topLeft(), {-121, -101});
        QCOMPARE(bench.grid().bottomRight(), moved.bottomRight());
        CW_COMPARE_NEAR(bench.grid().left(), -121, 2);
        bench.press(Qt::Key_G);
        QVERIFY(bench.grid().contains(QRectF(-150, -150, 300, 300)));
    }

    static void theFootprintHasTheBeamsWidth() {
        const Bench bench;
        const QRectF beam = bench.view.survey().footprints.at(0).boundingRect();
        const double range = figure(checkSar(bench.scenario()), "slant_range");
        CW_COMPARE_NEAR(beam.height() / (0.886 * speedOfLight / 9.6e9 / 4.8 * range), 1, 0.02);
        QVERIFY(!bench.view.viewport().area.contains(bench.pixel(beam.topLeft())));
        bench.press(Qt::Key_O);
        QVERIFY(bench.view.viewport().area.contains(bench.view.viewport().toPixels(beam)));
    }

    static void zoomsAtThePointerAndReadsOut() {
        const Bench bench("scene.point=0 scene.pattern=random scene.backscatter=-7");
        const QPointF at = bench.pixel({100, -50});
        const double scale = bench.view.viewport().scale;
        turnWheel(bench.view, at, 3);
        bench.settle();
        QVERIFY(bench.view.viewport().scale > 1.5 * scale);
        CW_VERIFY_BELOW(QLineF(bench.pixel({100, -50}), at).length(), 1e-6);
        const QSignalSpy readouts(&bench.view, &ui::scene::SceneView::readoutChanged);
        movePointer(bench.view, at);
        CW_VERIFY_CONTAINS(readouts.last().first().toString(), "σ⁰ −7.0 dB");
        bench.drag({100, -50}, {50, -50});
        CW_VERIFY_BELOW(QLineF(bench.pixel({150, -50}), at).length(), 2);
        QVERIFY(!bench.document.isModified());
        QCOMPARE(bench.view.drawing()->title(), "True scene");
    }

    static void theViewAndItsFigureShowTheBeamTheGridAndThePoints() {
        const Bench bench("scene.pattern=blank scene.size=200 scene.point=1");
        const auto drawing = bench.view.drawing();
        QImage figure(drawing->naturalSize(), QImage::Format_RGB32);
        QPainter painter(&figure);
        drawing->paint(painter, figure.size());
        painter.end();
        // Without the legends, which hold every colour.
        const QImage map = bench.view.grab(bench.view.viewport().area.toRect()).toImage();
        for (const QImage& image :
             {map, figure.copy(0, 0, figure.width(), figure.height() * 2 / 3)}) {
            for (const QColor colour : {QColor(0x00b886), QColor(0x56b4e9), QColor(0xe69f00)}) {
                QVERIFY2(holds(image, colour), qPrintable(colour.name()));
            }
        }
    }

    static void aDroppedPictureStandsUpright() {
        Bench bench;
        const Scratch scratch;
        QImage picture(4, 2, QImage::Format_RGB32);
        picture.fill(Qt::black);
        picture.setPixelColor(0, 0, Qt::white);
        QVERIFY(picture.save((scratch / "Top Left.PNG").c_str(), "PNG"));
        std::ofstream(scratch / "broken.png") << "not a picture";
        QVERIFY(!importInto(bench.editor, scratch / "orbits.tle"));
        CW_VERIFY_CONTAINS(refusal([&] { importInto(bench.editor, scratch / "broken.png"); }),
                           "broken.png: cannot read the picture");
        QVERIFY(!bench.document.isModified());
        QVERIFY(importInto(bench.editor, scratch / "Top Left.PNG"));
        bench.settle();
        CW_COMPARE_NEAR(toDecibels(bench.sigmaAt({-75, 25})), -5, 0.01);
        QCOMPARE(bench.sigmaAt({-75, -25}) + bench.sigmaAt({75, 25}), 0);
    }

    static void showsTheSceneWhileTheRadarsAreImpossible() {
        const Bench bench("scene.pattern=random satellite.transmits=false");
        const QLabel& problem = *bench.editor.findChild<QLabel*>("scene.problem");
        QVERIFY(problem.isVisible());
        CW_VERIFY_CONTAINS(problem.text(), "Transmits");
        QVERIFY(bench.sigmaAt({50, 50}) > 0);
    }
};

CW_TEST_SUITE(SceneEditorTest)
#include "scene_editor_test.moc"
