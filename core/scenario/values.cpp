#include "core/scenario/values.hpp"

#include "core/base/error.hpp"
#include "core/scenario/number_list.hpp"
#include "core/scenario/toml_text.hpp"
#include "core/scenario/units.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace cw {
namespace {

using Paths = std::vector<std::string>;
using Numbers = std::vector<double>;

bool allowsAuto(const Field& field) {
    return std::holds_alternative<std::monostate>(field.initial);
}

InputError notAllowed(const Field& field, std::string_view text) {
    return InputError{fmt::format("cannot be {}; write {}", text, allowedValues(field))};
}

std::string rangeOf(const Field& field) {
    const std::string low = formatQuantity(field.minimum, field.unit);
    const std::string high = formatQuantity(field.maximum, field.unit);
    if (std::isfinite(field.minimum)) {
        return std::isfinite(field.maximum) ? fmt::format(" from {} to {}", low, high)
                                            : fmt::format(" of {} or more", low);
    }
    if (std::isfinite(field.maximum)) {
        return fmt::format(" of {} or less", high);
    }
    return field.unit == Unit::none ? "" : fmt::format(" in {}", unitSymbol(field.unit));
}

bool parseFlag(const Field& field, std::string_view text) {
    const std::string word = lowerCase(text);
    if (word == "true" || word == "yes" || word == "on" || word == "1") {
        return true;
    }
    if (word == "false" || word == "no" || word == "off" || word == "0") {
        return false;
    }
    throw notAllowed(field, inQuotes(text));
}

/// Falls back on a double for forms such as 1e4; checkedValue then insists that it is whole.
Value parseInteger(const Field& field, std::string_view text) {
    if (const std::optional<std::int64_t> number = parseWhole(text)) {
        return *number;
    }
    if (text.empty() || text.find_first_not_of("0123456789+-eE.,_' ") != std::string_view::npos) {
        throw notAllowed(field, inQuotes(text));
    }
    return parseQuantity(text, field.unit);
}

Paths parsePaths(std::string_view text) {
    if (text.starts_with("[\"") || text == "[]") {
        return parseTomlStrings(text);
    }
    return splitAtCommas(text);
}

/// A plain list where that is unambiguous, and otherwise a TOML array.
std::string formatPaths(const Paths& paths) {
    const std::string plain = fmt::to_string(fmt::join(paths, ", "));
    return !plain.starts_with('[') && splitAtCommas(plain) == paths ? plain : tomlStrings(paths);
}

std::string checkedChoice(const Field& field, const std::string& word) {
    const auto found = std::ranges::find(field.choices, lowerCase(word), lowerCase);
    if (found == field.choices.end()) {
        throw InputError(
            fmt::format("cannot be {}; {}", inQuotes(word), suggestChoice(word, field.choices)));
    }
    return *found;
}

void checkRange(const Field& field, double number) {
    if (!std::isfinite(number) || number < field.minimum || number > field.maximum) {
        throw notAllowed(field, formatQuantity(number, field.unit));
    }
}

void checkNumbers(const Field& field, const Numbers& numbers) {
    if (numbers.size() > mostNumbers || numbers.size() % field.columns != 0) {
        throw notAllowed(field, fmt::format("a list of {}", numbers.size()));
    }
    for (const double number : numbers) {
        checkRange(field, number);
    }
}

Value checkedNumber(const Field& field, const Value& value) {
    const auto* whole = std::get_if<std::int64_t>(&value);
    const double number = whole != nullptr ? static_cast<double>(*whole) : std::get<double>(value);
    checkRange(field, number);
    if (field.type == FieldType::quantity) {
        return number;
    }
    if (whole != nullptr) {
        return *whole;
    }
    // Past 2^53 a double no longer holds the digits that were typed.
    if (number != std::round(number) || std::abs(number) >= 0x1p53) {
        throw notAllowed(field, formatQuantity(number, field.unit));
    }
    return static_cast<std::int64_t>(number);
}

bool hasTypeOf(const Field& field, const Value& value) {
    switch (field.type) {
    case FieldType::flag:
        return std::holds_alternative<bool>(value);
    case FieldType::integer:
    case FieldType::quantity:
        return std::holds_alternative<std::int64_t>(value) || std::holds_alternative<double>(value);
    case FieldType::choice:
    case FieldType::text:
    case FieldType::path:
        return std::holds_alternative<std::string>(value);
    case FieldType::paths:
        return std::holds_alternative<Paths>(value);
    case FieldType::numbers:
        return std::holds_alternative<Numbers>(value);
    }
    return false;
}

} // namespace

