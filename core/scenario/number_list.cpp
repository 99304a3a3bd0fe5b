#include "core/scenario/number_list.hpp"

#include "core/base/error.hpp"
#include "core/scenario/units.hpp"
#include "core/scenario/values.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <utility>

namespace cw {
namespace {

/// The stretches between brackets and semicolons that hold more than commas.
std::vector<std::string_view> rowsOf(std::string_view text) {
    std::vector<std::string_view> rows;
    while (!text.empty()) {
        const std::string_view row = text.substr(0, text.find_first_of("[];"));
        if (row.find_first_not_of(", \t\r\n") != std::string_view::npos) {
            rows.push_back(trimmed(row));
        }
        text.remove_prefix(std::min(row.size() + 1, text.size()));
    }
    return rows;
}

/// The whole numbers of "3-7" or "3:7", as channels are listed, but one more than a list can hold
/// at most. None for other text.
std::vector<double> rangeOf(const std::string& text) {
    std::istringstream in(text);
    std::int64_t first = 0;
    std::int64_t last = 0;
    char dash = 0;
    std::vector<double> numbers;
    if (in >> first >> dash >> last && (in >> std::ws).eof() && (dash == '-' || dash == ':')) {
        if (first < 0 || last < first) {
            throw InputError(inQuotes(text) + " is no range; write it as 0-15, the lower first");
        }
        for (std::uint64_t n = first; std::cmp_less_equal(n, last) && numbers.size() <= mostNumbers;
             ++n) {
            numbers.push_back(static_cast<double>(n));
        }
    }
    return numbers;
}

} // namespace

std::vector<double> parseNumberList(const Field& field, std::string_view text) {
    if (std::ranges::count(text, '[') != std::ranges::count(text, ']')) {
        throw InputError(inQuotes(text) + " has a bracket without its partner; close each one");
    }
    const std::vector<std::string_view> rows = rowsOf(text);
    const bool hasRows = rows.size() > 1 || std::ranges::count(text, '[') > 1;
    const bool takesRanges = field.columns == 1 && field.unit == Unit::none;
    std::vector<double> numbers;
    const auto requireRoom = [&](std::size_t more) {
        if (numbers.size() + more > mostNumbers) {
            throw InputError("is too long; write " + allowedValues(field));
        }
    };
    for (const std::string_view row : rows) {
        const std::vector<std::string> parts = splitAtCommas(row);
        requireRoom(parts.size());
        if (hasRows && parts.size() != field.columns) {
            throw InputError(fmt::format("the row {} is not {} long; put commas between its "
                                         "numbers, and write decimals with a point",
                                         inQuotes(row), field.columns));
        }
        for (const std::string& part : parts) {
            std::vector<double> more = takesRanges ? rangeOf(part) : std::vector<double>();
            if (more.empty()) {
                more = {parseQuantity(part, field.unit)};
            }
            requireRoom(more.size());
            numbers.insert(numbers.end(), more.begin(), more.end());
        }
    }
    return numbers;
}

std::string formatNumberList(const std::vector<double>& numbers, std::size_t columns, Unit unit) {
    std::string text;
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        const bool opens = columns > 1 && i % columns == 0;
        const bool closes = columns > 1 && (i + 1) % columns == 0;
        text += fmt::format("{}{}{}{}", i > 0 ? ", " : "", opens ? "[" : "",
                            unit == Unit::none ? fmt::to_string(numbers[i])
                                               : formatQuantity(numbers[i], unit),
                            closes ? "]" : "");
    }
    return text;
}

} // namespace cw
