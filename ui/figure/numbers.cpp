#include "ui/figure/numbers.hpp"

#include "core/base/error.hpp"
#include "core/io/csv.hpp"
#include "core/io/npy.hpp"
#include "core/scenario/words.hpp"
#include "core/signal/coherence.hpp"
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

struct Layer {
    std::shared_ptr<const Raster> raster;
    /// Of its columns' names.
    std::string prefix;
};

std::vector<Layer> layersOf(const Depiction& depiction) {
    const Comparison& runs = depiction.comparison;
    if (runs.mode != Compare::wipe) {
        return {{depiction.shown(), {}}};
    }
    const auto layer = [&](Compare which, const QString& name) {
        return Layer{differenceOf(depiction.raster, runs.reference, which),
                     name.toStdString() + ": "};
    };
    return {layer(Compare::reference, runs.referenceName),
            layer(Compare::present, runs.presentName)};
}

float amplitude(Complex cell) {
    return std::abs(cell);
}

template <Quantity Shown>
float shownValue(Complex cell) {
    return static_cast<float>(valueOf(cell, Shown));
}

std::vector<Column> columnsFor(const RasterInfo& info, Compare mode) {
    if (mode == Compare::coherence || (holdsFractions(info) && !isDifference(mode))) {
        return {{"coherence", shownValue<Quantity::value>}};
    }
    if (info.isLinear) {
        const QString name = isDifference(mode) ? "level difference" : "level";
        return {{axisTitle(name, info.reference).toStdString(), shownValue<Quantity::value>}};
    }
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

/// All layers have the same cells.
void writeCsv(const std::vector<Layer>& layers, const PixelRect& cells,
              const std::vector<Column>& columns, const std::filesystem::path& file) {
    if (cells.width * cells.height > mostCsvRows) {
        throw InputError(file.string() + ": a CSV file takes up to 4096 x 4096 cells; zoom in, or "
                                         "write a .npy file");
    }
    const RasterInfo& info = layers.front().raster->info();
    std::vector<std::string> header{headerOf(info.x), headerOf(info.y)};
    for (const Layer& layer : layers) {
        for (const Column& column : columns) {
            header.push_back(layer.prefix + column.name);
        }
    }
    CsvWriter csv(file, header);
    std::vector rows(layers.size(), std::vector<Complex>(cells.width));
    for (std::size_t y = cells.y; y < cells.y + cells.height && cells.width > 0; ++y) {
        for (std::size_t i = 0; i < layers.size(); ++i) {
            layers[i].raster->read({cells.x, y, cells.width, 1}, rows[i]);
        }
        for (std::size_t x = 0; x < cells.width; ++x) {
            csv.number(info.x.values.at(cells.x + x));
            csv.number(info.y.values.at(y));
            for (const std::vector<Complex>& row : rows) {
                for (const Column& column : columns) {
                    csv.number(column.of(row[x]));
                }
            }
            csv.endRow();
        }
    }
    csv.commit();
}

template <class T>
void writeArray(const std::vector<Layer>& layers, const PixelRect& cells, T (*convert)(Complex),
                const std::filesystem::path& file) {
    std::vector shape{cells.height, cells.width};
    if (layers.size() > 1) {
        shape.insert(shape.begin(), layers.size());
    }
    NpyWriter<T> npy(file, shape);
    std::vector<T> converted;
    const auto write = [&](const PixelRect& /*strip*/, std::span<const Complex> values) {
        converted.resize(values.size());
        std::ranges::transform(values, converted.begin(), convert);
        npy.write(converted);
    };
    for (const Layer& layer : layers) {
        forEachStrip(*layer.raster, cells, write);
    }
    npy.commit();
}

} // namespace

void writeCells(const Depiction& depiction, const QRectF& region,
                const std::filesystem::path& file) {
    const std::vector<Layer> layers = layersOf(depiction);
    const RasterInfo& info = layers.front().raster->info();
    const PixelRect cells = cellsTouching(info, region);
    const Compare mode = depiction.comparison.mode;
    const std::vector<Column> columns = columnsFor(depiction.raster->info(), mode);
    if (lowerCase(file.extension().string()) == ".csv") {
        writeCsv(layers, cells, columns, file);
    } else if (info.hasPhase && !info.isLinear && mode != Compare::level &&
               mode != Compare::phase) {
        writeArray<Complex>(layers, cells, [](Complex cell) { return cell; }, file);
    } else {
        writeArray<float>(layers, cells, columns.front().of, file);
    }
}

} // namespace cw::ui
