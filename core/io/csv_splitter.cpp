#include "core/io/csv_splitter.hpp"

#include "core/scenario/words.hpp"

#include <algorithm>
#include <array>

namespace cw::csv {
namespace {

constexpr auto npos = std::string_view::npos;

bool startsWithSpreadsheetError(std::string_view text) {
    constexpr std::array errors{"#N/A", "#DIV/", "#VALUE!", "#NUM!", "#REF!", "#NAME?", "#NULL!"};
    return std::ranges::any_of(errors, [&](const char* error) { return text.starts_with(error); });
}

} // namespace

bool marksMissingValue(std::string_view cell) {
    constexpr std::array words{"n/a", "na", "null", "none", "?"};
    return startsWithSpreadsheetError(cell) || std::ranges::count(words, lowerCase(cell)) > 0;
}

bool isComment(std::string_view line) {
    // A bad value must not vanish.
    return (line.starts_with('#') || line.starts_with('%') || line.starts_with("//")) &&
           !startsWithSpreadsheetError(line);
}

bool Splitter::next(Row& row) {
    row.cells.clear();
    while (row.cells.empty() && at_ < text_.size()) {
        row.line = line_;
        row.start = at_;
        skipBlanks();
        if (!skipComment()) {
            readCells(row.cells);
        }
        at_ += text_.substr(at_).starts_with("\r\n") ? 2 : 1;
        ++line_;
    }
    return !row.cells.empty();
}

bool Splitter::atLineEnd() const {
    return at_ == text_.size() || text_[at_] == '\n' || text_[at_] == '\r';
}

bool Splitter::atCellEnd() const {
    return atLineEnd() || text_[at_] == separator_ || (separator_ == ' ' && text_[at_] == '\t');
}

void Splitter::skipBlanks() {
    while (!atLineEnd() && (text_[at_] == ' ' || (text_[at_] == '\t' && separator_ != '\t'))) {
        ++at_;
    }
}

bool Splitter::skipComment() {
    const std::string_view rest = text_.substr(at_);
    if (!isComment(rest)) {
        return false;
    }
    comment_ = rest.substr(0, rest.find_first_of("\r\n"));
    at_ += comment_.size();
    comment_.remove_prefix(std::min(comment_.find_first_not_of("#%/"), comment_.size()));
    return true;
}

void Splitter::readCells(std::vector<std::string_view>& cells) {
    cells.push_back(readCell());
    while (!atLineEnd()) {
        if (cells.size() > mostColumns) {
            at_ = text_.size();
            return;
        }
        at_ += separator_ == ' ' ? 0 : 1;
        skipBlanks();
        cells.push_back(readCell());
    }
    while (!cells.empty() && cells.back().empty()) {
        cells.pop_back();
    }
}

/// Quotes that do not enclose a whole cell are part of its text.
std::string_view Splitter::readCell() {
    const std::size_t start = at_;
    if (!atLineEnd() && text_[at_] == '"') {
        std::size_t close = text_.find('"', start + 1);
        while (close != npos && text_.substr(close).starts_with("\"\"")) {
            close = text_.find('"', close + 2);
        }
        if (close != npos) {
            at_ = close + 1;
            if (separator_ != ' ') {
                skipBlanks();
            }
            if (atCellEnd()) {
                const std::string_view cell = text_.substr(start + 1, close - start - 1);
                line_ += static_cast<std::uint32_t>(std::ranges::count(cell, '\n'));
                return trimmed(cell);
            }
            at_ = start;
        }
    }
    while (!atCellEnd()) {
        ++at_;
    }
    return trimmed(text_.substr(start, at_ - start));
}

} // namespace cw::csv
