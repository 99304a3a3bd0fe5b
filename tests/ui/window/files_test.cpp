#include "core/io/atomic_file.hpp"
#include "core/run/catalog.hpp"
#include "core/scenario/keys.hpp"
#include "tests/support/suite.hpp"
#include "tests/ui/window/point_study.hpp"
#include "tests/ui/window/user.hpp"
#include "ui/gallery/gallery.hpp"

#include <QComboBox>
#include <QMenu>
#include <QTemporaryDir>

using namespace cw;
using namespace cw::test;

/// Drives the window with the SAR kind, on CUDA where there is a device.
class FilesTest : public QObject {
    Q_OBJECT

private slots:
    static void initTestCase() { CW_REQUIRE_DISPLAY(); }

    static void aPointShowsWhereItWasPutByTheBestPath() {
        const Folder folder;
        User user(folder.study());
        for (const char* carrier : {"9 GHz", "10 GHz"}) {
            user.enter("radar.carrier", carrier);
            QVERIFY(user.waitUntilIdle());
            QCOMPARE(user.reads("banner"), "");
            ui::ImageView& view = user.view();
            const QImage picture = view.grab().toImage();
            const RasterInfo& info = view.raster()->info();
            const std::vector<Complex> values = view.raster()->values();
            for (std::size_t cell = 0; cell < values.size(); ++cell) {
                const QPointF pixel = view.viewport().toPixel(
                    {info.x.values.at(cell % 64), info.y.values.at(cell / 64)});
                CW_COMPARE_NEAR(qGray(picture.pixel((pixel * view.devicePixelRatioF()).toPoint())),
                                view.stretch().colourIndex(values[cell]), 1);
            }
        }
        user.view().setFocus();
        User::press(Qt::Key_P);
        QVERIFY2(user.reads("readout").startsWith("x 12.0 m   y −8.0 m   "),
                 qPrintable(user.reads("readout")));
        const bool onCuda = openBackend(BackendChoice::automatic).backend->name() == "cuda";
        QVERIFY(user.reads("backend").startsWith(onCuda ? "CUDA: " : "CPU: "));
        QTRY_COMPARE(user.reads("display"),
                     onCuda ? "CUDA-GL interop" : "host copy (the image is in host memory)");
    }

    static void keptPairsCanBeChosen() {
        const Folder folder;
        User user(folder.study());
        user.select("Satellites");
        user.click("add");
        user.select("Image");
        user.click("image.keep_pairs");
        QVERIFY(user.waitUntilIdle());
        QVERIFY(user.find("raster").isVisible());
        const std::shared_ptr<const Raster> sum = user.view().raster();
        QTest::keyClick(&user.find("raster"), Qt::Key_Down);
        QTRY_VERIFY(user.view().raster()->info().title != sum->info().title);
    }

    static void savesTypedTextAndReopensIt() {
        const Folder folder;
        User user(folder.study());
        user.type("radar.carrier", "5.405 GHz");
        user.pressAnswering(QKeySequence("Ctrl+Shift+S"), {folder.filePath("C band")});
        QVERIFY(!user.window.isWindowModified());
        QVERIFY(user.window.windowTitle().startsWith("C band"));
        const Scenario saved = user.scenario();

        user.drop(folder.filePath("point.toml"));
        QTRY_COMPARE(user.find<QLineEdit>("radar.carrier").text(), "9.6 GHz");
        user.pressAnswering(QKeySequence::Open, {folder.filePath("C band.toml")});
        QTRY_COMPARE(user.find<QLineEdit>("radar.carrier").text(), "5.405 GHz");
        QVERIFY(user.scenario() == saved);
    }

    static void closingAsksFirst() {
        const Folder folder;
        User user(folder.study());
        user.type("radar.carrier", "3 GHz");
        user.pressAnswering(QKeySequence("Ctrl+Q"), {QMessageBox::Cancel});
        QVERIFY(user.window.isVisible());
        QCOMPARE(carrierOf(openInputs({folder.pathOf("point.toml")})), "9.6 GHz");
        user.pressAnswering(QKeySequence("Ctrl+Q"), {QMessageBox::Save});
        QVERIFY(!user.window.isVisible());
        QCOMPARE(carrierOf(openInputs({folder.pathOf("point.toml")})), "3 GHz");
    }

