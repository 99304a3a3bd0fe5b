#include "core/io/csv.hpp"

#include "core/base/error.hpp"
#include "core/io/csv_cells.hpp"
#include "core/io/csv_splitter.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <span>

namespace cw {
namespace {

using csv::Row;
using csv::Splitter;

constexpr auto npos = std::string_view::npos;
/// The rows that tell how a file is laid out.
constexpr std::size_t sampledRows = 1000;
constexpr std::size_t sampledBytes = 1 << 20;

bool isValue(std::string_view cell) {
    return cell.size() < 200 && (csv::parseComplex(cell, '.') || csv::parseComplex(cell, ','));
}

std::size_t valuesIn(const Row& row) {
    return static_cast<std::size_t>(std::ranges::count_if(row.cells, isValue));
}

bool startsLikeNumber(std::string_view cell) {
    const std::size_t first = cell.find_first_not_of("+-.(");
    return first != npos && cell[first] >= '0' && cell[first] <= '9';
}

/// Whole lines, and more of them where a few are very long.
std::string_view startOf(std::string_view text) {
    constexpr std::size_t leastLines = 4;
    constexpr std::size_t mostBytes = 64 * sampledBytes;
    text = text.substr(0, mostBytes);
    std::size_t end = 0;
    for (std::size_t lines = 0; end < text.size() && (lines < leastLines || end < sampledBytes);
         ++lines) {
        end = std::min(text.find_first_of("\r\n", end), text.size() - 1) + 1;
    }
    return text.substr(0, end);
}

/// The first rows under one separator.
struct Sample {
    Sample(std::string_view text, char tried) : separator(tried) {
        Splitter splitter(text, separator);
        std::map<std::pair<std::size_t, std::size_t>, std::size_t> shapes;
        std::size_t most = 0;
        for (Row row; rows.size() < sampledRows && splitter.next(row);) {
            rows.push_back(row);
            std::pair<std::size_t, std::size_t> shape(row.cells.size(), 0);
            for (const std::string_view cell : row.cells) {
                if (isValue(cell)) {
                    ++shape.second;
                    // A separator counts too, so that "1 200" is two numbers and not one.
                    score += cell.size() + 1;
                }
            }
            if (shape.second > 0 && ++shapes[shape] >= most) {
                most = shapes[shape];
                std::tie(width, values) = shape;
            }
        }
    }

    char separator;
    std::vector<Row> rows;
    /// The commonest numbers of cells and of values in a row that has values.
    std::size_t width = 0;
    std::size_t values = 0;
    /// How much of the text reads as values.
    std::size_t score = 0;
};

/// The separator under which most of the text is values. A tie goes to the one with more columns.
/// Blanks must find more columns than tabs, or they would split a name such as "Re 0".
Sample bestSample(std::string_view text) {
    Sample best(text, ';');
    for (const char separator : {'\t', ',', '|', ' '}) {
        Sample other(text, separator);
        const bool splitsNames =
            separator == ' ' && best.separator == '\t' && other.values <= best.values;
        if (!splitsNames &&
            std::pair(other.score, other.values) > std::pair(best.score, best.values)) {
            best = std::move(other);
        }
    }
    return best;
}

/// Titles and the header come before it. A faulty row counts as data, so that it is reported.
std::size_t firstDataRow(const Sample& sample) {
    const auto sure = std::ranges::find_if(sample.rows, [&](const Row& row) {
        return isValue(row.cells.front()) || valuesIn(row) >= sample.values;
    });
    const auto above = std::find_if(std::reverse_iterator(sure), sample.rows.rend(), [](auto& row) {
        return valuesIn(row) == 0 && !std::ranges::all_of(row.cells, [](std::string_view cell) {
                   return startsLikeNumber(cell) || csv::marksMissingValue(cell);
               });
    });
    return static_cast<std::size_t>(above.base() - sample.rows.begin());
}

bool isUnit(std::string_view cell) {
    constexpr std::array units{"",   "-",  "s",   "ms",  "us",  "µs",   "ns",  "utc",
                               "mm", "cm", "m",   "km",  "m/s", "km/s", "v",   "mv",
                               "db", "hz", "khz", "mhz", "ghz", "deg",  "rad", "dbsm"};
    return cell.starts_with('(') || cell.starts_with('[') ||
           std::ranges::count(units, lowerCase(cell)) > 0;
}

std::string withSingleQuotes(std::string_view cell) {
    std::string text;
    for (std::size_t i = 0; i < cell.size(); i += cell.substr(i).starts_with("\"\"") ? 2 : 1) {
        text += cell[i];
    }
    return text;
}

/// East Asian keyboards give wide brackets.
std::string nameIn(std::string_view cell) {
    std::string name = withSingleQuotes(cell);
    for (const auto& [wide, narrow] : {std::pair("\uFF08", "("), {"\uFF09", ")"}}) {
        if (const std::size_t at = name.find(wide); at != npos) {
            name.replace(at, std::string_view(wide).size(), narrow);
        }
    }
    return name;
}

} // namespace

class CsvTable::Parser {
public:
    explicit Parser(CsvTable& table) : table_(table), text_(table.text_) {}