std::string_view withoutQuotes(std::string_view text) {
    const bool quoted =
        text.size() >= 2 && text.front() == text.back() && text.find_first_of("\"'") == 0;
    return quoted ? text.substr(1, text.size() - 2) : text;
}

Value parseValue(const Field& field, std::string_view text) {
    const std::string_view word = withoutQuotes(trimmed(text));
    if (allowsAuto(field) && lowerCase(word) == "auto") {
        return {};
    }
    switch (field.type) {
    case FieldType::flag:
        return parseFlag(field, word);
    case FieldType::integer:
        return parseInteger(field, word);
    case FieldType::quantity:
        return parseQuantity(word, field.unit);
    case FieldType::choice:
    case FieldType::text:
        return std::string(word);
    case FieldType::path:
        return std::string(text);
    case FieldType::paths:
        return parsePaths(trimmed(text));
    case FieldType::numbers:
        return parseNumberList(field, word);
    }
    return {};
}

std::string formatValue(const Field& field, const Value& value) {
    if (const auto* flag = std::get_if<bool>(&value)) {
        return *flag ? "true" : "false";
    }
    if (const auto* whole = std::get_if<std::int64_t>(&value)) {
        return std::to_string(*whole);
    }
    if (const auto* number = std::get_if<double>(&value)) {
        return formatQuantity(*number, field.unit);
    }
    if (const auto* word = std::get_if<std::string>(&value)) {
        return *word;
    }
    if (const auto* paths = std::get_if<Paths>(&value)) {
        return formatPaths(*paths);
    }
    if (const auto* numbers = std::get_if<Numbers>(&value)) {
        // The edges of bands would have ten digits each.
        const bool areBands = field.unit == Unit::hertz && field.columns > 1;
        return formatNumberList(*numbers, field.columns, areBands ? field.unit : Unit::none);
    }
    return "auto";
}

Value checkedValue(const Field& field, Value value) {
    if (std::holds_alternative<std::monostate>(value) && allowsAuto(field)) {
        return value;
    }
    if (field.type == FieldType::numbers && field.columns == 1) {
        // One number needs no brackets.
        if (const auto* whole = std::get_if<std::int64_t>(&value)) {
            value = Numbers{static_cast<double>(*whole)};
        } else if (const auto* number = std::get_if<double>(&value)) {
            value = Numbers{*number};
        }
    }
    if (!hasTypeOf(field, value)) {
        throw notAllowed(field, formatValue(field, value));
    }
    if (field.type == FieldType::choice) {
        return checkedChoice(field, std::get<std::string>(value));
    }
    if (field.type == FieldType::integer || field.type == FieldType::quantity) {
        return checkedNumber(field, value);
    }
    if (field.type == FieldType::numbers) {
        checkNumbers(field, std::get<Numbers>(value));
    }
    return value;
}

std::string allowedValues(const Field& field) {
    const std::string orAuto = allowsAuto(field) ? ", or auto" : "";
    switch (field.type) {
    case FieldType::flag:
        return "true or false" + orAuto;
    case FieldType::integer:
        return "a whole number" + rangeOf(field) + orAuto;
    case FieldType::quantity:
        return "a number" + rangeOf(field) + orAuto;
    case FieldType::choice:
        return alternatives(field.choices) + orAuto;
    case FieldType::text:
        return "text" + orAuto;
    case FieldType::path:
        return "a file name";
    case FieldType::paths:
        return "a list of file names";
    case FieldType::numbers:
        return fmt::format("a list of up to {} {}numbers{}", mostNumbers / field.columns,
                           field.columns > 1 ? fmt::format("rows of {} ", field.columns) : "",
                           rangeOf(field));
    }
    return {};
}

} // namespace cw
