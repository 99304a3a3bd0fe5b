#pragma once

#include <chrono>
#include <complex>
#include <optional>
#include <string_view>

/// The ways in which the cells of a table spell their values.
namespace cw::csv {

/// `mark` is the decimal mark, '.' or ','. The other one may group thousands.
std::optional<double> parseNumber(std::string_view text, char mark);

/// Takes real numbers too.
std::optional<std::complex<double>> parseComplex(std::string_view text, char mark);

std::optional<std::chrono::sys_time<std::chrono::nanoseconds>>
parseTimeStamp(std::string_view text);

} // namespace cw::csv
