#include "ui/editors/waveform/waveform_editor.hpp"

#include "core/sar/fields.hpp"
#include "core/sar/kind.hpp"
#include "core/scenario/keys.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/sample_files.hpp"
#include "tests/support/sar_runs.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"
#include "tests/ui/editors/importing.hpp"
#include "tests/ui/input.hpp"
#include "ui/edit/document.hpp"
#include "ui/plot/plot_view.hpp"
#include "ui/view/figure_table.hpp"
#include "ui/view/image_view.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QTimer>

using namespace cw;
using namespace cw::test;
using namespace cw::ui;

namespace {

/// The editor at the size that a small screen leaves it.
struct Bench {
    explicit Bench(const std::string& assignments)
        : document({&sar::kind(), smallSar(assignments)}), editor(document) {
        // Qt makes a window anew for its first OpenGL widget, and it would lose the keyboard.
        (new ImageView(&editor))->hide();
        editor.resize(480, 520);
        activate(editor);
        settle();
    }

    void settle() const {
        QVERIFY(QTest::qWaitFor([this] { return !editor.isBusy(); }, 20'000));
    }

    void press(Qt::Key key) {
        editor.setFocus();
        QTest::keyClick(editor.focusWidget(), key);
        settle();
    }

    void type(const char* field, const char* text) const {
        auto& input = find<QLineEdit>(field);
        input.setFocus();
        input.selectAll();
        QTest::keyClicks(&input, text);
        QTest::keyClick(&input, Qt::Key_Return);
        settle();
    }

    template <class T>
    T& find(const char* name) const {
        for (T* child : editor.findChildren<T*>(name)) {
            if (child->isVisible()) {
                return *child;
            }
        }
        qFatal("%s is not shown", name);
    }

    /// The value in the table's row whose label starts so: 1 is measured and 2 theory.
    [[nodiscard]] double figure(const QString& label, int column = 1) const {
        const auto& figures = dynamic_cast<FigureTable&>(find<QTableWidget>("waveformFigures"));
        for (const QStringList& row : figures.table().rows) {
            if (row.front().startsWith(label)) {
                return QString(row.at(column)).replace(u'−', '-').toDouble();
            }
        }
        return NAN;
    }

    Document document;
    WaveformEditor editor;
};

double peakAt(const PlotView& view) {
    const Curve& curve = view.plot().curves.back();
    return curve.x.at(std::ranges::max_element(curve.y) - curve.y.begin());
}

/// Types each answer into the dialog that the next call opens. An empty one cancels it.
void answerRate(const QStringList& answers) {
    QTimer::singleShot(0, [answers] {
        QWidget* dialog = QApplication::activeModalWidget();
        auto* input = dialog->findChild<QLineEdit*>("rate");
        for (const QString& answer : answers) {
            input->clear();
            QTest::keyClicks(input, answer);
            QTest::keyClick(input, answer.isEmpty() ? Qt::Key_Escape : Qt::Key_Return);
        }
    });
}

} // namespace

class WaveformEditorTest : public QObject {
    Q_OBJECT

private slots:
    static void init() { CW_REQUIRE_DISPLAY(); }

    static void figuresFollowEditsAndUndo() {
        Bench bench("image.range_window=none");
        bench.press(Qt::Key_C);
        CW_COMPARE_NEAR(bench.figure("Peak sidelobe", 2), -13.26, 0.01);
        CW_COMPARE_NEAR(bench.figure("−3 dB width"), 8.9, 0.1);
        bench.type("radar.bandwidth", "50 MHz");
        CW_COMPARE_NEAR(bench.figure("−3 dB width"), 17.9, 0.3);
        bench.document.undoStack().undo();
        bench.settle();
        CW_COMPARE_NEAR(bench.figure("−3 dB width"), 8.9, 0.1);

        const auto& plot = bench.find<PlotView>("compressed");
        CW_VERIFY_BELOW(plot.visibleRange().width(), 0.3e-6);
        bench.press(Qt::Key_N);
        QVERIFY(plot.visibleRange().width() > 10e-6);
    }