    void parse() {
        requireUtf8();
        const std::optional<char> stated = takeStatedSeparator();
        start_ = startOf(text_);
        Sample sample = stated ? Sample(start_, *stated) : bestSample(start_);
        if (sample.values == 0) {
            throw InputError(table_.source_ + ": holds no numbers; give a table with a row for "
                                              "each sample and commas between its columns");
        }
        if (!stated && sample.separator == ',' && isOneColumn(sample)) {
            sample = Sample(start_, ';');
        }
        const std::size_t first = firstDataRow(sample);
        readHeader(sample, first);
        table_.columns_ = table_.header_.empty() ? sample.width : table_.header_.size();
        const Row& start = sample.rows.at(first);
        readRows(Splitter(text_, sample.separator, start.start, start.line));
        chooseDecimalMark(sample.separator);
    }

private:
    [[noreturn]] void fail(std::uint32_t line, std::string_view problem) const {
        throw InputError(fmt::format("{}:{}: {}", table_.source_, line, problem));
    }

    void requireUtf8() {
        if (text_.empty()) {
            throw InputError(table_.source_ + ": is empty; save or copy it again");
        }
        if (text_.substr(0, 4096).find('\0') != npos) {
            throw InputError(table_.source_ + ": is UTF-16 or not text; save it as CSV in UTF-8");
        }
        text_.remove_prefix(text_.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    }

    /// Excel's first line, such as "sep=;". Its line end stays, so lines keep their numbers.
    std::optional<char> takeStatedSeparator() {
        const std::string_view line = text_.substr(0, text_.find_first_of("\r\n"));
        const std::size_t quotes = line.starts_with('"') ? 1 : 0;
        if (line.size() != 5 + 2 * quotes || lowerCase(line.substr(quotes, 4)) != "sep=") {
            return std::nullopt;
        }
        text_.remove_prefix(line.size());
        return line[quotes + 4];
    }

    /// Rows such as "1,5" are two whole numbers, or one with a decimal comma.
    [[nodiscard]] bool isOneColumn(const Sample& commas) const {
        const Sample whole(start_, ';');
        const std::size_t first = firstDataRow(commas);
        const auto data = std::span(whole.rows).subspan(firstDataRow(whole));
        const auto hasComma = [](const Row& row) { return row.cells[0].find(',') != npos; };
        const auto isOneValue = [](const Row& row) {
            return row.cells.size() == 1 && csv::parseComplex(row.cells[0], ',');
        };
        if (whole.values == 0 || !std::ranges::all_of(data, isOneValue)) {
            return false;
        }
        const std::size_t names =
            first > 0 ? commas.rows[first - 1].cells.size() : commentHeader(commas, first).size();
        if (names == 0 && std::ranges::all_of(data, hasComma)) {
            fail(data[0].line, inQuotes(data[0].cells[0]) +
                                   " could be two numbers, or one with a decimal comma; "
                                   "add a header that names the columns");
        }
        return names < 2;
    }

    /// NumPy writes its header as a comment.
    [[nodiscard]] std::vector<std::string_view> commentHeader(const Sample& sample,
                                                              std::size_t first) const {
        Row row;
        Splitter above(text_.substr(0, sample.rows.at(first).start), sample.separator);
        while (above.next(row)) {
        }
        const bool fits = Splitter(above.comment(), sample.separator).next(row) &&
                          row.cells.size() == sample.width && valuesIn(row) == 0;
        return fits ? row.cells : std::vector<std::string_view>();
    }

    void readHeader(const Sample& sample, std::size_t first) {
        std::vector<std::string_view> names = commentHeader(sample, first);
        std::span<const std::string_view> units;
        if (first > 1 && std::ranges::all_of(sample.rows[first - 1].cells, isUnit) &&
            sample.rows[first - 2].cells.size() == sample.width) {
            units = sample.rows[--first].cells;
        }
        // A lone cell above several columns is a title.
        if (first > 0 && (sample.rows[first - 1].cells.size() > 1 || sample.width == 1)) {
            const Row& row = sample.rows[first - 1];
            if (sample.separator == ' ' && row.cells.size() != sample.width) {
                fail(row.line, fmt::format("has {} words above {} columns; start a title with #, "
                                           "or put commas between the columns",
                                           row.cells.size(), sample.width));
            }
            names = row.cells;
        }
        std::ranges::transform(names, std::back_inserter(table_.header_), nameIn);
        for (std::size_t i = 0; i < std::min(units.size(), names.size()); ++i) {
            addUnit(i, units[i], sample.rows[first].line);
        }
    }

    void addUnit(std::size_t column, std::string_view cell, std::uint32_t line) {
        if (cell.empty() || cell == "-") {
            return;
        }
        std::string& name = table_.header_[column];
        const std::string before = name;
        const std::string own = table_.unit(column);
        // Brackets may hold something else, as in "Re(S21)".
        const bool hasUnit = !own.empty() && isUnit(own);
        name = cell.find_first_of("([") == 0 ? std::string(cell) : fmt::format("({})", cell);
        if (hasUnit && lowerCase(own) != lowerCase(table_.unit(column))) {
            fail(line, fmt::format("gives the unit {} for the column {}; keep one of the two",
                                   inQuotes(cell), inQuotes(before)));
        }
        name = hasUnit ? before : fmt::format("{} {}", before, name);
    }

    void readRows(Splitter splitter) {
        for (Row row; splitter.next(row);) {
            if (row.cells.size() > csv::mostColumns) {
                fail(row.line, fmt::format("a row may hold at most {} cells", csv::mostColumns));
            }
            if (row.cells.size() > table_.columns_) {
                fail(
                    row.line,
                    fmt::format(
                        "has {} cells, but the table has {} columns; look for a "
                        "comma inside a number, a name missing in the header, or a title without #",
                        row.cells.size(), table_.columns_));
            }
            if (table_.cells_.size() + table_.columns_ > mostCsvCells) {
                fail(row.line, fmt::format("a table may hold at most {} cells", mostCsvCells));
            }
            table_.lines_.push_back(row.line);
            for (const std::string_view cell : row.cells) {
                table_.cells_.push_back(keep(cell));
            }
            table_.cells_.resize(table_.rows() * table_.columns_);
        }
    }

    /// Undoubles quotes where the cell lies.
    Cell keep(std::string_view cell) {
        const auto start = static_cast<std::uint32_t>(cell.data() - table_.text_.data());
        const std::size_t size = cell.find('"') == npos
                                     ? cell.size()
                                     : withSingleQuotes(cell).copy(&table_.text_[start], npos);
        return {start, static_cast<std::uint32_t>(size)};
    }

    /// The first value that reads with only one of the marks decides for the whole table.
    void chooseDecimalMark(char separator) {
        std::optional<std::size_t> doubtful;
        const auto cellAt = [&](std::size_t i) {
            return table_.text(i / table_.columns_, i % table_.columns_);
        };
        // "1.234" between commas, and "1,234" between semicolons, are as those files should be.
        const char usual = separator == ';' && table_.columns_ > 1 ? ',' : '.';
        table_.decimalMark_ = usual;
        for (std::size_t i = 0; i < table_.cells_.size(); ++i) {
            const std::string_view cell = cellAt(i);
            if (cell.find_first_of(".,") == npos) {
                continue;
            }
            const bool withPoint = csv::parseComplex(cell, '.').has_value();
            if (withPoint != csv::parseComplex(cell, ',').has_value()) {
                table_.decimalMark_ = withPoint ? '.' : ',';
                return;
            }
            if (withPoint && !doubtful && cell.find(usual) == npos) {
                doubtful = i;
            }
        }
        if (doubtful) {
            table_.reject(*doubtful / table_.columns_, *doubtful % table_.columns_,
                          inQuotes(cellAt(*doubtful)) +
                              " could hold decimals or thousands; save the table with commas "
                              "between columns, decimal points and no thousands separators");
        }
    }

    CsvTable& table_;
    std::string_view text_;
    /// The part that tells how it is laid out.
    std::string_view start_;
};

CsvTable::CsvTable(std::string text, std::string source)
    : text_(std::move(text)), source_(std::move(source)) {
    Parser(*this).parse();
}

} // namespace cw
