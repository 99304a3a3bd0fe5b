#pragma once

#include "core/base/raster.hpp"

#include <QImage>
#include <QStringList>

#include <optional>

namespace cw::ui {

/// The names of the palettes for levels. The default one is first.
const QStringList& paletteNames();

/// A row of 256 colours in QImage::Format_RGBX8888, from the lowest value to the highest.
QImage paletteColours(const QString& name);

/// What the colour of a cell stands for.
enum class Quantity {
    level, ///< decibels above an amplitude of 1
    phase, ///< degrees
    /// A difference in decibels, which the cell holds as its phase in degrees. That leaves the
    /// amplitude free to decide which of several cells a pixel shows.
    change,
    value,      ///< of a linear raster, in its own unit
    valueChange ///< a difference of those
};

/// What a raster shows unless phase or a difference is asked for: its level or its value.
Quantity plainQuantity(const RasterInfo& info);
/// Whether it is one of those two, which take the user's palette and percentiles.
bool isPlain(Quantity quantity);
bool isLinear(Quantity quantity);

double decibels(Complex value);
double valueOf(Complex cell, Quantity quantity);
/// "dB", "deg" or the unit of a linear raster.
std::string unitOf(Quantity quantity, const RasterInfo& info);
/// Of several cells in one pixel, the one with the most of this is shown.
inline double strengthOf(Complex cell, const RasterInfo& info) {
    return info.isLinear ? cell.real() : powerOf(cell);
}

struct Interval {
    double low = 0;
    double high = 0;

    bool operator==(const Interval&) const = default;
};

/// How the user wants cells turned into colours. Of `limits`, `percentiles` and `range`, the first
/// that is set gives the stretch; the second is for levels and values, and the last for levels
/// only. With none the data choose.
struct Look {
    QString palette = paletteNames().first();
    /// Decibels below the peak that the palette spans.
    std::optional<double> range{};
    std::optional<Interval> percentiles{};
    std::optional<Interval> limits{};
    Quantity quantity = Quantity::level;
};

/// The look until the user chooses another.
Look usualLook(const RasterInfo& info);

/// The values at the two ends of the palette.
struct Stretch {
    double low = -1;
    double high = 0;
    /// The highest value, which may lie above `high`.
    double peak = 0;
    Quantity quantity = Quantity::level;

    /// The place in the palette, from 0 to 255. raster.frag does the same on the screen.
    [[nodiscard]] int colourIndex(Complex cell) const;
    /// The named palette for levels and values, the cyclic one for a whole turn, or else the
    /// diverging one.
    [[nodiscard]] QString palette(const QString& forLevels) const;
};

/// Some thousand cells on an even grid, which stand for all those of one raster or more.
struct Sample {
    std::vector<Complex> cells;
    /// The largest amplitude of all.
    float peak = 0;
    bool overNoise = false;
    bool ofFractions = false;

    void add(const Sample& other);
};

/// Reads no more than a few rows.
std::vector<Complex> sampleCells(const Raster& raster);

/// `peak` spares it the search for its own.
Sample sampleOf(const Raster& raster, std::optional<float> peak = {});

/// What a sample holds of one quantity.
struct Distribution {
    Distribution() = default;
    Distribution(const Sample& sample, Quantity shown);

    /// Needs values.
    [[nodiscard]] double quantile(double fraction) const;

    Quantity quantity = Quantity::level;
    /// Finite and ascending. A value of exactly 0 stands for no data, and is left out.
    std::vector<double> values;
    double peak = 0;
    bool overNoise = false;
    bool ofFractions = false;
};

Stretch stretchFor(const Distribution& distribution, const Look& look);
Stretch stretchFor(const Raster& raster, const Look& look);

/// The stretch for a frame, from its own and that of the frame before. That one stays unless the
/// frame has outgrown it or has sunk out of it, so the colours do not flicker.
Stretch steadied(const Stretch& before, const Stretch& own);

} // namespace cw::ui
