#include "ui/sweep/sweep_pane.hpp"

#include "core/io/atomic_file.hpp"
#include "core/io/csv.hpp"
#include "core/sar/kind.hpp"
#include "core/sweep/dataset.hpp"
#include "tests/support/radar_runs.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"
#include "tests/ui/input.hpp"
#include "ui/edit/document.hpp"
#include "ui/plot/plot_view.hpp"

#include <QComboBox>
#include <QCompleter>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListWidget>
#include <QToolButton>

using namespace cw;
using namespace cw::test;

namespace {

struct Bench {
    explicit Bench(std::string_view more = {})
        : Bench(sar::kind(),
                with(smallSar("radar.pulses=64 radar.pulse_length=1us radar.bands=split "
                              "effects.thermal_noise=true scene.point.1.rcs=1e7 "
                              "image.width=48 image.height=48"),
                     more)) {}

    Bench(const Kind& kind, const Scenario& scenario)
        : document({&kind, scenario}), pane(document, {}) {
        QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
        QObject::connect(&pane, &ui::SweepPane::pointOffered,
                         [this](const ui::Outcome& outcome) { offered.push_back(outcome); });
        pane.resize(1300, 220);
        activate(pane);
    }

    template <class T = QWidget>
    [[nodiscard]] T& find(const QString& name) const {
        auto* found = pane.findChild<T*>(name);
        if (found == nullptr) {
            throw std::runtime_error("the pane has no " + name.toStdString());
        }
        return *found;
    }

    [[nodiscard]] QString reads(const QString& name) const {
        return find(name).isVisible() ? find<QLabel>(name).text() : QString();
    }

    [[nodiscard]] const Plot& plot() const { return find<ui::PlotView>("sweepPlot").plot(); }
    [[nodiscard]] std::ptrdiff_t plotted() const {
        return plot().curves.empty() ? 0 : std::ranges::count_if(plot().curves[0].y, [](double y) {
            return !std::isnan(y);
        });
    }

    void click(const QString& name) const { QTest::mouseClick(&find(name), Qt::LeftButton); }

    void type(const QString& name, const QString& text) const {
        find(name).setFocus();
        QTest::keySequence(&find(name), QKeySequence::SelectAll);
        QTest::keyClicks(&find(name), text);
    }

    void search(const QString& name, const QString& words) {
        type(name, words);
        const QAbstractItemView& popup = *find<QComboBox>(name).completer()->popup();
        QTRY_VERIFY(popup.isVisible());
        QTest::mouseClick(popup.viewport(), Qt::LeftButton, {},
                          popup.visualRect(popup.model()->index(0, 0)).center());
        activate(pane);
    }

    void clickThumbnail(int point) const {
        auto& strip = find<QListWidget>("sweepPoints");
        strip.scrollToItem(strip.item(point));
        QTest::mouseClick(strip.viewport(), Qt::LeftButton, {},
                          strip.visualItemRect(strip.item(point)).center());
    }

    [[nodiscard]] bool run() const {
        click("sweepStartButton");
        return pane.isRunning() && QTest::qWaitFor([this] { return !pane.isRunning(); }, 120'000);
    }

    void exportTo(const QKeySequence& keys, const std::filesystem::path& file) {
        QTimer poll;
        QObject::connect(&poll, &QTimer::timeout, [&] {
            if (auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget())) {
                auto* name = dialog->findChild<QLineEdit*>("fileNameEdit");
                name->setText(file.c_str());
                QTest::keyClick(name, Qt::Key_Return);
            }
        });
        poll.start(10);
        QTest::keySequence(&pane, keys);
        QTRY_COMPARE_WITH_TIMEOUT(reads("sweepState"), QString("Wrote ") + file.filename().c_str(),
                                  60'000);
        activate(pane);
    }

    ui::Document document;
    ui::SweepPane pane;
    std::vector<ui::Outcome> offered;
};

} // namespace

class SweepPaneTest : public QObject {
    Q_OBJECT

private slots:
    static void oneClickPlotsARadarsDetectionCurve() {
        const Bench bench(radar::kind(), smallRadar("radar.frames=100 target.1.range=11km"));
        QCOMPARE(bench.find<QComboBox>("sweepField1").currentText(), "Target 1: SNR");
        QVERIFY(bench.run());
        QCOMPARE(bench.plot().y.label, "Detection probability");
        const std::vector<Curve>& curves = bench.plot().curves;
        QCOMPARE(curves.at(1).style, Curve::Style::dashed);
        for (const Curve& curve : curves) {
            QVERIFY(curve.y.front() < 0.05 && curve.y.back() > 0.95);
        }
    }

    static void oneClickPlotsWhatSatellitesGain() {
        Bench bench("image.width=192 image.height=192 scene.point.1.rcs=1e5");
        QCOMPARE(bench.find<QLineEdit>("sweepValues1").text(), "1, 2, 3");
        QVERIFY(bench.run());
        QCOMPARE(QString::fromStdString(bench.plot().title), "Point 1: Signal-to-noise ratio");
        QCOMPARE(bench.plot().curves.at(0).x, (std::vector<double>{1, 2, 3}));
        // N transmitters send N times the power, and N receivers each gather it.
        const std::vector<double> predicted = bench.plot().curves.at(1).y;
        CW_COMPARE_NEAR(predicted[2] - predicted[0], 10 * std::log10(9.0), 0.5);

        const auto& plot = bench.find<ui::PlotView>("sweepPlot");
        QTest::mouseClick(bench.pane.windowHandle(), Qt::LeftButton, {},
                          plot.mapTo(&bench.pane, plot.toPixel({2, predicted[1]}).toPoint()));
        QCOMPARE(bench.offered.size(), 1U);
        QCOMPARE(bench.offered[0].scenario.items("satellite"), 2U);
    }

