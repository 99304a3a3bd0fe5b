#pragma once

#include "core/sweep/variable.hpp"

namespace cw::sweep {

inline constexpr std::size_t mostPoints = 100'000;

/// Reads values and ranges between commas, and drops repeats. A range is START:STOP:STEP,
/// START:STOP:xCOUNT, START:STOP:logCOUNT or, for whole numbers, START:STOP. Throws InputError.
std::vector<Value> parseValueList(const Variable& variable, std::string_view text);

/// What parseValueList reads as a few telling values around that in the scenario.
std::string suggestValues(const Variable& variable, const Scenario& scenario);

/// Where a field's random values come from: LOW:HIGH, LOW:HIGH:log, or a list to pick from.
class Distribution {
public:
    /// Throws InputError.
    Distribution(const Variable& variable, std::string_view text);

    /// The value at a place in [0, 1).
    [[nodiscard]] Value at(double place) const;

private:
    std::vector<Value> choices_;
    double low_ = 0;
    double high_ = 0;
    bool logarithmic_ = false;
    bool whole_ = false;
};

} // namespace cw::sweep
