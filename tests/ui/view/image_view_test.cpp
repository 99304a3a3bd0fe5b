#include "tests/support/suite.hpp"
#include "tests/ui/drawn_figure.hpp"
#include "tests/ui/input.hpp"
#include "tests/ui/rasters.hpp"
#include "ui/figure/figure.hpp"
#include "ui/view/image_view.hpp"

#include <QClipboard>
#include <QOpenGLContext>
#include <QThread>

using namespace cw;
using namespace cw::ui;
using namespace cw::test;

namespace {

struct Device {
    enum class Mood { willing, refuses, elsewhere } mood = Mood::willing;
    int links = 0;
    int releasesInContext = 0;
    std::atomic<std::size_t> cellsRead = 0;
    std::size_t cellsReadOnGuiThread = 0;
};

/// One value throughout, on a pretended device whose link fills the texture through OpenGL.
class DeviceRaster final : public Raster {
public:
    DeviceRaster(Device& device, std::size_t side, Complex value)
        : Raster(gridOf(side, side)), device_(device), value_(value) {}

    [[nodiscard]] float peak() const override { return 1; }
    void read(const PixelRect& /*rect*/, std::span<Complex> out) const override {
        device_.cellsRead += out.size();
        if (QThread::currentThread() == qApp->thread()) {
            device_.cellsReadOnGuiThread += out.size();
        }
        std::ranges::fill(out, value_);
    }
    [[nodiscard]] std::unique_ptr<TextureLink> linkTexture(unsigned texture) const override {
        ++device_.links;
        if (device_.mood == Device::Mood::refuses) {
            throw std::runtime_error("another GPU drives the screen");
        }
        return std::make_unique<Link>(device_, texture);
    }

private:
    struct Link final : TextureLink {
        Link(Device& owner, unsigned name) : device(owner), texture(name) {}
        ~Link() override {
            QOpenGLContext* context = QOpenGLContext::currentContext();
            if (context != nullptr && context->functions()->glIsTexture(texture) == GL_TRUE) {
                ++device.releasesInContext;
            }
        }
        bool copyFrom(const Raster& raster) override {
            if (device.mood == Device::Mood::elsewhere) {
                return false;
            }
            const std::vector values(raster.width() * raster.height(),
                                     dynamic_cast<const DeviceRaster&>(raster).value_);
            const auto side = static_cast<int>(raster.width());
            QOpenGLFunctions* gl = QOpenGLContext::currentContext()->functions();
            gl->glBindTexture(GL_TEXTURE_2D, texture);
            gl->glTexSubImage2D(GL_TEXTURE_2D, 0, 0, 0, side, side, GL_RG, GL_FLOAT, values.data());
            return true;
        }

        Device& device;
        unsigned texture;
    };

    Device& device_;
    Complex value_;
};

struct PaintCounter : QObject {
    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
        count += event->type() == QEvent::Paint ? 1 : 0;
        return false;
    }

    int count = 0;
};

struct Screen {
    Screen() {
        QObject::connect(&view, &ImageView::readoutChanged,
                         [this](const QString& text) { readout = text; });
        QObject::connect(&view, &ImageView::uploaded,
                         [this](const DisplayPath& how) { path = how; });
        view.setLook({"Grey", 40});
        view.resize(800, 600);
        activate(view);
    }

    [[nodiscard]] QPointF pixelOf(std::size_t x, std::size_t y) const {
        const RasterInfo& info = view.raster()->info();
        return view.viewport().toPixel({info.x.values.at(x), info.y.values.at(y)});
    }

    [[nodiscard]] QColor colourIn(const QImage& picture, std::size_t x, std::size_t y) const {
        return picture.pixelColor((pixelOf(x, y) * view.devicePixelRatioF()).toPoint());
    }

    void drag(QPointF from, QPointF to) { dragAcross(view, from, to); }

    int greyOf(std::shared_ptr<const Raster> raster) {
        view.setRaster(std::move(raster));
        return colourIn(view.grab().toImage(), 20, 20).red();
    }

    int whitePixels() {
        const double ratio = view.devicePixelRatioF();
        const QRectF frame = view.viewport().frame(view.raster()->info());
        const QImage picture = view.grabFramebuffer()
                                   .copy(QRect((frame.topLeft() * ratio).toPoint() + QPoint(1, 1),
                                               (frame.size() * ratio).toSize() - QSize(2, 2)))
                                   .convertToFormat(QImage::Format_RGB32);
        const auto* pixels = reinterpret_cast<const QRgb*>(picture.constBits());
        return static_cast<int>(
            std::count(pixels, pixels + picture.sizeInBytes() / 4, qRgb(255, 255, 255)));
    }

