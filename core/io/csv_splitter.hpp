#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace cw::csv {

inline constexpr std::size_t mostColumns = 1 << 20;

/// Whether it stands where a value is missing, as "n/a" and a spreadsheet's "#DIV/0!" do.
bool marksMissingValue(std::string_view cell);

bool isComment(std::string_view line);

struct Row {
    /// Without the empty ones at its end. It is cut off once it has more than `mostColumns`.
    std::vector<std::string_view> cells;
    std::uint32_t line = 0;
    /// Where it starts in the text.
    std::size_t start = 0;
};

/// Cuts text into rows, and passes over comments and blank lines. The separator ' ' stands for any
/// run of blanks.
class Splitter {
public:
    Splitter(std::string_view text, char separator, std::size_t start = 0, std::uint32_t line = 1)
        : text_(text), separator_(separator), at_(start), line_(line) {}

    bool next(Row& row);
    /// The last one passed, without its sign.
    [[nodiscard]] std::string_view comment() const { return comment_; }

private:
    [[nodiscard]] bool atLineEnd() const;
    [[nodiscard]] bool atCellEnd() const;
    void skipBlanks();
    bool skipComment();
    void readCells(std::vector<std::string_view>& cells);
    std::string_view readCell();

    std::string_view text_;
    char separator_;
    std::size_t at_;
    std::uint32_t line_;
    std::string_view comment_;
};

} // namespace cw::csv
