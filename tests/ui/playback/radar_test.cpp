#include "core/io/npy.hpp"
#include "tests/support/suite.hpp"
#include "tests/ui/window/playback_storm.hpp"
#include "ui/plot/plot_view.hpp"

using namespace cw;
using namespace cw::test;

namespace {

ui::Study radarStudy(const Folder& folder) {
    writeFile(folder.pathOf("radar.toml"), std::string(smallRadar));
    return ui::openStudy({folder.pathOf("radar.toml")});
}

/// A beat at an eighth of the sample rate, over noise.
void writeChirps(const std::string& file, const std::vector<std::size_t>& shape) {
    std::mt19937 random(1);
    std::normal_distribution<float> noise;
    std::vector<Complex> samples(std::size_t{32} * 64);
    for (std::size_t i = 0; i < samples.size(); ++i) {
        samples[i] = Complex(noise(random), noise(random)) +
                     std::polar(1.0F, static_cast<float>(45 * degree * static_cast<double>(i % 8)));
    }
    NpyWriter<Complex> array(file, shape);
    array.write(samples);
    array.commit();
}

} // namespace

/// Plays the radar kind, on CUDA where there is a device.
class RadarTest : public QObject {
    Q_OBJECT

private slots:
    static void initTestCase() { CW_REQUIRE_DISPLAY(); }

    static void framesReachTheScreenByTheBestPath() {
        const Folder folder;
        User user(radarStudy(folder));
        assign(user.window.document(), "radar.frame_period=1 s");
        for (const int frame : {2, 9}) {
            stepTo(user, frame);
            CW_COMPARE_NEAR(peakPlace(user), 3000 + 40 * frame, 50);
            ui::ImageView& view = user.view();
            const Survey peak = view.raster()->survey();
            const RasterInfo& info = view.raster()->info();
            const QPointF pixel =
                view.viewport().toPixel({info.x.values.at(peak.x), info.y.values.at(peak.y)});
            user.find<QAction>("showDetections").trigger();
            const int index = view.stretch().colourIndex(static_cast<float>(std::sqrt(peak.power)));
            CW_COMPARE_NEAR(
                qGreen(view.grab().toImage().pixel((pixel * view.devicePixelRatioF()).toPoint())),
                qGreen(view.colours().pixel(index, 0)), 3);
            const Plot& cut = user.find<ui::PlotView>("cutAlongX").plot();
            CW_COMPARE_NEAR(cut.curves.at(0).y.at(peak.x), toDecibels(peak.power), 0.01);
            QVERIFY(cut.curves.at(1).y.at(peak.x) < toDecibels(peak.power));
        }
        // Interop also needs the display to be on that device, and says so if it is not.
        QTRY_COMPARE(user.reads("display").contains("host memory"),
                     user.reads("backend").startsWith("CPU"));
    }

    static void aVectorCanBeOpenedAsARecording() {
        const Folder folder;
        writeChirps(folder.pathOf("stream.npy"), {2048});
        User user(folder.study());
        user.pressAnswering(QKeySequence("Ctrl+Shift+O"), {folder.filePath("stream.npy")});
        QTRY_COMPARE(user.scenario().schema().kind, "radar");
    }

    static void aDroppedRecordingAsksForEachValueThatItLacks() {
        const Folder folder;
        writeChirps(folder.pathOf("chirps.npy"), {32, 64});
        User user(folder.study());
        user.drop(folder.filePath("chirps.npy"));
        QTRY_VERIFY(QApplication::focusWidget()->objectName().startsWith("input."));
        for (const auto& [key, value] : {std::pair("input.rate", "2 MHz"),
                                         {"input.prf", "10 kHz"},
                                         {"input.carrier", "77 GHz"}}) {
            QVERIFY(user.waitUntilIdle());
            QVERIFY(user.reads("banner").contains("the carrier"));
            user.enter(key, value);
        }
        assign(user.window.document(), "input.slope=1e13");
        QVERIFY(user.waitUntilIdle());
        QCOMPARE(user.reads("banner"), "");
        CW_COMPARE_NEAR(peakPlace(user), 2e6 / 8 * speedOfLight / 2e13, 0.3);
        QVERIFY(user.find("cuts").isVisible() && !user.find("transport").isVisible());
    }
};

CW_TEST_SUITE(RadarTest)
#include "radar_test.moc"