    static void savingOffersToSpareAFilesComments() {
        const Folder folder;
        User user(folder.study("# From the design review\n"));
        user.enter("radar.carrier", "3 GHz");
        user.pressAnswering(QKeySequence::Save, {QMessageBox::Yes, folder.filePath("copy")});
        QCOMPARE(carrierOf(openInputs({folder.pathOf("point.toml")})), "9.6 GHz");
        QCOMPARE(carrierOf(openInputs({folder.pathOf("copy.toml")})), "3 GHz");
    }

    static void savingOffersToSpareAnotherProgramsChanges() {
        const Folder folder;
        User user(folder.study());
        writeFile(folder.pathOf("point.toml"), "kind = 'sar'\nradar.carrier = 2e9");
        user.enter("radar.carrier", "3 GHz");
        user.pressAnswering(QKeySequence::Save, {QMessageBox::Yes, folder.filePath("copy")});
        QCOMPARE(carrierOf(openInputs({folder.pathOf("point.toml")})), "2 GHz");
        user.enter("radar.carrier", "4 GHz");
        user.pressAnswering(QKeySequence::Save, {});
        QCOMPARE(carrierOf(openInputs({folder.pathOf("copy.toml")})), "4 GHz");
    }

    static void aNameWithADotGetsItsSuffixAndAsksBeforeReplacing() {
        const Folder folder;
        User user(folder.study());
        user.pressAnswering(QKeySequence("Ctrl+Shift+S"), {folder.filePath("at 9.6 GHz")});
        user.enter("radar.carrier", "3 GHz");
        user.pressAnswering(QKeySequence("Ctrl+Shift+S"),
                            {folder.filePath("at 9.6 GHz"), QMessageBox::NoButton});
        QCOMPARE(carrierOf(openInputs({folder.pathOf("at 9.6 GHz.toml")})), "9.6 GHz");
    }

    static void commentsAreSeenInAFileWhoseNameIsNotUtf8() {
        const Folder folder;
        const std::string file = folder.pathOf("caf") + "\xe9.toml";
        writeFile(file, "kind = \"sar\" # Keep this");
        QVERIFY(ui::Document(ui::openStudy({file})).fileHasComments());
        std::filesystem::remove(file); // Qt cannot name it to remove it
    }

    static void aBadFileIsNamedAndLosesNothing() {
        const Folder folder;
        User user(folder.study());
        user.enter("radar.carrier", "3 GHz");
        writeFile(folder.pathOf("bad.toml"), "kind = \"sar\"\n[radar]\ncarier = 1\n");
        const QString said = user.answering({QMessageBox::Discard, QMessageBox::Ok},
                                            [&] { user.drop(folder.filePath("bad.toml")); });
        QVERIFY2(said.contains("bad.toml:3"), qPrintable(said));
        QCOMPARE(carrierOf(user.scenario()), "3 GHz");
        QVERIFY(user.window.isWindowModified());
    }

    static void editsMadeWhileAFileOpensAreNotLostUnasked() {
        const Folder folder;
        User user(folder.study());
        user.answering({QMessageBox::Cancel}, [&] {
            user.find<QMenu>("examples").actions().last()->trigger();
            assign(user.window.document(), "radar.carrier=3 GHz");
        });
        QVERIFY(user.waitUntilIdle());
        QCOMPARE(carrierOf(user.scenario()), "3 GHz");
    }

    static void anErrorAfterAnEditDoesNotBlameTheFile() {
        const Folder folder;
        User user(folder.study());
        user.enter("radar.pulse_length", "1 ms");
        QVERIFY(user.waitUntilIdle());
        QVERIFY2(user.reads("banner").startsWith("Radar › "), qPrintable(user.reads("banner")));
    }

