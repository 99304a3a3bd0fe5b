#include "ui/figure/export.hpp"

#include "core/base/error.hpp"
#include "core/io/atomic_file.hpp"
#include "core/scenario/words.hpp"
#include "ui/figure/figure.hpp"
#include "ui/figure/png.hpp"
#include "ui/figure/portrait.hpp"
#include "ui/plot/plot_drawing.hpp"

#include <QBuffer>
#include <QGuiApplication>
#include <QLoggingCategory>
#include <QPdfWriter>
#include <QRegularExpression>
#include <QSvgGenerator>

#include <array>

namespace cw::ui {
namespace {

constexpr const char* creator = "Chirpwright " CHIRPWRIGHT_VERSION;

QByteArray svgOf(const Drawing& drawing, QSize pixels, int dotsPerInch) {
    QBuffer buffer;
    QSvgGenerator svg;
    svg.setOutputDevice(&buffer);
    svg.setSize(pixels);
    svg.setViewBox(QRect({}, pixels));
    svg.setResolution(dotsPerInch);
    svg.setTitle({}); // Qt 6.4 would not escape it
    svg.setDescription(creator);
    QPainter painter(&svg);
    drawing.paint(painter, pixels);
    painter.end();
    // Qt writes characters that XML forbids, and names fonts by aliases that only it knows.
    const QString family = QFontInfo(QFont()).family().toHtmlEscaped();
    return QString::fromUtf8(buffer.data())
        .remove(QRegularExpression(R"([\x00-\x08\x0b\x0c\x0e-\x1f\x{fffe}\x{ffff}])"))
        .replace("font-family=\"" + QFont().family() + '"',
                 "font-family=\"'" + family + "', sans-serif\"")
        .toUtf8();
}

QByteArray pdfOf(const Drawing& drawing, QSize pixels, int dotsPerInch) {
    QBuffer buffer;
    buffer.open(QIODevice::WriteOnly);
    QPdfWriter pdf(&buffer);
    pdf.setTitle(drawing.title());
    pdf.setCreator(creator);
    pdf.setResolution(dotsPerInch);
    pdf.setPageSize(
        QPageSize(QSizeF(pixels) / dotsPerInch, QPageSize::Inch, {}, QPageSize::ExactMatch));
    pdf.setPageMargins({});
    QPainter painter(&pdf);
    painter.setRenderHint(QPainter::LosslessImageRendering);
    // A page is a whole number of points.
    const double fit =
        QSizeF(pixels).scaled(pdf.width(), pdf.height(), Qt::KeepAspectRatio).width() /
        pixels.width();
    painter.scale(fit, fit);
    drawing.paint(painter, pixels);
    painter.end();
    return buffer.data();
}

} // namespace

void withFonts(const std::function<void()>& work) {
    std::array<std::string, 3> words{"chirpwright", "-platform", "offscreen"};
    std::array<char*, 4> arguments{words[0].data(), words[1].data(), words[2].data(), nullptr};
    int count = words.size();
    std::optional<QGuiApplication> application;
    if (QCoreApplication::instance() == nullptr) {
        QGuiApplication::setDesktopSettingsAware(false);
        // On a server Qt warns that XDG_RUNTIME_DIR is unset, which a figure does not need.
        QLoggingCategory::setFilterRules("default.warning=false");
        application.emplace(count, arguments.data());
        QLoggingCategory::setFilterRules({});
    }
    work();
}

void saveAtNaturalSize(const Drawing& drawing, const std::filesystem::path& path) {
    const QSize size = drawing.naturalSize();
    saveFigure(drawing, {size.width(), size.height()}, path);
}

const std::vector<std::string>& figureExtensions() {
    static const std::vector<std::string> extensions{".png", ".svg", ".pdf"};
    return extensions;
}

QImage renderFigure(const Drawing& drawing, const FigureSize& size) {
    QImage image(size.width, size.height, QImage::Format_RGB32);
    if (image.isNull()) {
        throw std::bad_alloc();
    }
    QPainter painter(&image);
    drawing.paint(painter, image.size());
    painter.end();
    image.setDotsPerMeterX(qRound(size.dotsPerInch / 0.0254));
    image.setDotsPerMeterY(image.dotsPerMeterX());
    return image;
}

void saveFigure(const Drawing& drawing, const FigureSize& size, const std::filesystem::path& path) {
    const std::string extension = lowerCase(path.extension().string());
    if (extension == ".png") {
        savePng(renderFigure(drawing, size), path);
    } else if (extension == ".svg" || extension == ".pdf") {
        const auto encode = extension == ".svg" ? svgOf : pdfOf;
        writeFile(path, encode(drawing, {size.width, size.height}, size.dotsPerInch).toStdString());
    } else {
        throw InputError(path.string() + ": the extension picks the format; use " +
                         alternatives(figureExtensions()));
    }
}

void saveFigure(const Raster& raster, const std::filesystem::path& path) {
    const std::shared_ptr<const Raster> borrowed(std::shared_ptr<void>(), &raster);
    withFonts([&] { saveAtNaturalSize(*drawingOf(borrowed, usualLook(raster.info())), path); });
}

void saveFigure(const Plot& plot, const std::filesystem::path& path) {
    withFonts([&] { saveAtNaturalSize(*drawingOf(plot), path); });
}

void saveFigure(const Sheet& sheet, const std::filesystem::path& path) {
    withFonts([&] { saveAtNaturalSize(*drawingOf(sheet), path); });
}

} // namespace cw::ui
