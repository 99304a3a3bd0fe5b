#include "core/scenario/units.hpp"

#include "core/base/error.hpp"
#include "core/base/numbers.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace cw {
namespace {

struct Measure {
    Unit unit;
    std::string_view symbol;
    std::string_view noun;
    std::string_view example;
};

constexpr std::array<Measure, 16> measures{{
    {Unit::none, "", "a plain number", "0.5, 2 % or 3 ppm"},
    {Unit::metre, "m", "a length", "0.5 m or 600 km"},
    {Unit::squareMetre, "m²", "an area", "2 m2 or -10 dBsm"},
    {Unit::second, "s", "a time", "20 us or 1.5 s"},
    {Unit::hertz, "Hz", "a frequency", "9.6 GHz or 180 MS/s"},
    {Unit::watt, "W", "a power", "2 kW or 33 dBW"},
    {Unit::kelvin, "K", "a temperature", "290 K"},
    {Unit::metrePerSecond, "m/s", "a speed", "100 m/s or 7.5 km/s"},
    {Unit::metrePerSecondSquared, "m/s²", "an acceleration", "20 m/s2 or 3 g"},
    {Unit::hertzPerSecond, "Hz/s", "a sweep rate", "60 MHz/us or 6e13 Hz/s"},
    {Unit::siemensPerMetre, "S/m", "a conductivity", "0.01 S/m or 5 mS/m"},
    {Unit::voltPerMetre, "V/m", "a field strength", "1 V/m or 20 mV/m"},
    {Unit::dispersionMeasure, "pc/cm³", "a dispersion measure", "475 or 475 pc/cm3"},
    {Unit::degree, "deg", "an angle", "10 deg or 0.2 rad"},
    {Unit::decibel, "dB", "a level", "3 dB"},
    {Unit::byte, "B", "a size", "2 GiB or 500 MB"},
}};

const Measure& measureOf(Unit unit) {
    return *std::ranges::find(measures, unit, &Measure::unit);
}

struct Prefix {
    std::string_view symbol;
    int exponent;
};

// Micro has three spellings: u, the micro sign and the Greek letter. The first is written.
constexpr std::array<Prefix, 13> prefixes{{{"", 0},
                                           {"f", -15},
                                           {"p", -12},
                                           {"n", -9},
                                           {"µ", -6},
                                           {"μ", -6},
                                           {"u", -6},
                                           {"m", -3},
                                           {"c", -2},
                                           {"k", 3},
                                           {"M", 6},
                                           {"G", 9},
                                           {"T", 12}}};

constexpr std::array<std::string_view, 5> binarySizes{"B", "KiB", "MiB", "GiB", "TiB"};

/// A number n with this symbol is n 10^exponent factor, or 10^(n / 10) factor in decibels.
/// Keeping the exponent apart makes "9.6 GHz" the same double as 9.6e9.
struct Spelling {
    Unit unit;
    std::string symbol;
    int exponent = 0;
    double factor = 1;
    bool decibels = false;
};

std::vector<Spelling> unprefixedSpellings() {
    using enum Unit;
    return {{none, "%", -2},
            {none, "ppm", -6},
            {none, "ppb", -9},
            {metre, "in", 0, 0.0254},
            {metre, "ft", 0, 0.3048},
            {metre, "nmi", 0, 1852},
            {metre, "NM", 0, 1852},
            {squareMetre, "dBsm", 0, 1, true},
            {second, "sec"},
            {second, "min", 0, 60},
            {second, "h", 0, 3600},
            {watt, "dBW", 0, 1, true},
            {watt, "dBm", 0, 1e-3, true},
            {metrePerSecond, "km/h", 0, 1 / 3.6},
            {metrePerSecond, "kt", 0, 1852 / 3600.0},
            {metrePerSecondSquared, "g", 0, 9.80665},
            {dispersionMeasure, "pc/cm³"},
            {dispersionMeasure, "pc/cm3"},
            {dispersionMeasure, "pc/cm^3"},
            {dispersionMeasure, "pc/cc"},
            {degree, "deg"},
            {degree, "°"},
            {degree, "degree"},
            {degree, "degrees"},
            {degree, "arcmin", 0, 1 / 60.0},
            {degree, "arcsec", 0, 1 / 3600.0},
            {decibel, "dB"},
            {decibel, "dBi"},
            {byte, "kB", 3},
            {byte, "MB", 6},
            {byte, "GB", 9},
            {byte, "TB", 12}};
}

std::vector<Spelling> listSpellings() {
    using enum Unit;
    constexpr double radian = 180 / pi;
    std::vector<Spelling> all = unprefixedSpellings();
    const std::vector<Spelling> prefixed{{metre, "m"},
                                         {second, "s"},
                                         {hertz, "Hz"},
                                         {hertz, "S/s"},
                                         {hertz, "sps"},
                                         {watt, "W"},
                                         {kelvin, "K"},
                                         {metrePerSecond, "m/s"},
                                         {degree, "rad", 0, radian},
                                         {siemensPerMetre, "S/m"},
                                         {voltPerMetre, "V/m"}};
    for (const auto& [symbol, exponent] : prefixes) {
        const std::string prefix(symbol);
        for (const Spelling& base : prefixed) {
            all.push_back({base.unit, prefix + base.symbol, exponent, base.factor});
        }
        for (const char* area : {"m²", "m2", "m^2"}) {
            all.push_back({squareMetre, prefix + area, 2 * exponent});
        }
        for (const char* acceleration : {"m/s²", "m/s2", "m/s^2"}) {
            all.push_back({metrePerSecondSquared, prefix + acceleration, exponent});
        }
        for (const Prefix& time : prefixes) {
            if (time.exponent <= 0) {
                all.push_back({hertzPerSecond, fmt::format("{}Hz/{}s", symbol, time.symbol),
                               exponent - time.exponent});
            }
        }
    }
    double bytes = 1;
    for (const std::string_view size : binarySizes) {
        all.push_back({byte, std::string(size), 0, bytes});
        if (bytes > 1) {
            all.push_back({byte, std::string(size.substr(0, 1)), 0, bytes});
        }
        bytes *= 1024;
    }
    return all;
}

InputError badQuantity(std::string_view text, std::string_view problem, Unit unit) {
    const Measure& measure = measureOf(unit);
    return InputError{fmt::format("{} {}; write {}, such as {}", inQuotes(text), problem,
                                  measure.noun, measure.example)};
}

/// Capitals matter only where they tell two units apart, as in mHz and MHz.
Spelling findSpelling(std::string_view symbol, Unit unit, std::string_view text) {
    static const std::vector<Spelling> spellings = listSpellings();
    const std::string lower = lowerCase(symbol);
    std::vector<const Spelling*> alike;
    const Spelling* foreign = nullptr;
    for (const Spelling& spelling : spellings) {
        if (spelling.symbol == symbol && spelling.unit == unit) {
            return spelling;
        }
        if (spelling.symbol == symbol && foreign == nullptr) {
            foreign = &spelling;
        } else if (spelling.unit == unit && lowerCase(spelling.symbol) == lower) {
            alike.push_back(&spelling);
        }
    }
    if (alike.size() == 1) {
        return *alike.front();
    }
    if (!alike.empty()) {
        throw InputError(fmt::format("{} could mean {} or {}; write the unit with its capitals",
                                     inQuotes(text), alike[0]->symbol, alike[1]->symbol));
    }
    if (foreign != nullptr) {
        throw badQuantity(text, fmt::format("is {}", measureOf(foreign->unit).noun), unit);
    }
    throw badQuantity(text, "has an unknown unit", unit);
}

/// The shortest digits of a finite value, and the power of ten of the first.
std::pair<std::string, int> scientificParts(double value) {
    std::array<char, 32> buffer{};
    char* end =
        std::to_chars(buffer.begin(), buffer.end(), value, std::chars_format::scientific).ptr;
    char* mark = std::find(buffer.begin(), end, 'e');
    return {{buffer.begin(), mark}, std::stoi(std::string(mark + 1, end))};
}

/// Moves the decimal point of the value's shortest digits, which multiplying would disturb.
double shifted(double value, int places) {
    const auto [digits, exponent] = scientificParts(value);
    const std::string text = fmt::format("{}e{}", digits, exponent + places);
    double result = value * std::pow(10.0, places); // stands if the text is out of range
    std::from_chars(text.data(), text.data() + text.size(), result);
    return result;
}

/// Such as "MHz" and 6.
Spelling spellingFor(double value, std::string_view symbol) {
    const bool isLength = symbol == "m" || symbol == "m/s";
    const bool takesPrefix = isLength || symbol == "s" || symbol == "Hz" || symbol == "Hz/s" ||
                             symbol == "W" || symbol == "bit/s";
    const double size = std::abs(value);
    Spelling plain{Unit::none, std::string(symbol)};
    if (!takesPrefix || !std::isnormal(size) || (size >= (isLength ? 0.01 : 0.1) && size < 1)) {
        return plain;
    }
    if (symbol == "Hz/s" && size >= 1e11) {
        return {Unit::none, "MHz/µs", 12};
    }
    const int exponent = scientificParts(value).second;
    int highest = isLength ? 3 : 12;
    if (symbol == "s") {
        highest = 0;
    }
    const auto* found = std::ranges::find(prefixes, std::min(exponent - wrap(exponent, 3), highest),
                                          &Prefix::exponent);
    return found == prefixes.end()
               ? plain
               : Spelling{Unit::none, std::string(found->symbol) + plain.symbol, found->exponent};
}

std::string withSymbol(const std::string& number, std::string_view symbol) {
    return symbol.empty() ? number : fmt::format("{} {}", number, symbol);
}

/// The value in the largest binary unit that it fills.
std::pair<double, std::string_view> inBinaryUnits(double bytes) {
    std::size_t power = 0;
    for (; power + 1 < binarySizes.size() && std::abs(bytes) >= 1024; ++power) {
        bytes /= 1024;
    }
    return {bytes, binarySizes.at(power)};
}

double toFourDigits(double value) {
    const std::string text = fmt::format("{:.3e}", value);
    std::from_chars(text.data(), text.data() + text.size(), value);
    return value;
}

} // namespace

