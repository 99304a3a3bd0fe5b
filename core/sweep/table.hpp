#pragma once

#include "core/sweep/results.hpp"

namespace cw::sweep {

/// For people to read; a dash for NaN.
std::string formatMetric(double value, const std::string& unit);

/// A row for each point that has ended: its values, every metric, then its problem and warnings.
void writeCsv(const Results& results, const std::filesystem::path& file);

/// The variables and these metrics in columns, for people to read.
std::string formatTable(const Results& results, const std::vector<const Metric*>& metrics);

} // namespace cw::sweep