    QString readout;
    DisplayPath path;
    ImageView view;
};

} // namespace

class ImageViewTest : public QObject {
    Q_OBJECT

private slots:
    static void initTestCase() { CW_REQUIRE_DISPLAY(); }

    static void drawsSignedValuesAndKeepsTheHighest() {
        Screen screen;
        screen.view.setRaster(spectrogram(*rasterOf(4000, 2, [](std::size_t x, std::size_t y) {
            const float background = y == 0 ? -9 : -2;
            return Complex(x == 2001 ? 5 : background);
        })));
        screen.view.setLook({.palette = "Grey", .limits = Interval{-4, 4}});
        const QImage picture = screen.view.grab().toImage();
        QCOMPARE(screen.colourIn(picture, 500, 0).red(), 0);
        CW_COMPARE_NEAR(screen.colourIn(picture, 500, 1).red(), 64, 1);
        const double height =
            screen.view.viewport().area.height() * screen.view.devicePixelRatioF();
        CW_COMPARE_NEAR(screen.whitePixels(), height, 3);
        screen.view.showPeak();
        QVERIFY2(screen.readout.endsWith("5.000 σ"), qPrintable(screen.readout));
    }

    static void drawsTheFiguresColoursInTheFiguresPlaces() {
        Screen screen;
        screen.view.setRaster(staircase());
        QVERIFY(screen.pixelOf(0, 4).y() < screen.pixelOf(0, 0).y());
        for (const QString& palette : paletteNames()) {
            // A range that puts no cell on the edge between two colours.
            screen.view.setLook({palette, 33.3});
            const QImage picture = screen.view.grab().toImage();
            const DrawnFigure figure = drawFigure(*staircase(), screen.view.look());
            for (int cell = 0; cell < 40; ++cell) {
                const QPoint middle(cell % 8 * 125 + 62, -(cell / 8 * 125 + 62));
                QCOMPARE(screen.colourIn(picture, cell % 8, cell / 8),
                         figure.image.pixelColor(figure.frame.bottomLeft() + middle));
            }
        }
    }

    static void zoomedOutEveryPointStaysVisible() {
        Screen screen;
        screen.view.setRaster(rasterOf(2000, 2000, [](std::size_t x, std::size_t y) {
            return x % 101 == 50 && y % 103 == 50 ? 1.0F : 1e-3F;
        }));
        QTRY_VERIFY(!screen.view.isBusy());
        QCOMPARE(screen.whitePixels(), 20 * 19);
    }

    static void showsARasterWiderThanAnyTexture() {
        Screen screen;
        screen.view.setRaster(rasterOf(70000, 9, [](std::size_t x, std::size_t y) {
            return x == 69001 && y == 4 ? 1.0F : 1e-3F;
        }));
        screen.view.showPeak();
        QTRY_VERIFY(!screen.view.isBusy());
        const QImage picture = screen.view.grabFramebuffer();
        QCOMPARE(screen.colourIn(picture, 69001, 4), QColor(Qt::white));
        QCOMPARE(screen.colourIn(picture, 69000, 4), QColor(Qt::black));
        QCOMPARE(screen.colourIn(picture, 69002, 4), QColor(Qt::black));
        QVERIFY(screen.path.reason.contains("reduced"));
    }

    static void aLargeRasterIsReadOffTheGuiThreadAndOnlyWhileShown() {
        Device device{Device::Mood::refuses};
        Screen screen;
        screen.view.hide();
        screen.view.setLook({.limits = Interval{-40, 0}});
        screen.view.setRaster(std::make_shared<DeviceRaster>(device, 1500, 0.101F));
        QVERIFY(!screen.view.isBusy());
        screen.view.show();
        QTRY_VERIFY(device.cellsRead > std::size_t{1500} * 1500 && !screen.view.isBusy());
        QCOMPARE(screen.colourIn(screen.view.grabFramebuffer(), 700, 700).red(), 128);
        CW_VERIFY_BELOW(device.cellsReadOnGuiThread, std::size_t{1500} * 64);
    }