std::string plainNumber(std::string_view text) {
    using Swap = std::pair<std::string_view, std::string_view>;
    std::string plain(text);
    for (const auto& [from, to] : {Swap{"\u2212", "-"}, Swap{"\u00A0", " "}, Swap{"\u2009", " "},
                                   Swap{"\u202F", " "}, Swap{"_", ""}}) {
        for (auto at = plain.find(from); at != std::string::npos; at = plain.find(from, at)) {
            plain.replace(at, from.size(), to);
        }
    }
    const std::string_view bare = trimmed(plain);
    return std::string(bare.substr(bare.starts_with('+') ? 1 : 0));
}

std::string_view unitSymbol(Unit unit) {
    return measureOf(unit).symbol;
}

double parseQuantity(std::string_view text, Unit unit) {
    const std::string plain = plainNumber(text);
    const char* end = plain.data() + plain.size();
    double number = 0;
    const auto [rest, error] = std::from_chars(plain.data(), end, number);
    if (error == std::errc::invalid_argument) {
        throw badQuantity(text, plain.empty() ? "is empty" : "does not start with a number", unit);
    }
    if (error != std::errc{} || !std::isfinite(number)) {
        throw badQuantity(text, "is not a finite number that a double can hold", unit);
    }
    const std::string_view symbol = trimmed({rest, end});
    if (symbol.empty()) {
        return number;
    }
    if (symbol.starts_with(',')) {
        throw InputError(inQuotes(text) + " has a comma; write decimals with a point, and "
                                          "thousands with no separator");
    }
    if (symbol.find_first_of("0123456789.'") == 0) {
        throw InputError(inQuotes(text) + " has a separator in its number; write one number, "
                                          "with no separator between thousands");
    }
    const Spelling spelling = findSpelling(symbol, unit, text);
    const double value = spelling.factor * (spelling.decibels ? fromDecibels(number)
                                                              : shifted(number, spelling.exponent));
    if (!std::isfinite(value)) {
        throw badQuantity(text, "is too large", unit);
    }
    return value;
}

