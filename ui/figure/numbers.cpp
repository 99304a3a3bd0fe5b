#include "ui/figure/numbers.hpp"

#include "core/base/error.hpp"
#include "core/io/csv.hpp"
#include "core/io/npy.hpp"
#include "core/scenario/words.hpp"
#include "ui/figure/axes_painter.hpp"
#include "ui/figure/peaks.hpp"
#include "ui/figure/viewport.hpp"
#include "ui/text.hpp"

#include <algorithm>

namespace cw::ui {
namespace {

constexpr std::size_t mostCsvRows = std::size_t{4096} * 4096;

struct Column {
    std::string name;
    float (*of)(Complex);
};

float amplitude(Complex cell) {
    return std::abs(cell);
}

template <Quantity Shown>
float shownValue(Complex cell) {
    return static_cast<float>(valueOf(cell, Shown));
}

std::vector<Column> columnsFor(const RasterInfo& info, Compare mode) {
    if (mode == Compare::level) {
        return {{"level difference (dB)", shownValue<Quantity::change>}};
    }
    if (mode == Compare::phase) {
        return {{"phase difference (deg)", shownValue<Quantity::phase>}};
    }
    const Column level{"level (dB)", shownValue<Quantity::level>};
    if (!info.hasPhase) {
        return {{"amplitude", amplitude}, level};
    }
    return {{"real", [](Complex cell) { return cell.real(); }},
            {"imaginary", [](Complex cell) { return cell.imag(); }},
            level,
            {"phase (deg)", shownValue<Quantity::phase>}};
}

std::string headerOf(const RasterAxis& axis) {
    return axisTitle(toQt(axis.label), axis.unit).toStdString();
}

void writeCsv(const Raster& raster, const PixelRect& cells, const std::vector<Column>& columns,
              const std::filesystem::path& file) {
    if (cells.width * cells.height > mostCsvRows) {
        throw InputError(file.string() + ": a CSV file takes up to 4096 x 4096 cells; zoom in, or "
                                         "write a .npy file");
    }
    const RasterInfo& info = raster.info();
    std::vector<std::string> header{headerOf(info.x), headerOf(info.y)};
    std::ranges::transform(columns, std::back_inserter(header), &Column::name);
    CsvWriter csv(file, header);
    forEachStrip(raster, cells, [&](const PixelRect& strip, std::span<const Complex> values) {
        for (std::size_t i = 0; i < values.size(); ++i) {
            csv.number(info.x.values.at(strip.x + i % strip.width));
            csv.number(info.y.values.at(strip.y + i / strip.width));
            for (const Column& column : columns) {
                csv.number(column.of(values[i]));
            }
            csv.endRow();
        }
    });
    csv.commit();
}

template <class T>
void writeArray(const Raster& raster, const PixelRect& cells, T (*convert)(Complex),
                const std::filesystem::path& file) {
    NpyWriter<T> npy(file, {cells.height, cells.width});
    std::vector<T> converted;
    forEachStrip(raster, cells, [&](const PixelRect& /*strip*/, std::span<const Complex> values) {
        converted.resize(values.size());
        std::ranges::transform(values, converted.begin(), convert);
        npy.write(converted);
    });
    npy.commit();
}

} // namespace

void writeCells(const Depiction& depiction, const QRectF& region,
                const std::filesystem::path& file) {
    const std::shared_ptr<const Raster> raster = depiction.shown();
    const RasterInfo& info = raster->info();
    const PixelRect cells = cellsTouching(info, region);
    const Compare mode = depiction.comparison.mode;
    const std::vector<Column> columns = columnsFor(info, mode);
    if (lowerCase(file.extension().string()) == ".csv") {
        writeCsv(*raster, cells, columns, file);
    } else if (info.hasPhase && mode != Compare::level && mode != Compare::phase) {
        writeArray<Complex>(*raster, cells, [](Complex cell) { return cell; }, file);
    } else {
        writeArray<float>(*raster, cells, columns.front().of, file);
    }
}

} // namespace cw::ui
