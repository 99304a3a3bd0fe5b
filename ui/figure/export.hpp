#pragma once

#include "core/base/plot.hpp"
#include "core/base/raster.hpp"

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

class QImage;

namespace cw {
struct Sheet;
}

namespace cw::ui {

class Drawing;

struct FigureSize {
    /// Pixels. In SVG and PDF they set how fine an embedded image is.
    int width = 0;
    int height = 0;
    int dotsPerInch = 300;
};

/// The extensions that saveFigure writes, in lower case and with their dot.
const std::vector<std::string>& figureExtensions();

/// Any thread may call these three. The file appears whole or not at all, and its extension picks
/// the format.
QImage renderFigure(const Drawing& drawing, const FigureSize& size);
void saveFigure(const Drawing& drawing, const FigureSize& size, const std::filesystem::path& path);
void saveAtNaturalSize(const Drawing& drawing, const std::filesystem::path& path);

/// Fonts need an application, and the offscreen platform gives one without a display.
void withFonts(const std::function<void()>& work);

/// These write a figure at its natural size, and need no display: call them on the main thread,
/// and they start Qt for themselves if the program has not.
void saveFigure(const Raster& raster, const std::filesystem::path& path);
void saveFigure(const Plot& plot, const std::filesystem::path& path);
void saveFigure(const Sheet& sheet, const std::filesystem::path& path);

} // namespace cw::ui
