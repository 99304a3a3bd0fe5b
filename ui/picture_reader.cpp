#include "ui/picture_reader.hpp"

#include "core/base/error.hpp"
#include "core/io/picture_file.hpp"

#include <QFile>
#include <QImageReader>
#include <fcntl.h>
#include <fmt/format.h>

#include <cerrno>
#include <span>
#include <system_error>

namespace cw::ui {
namespace {

constexpr qint64 mostPixels = mostPicturePixels;

/// Without `whole`, it stops after the header and returns a null image.
QImage decode(const std::filesystem::path& path, bool whole) {
    // By descriptor, because Qt cannot spell a name that is not UTF-8.
    const int descriptor = open(path.c_str(), O_RDONLY | O_CLOEXEC);
    QFile file;
    if (descriptor < 0 || !file.open(descriptor, QFile::ReadOnly, QFile::AutoCloseHandle)) {
        throw InputError(fmt::format("{}: cannot open the picture: {}", path.string(),
                                     std::generic_category().message(errno)));
    }
    QImageReader::setAllocationLimit(static_cast<int>(mostPixels * sizeof(QRgba64) >> 20) + 1);
    QImageReader reader(&file);
    reader.setAutoTransform(true);
    const QSize size = reader.size();
    if (qint64{size.width()} * size.height() > mostPixels) {
        throw InputError(fmt::format("{}: the picture has {} x {} pixels; scale it down to no "
                                     "more than those of 8192 x 8192",
                                     path.string(), size.width(), size.height()));
    }
    if (!whole && reader.canRead()) {
        return {};
    }
    QImage image = reader.read();
    if (image.isNull()) {
        throw InputError(fmt::format("{}: cannot read the picture ({}); save it as PNG or JPEG",
                                     path.string(), reader.errorString().toStdString()));
    }
    return image;
}

} // namespace

void checkPicture(const std::filesystem::path& path) {
    decode(path, false);
}

Picture readPicture(const std::filesystem::path& path) {
    const QImage image = decode(path, true).convertToFormat(QImage::Format_RGBA64);
    Picture picture;
    picture.width = static_cast<std::size_t>(image.width());
    picture.height = static_cast<std::size_t>(image.height());
    picture.brightness.reserve(picture.width * picture.height);
    constexpr double full = 65535.0 * 65535.0;
    for (int row = 0; row < image.height(); ++row) {
        const auto* pixels = reinterpret_cast<const QRgba64*>(image.constScanLine(row));
        for (const QRgba64 pixel : std::span(pixels, picture.width)) {
            // Luma, ITU-R BT.709.
            const double luma =
                0.2126 * pixel.red() + 0.7152 * pixel.green() + 0.0722 * pixel.blue();
            picture.brightness.push_back(static_cast<float>(luma * pixel.alpha() / full));
        }
    }
    return picture;
}

} // namespace cw::ui
