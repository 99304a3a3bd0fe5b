#include "core/io/csv.hpp"

#include "core/io/csv_cells.hpp"

#include <algorithm>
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

/// Whether it surely needs neither quotes nor an apostrophe.
bool isPlain(std::string_view text) {
    return std::ranges::all_of(text, [](char c) { return c >= 'A' || (c >= '0' && c <= '9'); });
}

/// Writes what to_chars would for a number with few digits, several times sooner. Gives the end,
/// or null for any other number.
char* writeShort(char* to, double value) {
    constexpr std::uint64_t parts = 1'000'000'000;
    const double size = std::abs(value);
    if (size < 1e-3 || size >= 1e5) {
        return nullptr;
    }
    const auto scaled = static_cast<std::uint64_t>(std::llrint(size * parts));
    if (static_cast<double>(scaled) / parts != size) {
        return nullptr;
    }
    *to = '-';
    to += value < 0 ? 1 : 0;
    to = std::to_chars(to, to + 5, static_cast<std::uint32_t>(scaled / parts)).ptr;
    if (scaled % parts != 0) {
        *to++ = '.';
    }
    for (std::uint64_t rest = 10 * (scaled % parts); rest != 0; rest = 10 * (rest % parts)) {
        *to++ = static_cast<char>('0' + rest / parts);
    }
    return to;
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

inline CsvWriter& CsvWriter::cell(std::string_view bytes) {
    if (rowHasCell_) {
        buffer_ += ',';
    }
    rowHasCell_ = true;
    if (!bytes.empty()) {
        buffer_ += bytes;
    }
    return *this;
}

template <class Number>
CsvWriter& CsvWriter::digits(Number value) {
    std::array<char, 32> room{};
    char* end = std::to_chars(room.begin(), room.end(), value).ptr;
    return cell({room.begin(), std::isnan(value) ? room.begin() : end});
}

CsvWriter& CsvWriter::number(double value) {
    if (std::isnan(value)) {
        return cell({});
    }
    std::array<char, 32> room{};
    char* end = writeShort(room.data(), value);
    return end != nullptr ? cell({room.data(), end}) : digits(value);
}

CsvWriter& CsvWriter::number(float value) {
    return digits(value);
}

CsvWriter& CsvWriter::whole(std::int64_t value) {
    return digits(value);
}

CsvWriter& CsvWriter::text(std::string_view value) {
    if (isPlain(value)) {
        return cell(value);
    }
    // Spreadsheets may split at semicolons and tabs too.
    const char* quote = value.find_first_of(",\"\r\n;\t") == std::string_view::npos ? "" : "\"";
    cell(quote);
    buffer_ += startsFormula(value) ? "'" : "";
    for (const char c : value) {
        buffer_.append(c == '"' ? 2 : 1, c);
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