    static void axesWithDifferentUnitsFillTheFrame() {
        Screen screen;
        ImageView& view = screen.view;
        view.setRaster(delayDoppler(*rasterOf(300, 40, [](auto x, auto) { return x + 1; })));
        const QRectF area = view.viewport().area;
        QCOMPARE(view.viewport().frame(view.raster()->info()).toRect(), area.toRect());
        movePointer(view, screen.pixelOf(99, 25));
        QCOMPARE(screen.readout, "Delay 0.990 µs   Doppler 5.0 kHz   40.00 dB");
        view.setLook({.quantity = Quantity::phase});
        QCOMPARE(view.stretch().quantity, Quantity::level);

        view.setTool(Tool::boxZoom);
        screen.drag(screen.pixelOf(10, 5), screen.pixelOf(40, 35));
        CW_VERIFY_BELOW(QLineF(screen.pixelOf(10, 5), area.bottomLeft()).length(), 12);
        CW_VERIFY_BELOW(QLineF(screen.pixelOf(40, 35), area.topRight()).length(), 12);
        view.setTool(Tool::pan);
        screen.drag(area.bottomLeft() + QPointF(9, -9), area.bottomRight());
        QCOMPARE(view.viewport().frame(view.raster()->info()).toRect(), area.toRect());
    }

    static void theInsetMovesTheView() {
        Screen screen;
        ImageView& view = screen.view;
        view.setRaster(rasterOf(200, 200, [](auto x, auto y) { return x == 150 && y == 40; }));
        QVERIFY(!view.inset());
        view.zoomBy(8);
        QVERIFY(view.inset());
        QCOMPARE(screen.whitePixels(), 1);
        const QPointF point(85, 0);
        const QPoint inInset = view.inset().value_or(Viewport()).toPixel(point).toPoint();
        QTest::mouseClick(&view, Qt::LeftButton, {}, inInset);
        CW_VERIFY_BELOW(QLineF(view.viewport().centre, point).length(), 1);
        QVERIFY(!view.marks().point);
    }

    static void aClickFreezesACellAndKeysMoveAndCopyIt() {
        Screen screen;
        ImageView& view = screen.view;
        view.setRaster(staircase());
        QTest::mouseClick(&view, Qt::LeftButton, {}, screen.pixelOf(3, 2).toPoint() + QPoint(9, 9));
        movePointer(view, {2, 2});
        QCOMPARE(screen.readout, "x 11.50 m   y −19.00 m   −19.00 dB   phase 19.0°");
        QTest::keyClick(&view, Qt::Key_Up);
        QTest::keyClick(&view, Qt::Key_Right, Qt::ShiftModifier);
        movePointer(view, screen.pixelOf(0, 0));
        view.setRaster(times(*staircase(), 10));
        QTest::keyClick(&view, Qt::Key_C, Qt::ControlModifier);
        QCOMPARE(QGuiApplication::clipboard()->text(),
                 "x 13.50 m   y −18.50 m   −11.00 dB   phase 31.0°");
        QTest::keyClick(&view, Qt::Key_Delete);
        QVERIFY(!view.marks().point);
    }

    static void zoomAndMarksWaitForTheirOwnAxes() {
        Screen screen;
        ImageView& view = screen.view;
        view.setRaster(speckle(1));
        view.zoomBy(3);
        view.setTool(Tool::ruler);
        screen.drag({300, 300}, {350, 200});
        const Marks marks = view.marks();
        const double scale = view.viewport().scale;
        view.setRaster(delayDoppler(*speckle(1)));
        QVERIFY(!view.marks().ruler && !view.inset());
        view.setRaster(speckle(2));
        QVERIFY(marks.ruler && view.marks().ruler == marks.ruler);
        QCOMPARE(view.viewport().scale, scale);
    }

    static void theScreenAndTheFigureAgreeOnPhaseAndDifferences() {
        Screen screen;
        const auto reference = rasterOf(8, 5, [](auto, auto) { return std::polar(0.11F, 2.5F); });
        for (const Compare mode : {Compare::present, Compare::level, Compare::phase}) {
            screen.view.setLook({.quantity = Quantity::phase});
            screen.view.setRaster(staircase(), {reference, mode});
            QTRY_VERIFY(!screen.view.isBusy());
            const QImage picture = screen.view.grabFramebuffer();
            const QImage cells = screen.view.drawing()->barePixels();
            for (int cell = 1; cell < 40; ++cell) {
                QCOMPARE(screen.colourIn(picture, cell % 8, cell / 8),
                         cells.pixelColor(cell % 8, 4 - cell / 8));
            }
        }
    }

