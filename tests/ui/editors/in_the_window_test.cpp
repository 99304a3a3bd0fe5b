#include "core/sar/fields.hpp"
#include "tests/support/orbits.hpp"
#include "tests/support/refusal.hpp"
#include "tests/support/sample_files.hpp"
#include "tests/support/suite.hpp"
#include "tests/ui/window/point_study.hpp"
#include "tests/ui/window/user.hpp"
#include "ui/editors/constellation/flight_view.hpp"
#include "ui/editors/scene/scene_view.hpp"
#include "ui/window/file_commands.hpp"

#include <QSlider>
#include <QTabBar>

using namespace cw;
using namespace cw::test;
using sar::fields;

namespace {

struct Engineer : User {
    explicit Engineer(const Folder& folder, const std::string& preamble = {})
        : User(folder.study(preamble)) {
        QVERIFY(waitUntilIdle());
    }

    void clickTab(int index) const {
        QTabBar* bar = find<QTabWidget>("editors").tabBar();
        QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(index).center());
        QApplication::processEvents();
    }

    [[nodiscard]] QString tab() const {
        const auto& tabs = find<QTabWidget>("editors");
        return tabs.tabText(tabs.currentIndex());
    }

    [[nodiscard]] int steps() { return window.document().undoStack().index(); }

    /// The finished image.
    [[nodiscard]] std::vector<Complex> image() {
        return waitUntilIdle() ? view().raster()->values() : std::vector<Complex>();
    }

    [[nodiscard]] double levelAt(QPointF place) {
        return waitUntilIdle() ? powerOf(ui::valueAt(*view().raster(), place).value_or(NAN)) : NAN;
    }

    [[nodiscard]] ui::scene::SceneView& scene() const {
        auto& canvas = find<ui::scene::SceneView>();
        std::ignore = QTest::qWaitFor([&] { return !canvas.isBusy(); });
        return canvas;
    }
};

/// The energy of the difference, over that of the first.
double change(const std::vector<Complex>& before, const std::vector<Complex>& after) {
    double difference = 0;
    double energy = 0;
    for (std::size_t i = 0; i < before.size(); ++i) {
        difference += powerOf(before[i] - after.at(i));
        energy += powerOf(before[i]);
    }
    return difference / energy;
}

std::string oneSet() {
    return QString(sampleTle).section('\n', 0, 2).toStdString();
}

void writeSamples(const Folder& folder) {
    writeFile(folder.pathOf("set.txt"), oneSet());
    writeFile(folder.pathOf("set.tle"), oneSet());
    writeFile(folder.pathOf("states.csv"), "t,x_km,y_km,z_km\n" + stateRows(sampleOrbit(), 20, 10));
    const auto pulse = chirpSamples(60e6, 1e-6, 1e8);
    std::string table = "I,Q\n";
    for (const Complex sample : pulse) {
        table += fmt::format("{},{}\n", sample.real(), sample.imag());
    }
    writeFile(folder.pathOf("pulse.csv"), table);
    writeFile(folder.pathOf("pulse.txt"), table);
    writeVector(folder.pathOf("pulse.npy"), pulse);
    writeSigmf(folder.pathOf("pulse"), R"("core:datatype": "cf32_le", "core:sample_rate": 1e8)",
               bytesOf(pulse));
    QImage picture(16, 16, QImage::Format_Grayscale8);
    picture.fill(200);
    QVERIFY(picture.save(folder.filePath("field.png")));
}

} // namespace

