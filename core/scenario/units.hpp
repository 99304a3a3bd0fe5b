#pragma once

#include "core/scenario/field.hpp"

#include <string>
#include <string_view>

namespace cw {

/// Takes out what from_chars refuses in text pasted from a paper: a true minus sign, a plus sign
/// and spaces that do not break.
std::string plainNumber(std::string_view text);

/// Reads "9.6GHz", "600 km" or a bare number. Throws InputError with the mend.
double parseQuantity(std::string_view text, Unit unit);

/// Text such as "9.6 GHz", which parseQuantity reads back exactly.
std::string formatQuantity(double value, Unit unit);

/// The unit of a bare number, such as "Hz"; empty for Unit::none.
std::string_view unitSymbol(Unit unit);

/// A figure for people, to four significant digits with an SI prefix where `symbol` takes one.
std::string formatFigure(double value, std::string_view symbol);

/// Such as 1e6 and "MHz".
struct PrefixedUnit {
    double factor = 1;
    std::string symbol;
};

/// The unit in which formatFigure would write a value of this size, for an axis or a column.
PrefixedUnit prefixedUnit(double size, std::string_view symbol);

} // namespace cw
