#include "core/io/csv.hpp"

#include "core/io/csv_cells.hpp"
#include "core/io/csv_splitter.hpp"
#include "core/scenario/words.hpp"

#include <array>
#include <charconv>
#include <cmath>

namespace cw {
namespace {

constexpr std::size_t bytesPerWrite = 1 << 20;

bool startsFormula(std::string_view text) {
    const std::size_t first = text.find_first_not_of(' ');
    return first != std::string_view::npos &&
           std::string_view("=+-@\t\r\n").find(text[first]) != std::string_view::npos &&
           !std::isfinite(csv::parseNumber(text, '.').value_or(NAN));
}

/// Spreadsheets may split at semicolons and tabs too, and readers skip what looks like a comment.
bool needsQuotes(std::string_view text, bool startsRow) {
    return text.find_first_of(",\"\r\n;\t") != std::string_view::npos ||
           (startsRow && csv::isComment(trimmed(text)));
}

} // namespace

CsvWriter::CsvWriter(const std::filesystem::path& file, const std::vector<std::string>& header)
    : file_(file) {
    for (const std::string& name : header) {
        text(name);
    }
    if (!header.empty()) {
        endRow();
    }
}

CsvWriter& CsvWriter::cell(std::string_view bytes) {
    if (rowHasCell_) {
        buffer_ += ',';
    }
    rowHasCell_ = true;
    buffer_ += bytes;
    return *this;
}

template <class Number>
CsvWriter& CsvWriter::digits(Number value) {
    if (std::isnan(value)) {
        return cell({});
    }
    std::array<char, 32> room{};
    return cell({room.begin(), std::to_chars(room.begin(), room.end(), value).ptr});
}

CsvWriter& CsvWriter::number(double value) {
    return digits(value);
}

CsvWriter& CsvWriter::number(float value) {
    return digits(value);
}

CsvWriter& CsvWriter::whole(std::int64_t value) {
    return digits(value);
}

CsvWriter& CsvWriter::text(std::string_view value) {
    const std::string_view quote = needsQuotes(value, !rowHasCell_) ? "\"" : "";
    cell(quote);
    if (startsFormula(value)) {
        buffer_ += '\'';
    }
    for (const char c : value) {
        if (c == '"') {
            buffer_ += c;
        }
        buffer_ += c;
    }
    buffer_ += quote;
    return *this;
}

void CsvWriter::endRow() {
    // Readers skip an empty line.
    buffer_ += buffer_.size() == rowStart_ ? "\"\"\r\n" : "\r\n";
    if (buffer_.size() >= bytesPerWrite) {
        flush();
    }
    rowStart_ = buffer_.size();
    rowHasCell_ = false;
}

void CsvWriter::flush() {
    file_.write(buffer_);
    buffer_.clear();
    rowStart_ = 0;
}

void CsvWriter::commit() {
    flush();
    file_.commit();
}

} // namespace cw
