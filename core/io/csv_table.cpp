#include "core/io/csv.hpp"

#include "core/base/error.hpp"
#include "core/io/csv_cells.hpp"
#include "core/io/read_file.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace cw {
namespace {

std::string keyOf(std::string_view name) {
    std::string key = lowerCase(name.substr(0, name.find_first_of("([")));
    for (std::size_t at = 0; (at = key.find("\u00A0", at)) != std::string::npos;) {
        key.erase(at, 2);
    }
    std::erase_if(key, [](char c) {
        return std::string_view(" \t\r\n_-").find(c) != std::string_view::npos;
    });
    return key;
}

std::string whyNot(std::string_view cell, std::string_view wanted, char mark) {
    if (cell.empty()) {
        return fmt::format("is empty; give {}", wanted);
    }
    if (!csv::parseComplex(cell, mark) && csv::parseComplex(cell, mark == '.' ? ',' : '.')) {
        return fmt::format("{} does not fit the decimal {} of the numbers before it",
                           inQuotes(cell), mark == '.' ? "points" : "commas");
    }
    return fmt::format("{} is not {}", inQuotes(cell), wanted);
}

} // namespace

CsvTable::CsvTable(const std::filesystem::path& file)
    : CsvTable(readFile(file, largestCsvMiB, "a table"), file.string()) {}

std::optional<std::size_t> CsvTable::find(const std::vector<std::string>& names) const {
    for (const std::string& name : names) {
        const auto matches = [key = keyOf(name)](const std::string& own) {
            return keyOf(own) == key;
        };
        if (std::ranges::count_if(header_, matches) > 1) {
            throw InputError(fmt::format("{}: several columns are named {}; keep one of them",
                                         source_, inQuotes(name)));
        }
        if (const auto found = std::ranges::find_if(header_, matches); found != header_.end()) {
            return found - header_.begin();
        }
    }
    return std::nullopt;
}

std::size_t CsvTable::column(const std::vector<std::string>& names) const {
    if (const auto found = find(names)) {
        return *found;
    }
    throw InputError(fmt::format(
        "{}: has no column named {}; {}", source_, alternatives(names),
        header_.empty() ? "add a header that names the columns"
                        : "its header is " + inQuotes(fmt::to_string(fmt::join(header_, ", ")))));
}

std::string CsvTable::unit(std::size_t column) const {
    const std::string_view name = header_.empty() ? std::string_view() : header_.at(column);
    const std::size_t open = name.find_last_of("([");
    if (open == std::string_view::npos) {
        return {};
    }
    return std::string(trimmed(name.substr(open + 1, name.find_last_of(")]") - open - 1)));
}

std::string_view CsvTable::text(std::size_t row, std::size_t column) const {
    if (column >= columns_) {
        reject(row, column, "is missing");
    }
    const Cell cell = cells_.at(row * columns_ + column);
    return std::string_view(text_).substr(cell.start, cell.size);
}

double CsvTable::number(std::size_t row, std::size_t column) const {
    const std::string_view cell = text(row, column);
    const double value = csv::parseNumber(cell, decimalMark_).value_or(NAN);
    if (!std::isfinite(value)) {
        reject(row, column, whyNot(cell, "a finite number", decimalMark_));
    }
    return value;
}

std::vector<double> CsvTable::numbers(std::size_t column) const {
    std::vector<double> values(rows());
    for (std::size_t row = 0; row < values.size(); ++row) {
        values[row] = number(row, column);
    }
    return values;
}

std::complex<double> CsvTable::complex(std::size_t row, std::size_t column) const {
    const std::string_view cell = text(row, column);
    const std::complex<double> value = csv::parseComplex(cell, decimalMark_).value_or(NAN);
    if (!std::isfinite(value.real()) || !std::isfinite(value.imag())) {
        reject(row, column, whyNot(cell, "a finite number, such as 0.5 or 1+2j", decimalMark_));
    }
    return value;
}

std::optional<CsvTable::TimeStamp> CsvTable::timeStamp(std::size_t row, std::size_t column) const {
    const std::string_view cell = text(row, column);
    const auto stamp = csv::parseTimeStamp(cell);
    if (!stamp && !csv::parseNumber(cell, decimalMark_)) {
        reject(row, column,
               whyNot(cell, "a number or a time such as 2024-03-01T12:00:00Z", decimalMark_));
    }
    return stamp;
}

void CsvTable::reject(std::size_t row, std::size_t column, std::string_view problem) const {
    const bool named = column < header_.size() && !header_[column].empty();
    throw InputError(fmt::format("{}:{}: column {}: {}", source_, lines_.at(row),
                                 named ? inQuotes(header_[column]) : std::to_string(column + 1),
                                 problem));
}

} // namespace cw
