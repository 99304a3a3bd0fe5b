#include "core/radar/pulse_rates.hpp"

#include "core/radar/echo/receiver_plan.hpp"
#include "core/scenario/units.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cw::radar {

std::vector<double> readPulseRates(const Scenario& scenario, const Field& field) {
    const std::vector<double>& rates = scenario.numbers(field);
    if (rates.empty() || rates.size() > mostBursts) {
        scenario.reject(field,
                        fmt::format("has {} values; give from 1 to {}", rates.size(), mostBursts));
    }
    // "2,500" would otherwise pass as two rates.
    const auto [lowest, highest] = std::ranges::minmax(rates);
    if (highest > 10 * lowest) {
        scenario.reject(field,
                        fmt::format("ranges from {} to {}; keep the rates within a factor of "
                                    "10, and write thousands with no separator",
                                    formatFigure(lowest, "Hz"), formatFigure(highest, "Hz")));
    }
    return rates;
}

} // namespace cw::radar
