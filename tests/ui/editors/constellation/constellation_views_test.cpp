#include "tests/support/refusal.hpp"
#include "tests/support/suite.hpp"
#include "tests/ui/editors/constellation/bench.hpp"
#include "ui/editors/constellation/earth.hpp"

#include <QAction>
#include <QSignalSpy>
#include <QSlider>

using namespace cw;
using namespace cw::test;
using sar::fields;

namespace {

Vec3 ground(double latitude, double longitude) {
    return toCartesian(wgs84, {latitude * degree, longitude * degree});
}

double gap(QPointF a, QPointF b) {
    return QLineF(a, b).length();
}

} // namespace

class ConstellationViewsTest : public QObject {
    Q_OBJECT

private slots:
    static void dragsASatelliteAsOneStep_data() {
        QTest::addColumn<QString>("preset");
        QTest::addColumn<const Field*>("untouched");
        QTest::newRow("3-D") << "formation.3-d" << &fields().satellite.offsetUp;
        QTest::newRow("top") << "formation.top" << &fields().satellite.offsetUp;
        QTest::newRow("behind") << "formation.rear" << &fields().satellite.offsetAlong;
        QTest::newRow("side") << "formation.side" << &fields().satellite.offsetAcross;
    }

    static void dragsASatelliteAsOneStep() {
        QFETCH(const QString, preset);
        QFETCH(const Field*, untouched);
        ConstellationBench bench("satellite=3 formation.shape=helix");
        const Scenario before = bench.scenario();
        bench.press(Qt::Key_C);
        bench.click(qPrintable(preset));
        ui::FormationView& view = bench.closeUp();
        const QSignalSpy selections(&bench.document, &ui::Document::selected);
        const QPointF start = pixelOf(view, 1);
        const QPointF other = pixelOf(view, 0);
        bench.drag(view, start, {70, -30});

        CW_VERIFY_BELOW(gap(pixelOf(view, 1), start + QPointF(70, -30)), 2.5);
        QCOMPARE(pixelOf(view, 0), other);
        QCOMPARE(selections.first().last().value<std::size_t>(), 1U);
        QCOMPARE(bench.scenario().quantity(*untouched, 1), 0);
        for (const Field* field :
             {&fields().satellite.offsetAlong, &fields().satellite.offsetAcross}) {
            const double value = bench.scenario().quantity(*field, 1);
            QCOMPARE(value, std::round(value));
        }
        QCOMPARE(bench.document.undoStack().count(), 1);

        bench.drag(view, pixelOf(view, 1), {0, -20}, Qt::ShiftModifier);
        CW_COMPARE_NEAR(bench.scenario().quantity(*untouched, 1) * view.camera().scale(), 20, 5);
        bench.document.undoStack().setIndex(0);
        QVERIFY(bench.scenario() == before);
    }

    static void clicksAndTurnsWithoutEditing() {
        ConstellationBench bench("satellite=2");
        bench.press(Qt::Key_C);
        const QPointF start = pixelOf(bench.closeUp(), 1);
        bench.drag(bench.closeUp(), start, {1, 1});
        bench.drag(bench.closeUp(), {400, 40}, {60, 20});
        QVERIFY(gap(pixelOf(bench.closeUp(), 1), start) > 10);
        QCOMPARE(bench.document.undoStack().count(), 0);
    }

    static void survivesAnUndoInTheMiddleOfADrag() {
        ConstellationBench bench("satellite=1");
        bench.press(Qt::Key_C);
        const Scenario before = bench.scenario();
        bench.press(Qt::Key_A);
        const QPointF start = pixelOf(bench.closeUp(), 1);
        QTest::mousePress(&bench.closeUp(), Qt::LeftButton, {}, start.toPoint());
        movePointer(bench.closeUp(), start + QPointF(20, 0), Qt::LeftButton);
        bench.document.undoStack().setIndex(0);
        movePointer(bench.closeUp(), start + QPointF(40, 0), Qt::LeftButton);
        QTest::mouseRelease(&bench.closeUp(), Qt::LeftButton);
        QVERIFY(bench.scenario() == before);
        QVERIFY(!bench.document.inGesture());
    }

    // From 30 degrees off nadir, 80 m across is 80 cos 30 at right angles to the line of sight.
    static void measuresBaselines() {
        const ConstellationBench bench("platform.path=straight platform.look_angle=30 satellite=2 "
                                       "formation.spacing=60 satellite.2.offset_across=80");
        QCOMPARE(bench.closeUp().baselines().at(0), QStringList({"1–2", "100 m", "69.28 m"}));
    }

    static void picksTheTarget() {
        ConstellationBench bench("");
        ui::GlobeView& globe = bench.globe();
        const QPointF cairo = globe.camera().project(ground(30, 31));
        QTest::mouseDClick(&globe, Qt::LeftButton, {}, cairo.toPoint());
        bench.settle();
        CW_COMPARE_NEAR(bench.scenario().quantity(fields().scene.latitude), 30, 1);
        CW_COMPARE_NEAR(bench.scenario().quantity(fields().scene.longitude), 31, 1);
        QCOMPARE(globe.camera().project(ground(30, 31)), cairo);

        bench.drag(globe, cairo, globe.camera().project(ground(40, -4)) - cairo);
        CW_COMPARE_NEAR(bench.scenario().quantity(fields().scene.longitude), -4, 1.5);
        QCOMPARE(bench.document.undoStack().count(), 2);

        QWidget& latitude = bench.find("globe.latitude");
        latitude.setFocus();
        QTest::keyClick(&latitude, Qt::Key_A, Qt::ControlModifier);
        QTest::keyClicks(&latitude, "-60.5 deg");
        bench.press(Qt::Key_Return);
        QCOMPARE(bench.scenario().quantity(fields().scene.latitude), -60.5);
        QVERIFY(!ui::Earth(globe.camera()).hides(globe.tracks()->constellation.target()));
    }

