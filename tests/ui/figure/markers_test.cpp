#include "ui/figure/markers.hpp"

#include "tests/support/suite.hpp"
#include "tests/ui/rasters.hpp"
#include "ui/figure/export.hpp"
#include "ui/figure/figure.hpp"
#include "ui/sweep/thumbnails.hpp"

#include <QPainter>
#include <QXmlStreamReader>

using namespace cw;
using namespace cw::test;
using ui::MarkerLayer;

namespace {

/// A cell is a pixel of painted(), and the middle of the picture is at (0, 0).
std::shared_ptr<const Raster> marked(const std::vector<Marker>& markers, float peak = 100) {
    return relabelled(*speckle(peak), [&](RasterInfo& info) {
        info = {"Map",
                {"Range", "m", {-127.5, 1, 256}},
                {"Velocity", "m/s", {-127.5, 1, 256}},
                "the noise",
                {},
                false,
                markers,
                true};
    });
}

QImage painted(const ui::Depiction& depiction, const QColor& ground = Qt::black) {
    QImage image(256, 256, QImage::Format_RGB32);
    image.fill(ground);
    QPainter painter(&image);
    QFont font;
    font.setPixelSize(16);
    painter.setFont(font);
    ui::paintMarkers(painter, depiction, {image.rect(), {}});
    return image;
}

/// The largest step in lightness from the ground, within a square around a position.
int contrastNear(const QImage& image, QPoint position, int reach) {
    int most = 0;
    for (int y = -reach; y < reach; ++y) {
        for (int x = -reach; x < reach; ++x) {
            const QRgb pixel = image.pixel(128 + position.x() + x, 128 - position.y() + y);
            most = std::max(most, std::abs(qGray(pixel) - qGray(image.pixel(0, 0))));
        }
    }
    return most;
}

} // namespace

class MarkersTest : public QObject {
    Q_OBJECT

private slots:
    static void eachShowsOnEveryColourAndLeavesItsPeakFree() {
        for (const Marker::Role role : {Marker::Role::found, Marker::Role::known}) {
            const auto raster = marked({{role, "Label", {0, 0}, {{-2, 0}, {1, 1}}}});
            for (const QString& palette : ui::paletteNames()) {
                for (const int level : {0, 64, 128, 192, 255}) {
                    const QImage image =
                        painted({raster}, ui::paletteColours(palette).pixelColor(level, 0));
                    QCOMPARE(contrastNear(image, {}, 3), 0);
                    QVERIFY2(contrastNear(image, {}, 9) > 45, qPrintable(palette));
                }
            }
        }
    }

    static void aTrailFadesAndHasGaps() {
        const double gap = std::nan("");
        ui::Depiction depiction{
            marked({{Marker::Role::found, "", {0, 0}, {{-90, 0}, {gap, gap}, {-30, 0}}}})};
        const QImage image = painted(depiction);
        QVERIFY(contrastNear(image, {-90, 0}, 4) > 10);
        QCOMPARE(contrastNear(image, {-60, 0}, 20), 0);
        QVERIFY(contrastNear(image, {-30, 0}, 4) > contrastNear(image, {-90, 0}, 4) + 30);
        depiction.layers = MarkerLayer::found;
        QCOMPARE(contrastNear(painted(depiction), {-30, 0}, 4), 0);
    }

    static void aCrowdLeavesMostOfTheRasterInSight() {
        for (const int side : {9, 30}) {
            std::vector<Marker> markers;
            for (int i = 0; i < side * side; ++i) {
                const int row = i / side;
                markers.push_back({Marker::Role::known,
                                   "",
                                   {(i % side) * 240.0 / side - 110, row * 240.0 / side - 110}});
            }
            const QImage image = painted({marked(markers)}, Qt::blue);
            const std::span pixels(reinterpret_cast<const QRgb*>(image.constBits()),
                                   std::size_t{256} * 256);
            QVERIFY(std::ranges::count(pixels, qRgb(0, 0, 255)) > std::ssize(pixels) * 3 / 4);
            QVERIFY(contrastNear(image, {-110, -110}, 4) > 45);
        }
    }

    static void thumbnailsOverNoiseLookLikeTheirMaps() {
        const ui::Look look = ui::commonLook({{0, marked({}, 6)}, {1, marked({}, 80)}});
        QCOMPARE(look.palette, "Viridis");
        QCOMPARE(look.limits, (ui::Interval{0, 40}));
    }

    static void eachSideOfAWipeHasItsOwnRun() {
        const auto pair = [](double y) {
            return marked(
                {{Marker::Role::found, "", {-60, y}}, {Marker::Role::found, "", {60, y}}});
        };
        const QImage image = painted({pair(50), {}, {pair(-50), ui::Compare::wipe}});
        QVERIFY(contrastNear(image, {60, 50}, 12) > 0 && contrastNear(image, {-60, -50}, 12) > 0);
        QCOMPARE(contrastNear(image, {-60, 50}, 12) + contrastNear(image, {60, -50}, 12), 0);
    }

    static void aFigureHasThemAsVectorsWithALegend() {
        const QTemporaryDir folder;
        ui::saveFigure(*marked({{Marker::Role::known, "<A & B>", {0, 0}},
                                {Marker::Role::found, "Outside", {500, 0}}}),
                       folder.filePath("map.svg").toStdString());
        QFile file(folder.filePath("map.svg"));
        QVERIFY(file.open(QIODevice::ReadOnly));
        QStringList words;
        QXmlStreamReader svg(&file);
        while (!svg.atEnd()) {
            if (svg.readNext() == QXmlStreamReader::StartElement && svg.name() == u"text") {
                words << svg.readElementText();
            }
        }
        QVERIFY(!svg.hasError());
        QVERIFY(words.contains("<A & B>") && words.contains("Truth"));
        QVERIFY(!words.contains("Outside") && !words.contains("Trails"));
    }

    static void theStretchOverNoiseStartsAtTheNoise() {
        const auto ends = [](const Raster& raster) {
            const ui::Stretch stretch = ui::stretchFor(raster, {});
            return std::pair(stretch.low, stretch.high);
        };
        QCOMPARE(ends(*marked({}, 6)), std::pair(0.0, 30.0));
        QCOMPARE(ends(*marked({}, 30'000)), std::pair(0.0, 50.0));
        QCOMPARE(ends(*times(*marked({}, 6), 10)), std::pair(20.0, 50.0)); // jammed
        QCOMPARE(ends(*times(*marked({}, 6), 1e-3F)), std::pair(-60.0, -30.0));
        QCOMPARE(ends(*times(*marked({}, 1e7), 1e-5F)), std::pair(-10.0, 40.0)); // no noise
    }
};

CW_TEST_SUITE(MarkersTest)
#include "markers_test.moc"
