#include "ui/figure/export.hpp"

#include "tests/support/refusal.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/suite.hpp"
#include "tests/ui/plot/plots.hpp"
#include "tests/ui/rasters.hpp"
#include "ui/figure/figure.hpp"
#include "ui/plot/plot_drawing.hpp"

#include <QProcess>
#include <QXmlStreamReader>

using namespace cw;
using namespace cw::ui;
using namespace cw::test;

namespace {

struct Svg {
    explicit Svg(const std::filesystem::path& file) {
        QXmlStreamReader reader(QByteArray::fromStdString(contentsOf(file)));
        while (!reader.atEnd()) {
            if (reader.readNext() == QXmlStreamReader::StartElement) {
                elements << reader.name().toString();
                width = width.isEmpty() ? reader.attributes().value("width").toString() : width;
                texts << (reader.name() == u"text" ? reader.readElementText() : QString());
            }
        }
        error = reader.errorString();
    }

    QStringList elements;
    QStringList texts;
    QString width;
    QString error;
};

/// Runs one of Poppler's programs.
QByteArray outputOf(const QString& program, const QStringList& arguments) {
    QProcess process;
    process.start(program, arguments);
    process.waitForFinished();
    return process.readAllStandardOutput();
}

/// In levels of 255, after a blur that forgives a shift by a pixel.
double meanDifference(const QImage& a, const QImage& b) {
    const QImage first = a.scaled(40, 25, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    const QImage second = b.scaled(40, 25, Qt::IgnoreAspectRatio, Qt::SmoothTransformation);
    double sum = 0;
    for (int i = 0; i < 1000; ++i) {
        sum += std::abs(qGray(first.pixel(i % 40, i / 40)) - qGray(second.pixel(i % 40, i / 40)));
    }
    return sum / 1000;
}

} // namespace

class ExportTest : public QObject {
    Q_OBJECT

private slots:
    static void svgKeepsTextAsText() {
        const Scratch scratch;
        Plot plot = pulsePlot();
        plot.title = "<b>A & \"B\"</b>\x01";
        saveFigure(*drawingOf(plot), {1200, 600, 254}, scratch / "a.svg");
        const Svg svg(scratch / "a.svg");
        QCOMPARE(svg.error, "");
        QCOMPARE(svg.width, "120mm");
        QVERIFY(svg.texts.contains("<b>A & \"B\"</b>"));
        QVERIFY(svg.texts.contains("Delay (µs)") && svg.texts.contains("−1.0"));
        QVERIFY(svg.elements.contains("polyline") && !svg.elements.contains("image"));

        saveFigure(*staircase(), scratch / "b.SVG");
        const Svg image(scratch / "b.SVG");
        QCOMPARE(image.error, "");
        QVERIFY(image.elements.contains("image") && image.texts.contains("x (m)"));
    }

    static void pdfRendersAsThePngLooks() {
        const Scratch scratch;
        const QString file = (scratch / "a.pdf").c_str();
        for (const auto& drawing : {drawingOf(stylesPlot()), drawingOf(staircase(), {})}) {
            saveFigure(*drawing, {900, 600, 150}, scratch / "a.pdf");
            const QImage page = QImage::fromData(outputOf("pdftoppm", {"-r", "150", "-png", file}));
            QCOMPARE(page.size(), QSize(900, 600));
            CW_VERIFY_BELOW(meanDifference(page, renderFigure(*drawing, {900, 600})), 1.5);
            CW_VERIFY_CONTAINS(outputOf("pdftotext", {file, "-"}), "(m)");
        }
        const QByteArray images = outputOf("pdfimages", {"-list", file});
        QVERIFY2(images.contains("image") && !images.contains("jpeg"), images);
    }

    static void pngHasItsSizeAndResolution() {
        const Scratch scratch;
        saveFigure(*drawingOf(pulsePlot()), {500, 300, 254}, scratch / "a.png");
        const QImage image((scratch / "a.png").c_str());
        QCOMPARE(image.size(), QSize(500, 300));
        QCOMPARE(image.dotsPerMeterX(), 10'000);
        CW_VERIFY_CONTAINS(refusal([&] { saveFigure(pulsePlot(), scratch / "a.gif"); }), ".pdf");
        QCOMPARE(scratch.entries(), 1);
    }

    static void numbersStandSideBySideIfTheyCan() {
        const Scratch scratch;
        Plot plot{"", {"t", "s"}, {"Level", "dB"}, {{"=A", {0, 1e-9}, {-3, 0.1}}}};
        plot.curves.push_back({"B", {0, 1e-9}, {std::nan(""), 2}});
        drawingOf(plot)->writeNumbers(scratch / "a.csv");
        QCOMPARE(contentsOf(scratch / "a.csv"),
                 "t (s),'=A (dB),B (dB)\r\n0,-3,\r\n1e-09,0.1,2\r\n");
        plot.curves[1] = {"B", {5}, {1}, Curve::Style::band, {2}};
        drawingOf(plot)->writeNumbers(scratch / "a.csv");
        QCOMPARE(contentsOf(scratch / "a.csv"), "Curve,Label,t (s),Level (dB),Upper edge (dB)\r\n"
                                                "1,'=A,0,-3,\r\n1,'=A,1e-09,0.1,\r\n2,B,5,1,2\r\n");
    }
};

CW_TEST_SUITE(ExportTest)
#include "export_test.moc"
