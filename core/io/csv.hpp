#pragma once

#include "core/io/atomic_file.hpp"

#include <chrono>
#include <complex>
#include <optional>
#include <string>
#include <vector>

namespace cw {

/// Writes a table after RFC 4180, a cell at a time. The file appears on commit().
class CsvWriter {
public:
    CsvWriter(const std::filesystem::path& file, const std::vector<std::string>& header);

    /// The shortest digits that read back exactly. NaN leaves the cell empty.
    CsvWriter& number(double value);
    CsvWriter& number(float value);
    CsvWriter& whole(std::int64_t value);
    /// Text that a spreadsheet would take for a formula gets an apostrophe before it.
    CsvWriter& text(std::string_view value);
    void endRow();
    /// Writes the rows so far.
    void flush();
    void commit();

private:
    CsvWriter& cell(std::string_view bytes);
    template <class Number>
    CsvWriter& digits(Number value);

    AtomicFile file_;
    std::string buffer_;
    std::size_t rowStart_ = 0;
    bool rowHasCell_ = false;
};

inline constexpr std::size_t largestCsvMiB = 256;
inline constexpr std::size_t mostCsvCells = 32'000'000;

/// A table of numbers, perhaps with columns of text, as people save one: with or without a header,
/// with commas, semicolons, tabs or spaces, decimal commas, titles, comments and blank lines.
/// Rows and columns count from 0, and rows leave out the header. Every error is an InputError that
/// names the file, the line and the column.
class CsvTable {
public:
    using TimeStamp = std::chrono::sys_time<std::chrono::nanoseconds>;

    explicit CsvTable(const std::filesystem::path& file);
    /// `source` names the text in messages.
    CsvTable(std::string text, std::string source);

    /// At least one of each.
    [[nodiscard]] std::size_t rows() const { return lines_.size(); }
    [[nodiscard]] std::size_t columns() const { return columns_; }
    /// As written; empty without a header.
    [[nodiscard]] const std::vector<std::string>& header() const { return header_; }

    /// The column with the first of these names that the header has. Capitals, spaces, underscores
    /// and a unit in brackets do not count, so "vx" finds "V_x (km/s)".
    [[nodiscard]] std::optional<std::size_t> find(const std::vector<std::string>& names) const;
    /// The same, but it throws if there is none.
    [[nodiscard]] std::size_t column(const std::vector<std::string>& names) const;
    /// What the column's name has in brackets, such as "km/s"; empty if nothing.
    [[nodiscard]] std::string unit(std::size_t column) const;

    /// Without quotes and outer spaces.
    [[nodiscard]] std::string_view text(std::size_t row, std::size_t column) const;
    /// Finite.
    [[nodiscard]] double number(std::size_t row, std::size_t column) const;
    [[nodiscard]] std::vector<double> numbers(std::size_t column) const;
    /// Such as "1+2j", "(1-2j)", "3 + 4i" or a real number.
    [[nodiscard]] std::complex<double> complex(std::size_t row, std::size_t column) const;
    /// ISO 8601, such as "2024-03-01T12:00:00.5Z", in UTC unless it has an offset. Nothing if the
    /// cell is a plain number.
    [[nodiscard]] std::optional<TimeStamp> timeStamp(std::size_t row, std::size_t column) const;

    /// Throws "FILE:LINE: column NAME: problem".
    [[noreturn]] void reject(std::size_t row, std::size_t column, std::string_view problem) const;

private:
    class Parser;

    /// A stretch of text_.
    struct Cell {
        std::uint32_t start = 0;
        std::uint32_t size = 0;
    };

    std::string text_;
    std::string source_;
    std::vector<std::string> header_;
    std::vector<Cell> cells_;
    /// Where each row starts in the file, counting from 1.
    std::vector<std::uint32_t> lines_;
    std::size_t columns_ = 0;
    char decimalMark_ = '.';
};

} // namespace cw