    static void appliesAPointAndKnowsWhenItIsStale() {
        Bench bench("satellite=3");
        const Scenario before = bench.document.scenario();
        bench.search("sweepField1", "2: phase off");
        QCOMPARE(bench.reads("sweepState"), "5 points");
        QVERIFY(bench.run());
        bench.clickThumbnail(1);
        const Scenario expected = with(before, "satellite.2.phase_offset=10");
        QVERIFY(bench.offered.at(0).scenario == expected);
        bench.click("sweepApplyButton");
        QVERIFY(bench.document.scenario() == expected);
        bench.clickThumbnail(2);
        QVERIFY(!bench.reads("sweepWarning").contains("has changed"));
        bench.document.undoStack().undo();
        QVERIFY(bench.document.scenario() == before);
        bench.document.change(with(before, "radar.pulses=32"), "Edit");
        QTRY_COMPARE(bench.reads("sweepWarning"), "The scenario has changed since this sweep.");
    }

    // Points arrive five times a second, so the sweep has to last several times that.
    static void stopsAndResumes() {
        Bench bench;
        bench.search("sweepField1", "seed");
        bench.type("sweepValues1", "1:1000");
        QTest::keyClick(&bench.pane, Qt::Key_F6);
        QTRY_VERIFY_WITH_TIMEOUT(bench.plotted() > 0, 60'000);
        QTest::keyClick(&bench.pane, Qt::Key_F6);
        QVERIFY(!bench.pane.isRunning());
        QCOMPARE(bench.find<QToolButton>("sweepStartButton").text(), "Resume");
        const std::ptrdiff_t before = bench.plotted();
        bench.click("sweepStartButton");
        QVERIFY(bench.plotted() >= before);
        QTRY_VERIFY_WITH_TIMEOUT(!bench.pane.isRunning(), 120'000);
        QCOMPARE(bench.plotted(), 1000);

        // So late a point was not kept, and runs again.
        bench.clickThumbnail(99);
        QTRY_COMPARE_WITH_TIMEOUT(bench.offered.size(), 1U, 60'000);
        QVERIFY(bench.offered[0].scenario == with(bench.document.scenario(), "seed=100"));
        QCOMPARE(bench.offered[0].result.rasters.at(0)->width(), 48U);
    }

    static void startsAfreshOnceAnInputFileHasChanged() {
        const Scratch scratch;
        const std::filesystem::path picture = scratch / "a.pgm";
        writeFile(picture, "P2 2 1 255\n255 100\n");
        Bench bench("scene.pattern=picture scene.size=20 scene.picture=" + picture.string());
        bench.search("sweepField1", "seed");
        bench.type("sweepValues1", "1:1000");
        bench.click("sweepStartButton");
        QTRY_VERIFY_WITH_TIMEOUT(bench.plotted() > 0, 60'000);
        bench.click("sweepStartButton");
        QCOMPARE(bench.find<QToolButton>("sweepStartButton").text(), "Resume");
        last_write_time(picture, last_write_time(picture) + std::chrono::seconds(1));
        bench.type("sweepValues1", "1:1000");
        CW_VERIFY_CONTAINS(bench.reads("sweepWarning"), "A file that this sweep read has changed");
        bench.click("sweepStartButton");
        QCOMPARE(bench.plotted(), 0);
    }

    static void saysWhatIsWrong() {
        Bench bench;
        bench.type("sweepValues1", "1, 99");
        CW_VERIFY_CONTAINS(bench.reads("sweepProblem"), "Satellite count: cannot be 99");
        QVERIFY(!bench.run());
        bench.search("sweepField1", "look angle");
        bench.type("sweepValues1", "30, 80");
        QCOMPARE(bench.reads("sweepProblem"), "");
        QVERIFY(bench.run());
        QCOMPARE(bench.plotted(), 1);
        CW_VERIFY_CONTAINS(bench.reads("sweepWarning"), "80 deg");
        bench.clickThumbnail(1);
        QVERIFY(bench.offered.empty() && !bench.find("sweepApplyButton").isEnabled());
    }

    static void exportsTwoFields() {
        const Scratch scratch;
        Bench bench;
        bench.search("sweepField2", "range window");
        bench.type("sweepValues2", "none, hann");
        QVERIFY(bench.run());
        bench.exportTo(Qt::CTRL | Qt::SHIFT | Qt::Key_T, scratch / "a.csv");
        const CsvTable table(scratch / "a.csv");
        QCOMPARE(table.numbers(0), (std::vector<double>{1, 1, 2, 2, 3, 3}));
        QCOMPARE(table.text(1, 1), "hann");
        bench.exportTo(Qt::CTRL | Qt::SHIFT | Qt::Key_G, scratch / "a.png");
        QVERIFY(QImage((scratch / "a.png").c_str()).height() > 1500);
        bench.exportTo(Qt::CTRL | Qt::SHIFT | Qt::Key_M, scratch / "a.h5");
        const Description lines = sweep::describeDataset(scratch / "a.h5").value_or(Description());
        QCOMPARE(std::ranges::count(lines, Description::value_type{"Images", "6 x 48 x 48"}), 1);
        QCOMPARE(scratch.entries(), 3);
    }
};

CW_TEST_SUITE(SweepPaneTest)
#include "sweep_pane_test.moc"