    static void zoomsAtThePointerAndTurns() {
        const ConstellationBench bench("");
        ui::GlobeView& globe = bench.globe();
        const QPointF at = globe.camera().project(ground(60, 25));
        for (int notch = 0; notch < 24; ++notch) {
            turnWheel(globe, at, 1);
        }
        CW_VERIFY_BELOW(globe.height() / globe.camera().scale(), 5e3);
        CW_VERIFY_BELOW(gap(globe.camera().project(ground(60, 25)), at), 2);
        bench.drag(globe, at, {-40, 30});
        CW_VERIFY_BELOW(gap(globe.camera().project(ground(60, 25)), at + QPointF(-40, 30)), 3);
    }

    static void dragsSatellitesOnTheGlobe() {
        const ConstellationBench bench("");
        bench.click("globe.pass");
        ui::GlobeView& globe = bench.globe();
        const Motion flying = globe.moment().reference;
        const QPointF away = globe.camera().shift(TrackFrame(flying).toWorld({0, -100e3, 0}));
        const QPointF start = pixelOf(globe, 0);
        bench.drag(globe, start, away);
        CW_COMPARE_NEAR(bench.scenario().quantity(fields().platform.lookAngle), 40, 1);
        QCOMPARE(bench.scenario().quantity(fields().platform.squint), 0);
        CW_VERIFY_BELOW(gap(pixelOf(globe, 0), start + away), 4);

        bench.press(Qt::Key_A);
        const ui::Camera camera = globe.camera();
        bench.drag(globe, pixelOf(globe, 1), camera.shift(TrackFrame(flying).toWorld({0, 1e5, 0})));
        CW_COMPARE_NEAR(bench.scenario().quantity(fields().satellite.offsetAcross, 1), 1e5, 5e3);
    }

    // The second place lies opposite Asia, whose shore then comes out inside out.
    static void tellsLandFromSea() {
        for (const auto& [place, land, sea] :
             {std::tuple("", ground(22, 10), ground(45, -15)),
              {"scene.latitude=-45 scene.longitude=-110", ground(-22, -52), ground(-38, -112)}}) {
            const ConstellationBench bench(place);
            const QImage picture = bench.globe().grab().toImage();
            const auto blueness = [&](Vec3 point) {
                const QColor colour = picture.pixel(
                    (bench.globe().camera().project(point) * picture.devicePixelRatio()).toPoint());
                return colour.blue() - colour.red();
            };
            QVERIFY(blueness(sea) > blueness(land) + 10);
        }
    }

    static void hidesWhatIsBehindTheEarth() {
        const ConstellationBench bench("");
        bench.press(Qt::Key_O);
        QVERIFY(bench.globe().pixelOf(0));
        QTest::keyClick(&bench.find("time.slider"), Qt::Key_End);
        // Half of 2π √(a³/GM).
        CW_COMPARE_NEAR(bench.globe().moment().time, 2900.6, 0.1);
        QCOMPARE(bench.find<QLabel>("time.readout").text(), "2901 s");
        QVERIFY(!bench.globe().pixelOf(0));
    }

    static void playsOnlyWhileVisible() {
        ConstellationBench bench("");
        auto* play = bench.editor.findChild<QAction*>("play");
        QVERIFY(bench.editor.actions().contains(play));
        bench.click("time.play");
        QTRY_VERIFY(bench.globe().moment().time > 0.005);
        bench.editor.hide();
        QVERIFY(!play->isChecked());
    }

    static void keepsTheLastGoodPicture() {
        ConstellationBench bench("");
        const QPointF before = pixelOf(bench.globe(), 0);
        const QSize size = bench.globe().size();
        bench.document.change(with(bench.scenario(), "platform.inclination=10"), "");
        bench.settle();
        CW_VERIFY_CONTAINS(bench.problem(), "Latitude: is out of reach");
        QTest::qWait(20);
        QVERIFY(bench.find("constellation.problem").isVisible());
        QCOMPARE(bench.globe().size(), size);
        QCOMPARE(pixelOf(bench.globe(), 0), before);
        bench.document.undoStack().undo();
        QTRY_VERIFY(!bench.find("constellation.problem").isVisible());
    }

    static void framesAircraft() {
        for (const char* path : {"platform.path=straight", "platform.path=circle radar.prf=1.2"}) {
            const ConstellationBench bench(path);
            const ui::GlobeView& globe = bench.globe();
            for (const Vec3 point : globe.tracks()->aperturePath) {
                QVERIFY(QRectF(globe.rect()).contains(globe.camera().project(point)));
            }
            QVERIFY(gap(pixelOf(globe, 0), globe.camera().project(ground(45, 10))) > 50);
        }
    }
};

CW_TEST_SUITE(ConstellationViewsTest)
#include "constellation_views_test.moc"
