#include "core/scenario/number_list.hpp"

#include "core/base/error.hpp"
#include "core/scenario/units.hpp"
#include "core/scenario/values.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>

#include <algorithm>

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

} // namespace

std::vector<double> parseNumberList(const Field& field, std::string_view text) {
    if (std::ranges::count(text, '[') != std::ranges::count(text, ']')) {
        throw InputError(inQuotes(text) + " has a bracket without its partner; close each one");
    }
    const std::vector<std::string_view> rows = rowsOf(text);
    const bool hasRows = rows.size() > 1 || std::ranges::count(text, '[') > 1;
    std::vector<double> numbers;
    for (const std::string_view row : rows) {
        const std::vector<std::string> parts = splitAtCommas(row);
        if (numbers.size() + parts.size() > mostNumbers) {
            throw InputError("is too long; write " + allowedValues(field));
        }
        if (hasRows && parts.size() != field.columns) {
            throw InputError(fmt::format("the row {} is not {} long; put commas between its "
                                         "numbers, and write decimals with a point",
                                         inQuotes(row), field.columns));
        }
        for (const std::string& part : parts) {
            numbers.push_back(parseQuantity(part, field.unit));
        }
    }
    return numbers;
}

std::string formatNumberList(const std::vector<double>& numbers, std::size_t columns) {
    std::string text;
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        const bool opens = columns > 1 && i % columns == 0;
        const bool closes = columns > 1 && (i + 1) % columns == 0;
        text += fmt::format("{}{}{}{}", i > 0 ? ", " : "", opens ? "[" : "", numbers[i],
                            closes ? "]" : "");
    }
    return text;
}

} // namespace cw