    static void aDroppedPictureGoesToItsEditor() {
        const Folder folder;
        User user(folder.study());
        QImage picture(16, 16, QImage::Format_Grayscale8);
        picture.fill(200);
        QVERIFY(picture.save(folder.filePath("field.png")));
        User::press(QKeySequence("Ctrl+L"));
        user.drop(folder.filePath("field.png"));
        const auto& tabs = user.find<QTabWidget>("editors");
        QTRY_VERIFY(tabs.isVisible());
        QCOMPARE(tabs.tabText(tabs.currentIndex()), "Scene");
        QCOMPARE(user.scenario().word(*findField(user.scenario().schema(), "scene.picture")),
                 folder.pathOf("field.png"));
        QCOMPARE(user.window.document().undoStack().count(), 1);
    }

    static void theMenuOpensAnExample() {
        const Folder folder;
        User user(folder.study());
        const QList<QAction*> actions = user.find<QMenu>("examples").actions();
        QCOMPARE(static_cast<std::size_t>(actions.size()),
                 1 + ui::shelves().size() + examples().size());
        actions.at(2)->trigger(); // after the gallery and a heading
        QTRY_VERIFY(user.scenario() == openInputs({}));
        QVERIFY(user.window.document().file().empty());
    }

    static void exportsTheFigureAsShownAndTheWindow() {
        const Folder folder;
        User user(folder.study());
        QVERIFY(user.waitUntilIdle());
        user.find<QAction>("resultOnly").trigger();
        QTest::keyClicks(&user.find("palette"), "Inferno");
        user.pressAnswering(QKeySequence("Ctrl+Shift+F"),
                            {QMessageBox::Save, folder.filePath("figure")});
        QVERIFY(user.waitUntilIdle());
        const QImage figure =
            QImage(folder.filePath("figure.png")).convertedTo(QImage::Format_RGB32);
        const std::span pixels(reinterpret_cast<const QRgb*>(figure.constBits()),
                               figure.sizeInBytes() / sizeof(QRgb));
        QVERIFY(std::ranges::count(pixels, ui::paletteColours("Inferno").pixel(255, 0)) > 100);

        user.pressAnswering(QKeySequence("Ctrl+Shift+E"), {folder.filePath("window.png")});
        const QImage window(folder.filePath("window.png"));
        const QPointF peak =
            user.view().mapTo(&user.window, user.view().viewport().toPixel({12, -8}));
        QCOMPARE(window.pixel((peak * user.window.devicePixelRatioF()).toPoint()),
                 ui::paletteColours("Inferno").pixel(255, 0));
    }

    static void anExportedDatasetFocusesAgainAndIsNotOverwritten() {
        const Folder folder;
        User user(folder.study());
        user.pressAnswering(QKeySequence("Ctrl+Shift+D"), {folder.filePath("cube")});
        QVERIFY(user.waitUntilIdle());
        QTRY_COMPARE(user.reads("state"), "Wrote cube.h5");

        user.drop(folder.filePath("cube.h5"));
        QVERIFY(user.waitUntilIdle());
        QVERIFY(user.window.document().file().empty());
        user.select("Recorded data");
        user.enter("input.files", folder.filePath("cube.h5"));
        QVERIFY(!user.find("editors").isVisible());
        user.select("Image");
        user.enter("image.width", "32");
        user.enter("image.height", "32");
        QVERIFY(user.waitUntilIdle());
        const Survey peak = user.view().raster()->survey();
        QCOMPARE(peak.x, 16U + 6);
        QCOMPARE(peak.y, 16U - 4);

        const qint64 size = QFileInfo(folder.filePath("cube.h5")).size();
        const QString said = user.pressAnswering(QKeySequence("Ctrl+Shift+D"),
                                                 {folder.filePath("cube.h5"), QMessageBox::Ok});
        QVERIFY2(said.contains("input"), qPrintable(said));
        QVERIFY(user.waitUntilIdle());
        QCOMPARE(QFileInfo(folder.filePath("cube.h5")).size(), size);
    }
};

CW_TEST_SUITE(FilesTest)
#include "files_test.moc"
