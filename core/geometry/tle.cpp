#include "core/geometry/tle.hpp"

#include "core/base/error.hpp"
#include "core/base/numbers.hpp"
#include "core/io/read_file.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <utility>

namespace cw {
namespace {

bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

/// A name may start with a digit and a space too, but has no room for the elements.
bool isLine(std::string_view line, char digit) {
    return line.size() > 24 && line[0] == digit && line[1] == ' ';
}

/// Alpha-5 counts ten thousands with the letters but I and O.
std::optional<int> catalogueNumber(std::string_view text) {
    constexpr std::string_view letters = "abcdefghjklmnpqrstuvwxyz";
    const std::size_t letter =
        text.size() == 5 ? letters.find(lowerCase(text.substr(0, 1))) : std::string_view::npos;
    const bool lettered = letter != std::string_view::npos;
    const std::string_view digits = trimmed(text.substr(lettered ? 1 : 0));
    if (digits.empty() || digits.size() > 9 || !std::ranges::all_of(digits, isDigit)) {
        return std::nullopt;
    }
    return std::stoi(std::string(digits)) + (lettered ? static_cast<int>(letter + 10) * 10000 : 0);
}

/// One line of a set. Columns count from 1, as in the format's definition.
class Columns {
public:
    Columns(const std::string& source, std::size_t number, std::string_view text)
        : source_(source), number_(number), text_(text) {}

    [[noreturn]] void reject(const std::string& problem) const {
        throw InputError(fmt::format("{}:{}: {}", source_, number_, problem));
    }

    void verify() const {
        if (text_.size() < 69) {
            reject(fmt::format("has {} characters, and a line of an element set has 69; copy it "
                               "again, with all of its spaces",
                               text_.size()));
        }
        int sum = 0;
        for (const char c : text_.substr(0, 68)) {
            sum += isDigit(c) ? c - '0' : static_cast<int>(c == '-');
        }
        if (text_[68] != '0' + sum % 10) {
            reject(fmt::format("the checksum in column 69 is {}, but the line adds up to {}; a "
                               "character has changed, so copy the set again",
                               inQuotes(text_.substr(68, 1)), sum % 10));
        }
    }

    [[nodiscard]] int satellite() const {
        const std::optional<int> number = catalogueNumber(text_.substr(2, 5));
        if (!number) {
            misread(3, 7, "a catalogue number");
        }
        return *number;
    }

    /// `prefix` supplies what the format leaves out, such as "0." before an eccentricity.
    [[nodiscard]] double number(std::size_t first, std::size_t last, const char* what, double least,
                                double most, std::string prefix = {}) const {
        std::string_view field = text_.substr(first - 1, last - first + 1);
        if (prefix.empty()) {
            field = trimmed(field);
            field.remove_prefix(field.starts_with('+') ? 1 : 0);
        }
        std::string digits = std::move(prefix.append(field));
        std::ranges::replace(digits, ' ', '0');
        double value = 0;
        const char* end = digits.data() + digits.size();
        const auto [stop, error] = std::from_chars(digits.data(), end, value);
        const bool inRange = value >= least && value <= most;
        if (error != std::errc() || stop != end || !inRange) {
            misread(first, last, what);
        }
        return value;
    }

    [[nodiscard]] char at(std::size_t column) const { return text_[column - 1]; }

private:
    [[noreturn]] void misread(std::size_t first, std::size_t last, const char* what) const {
        reject(fmt::format("columns {} to {} hold {}, which is not {}; copy the set again", first,
                           last, inQuotes(text_.substr(first - 1, last - first + 1)), what));
    }

