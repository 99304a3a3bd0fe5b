#include "core/scan/files/position_table.hpp"

#include "core/io/csv.hpp"
#include "core/io/csv_cells.hpp"
#include "core/io/file_type.hpp"
#include "core/scan/files/array.hpp"

#include <fmt/format.h>

namespace cw::scan {
namespace {

constexpr std::array axes{Role::x, Role::y, Role::z};

PositionTable readArray(const std::filesystem::path& file) {
    const Array array = readNpyArray(file);
    const std::size_t columns = array.shape.size() == 2 ? array.shape[1] : 1;
    if (!array.isReal || array.values.empty() || array.shape.size() > 2 || columns > axes.size()) {
        refuse(array.source, "is no list of positions; save real numbers, with a row for each "
                             "sweep and up to three columns");
    }
    Places places{std::vector<Vec3>(array.values.size() / columns)};
    for (std::size_t i = 0; i < array.values.size(); ++i) {
        if (!std::isfinite(array.values[i].real())) {
            refuse(array.source, fmt::format("row {} is NaN or infinite; replace it, or drop its "
                                             "sweep",
                                             i / columns + 1));
        }
        coordinate(places.position[i / columns], axes.at(i % columns)) = array.values[i].real();
    }
    return {array.source, places, {}};
}

} // namespace

PositionTable readPositionTable(const std::filesystem::path& file) {
    if (typeOf(file) == FileType::npy) {
        return readArray(file);
    }
    const CsvTable table(file);
    PositionTable positions{file.string(), {}, {}};
    std::vector<Scale> scales;
    for (std::size_t column = 0; column < table.columns(); ++column) {
        const std::filesystem::path first = table.text(0, column);
        const bool isNumber =
            csv::parseNumber(first.native(), '.') || csv::parseNumber(first.native(), ',');
        if (table.find({"file", "filename", "name"}) == column ||
            (table.header().empty() && !isNumber)) {
            positions.files.clear();
            for (std::size_t row = 0; row < table.rows(); ++row) {
                const std::string_view name = table.text(row, column);
                positions.files.emplace_back(name.substr(name.find_last_of("/\\") + 1));
            }
        } else if (table.header().empty() && scales.size() < axes.size()) {
            scales.push_back({{axes.at(scales.size())}, table.numbers(column)});
        } else if (table.header().empty()) {
            table.reject(0, column, "is one too many; head the columns of positions x, y and z");
        } else if (const Label label = labelOf(table.header()[column]); label.isOfPlace()) {
            scales.push_back({label, table.numbers(column)});
        }
    }
    if (scales.empty()) {
        refuse(positions.source, "has no column of positions; head one \"x (mm)\" or \"position\"");
    }
    positions.places = placesOf(scales, table.rows());
    return positions;
}

} // namespace cw::scan
