#include "core/sweep/value_lists.hpp"

#include "core/base/numbers.hpp"
#include "core/scenario/units.hpp"
#include "core/scenario/values.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <set>

namespace cw::sweep {
namespace {

using Words = std::vector<std::string>;

Words splitAtColons(std::string_view text) {
    Words parts;
    for (std::size_t start = 0; start <= text.size();) {
        const std::size_t end = std::min(text.find(':', start), text.size());
        parts.emplace_back(trimmed(text.substr(start, end - start)));
        start = end + 1;
    }
    return parts;
}

/// Commas within brackets or quotes belong to a value, such as a path's list of places.
Words splitValues(std::string_view text) {
    Words values;
    int depth = 0;
    bool quoted = false;
    for (std::size_t start = 0, end = 0; end <= text.size(); ++end) {
        const char letter = end < text.size() ? text[end] : '\0';
        quoted = quoted != (letter == '"');
        depth += (letter == '[' ? 1 : 0) - (letter == ']' ? 1 : 0);
        if (end == text.size() || (letter == ',' && depth <= 0 && !quoted)) {
            values.emplace_back(trimmed(text.substr(start, end - start)));
            start = end + 1;
        }
    }
    std::erase(values, "");
    return values;
}

/// The number that the text starts with, or NaN, and whether that is all of it.
std::pair<double, bool> leadingNumber(std::string_view text) {
    text.remove_prefix(text.starts_with('+') ? 1 : 0);
    double number = NAN;
    const char* end = std::from_chars(text.begin(), text.end(), number).ptr;
    return {number, !text.empty() && end == text.end()};
}

/// Such as "10 dBsm" for a field in square metres.
bool isInDecibels(const Field& field, const std::string& text) {
    return field.unit != Unit::decibel && lowerCase(text).find("db") != std::string::npos;
}

/// Keeps the digits that would be the first `digits` of `scale`, so that 3 x 0.1 is 0.3.
double rounded(double value, double scale, int digits) {
    const auto exponent = [](double x) { return std::floor(std::log10(std::abs(x))); };
    const double decimals = digits - 1 + exponent(value) - exponent(scale);
    return decimals >= 0 ? leadingNumber(fmt::format("{:.{}e}", value, std::lround(decimals))).first
                         : 0;
}

Value read(const Field& field, std::string_view text) {
    return checkedValue(field, parseValue(field, text));
}

/// In "50,100,200 MHz" the unit is surely meant for all, but a bare number is in hertz.
void refuseSharedUnit(const Field& field, Words parts) {
    std::erase_if(parts, [](const std::string& part) {
        return std::isnan(leadingNumber(part).first) || part == "0";
    });
    const auto isBare = [](const std::string& part) { return leadingNumber(part).second; };
    if (field.type != FieldType::quantity || parts.size() < 2 ||
        !std::all_of(parts.begin(), parts.end() - 1, isBare)) {
        return;
    }
    const std::string& last = parts.back();
    if (!isInDecibels(field, last) &&
        parseQuantity(last, field.unit) != leadingNumber(last).first) {
        throw InputError(fmt::format("{} has a unit, but {} has none and so is in {}; give each "
                                     "number its unit",
                                     inQuotes(last), inQuotes(parts.front()),
                                     unitSymbol(field.unit)));
    }
}

std::pair<double, double> readEnds(const Field& field, const Words& parts) {
    if (parts.size() > 3) {
        throw InputError("a range has at most three parts; write START:STOP:STEP");
    }
    refuseSharedUnit(field, parts);
    const std::pair ends{numberOf(read(field, parts[0])), numberOf(read(field, parts[1]))};
    if (std::isnan(ends.first + ends.second)) {
        throw InputError("a range cannot start or end at auto; list it after a comma");
    }
    return ends;
}

void requirePositive(double low, double high) {
    if (low <= 0 || high <= 0) {
        throw InputError("equal ratios need both ends above 0; change the ends, or leave out log");
    }
}

InputError tooMany() {
    return InputError{fmt::format("has more than {} values; give fewer", mostPoints)};
}

/// Evenly spaced, in the values or in their logarithms.
struct Range {
    double start = 0;
    double step = 0;
    double count = 0;
    bool logarithmic = false;
};

bool isWhole(double number) {
    return std::abs(number - std::round(number)) < 1e-9;
}

Range stepped(double start, double stop, double step, bool logarithmic) {
    if (step == 0 || !std::isfinite(step)) {
        throw InputError("the step must be a number other than 0");
    }
    const double steps = std::abs((stop - start) / step);
    // MATLAB has the step in the middle.
    const double otherWay = (step - start) / stop;
    if ((start != stop && steps < 1 - 1e-9) ||
        (!isWhole(steps) && step > stop && otherWay > 1 && isWhole(otherWay))) {
        throw InputError("the steps miss the range's end; the order is START:STOP:STEP");
    }
    return {start, std::copysign(step, stop - start), std::floor(steps + 1e-9) + 1, logarithmic};
}

Range readRange(const Field& field, const Words& parts) {
    auto [start, stop] = readEnds(field, parts);
    if (parts.size() == 2 && field.type != FieldType::integer) {
        throw InputError(
            fmt::format("a range needs a step or a count, such as {}:{}:x5", parts[0], parts[1]));
    }
    const std::string last = parts.size() == 2 ? "1" : parts[2];
    const std::string word = lowerCase(last);
    const bool counted = word.starts_with('x') || word.starts_with("log");
    const bool logarithmic =
        word.starts_with("log") || isInDecibels(field, parts[counted ? 1 : 2 % parts.size()]);
    if (logarithmic) {
        requirePositive(start, stop);
        start = toDecibels(start);
        stop = toDecibels(stop);
    }
    if (!counted) {
        const double step =
            logarithmic ? leadingNumber(last).first : parseQuantity(last, field.unit);
        return stepped(start, stop, step, logarithmic);
    }
    const auto count = static_cast<double>(
        parseWhole(trimmed(word.substr(word.starts_with('x') ? 1 : 3))).value_or(0));
    if (count < 2) {
        throw InputError(inQuotes(last) + " is no count of 2 or more; write such as x5 or log5");
    }
    return {start, (stop - start) / (count - 1), count, logarithmic};
}

void appendRange(const Field& field, const Words& parts, std::vector<Value>& values) {
    const Range range = readRange(field, parts);
    if (range.count + static_cast<double>(values.size()) > mostPoints) {
        throw tooMany();
    }
    const double scale = std::abs(range.start) + std::abs(range.step) * range.count;
    for (std::size_t index = 0; index < static_cast<std::size_t>(range.count); ++index) {
        double value = range.start + range.step * static_cast<double>(index);
        if (range.logarithmic) {
            value = fromDecibels(value);
            value =
                field.type == FieldType::integer ? std::round(value) : rounded(value, value, 12);
        } else if (field.type != FieldType::integer) {
            value = rounded(value, scale, 14);
        }
        values.push_back(checkedValue(field, value));
    }
}

std::vector<Value> readList(const Variable& variable, std::string_view text) {
    const Field& field = variable.field();
    const Words items = splitValues(text);
    if (items.empty()) {
        throw InputError("has no values; give them as A,B,C or START:STOP:STEP");
    }
    const auto isRange = [&](const std::string& item) {
        return variable.isNumeric() && item.find(':') != std::string::npos;
    };
    if (std::ranges::none_of(items, isRange)) {
        refuseSharedUnit(field, items);
    }
    std::vector<Value> values;
    for (const std::string& item : items) {
        if (isRange(item)) {
            appendRange(field, splitAtColons(item), values);
        } else {
            values.push_back(read(field, withoutQuotes(item)));
        }
    }
    std::set<Value> seen;
    std::erase_if(values, [&](const Value& value) { return !seen.insert(value).second; });
    return values;
}

/// What to try for a quantity that is 0 or automatic, and so gives no scale.
std::vector<double> valuesFromZero(const Field& field) {
    if (field.minimum > 1) {
        const double middle = std::sqrt(field.minimum * field.maximum);
        const double decade = std::pow(10.0, std::round(std::log10(middle)));
        return {decade / 2, decade, decade * 2};
    }
    double step = 1;
    if (field.unit == Unit::degree) {
        step = 10;
    } else if (field.maximum < 4) {
        step = std::pow(10.0, std::floor(std::log10(field.maximum))) / 1000;
    }
    return {0, step, 2 * step, 3 * step, 4 * step};
}

std::vector<double> valuesAround(const Variable& variable, double now) {
    const Field& field = variable.field();
    if (variable.isLength()) {
        const double middle = std::max(now - 1, 2.0);
        return {middle - 1, middle, middle + 1};
    }
    if (field.type == FieldType::integer && field.maximum - field.minimum <= 2) {
        return {field.minimum, field.maximum}; // such as a sign
    }
    if (field.type == FieldType::integer && !(now > 8)) {
        return std::isnan(now) ? std::vector{64.0, 128.0, 256.0} : std::vector{1.0, 2.0, 3.0, 4.0};
    }
    if (now == 0 || std::isnan(now)) {
        return valuesFromZero(field);
    }
    if (field.unit == Unit::degree || field.unit == Unit::decibel) {
        return {now - 10, now - 5, now, now + 5, now + 10};
    }
    return {now / 4, now / 2, now, now * 2};
}

} // namespace

std::vector<Value> parseValueList(const Variable& variable, std::string_view text) {
    try {
        return readList(variable, text);
    } catch (const InputError& failure) {
        variable.refuse(failure.what());
    }
}

std::string suggestValues(const Variable& variable, const Scenario& scenario) {
    const Field& field = variable.field();
    Words words = field.type == FieldType::flag ? Words{"false", "true"} : field.choices;
    if (variable.isNumeric()) {
        for (const double value : valuesAround(variable, numberOf(variable.valueIn(scenario)))) {
            if (value >= field.minimum && value <= field.maximum) {
                const double tidy = field.type == FieldType::integer ? std::round(value)
                                                                     : rounded(value, value, 12);
                words.push_back(variable.text(checkedValue(field, tidy)));
            }
        }
    }
    // Degrees and decibels take no prefix, so the last unit serves for all.
    for (std::size_t index = 0; index + 1 < words.size(); ++index) {
        if (field.unit == Unit::degree || field.unit == Unit::decibel) {
            words[index].resize(words[index].find(' '));
        }
    }
    return words.empty() ? variable.text(variable.valueIn(scenario))
                         : fmt::to_string(fmt::join(words, ", "));
}

Distribution::Distribution(const Variable& variable, std::string_view text)
    : whole_(variable.field().type == FieldType::integer) {
    const Words parts = splitAtColons(text);
    logarithmic_ = parts.size() == 3 && lowerCase(parts[2]) == "log";
    if (!variable.isNumeric() || text.find(',') != std::string_view::npos ||
        (parts.size() != 2 && !logarithmic_)) {
        choices_ = parseValueList(variable, text);
        return;
    }
    try {
        std::tie(low_, high_) = readEnds(variable.field(), parts);
        logarithmic_ = logarithmic_ || isInDecibels(variable.field(), parts[1]);
        if (logarithmic_) {
            requirePositive(low_, high_);
        }
    } catch (const InputError& failure) {
        variable.refuse(failure.what());
    }
    if (low_ > high_) {
        std::swap(low_, high_);
    }
}

Value Distribution::at(double place) const {
    if (!choices_.empty()) {
        return choices_[static_cast<std::size_t>(place * static_cast<double>(choices_.size()))];
    }
    const double end = whole_ ? high_ + 1 : high_;
    const double value =
        logarithmic_ ? low_ * std::pow(end / low_, place) : std::lerp(low_, end, place);
    if (whole_) {
        return static_cast<std::int64_t>(std::clamp(std::floor(value), low_, high_));
    }
    // Six digits of the span are plenty, and a table shows them exactly.
    return std::clamp(
        rounded(value, logarithmic_ ? value : std::max(end - low_, 1e-9 * std::abs(end)), 6), low_,
        high_);
}

} // namespace cw::sweep
