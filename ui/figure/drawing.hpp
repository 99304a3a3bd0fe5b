#pragma once

#include <QImage>

#include <filesystem>

class QPainter;

namespace cw::ui {

/// What an image or a plot showed at one moment, to export. It uses no widget and no OpenGL, so
/// any thread may draw it.
class Drawing {
public:
    virtual ~Drawing() = default;

    [[nodiscard]] virtual QString title() const = 0;
    /// The size that suits it, in pixels.
    [[nodiscard]] virtual QSize naturalSize() const = 0;
    /// Draws black on white, with axes and colour bar or legend. Text scales with the size.
    virtual void paint(QPainter& painter, QSize size) const = 0;
    /// One pixel to a cell; null for a plot.
    [[nodiscard]] virtual QImage barePixels() const = 0;
    /// The extensions that writeNumbers takes, with their dot.
    [[nodiscard]] virtual QStringList numberExtensions() const = 0;
    /// Writes the values and their coordinates, whole or not at all.
    virtual void writeNumbers(const std::filesystem::path& file) const = 0;
};

} // namespace cw::ui
