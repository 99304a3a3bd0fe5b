#pragma once

#include "core/scenario/field.hpp"

#include <string_view>

namespace cw {

/// Reads "1, 2, 3, 4", or rows as "[1, 2], [3, 4]" or "1, 2; 3, 4". Brackets may enclose the whole,
/// and each number may have a unit. Throws InputError.
std::vector<double> parseNumberList(const Field& field, std::string_view text);

/// Without a unit they are bare numbers, as the inside of a TOML array.
std::string formatNumberList(const std::vector<double>& numbers, std::size_t columns,
                             Unit unit = Unit::none);

} // namespace cw