    static void hoveringPaintsNothing() {
        Screen screen;
        screen.view.setRaster(staircase());
        QTest::qWait(100);
        PaintCounter paints;
        screen.view.installEventFilter(&paints);
        movePointer(screen.view, screen.pixelOf(1, 1));
        QTest::qWait(50);
        QVERIFY(!screen.readout.isEmpty());
        QCOMPARE(paints.count, 0);
    }

    static void readsOutTheDataNotTheColour() {
        Screen screen;
        screen.view.setRaster(staircase());
        screen.view.setLook({"Grey", 5});
        movePointer(screen.view, screen.pixelOf(3, 4) + QPointF(20, -20));
        QCOMPARE(screen.readout, "x 11.50 m   y −18.00 m   −35.00 dB   phase 35.0°");
        screen.view.setRaster(rasterOf(8, 5, [](auto, auto) { return Complex(0, -10); }));
        QCOMPARE(screen.readout, "x 11.50 m   y −18.00 m   20.00 dB   phase −90.0°");
        movePointer(screen.view, {2, 2});
        QCOMPARE(screen.readout, "");
    }

    static void theWheelZoomsAtThePointerAndADragPans() {
        Screen screen;
        ImageView& view = screen.view;
        view.setRaster(rasterOf(200, 100, [](auto x, auto y) { return x == 30 && y == 70; }));
        const double fitted = view.viewport().scale;
        const QPointF point = screen.pixelOf(30, 70);
        turnWheel(view, point, 4);
        QCOMPARE(view.viewport().scale, fitted * std::pow(1.25, 4));
        QCOMPARE(screen.pixelOf(30, 70), point);

        QTest::mousePress(&view, Qt::LeftButton, {}, {300, 300});
        movePointer(view, {340, 330}, Qt::LeftButton);
        QTest::mouseRelease(&view, Qt::LeftButton, {}, {340, 330});
        QCOMPARE(screen.pixelOf(30, 70), point + QPointF(40, 30));
        const QImage picture = view.grab().toImage();
        QCOMPARE(screen.colourIn(picture, 30, 70), QColor(Qt::white));
        QCOMPARE(screen.colourIn(picture, 31, 70), QColor(Qt::black));

        turnWheel(view, point, -9);
        QCOMPARE(view.viewport().scale, fitted);
        view.showActualSize();
        QCOMPARE(screen.whitePixels(), 1);
    }

    // Grabbing a widget repaints all of it, so no picture would show stale axes.
    static void theAxesAreRepaintedWithTheImage() {
        Screen screen;
        screen.view.setRaster(staircase());
        QTest::qWait(100);
        PaintCounter paints;
        screen.view.findChild<QWidget*>()->installEventFilter(&paints);
        turnWheel(screen.view, {300, 300}, -1);
        QTRY_VERIFY(paints.count > 0);
        paints.count = 0;
        screen.view.setRaster(rasterOf(3, 3, [](auto, auto) { return 1; }));
        QTRY_VERIFY(paints.count > 0);
    }

    static void linksOnceATextureAndReadsLittleBack() {
        Device device;
        {
            Screen screen;
            QCOMPARE(screen.greyOf(std::make_shared<DeviceRaster>(device, 512, 1)), 255);
            QCOMPARE(screen.greyOf(std::make_shared<DeviceRaster>(device, 512, 0.101F)), 128);
            QVERIFY(screen.path.interop);
            QCOMPARE(device.links, 1);
            screen.view.setLook({});
            screen.greyOf(std::make_shared<DeviceRaster>(device, 600, 1));
            QCOMPARE(device.links, 2);
            CW_VERIFY_BELOW(device.cellsRead.load(), std::size_t{512} * 256);
        }
        QCOMPARE(device.releasesInContext, 2);
    }

    static void copiesThroughTheHostAndSaysWhy() {
        Device device{Device::Mood::refuses};
        Screen screen;
        QCOMPARE(screen.greyOf(std::make_shared<DeviceRaster>(device, 64, 1)), 255);
        QCOMPARE(screen.greyOf(std::make_shared<DeviceRaster>(device, 64, 0.101F)), 128);
        QVERIFY(!screen.path.interop);
        QCOMPARE(screen.path.reason, "another GPU drives the screen");
        QCOMPARE(device.links, 1);

        device.mood = Device::Mood::elsewhere;
        QCOMPARE(screen.greyOf(std::make_shared<DeviceRaster>(device, 65, 0.101F)), 128);
        QVERIFY(!screen.path.interop);
        QVERIFY(screen.path.reason.contains("not on the display's device"));
    }
};

CW_TEST_SUITE(ImageViewTest)
#include "image_view_test.moc"