std::string formatQuantity(double value, Unit unit) {
    const std::string_view symbol = unitSymbol(unit);
    if (unit == Unit::byte) {
        const auto [count, size] = inBinaryUnits(value);
        if (count == std::round(count)) {
            return withSymbol(fmt::to_string(count), size);
        }
    }
    if (const Spelling prefixed = spellingFor(value, symbol); prefixed.exponent != 0) {
        const double number = shifted(value, -prefixed.exponent);
        // The last of 17 digits may not survive the move.
        if (shifted(number, prefixed.exponent) == value) {
            return withSymbol(fmt::to_string(number), prefixed.symbol);
        }
    }
    return withSymbol(fmt::to_string(value), symbol);
}

PrefixedUnit prefixedUnit(double size, std::string_view symbol) {
    const Spelling prefixed = spellingFor(size, symbol);
    return {std::pow(10.0, prefixed.exponent), prefixed.symbol};
}

std::string formatFigure(double value, std::string_view symbol) {
    if (symbol == "B") {
        const auto [count, size] = inBinaryUnits(value);
        return withSymbol(fmt::format("{:.4g}", count), size);
    }
    const bool isCount = symbol.empty() && value == std::round(value) && std::abs(value) < 1e12;
    const double rounded = (isCount ? value : toFourDigits(value)) + 0.0; // no negative zero
    const Spelling prefixed = spellingFor(rounded, symbol);
    const double number = prefixed.exponent == 0 ? rounded : shifted(rounded, -prefixed.exponent);
    const bool isHuge = !isCount && std::abs(number) >= 1e6;
    return withSymbol(isHuge ? fmt::format("{:.4g}", number) : fmt::to_string(number),
                      prefixed.symbol);
}

} // namespace cw
