#include "core/scan/files/series.hpp"

#include "core/io/csv_cells.hpp"
#include "core/scenario/words.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

namespace cw::scan {
namespace {

constexpr const char* digits = "0123456789";
constexpr const char* letters = "abcdefghijklmnopqrstuvwxyz";

struct Number {
    /// The text since the last number, without the signs at its end.
    std::string before;
    std::size_t hyphens = 0;
    /// Without a sign, and in SI units if it has a unit.
    double size = 0;
    Role measure = Role::none;
};

struct Name {
    std::vector<Number> numbers;
    /// What is left without them.
    std::string pattern;
};

/// Takes the characters of a set off the front.
std::string_view takeAll(std::string_view& text, const char* set) {
    const std::string_view taken = text.substr(0, text.find_first_not_of(set));
    text.remove_prefix(taken.size());
    return taken;
}

/// A unit after a number, as in "5mm" and "5_mm". Unless there is one, the text stays.
Label takeUnit(std::string_view& text) {
    std::string_view rest = text;
    takeAll(rest, " _");
    const Label unit = labelOfUnit(takeAll(rest, letters));
    if (unit.role == Role::none || rest.find_first_of(digits) == 0) {
        return {};
    }
    text = rest;
    return unit;
}

/// Such as "12", "0.5", "1e-05" or, before a unit, "0p5".
double takeNumber(std::string_view& text) {
    std::string number(takeAll(text, digits));
    if (text.find_first_of(".,p") == 0 && text.find_first_of(digits) == 1) {
        std::string_view rest = text.substr(1);
        const std::string_view decimals = takeAll(rest, digits);
        if (std::string_view ahead = rest; text.front() != 'p' || takeUnit(ahead).unit) {
            number.append(".").append(decimals);
            text = rest;
        }
    }
    if ((text.starts_with("e-") || text.starts_with("e+")) && text.find_first_of(digits) == 2) {
        number += text.substr(0, 2);
        text.remove_prefix(2);
        number += takeAll(text, digits);
    }
    return csv::parseNumber(number, '.').value_or(0);
}

Name split(const std::string& whole) {
    const std::string lower = lowerCase(whole);
    std::string_view text = lower;
    Name name;
    for (std::size_t at = 0; (at = text.find_first_of(digits)) != std::string_view::npos;) {
        const std::string_view lead = text.substr(0, at);
        const std::size_t signs = lead.find_last_not_of("+-") + 1;
        text.remove_prefix(at);
        const double size = takeNumber(text);
        const Label unit = takeUnit(text);
        name.numbers.push_back(
            {std::string(lead.substr(0, signs)),
             static_cast<std::size_t>(std::ranges::count(lead.substr(signs), '-')),
             size * unit.unit.value_or(1), unit.role});
        name.pattern +=
            name.numbers.back().before + '/' + std::to_string(static_cast<int>(unit.role));
    }
    name.pattern += text;
    return name;
}

/// What the word before a number calls it.
Role roleAfter(std::string_view before) {
    before = before.substr(0, before.find_last_of(letters) + 1);
    const Label label = labelOf(before.substr(before.find_last_not_of(letters) + 1));
    return label.isOfPlace() ? label.role : Role::none;
}

Scale scaleOf(const std::vector<Name>& names, std::size_t index) {
    const Number& first = names.front().numbers[index];
    // A hyphen that all names have only joins words, unless something else already does.
    std::size_t joining = first.before.find_last_of("_= (") + 1 == first.before.size() ? 0 : 1;
    joining = first.before.empty() && index > 0 ? 1 : joining;
    for (const Name& name : names) {
        joining = std::min(joining, name.numbers[index].hyphens);
    }
    Scale scale{{roleAfter(first.before)}, {}};
    if (first.measure != Role::none) {
        scale.label = {scale.label.isOfPlace() ? scale.label.role : first.measure, 1};
    }
    for (const Name& name : names) {
        const Number& number = name.numbers[index];
        scale.values.push_back(number.hyphens > joining ? -number.size : number.size);
    }
    return scale;
}

/// Each value as whole steps from the least. Nothing unless nearly all steps are taken.
std::optional<std::vector<double>> stepsOf(const std::vector<double>& values) {
    const std::set<double> distinct(values.begin(), values.end());
    double step = INFINITY;
    for (auto next = std::next(distinct.begin()); next != distinct.end(); ++next) {
        step = std::min(step, *next - *std::prev(next));
    }
    std::vector<double> steps;
    for (const double value : values) {
        const double exact = (value - *distinct.begin()) / step;
        if (std::abs(exact - std::round(exact)) > 1e-3 ||
            exact > 1.5 * static_cast<double>(distinct.size())) {
            return std::nullopt;
        }
        steps.push_back(std::round(exact));
    }
    return steps;
}

} // namespace

Series::Series(const std::vector<std::string>& names) : count_(names.size()) {
    std::vector<Name> parts;
    std::map<std::string, std::size_t> uses;
    for (const std::string& name : names) {
        ++uses[parts.emplace_back(split(name)).pattern];
    }
    if (uses.size() > 1) {
        const auto rarest = std::ranges::min_element(
            parts, {}, [&](const Name& name) { return uses[name.pattern]; });
        stranger_ = rarest - parts.begin();
        return;
    }
    for (std::size_t index = 0; index < parts.front().numbers.size(); ++index) {
        if (Scale scale = scaleOf(parts, index);
            std::ranges::min(scale.values) < std::ranges::max(scale.values)) {
            numbers_.push_back(std::move(scale));
        }
    }
}

std::vector<std::size_t> Series::order() const {
    std::vector<std::size_t> indices(count_);
    std::iota(indices.begin(), indices.end(), 0);
    std::ranges::sort(indices, [&](std::size_t a, std::size_t b) {
        const auto differs = std::ranges::find_if(
            numbers_, [&](const Scale& number) { return number.values[a] != number.values[b]; });
        return differs != numbers_.end() ? differs->values[a] < differs->values[b] : a < b;
    });
    return indices;
}

std::vector<Scale> Series::scales(bool allArePositions) const {
    const auto hasUnit = [](const Scale& number) { return number.label.unit.has_value(); };
    const auto isNamed = [](const Scale& number) { return number.label.isOfPlace(); };
    const bool anyUnit = std::ranges::any_of(numbers_, hasUnit);
    const bool anyNamed = std::ranges::any_of(numbers_, isNamed);
    std::vector<Scale> found;
    bool anyDecimals = false;
    for (const Scale& number : numbers_) {
        if (anyUnit ? hasUnit(number) : (isNamed(number) || !anyNamed)) {
            found.push_back(number);
            anyDecimals |=
                std::ranges::any_of(number.values, [](double v) { return v != std::round(v); });
        }
    }
    if (found.size() > 3 || !(anyUnit || anyDecimals || allArePositions)) {
        return {};
    }
    // Those that no word assigns are x, y and z in turn.
    for (std::size_t i = 0; i < found.size(); ++i) {
        if (Label& label = found[i].label; !label.isOfSamples() && label.role < Role::x) {
            label.role = static_cast<Role>(static_cast<std::size_t>(Role::x) + i);
        }
    }
    return found;
}

std::vector<Vec3> Series::cells() const {
    if (numbers_.empty() || numbers_.size() > 2) {
        return {};
    }
    // The last counter runs along x, unless the words before them say otherwise.
    const bool swapped = numbers_.size() == 2 && (numbers_.front().label.role == Role::x ||
                                                  numbers_.back().label.role == Role::y);
    std::vector<Vec3> cells(count_);
    double room = 1;
    for (std::size_t axis = 0; axis < numbers_.size(); ++axis) {
        const auto steps = stepsOf(numbers_[swapped ? axis : numbers_.size() - 1 - axis].values);
        if (!steps) {
            return {};
        }
        room *= std::ranges::max(*steps) + 1;
        for (std::size_t i = 0; i < count_; ++i) {
            (axis == 0 ? cells[i].x : cells[i].y) = (*steps)[i];
        }
    }
    return room <= 1.5 * static_cast<double>(count_) + 1 ? cells : std::vector<Vec3>();
}

} // namespace cw::scan
