#include "tests/support/suite.hpp"
#include "tests/ui/input.hpp"
#include "tests/ui/rasters.hpp"
#include "ui/view/image_view.hpp"

using namespace cw;
using namespace cw::ui;
using namespace cw::test;

namespace {

/// A point at x = 310 m, y = 180 m, on a ground 20 dB weaker.
std::shared_ptr<const Raster> lonePoint() {
    return rasterOf(1000, 1000, [](auto x, auto y) { return x == 600 && y == 400 ? 1 : 0.1F; });
}

/// How far from the position the mark lands, after a click that misses it by `miss` pixels.
double missAfterClick(ImageView& view, QPointF position, QPoint miss) {
    QTest::mouseClick(&view, Qt::LeftButton, {},
                      view.viewport().toPixel(position).toPoint() + miss);
    const bool isMarked = QTest::qWaitFor([&] { return !view.isBusy(); }) && view.marks().point;
    return isMarked ? QLineF(view.marks().point.value_or(QPointF()), position).length() : NAN;
}

} // namespace

class SmallViewTest : public QObject {
    Q_OBJECT

private slots:
    static void initTestCase() { CW_REQUIRE_DISPLAY(); }

    static void aClickTakesThePeakInSightUnlessCellsAreLarge() {
        ImageView view;
        view.offerDataTools();
        view.resize(500, 400);
        activate(view);
        view.setRaster(lonePoint());
        const QPointF point(310, 180);
        QCOMPARE(missAfterClick(view, point, {3, -2}), 0.0);
        CW_COMPARE_NEAR(missAfterClick(view, point, {30, 0}) * view.viewport().scale, 30.0, 1.5);
        view.showPeak();
        QTRY_VERIFY(!view.isBusy());
        QCOMPARE(missAfterClick(view, point, {7, 0}), 0.5);
    }

    static void theLeftOfAWipeOffersTheReferencesPeaks() {
        ImageView view;
        view.offerDataTools();
        view.resize(500, 400);
        activate(view);
        view.setRaster(times(*lonePoint(), 0), {lonePoint(), Compare::wipe});
        view.setWipe(0.9);
        QCOMPARE(missAfterClick(view, {310, 180}, {3, 0}), 0.0);
    }

    static void aTallViewPutsTheColourBarBelow() {
        ImageView view;
        const int line = view.fontMetrics().height();
        view.resize(30 * line, 42 * line);
        activate(view);
        view.setLook({"Inferno", 40});
        view.setRaster(speckle(1));
        const QRect frame = view.viewport().frame(view.raster()->info()).toRect();
        QVERIFY(frame.width() > 23 * line);
        const QImage picture = view.grab().toImage().scaled(view.size());
        const int y = frame.bottom() + 4 * line;
        QVERIFY(picture.pixelColor(frame.left() + 3, y).value() < 30);
        QVERIFY(picture.pixelColor(frame.center().x(), y).saturation() > 100);
    }
};

CW_TEST_SUITE(SmallViewTest)
#include "small_view_test.moc"