class EditorsInTheWindowTest : public QObject {
    Q_OBJECT

private slots:
    static void aSatelliteDragChangesTheImageInOneStep_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<Qt::Key>("key");
        QTest::newRow("globe") << "globe" << Qt::Key_G;
        QTest::newRow("close-up") << "formation" << Qt::Key_C;
    }

    static void aSatelliteDragChangesTheImageInOneStep() {
        QFETCH(const QString, name);
        QFETCH(const Qt::Key, key);
        const Folder folder;
        Engineer user(folder, "satellite = [{}, {}]\n");
        const std::vector<Complex> before = user.image();
        user.clickTab(0);
        User::press(key);
        auto& view = dynamic_cast<ui::FlightView&>(user.find(name));
        QTRY_VERIFY(view.isVisible() && view.tracks() != nullptr);
        const QPointF from = view.pixelOf(0).value_or(QPointF());
        dragAcross(view, from, from + QPointF(-4, -6) * (name == "globe" ? 1 : 6));
        QCOMPARE(user.steps(), 1);
        CW_VERIFY_BELOW(1e-4, change(before, user.image()));
        User::press(QKeySequence::Undo);
        CW_VERIFY_BELOW(change(before, user.image()), 1e-8);
    }

    static void aBrushDragChangesTheImageInOneStep() {
        const Folder folder;
        Engineer user(folder);
        const std::vector<Complex> before = user.image();
        user.clickTab(2);
        User::press(Qt::Key_D);
        const ui::Viewport map = user.scene().viewport();
        dragAcross(user.scene(), map.toPixel({-40, -30}), map.toPixel({-40, 30}));
        QCOMPARE(user.steps(), 1);
        QCOMPARE(user.scenario().items(sar::strokeSection), 1U);
        CW_VERIFY_BELOW(1e-3, change(before, user.image()));
        User::press(QKeySequence::Undo);
        CW_VERIFY_BELOW(change(before, user.image()), 1e-8);
    }

    static void aMoverIsSeenWhereTheEditorSays() {
        const Folder folder;
        Engineer user(folder);
        const double peak = user.levelAt({12, -8});
        Scenario next = user.scenario();
        next.set(fields().point.velocityX, -0.7, 0);
        user.window.document().change(next, "Change");
        user.clickTab(2);
        const QPointF seen = user.scene().survey().apparent.at(0);
        CW_VERIFY_BELOW(35, std::abs(seen.y() + 8));
        CW_COMPARE_NEAR(user.levelAt(seen) / peak, 1, 0.1);
        CW_VERIFY_BELOW(user.levelAt({12, -8}), 0.05 * peak);
    }

    static void eachTypeOfFileGoesToItsEditor_data() {
        QTest::addColumn<QString>("name");
        QTest::addColumn<QString>("tab");
        QTest::addColumn<QString>("key");
        for (const char* name : {"set.txt", "set.tle", "states.csv"}) {
            QTest::newRow(name) << name << "Constellation" << "orbit.file";
        }
        for (const char* name : {"pulse.csv", "pulse.txt", "pulse.npy", "pulse.sigmf-meta"}) {
            QTest::newRow(name) << name << "Waveform" << "satellite.waveform_file";
        }
        QTest::newRow("picture") << "field.png" << "Scene" << "scene.picture";
    }

    static void eachTypeOfFileGoesToItsEditor() {
        QFETCH(const QString, name);
        QFETCH(const QString, tab);
        QFETCH(const QString, key);
        const Folder folder;
        Engineer user(folder);
        writeSamples(folder);
        const Scenario before = user.scenario();
        user.clickTab(tab == "Scene" ? 0 : 2);
        QTimer typist;
        connect(&typist, &QTimer::timeout, &typist, [] {
            if (QWidget* dialog = QApplication::activeModalWidget()) {
                if (auto* rate = dialog->findChild<QLineEdit*>("rate")) {
                    QTest::keyClicks(rate, "100 MHz");
                }
                QTest::keyClick(dialog, Qt::Key_Return);
            }
        });
        typist.start(10);
        user.drop(folder.filePath(name));
        QTRY_COMPARE(user.steps(), 1);
        QCOMPARE(user.tab(), tab);
        QCOMPARE(user.scenario().word(*findField(before.schema(), key.toStdString())),
                 folder.pathOf(name));
        activate(user.window);
        User::press(QKeySequence::Undo);
        QVERIFY(user.scenario() == before);
    }

    static void aBadFileIsNamedAndNoneIsImported() {
        const Folder folder;
        Engineer user(folder);
        writeSamples(folder);
        writeFile(folder.pathOf("bad.csv"), "I,Q\n1,0\n1,oops\n");
        const QString said = user.answering({QMessageBox::Ok}, [&] {
            user.find<ui::FileCommands>().take(
                {folder.pathOf("field.png"), folder.pathOf("bad.csv")});
        });
        CW_VERIFY_CONTAINS(said, "bad.csv:3");
        QCOMPARE(user.steps(), 0);
    }

    static void anEditMadeWhileAFileIsReadIsKept() {
        const Folder folder;
        Engineer user(folder);
        writeSamples(folder);
        user.find<ui::FileCommands>().take({folder.pathOf("set.tle"), folder.pathOf("field.png")});
        QCOMPARE(user.steps(), 0);
        assign(user.window.document(), "radar.carrier=3 GHz");
        QTRY_COMPARE(user.steps(), 3);
        QCOMPARE(carrierOf(user.scenario()), "3 GHz");
    }

    static void theSceneEditorNamesAProblemAsTheWindowDoes() {
        const Folder folder;
        Engineer user(folder);
        user.enter("radar.pulse_length", "1 ms");
        QVERIFY(user.waitUntilIdle());
        const QString banner = user.reads("banner");
        CW_VERIFY_CONTAINS(banner, "Pulse length");
        user.clickTab(2);
        QTRY_COMPARE(user.reads("scene.problem"), banner);
    }

    static void spacePlaysFromAnyEditorAndStops() {
        const Folder folder;
        Engineer user(folder);
        user.clickTab(2);
        User::press(Qt::Key_Space);
        QCOMPARE(user.tab(), "Constellation");
        const auto& globe = dynamic_cast<ui::FlightView&>(user.find("globe"));
        QTRY_VERIFY(globe.moment().time != 0);
        User::press(Qt::Key_Space);
        const int stopped = user.find<QSlider>("time.slider").value();
        QTest::qWait(60);
        QCOMPARE(user.find<QSlider>("time.slider").value(), stopped);
        QCOMPARE(user.steps(), 0);
    }
};

CW_TEST_SUITE(EditorsInTheWindowTest)
#include "in_the_window_test.moc"