    const std::string& source_;
    std::size_t number_;
    std::string_view text_;
};

Instant epochOf(const Columns& line) {
    const auto digits = static_cast<int>(line.number(19, 20, "a year", 0, 99));
    const std::chrono::year year(digits + (digits < 57 ? 2000 : 1900));
    // The day has eight decimals, and each step of the last is 864 µs.
    const double day = line.number(21, 32, "a day of the year", 0, 367);
    return std::chrono::sys_days(year / 1 / 1) +
           std::chrono::microseconds(864 * std::llround((day - 1) * 1e8));
}

} // namespace

std::string ElementSet::title() const {
    return name.empty() ? fmt::format("satellite {}", number)
                        : fmt::format("{} ({})", name, number);
}

TleFile::TleFile(const std::filesystem::path& file)
    : TleFile(readFile(file, 64, "a file of element sets"), file.string()) {}

TleFile::TleFile(std::string_view text, std::string source) : source_(std::move(source)) {
    if (text.empty()) {
        throw InputError(source_ + ": the file is empty; copy or save it again");
    }
    text.remove_prefix(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    ElementSet set;
    const auto requireNoHalf = [&] {
        if (!set.lines[0].empty()) {
            Columns(source_, set.lineNumbers[0], {})
                .reject("line 1 of an element set has no line 2 after it; copy the set again");
        }
    };
    for (std::size_t number = 1; !text.empty(); ++number) {
        const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
        const std::string_view line = trimmed(text.substr(0, end));
        text.remove_prefix(end);
        text.remove_prefix(std::min<std::size_t>(text.starts_with("\r\n") ? 2 : 1, text.size()));
        if (line.empty() || line.starts_with('#')) {
            continue;
        }
        const Columns columns(source_, number, line);
        if (isLine(line, '2')) {
            if (set.lines[0].empty()) {
                columns.reject("line 2 of an element set has no line 1; copy the set again");
            }
            set.lines[1] = line;
            set.lineNumbers[1] = number;
            sets_.push_back(std::exchange(set, {}));
            continue;
        }
        requireNoHalf();
        if (isLine(line, '1')) {
            set.number = columns.satellite();
            set.lines[0] = line;
            set.lineNumbers[0] = number;
        } else {
            set.name = trimmed(line.substr(line.starts_with("0 ") ? 2 : 0));
        }
    }
    requireNoHalf();
    if (sets_.empty()) {
        throw InputError(source_ + ": holds no two-line element sets; save them as UTF-8 text, or "
                                   "name a table of state vectors .csv");
    }
}

MeanElements TleFile::elements(const ElementSet& set) const {
    const Columns one(source_, set.lineNumbers[0], set.lines[0]);
    const Columns two(source_, set.lineNumbers[1], set.lines[1]);
    one.verify();
    two.verify();
    if (two.satellite() != set.number) {
        two.reject(fmt::format("is for satellite {}, but the line before it is for {}; copy the "
                               "set again",
                               two.satellite(), set.number));
    }
    if (one.at(63) == '4') {
        one.reject(set.title() + " is fitted for SGP4-XP; use its set for SGP4");
    }
    const auto angle = [&](std::size_t first, const char* what, double most) {
        return two.number(first, first + 7, what, 0, most) * degree;
    };
    const double drag = one.number(55, 59, "a drag term", 0, 1, "0.") *
                        (one.at(60) == ' ' && one.at(61) == ' '
                             ? 1
                             : std::pow(10, one.number(60, 61, "an exponent", -9, 9)));
    return {.name = set.title(),
            .epoch = epochOf(one),
            .inclination = angle(9, "an inclination", 180),
            .ascendingNode = angle(18, "an ascending node", 360),
            .eccentricity = two.number(27, 33, "an eccentricity", 0, 1, "0."),
            .argumentOfPerigee = angle(35, "an argument of perigee", 360),
            .meanAnomaly = angle(44, "a mean anomaly", 360),
            .meanMotion = two.number(53, 63, "a mean motion", 1e-8, 20) * twoPi / 86400,
            .drag = one.at(54) == '-' ? -drag : drag};
}

std::vector<const ElementSet*> TleFile::matches(std::string_view name) const {
    const std::string lower = lowerCase(name);
    const std::optional<int> number = catalogueNumber(name);
    std::vector<const ElementSet*> found;
    for (const ElementSet& set : sets_) {
        const bool named = set.name.size() == name.size() && lowerCase(set.name) == lower;
        if (name.empty() || named || set.number == number) {
            found.push_back(&set);
        }
    }
    return found;
}

MeanElements TleFile::find(std::string_view name, std::optional<Instant> time) const {
    const std::vector<const ElementSet*> found = matches(trimmed(name));
    if (found.empty()) {
        std::vector<std::string> names;
        std::ranges::transform(sets_, std::back_inserter(names), &ElementSet::name);
        const std::string nearest = nearestWord(name, names);
        throw InputError(fmt::format(
            "{} has no satellite {}; {}", source_, inQuotes(name),
            nearest.empty() ? "give a name or number from the file, such as " + sets_[0].title()
                            : "did you mean " + inQuotes(nearest) + "?"));
    }
    const auto other = std::ranges::find_if(
        found, [&](const ElementSet* set) { return set->number != found[0]->number; });
    if (other != found.end()) {
        throw InputError(fmt::format("{} has several such satellites, such as {} and {}; give "
                                     "one's {}number",
                                     source_, found[0]->title(), (*other)->title(),
                                     name.empty() ? "name or " : ""));
    }
    MeanElements best = elements(*found[0]);
    for (std::size_t i = 1; i < found.size(); ++i) {
        MeanElements next = elements(*found[i]);
        if (time ? abs(next.epoch - *time) < abs(best.epoch - *time) : next.epoch > best.epoch) {
            best = std::move(next);
        }
    }
    return best;
}

} // namespace cw
