#include "ui/figure/portrait.hpp"

#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"
#include "tests/ui/rasters.hpp"
#include "ui/figure/export.hpp"
#include "ui/figure/look.hpp"

#include <QXmlStreamReader>

using namespace cw;
using namespace cw::ui;
using namespace cw::test;

namespace {

constexpr QRgb curveColour = 0xff0072b2;

/// One bright cell at 2.030 s and 1405 MHz, and curves with a spike at each. The curves cover less
/// than the raster does.
Sheet spikes() {
    const auto raster = spectrogram(*rasterOf(40, 20, [](std::size_t x, std::size_t y) {
        return x == 30 && y == 5 ? 100.0F : static_cast<float>(1 + (x + y) % 3);
    }));
    return {"A <burst> & more",
            "Dish",
            {{"S/N", "12.5"}, {"DM", "56.7 pc/cm³"}},
            {raster},
            {{"", {"Time", "s"}, {"S/N", ""}, {{"", {2.02, 2.029, 2.03, 2.031}, {0, 0, 9, 0}}}},
             {"",
              {"Frequency", "Hz"},
              {"S/N", ""},
              {{"", {1.404e9, 1.405e9, 1.406e9, 1.41e9}, {0, 9, 0, 0}}}}}};
}

std::vector<QPoint> pixelsOf(const QImage& image, QRgb colour) {
    std::vector<QPoint> found;
    for (int y = 0; y < image.height(); ++y) {
        for (int x = 0; x < image.width(); ++x) {
            if (image.pixel(x, y) == colour) {
                found.emplace_back(x, y);
            }
        }
    }
    return found;
}

} // namespace

class PortraitDrawingTest : public QObject {
    Q_OBJECT

private slots:
    static void curvesLineUpWithTheRastersAxes() {
        for (const FigureSize size : {FigureSize{1400, 1000}, FigureSize{1100, 1400}}) {
            const QImage page = renderFigure(*drawingOf(spikes()), size);
            std::vector<QPoint> cell = pixelsOf(page, paletteColours("Viridis").pixel(255, 0));
            // Not the colour bar.
            std::erase_if(cell, [&](QPoint pixel) { return pixel.x() > 0.8 * size.width; });
            QVERIFY(!cell.empty());
            const QPoint middle = (cell.front() + cell.back()) / 2;
            const std::vector<QPoint> curves = pixelsOf(page, curveColour);
            QVERIFY(!curves.empty());
            CW_COMPARE_NEAR(curves.front().x(), middle.x(), 3);
            CW_COMPARE_NEAR(std::ranges::max(curves, {}, &QPoint::x).y(), middle.y(), 3);
        }
    }

    static void writesItsWordsAsText() {
        const Scratch scratch;
        saveFigure(spikes(), scratch / "page.svg");
        QXmlStreamReader reader(QByteArray::fromStdString(contentsOf(scratch / "page.svg")));
        QStringList texts;
        while (!reader.atEnd()) {
            if (reader.readNext() == QXmlStreamReader::StartElement && reader.name() == u"text") {
                texts << reader.readElementText();
            }
        }
        QVERIFY(!reader.hasError());
        for (const char* words :
             {"A <burst> & more", "56.7 pc/cm³", "Frequency (MHz)", "1410", "Time (s)"}) {
            QVERIFY2(texts.contains(words), words);
        }
    }

    static void drawsASheetThatLacksParts() {
        Sheet withoutRasters = spikes();
        withoutRasters.rasters.clear();
        Sheet withoutPlots = spikes();
        withoutPlots.plots.clear();
        QVERIFY(
            !pixelsOf(renderFigure(*drawingOf(withoutRasters), {1400, 900}), curveColour).empty());
        QCOMPARE(drawingOf(withoutPlots)->barePixels().size(), QSize(40, 20));
        for (const Sheet& sheet :
             {withoutPlots, withoutRasters, Sheet{"Nothing", {}, {}, {}, {}}}) {
            const QImage page = renderFigure(*drawingOf(sheet), {300, 100});
            QVERIFY(std::ssize(pixelsOf(page, qRgb(255, 255, 255))) < 30'000);
        }
    }
};

CW_TEST_SUITE(PortraitDrawingTest)
#include "portrait_page_test.moc"
