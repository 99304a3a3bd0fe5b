#pragma once

#include "core/base/numbers.hpp"

#include <optional>
#include <vector>

namespace cw {

class CsvTable;

/// What a file says of a pulse.
struct StoredPulse {
    std::vector<Complex> samples;
    std::optional<double> rate{};
};

/// Takes I and Q columns or one of complex cells, and the rate from a column of times.
StoredPulse pulseOfTable(const CsvTable& table);

/// Whether it lists places, as a table of state vectors or of targets does.
bool listsPositions(const CsvTable& table);

} // namespace cw
