#include "ui/editors/timing/timing_diagram.hpp"

#include "core/io/atomic_file.hpp"
#include "core/sar/fields.hpp"
#include "core/sar/model/timing.hpp"
#include "tests/support/orbits.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/sar_runs.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"
#include "tests/ui/plot/plots.hpp"
#include "ui/edit/document.hpp"
#include "ui/plot/plot_view.hpp"
#include "ui/run/worker.hpp"

#include <QLabel>

using namespace cw;
using namespace cw::ui;
using namespace cw::test;

namespace {

void settle() {
    QTRY_VERIFY(!Worker::anyBusy());
    QApplication::processEvents();
}

struct Bench {
    explicit Bench(const Scenario& scenario) : document(studyOf(scenario, {"example:point"})) {
        diagram.resize(480, 520);
        diagram.show();
        settle();
    }

    [[nodiscard]] double prf() const {
        return document.scenario().quantity(sar::fields().radar.prf);
    }
    [[nodiscard]] double look() const {
        return document.scenario().quantity(sar::fields().platform.lookAngle);
    }
    [[nodiscard]] QPoint at(double angle, double rate) const {
        return view.toPixel({angle, rate}).toPoint();
    }
    [[nodiscard]] QString verdict() const {
        return diagram.findChild<QLabel*>("timingVerdict")->text();
    }

    Document document;
    TimingDiagram diagram{document};
    PlotView& view = *diagram.findChild<PlotView*>();
};

} // namespace

class TimingDiagramTest : public QObject {
    Q_OBJECT

private slots:
    static void aClickOrADragIsOneStep() {
        const Scenario scenario = smallSar("radar.prf=3500 platform.look_angle=35");
        Bench bench(scenario);
        const QRectF range = bench.view.visibleRange();
        QTest::mouseClick(&bench.view, Qt::LeftButton, {}, bench.at(30, 3000));
        CW_COMPARE_NEAR(bench.prf(), 3000, 5);
        CW_COMPARE_NEAR(bench.look(), 30, 0.05);
        dragAcross(bench.view, bench.at(30, 3000), bench.at(40, 4000));
        settle();
        CW_COMPARE_NEAR(bench.prf(), 4000, 5);
        CW_COMPARE_NEAR(bench.look(), 40, 0.05);
        QCOMPARE(bench.view.plot().curves.back().y.front(), bench.prf());
        QCOMPARE(bench.view.visibleRange(), range);
        QCOMPARE(bench.document.undoStack().count(), 2);
        bench.document.undoStack().setIndex(0);
        QVERIFY(bench.document.scenario() == scenario);
    }

    static void anImportedOrbitTakesOnlyThePulseRate() {
        const Scratch scratch;
        writeFile(scratch / "a.tle", sampleTle);
        Bench bench(smallSar("platform.path=imported orbit.name=RADAR-A orbit.file=" +
                             (scratch / "a.tle").string()));
        const double look = bench.look();
        const QPointF place = bench.view.visibleRange().center() + QPointF(3, 200);
        QTest::mouseClick(&bench.view, Qt::LeftButton, {}, bench.at(place.x(), place.y()));
        CW_COMPARE_NEAR(bench.prf(), place.y(), 5);
        QCOMPARE(bench.look(), look);
    }

    static void followsEditsWhileItIsVisible() {
        Bench bench(smallSar());
        const sar::Timing timing = sar::timingOf(smallSar());
        const double blind = 40 / timing.delayAt(timing.look);
        bench.diagram.hide();
        bench.document.change(smallSar("radar.prf=" + std::to_string(blind)), "Edit");
        settle();
        CW_VERIFY_CONTAINS(bench.verdict(), "centre is clear");
        bench.diagram.show();
        settle();
        CW_VERIFY_CONTAINS(bench.verdict(), "meets a transmit pulse");
        QVERIFY(bench.view.visibleRange().contains(bench.look(), blind));
        bench.document.change(smallSar("platform.look_angle=80"), "Edit");
        settle();
        CW_VERIFY_CONTAINS(bench.verdict(), "misses the Earth");
    }
};

CW_TEST_SUITE(TimingDiagramTest)
#include "timing_diagram_test.moc"