    static void theChoiceOfTransmitterIsShared() {
        Bench bench("satellite=4 satellite.2.transmits=false satellite.3.waveform=p4");
        const Section& satellites = *findSection(sar::fields().schema, sar::satelliteSection);
        std::size_t selected = 0;
        connect(&bench.document, &Document::selected,
                [&](const Section* /*section*/, std::size_t item) { selected = item; });
        bench.press(Qt::Key_U);
        bench.press(Qt::Key_T);
        QCOMPARE(selected, 2U);
        QCOMPARE(bench.find<QComboBox>("satellite.waveform").currentText(), "p4");
        const Plot& plot = bench.find<PlotView>("spectrum").plot();
        QCOMPARE(plot.curves.size(), 3U);
        QCOMPARE(plot.curves.back().label, "Satellite 3");
        CW_COMPARE_NEAR(plot.curves.back().x.front(), 9.6e9 - 100e6 / 6, 1e5);

        bench.document.select(satellites, 3);
        bench.document.select(satellites, 1);
        QCOMPARE(bench.find<QComboBox>("transmitter").currentText(), "Satellite 4");
        bench.document.change(with(bench.document.scenario(), "satellite=1"), "Remove");
        bench.settle();
        QCOMPARE(bench.find<PlotView>("spectrum").plot().curves.back().label, "Satellite 1");
    }

    static void splitBandsResolveTogether() {
        Bench bench("satellite=3 image.range_window=none");
        bench.press(Qt::Key_C);
        CW_COMPARE_NEAR(bench.figure("−3 dB width", 2), 26.58, 0.05);
        QTest::mouseClick(&bench.find<QCheckBox>("together"), Qt::LeftButton, {}, {8, 8});
        bench.settle();
        CW_COMPARE_NEAR(bench.figure("−3 dB width"), 8.9, 0.1);
        bench.press(Qt::Key_E);
        CW_COMPARE_NEAR(bench.figure("−3 dB width", 2), 26.58, 0.05);
    }

    static void aClickMovesTheCuts() {
        Bench bench("");
        bench.press(Qt::Key_A);
        auto& surface = bench.find<ImageView>("ambiguity");
        QTest::mouseClick(&surface, Qt::LeftButton, {},
                          surface.viewport().toPixel({2e-6, 50e6}).toPoint());
        bench.settle();
        // An up-chirp's ridge falls by 100 MHz in 5 µs.
        CW_COMPARE_NEAR(peakAt(bench.find<PlotView>("delayCut")), -2.5e-6, 0.15e-6);
        CW_COMPARE_NEAR(peakAt(bench.find<PlotView>("dopplerCut")), -40e6, 2e6);
        bench.press(Qt::Key_O);
        QCOMPARE(peakAt(bench.find<PlotView>("delayCut")), 0);
        bench.press(Qt::Key_N);
        CW_COMPARE_NEAR(surface.raster()->info().x.values.last(), 12 / 100e6, 5e-9);
    }

    static void aCellOfTheMatrixPicksThePair() {
        Bench bench("satellite=3 radar.bands=shared satellite.2.waveform=down-chirp");
        bench.press(Qt::Key_X);
        auto& matrix = bench.find<QTableWidget>("isolationMatrix");
        CW_COMPARE_NEAR(matrix.item(0, 1)->text().toDouble(), toDecibels(1000 / 1.8), 0.7);
        CW_COMPARE_NEAR(bench.figure("Peak isolation"), matrix.item(0, 1)->text().toDouble(), 0.06);
        QCOMPARE(matrix.item(1, 0)->text(), "0.0");
        QTest::mouseClick(matrix.viewport(), Qt::LeftButton, {},
                          matrix.visualItemRect(matrix.item(0, 2)).center());
        bench.settle();
        QCOMPARE(bench.figure("Peak isolation"), 0);
        QCOMPARE(bench.find<PlotView>("crossCorrelation").plot().curves.back().label,
                 "Satellite 3");

        bench.document.change(with(bench.document.scenario(), "radar.bands=split"), "Split");
        bench.settle();
        QCOMPARE(matrix.item(0, 2)->text(), "∞");
        QVERIFY(bench.find<PlotView>("crossCorrelation").plot().curves.empty());
    }

    static void importAsksForAMissingRate() {
        const Scratch scratch;
        writeVector(scratch / "a.npy", chirpSamples(80e6, 2e-6, 200e6));
        Bench bench("");
        answerRate({""});
        QVERIFY(importInto(bench.editor, scratch / "a.npy"));
        QCOMPARE(bench.document.undoStack().count(), 0);
        answerRate({"fast", "auto", "200 MHz"});
        QVERIFY(importInto(bench.editor, scratch / "a.npy"));
        QCOMPARE(bench.document.undoStack().count(), 1);
        QCOMPARE(bench.find<QLineEdit>("satellite.waveform_rate").text(), "200 MHz");
        activate(bench.editor);
        bench.press(Qt::Key_U);
        CW_COMPARE_NEAR(bench.figure("Length"), 2, 1e-3);

        bench.type("satellite.waveform_rate", "2 GHz");
        CW_VERIFY_CONTAINS(bench.find<QLabel>("waveformProblem").text(), "Satellite 1 › File");
        bench.type("satellite.waveform_rate", "100 MHz");
        CW_COMPARE_NEAR(bench.figure("Length"), 4, 1e-3);
    }

    static void theButtonImportsForTheChosenTransmitter() {
        const Scratch scratch;
        const auto file =
            writeSigmf(scratch / "a", R"("core:datatype": "cf32_le", "core:sample_rate": 1e8)",
                       bytesOf(chirpSamples(-40e6, 3e-6, 1e8)));
        Bench bench("satellite=2");
        bench.press(Qt::Key_T);
        QTimer::singleShot(0, [&] {
            auto* name = QApplication::activeModalWidget()->findChild<QLineEdit*>("fileNameEdit");
            name->setText(file.c_str());
            QTest::keyClick(name, Qt::Key_Return);
        });
        QTest::mouseClick(&bench.find<QAbstractButton>("importSamples"), Qt::LeftButton);
        const sar::SatelliteFields& f = sar::fields().satellite;
        QTRY_COMPARE(bench.document.scenario().word(f.waveformFile, 1), file.string());
        QCOMPARE(bench.document.scenario().word(f.waveform, 0), "up-chirp");
    }

    static void exportedSamplesImportAgain() {
        const Scratch scratch;
        Bench bench("satellite.waveform=barker image.range_window=none");
        bench.find<PlotView>("samples").drawing()->writeNumbers(scratch / "barker.csv");
        bench.press(Qt::Key_C);
        const double before = bench.figure("Peak sidelobe");
        QVERIFY(importInto(bench.editor, scratch / "barker.csv"));
        bench.settle();
        QCOMPARE(bench.find<QComboBox>("satellite.waveform").currentText(), "file");
        CW_COMPARE_NEAR(bench.figure("Peak sidelobe"), before, 0.05);

        writeFile(scratch / "orbit.csv", "time,x,y,z,vx,vy,vz\n0,1,2,3,4,5,6\n");
        QVERIFY(!importInto(bench.editor, scratch / "orbit.csv"));
        writeFile(scratch / "bad.csv", "I,Q\n1,0\n1,oops\n");
        CW_VERIFY_CONTAINS(refusal([&] { importInto(bench.editor, scratch / "bad.csv"); }),
                           "bad.csv:3");
        QCOMPARE(bench.document.undoStack().count(), 1);
    }

    static void onlyTheNewestEditIsShownAndNoneWhileHidden() {
        Bench bench("satellite=2 radar.bands=shared");
        bench.press(Qt::Key_G);
        const auto& surface = bench.find<ImageView>("spectrogram");
        const auto shown = surface.raster();
        bench.document.change(with(bench.document.scenario(), "radar.prf=600"), "Other");
        bench.settle();
        QCOMPARE(surface.raster(), shown);
        bench.editor.hide();
        bench.document.change(with(bench.document.scenario(), "radar.pulse_length=9us"), "Hidden");
        QVERIFY(!bench.editor.isBusy());
        bench.editor.show();
        for (const char* length : {"300us", "1us", "200us", "20us"}) {
            bench.document.change(
                with(bench.document.scenario(), std::string("radar.pulse_length=") + length),
                "Edit");
            QTest::qWait(2);
        }
        bench.settle();
        CW_COMPARE_NEAR(surface.raster()->info().x.values.last(), 10.5e-6, 0.3e-6);
    }
};

CW_TEST_SUITE(WaveformEditorTest)
#include "waveform_editor_test.moc"
