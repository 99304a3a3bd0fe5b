#pragma once

#include "core/scenario/scenario.hpp"

namespace cw::radar {

/// Throws FieldError for too few or too many rates, or for ones that lie far apart.
std::vector<double> readPulseRates(const Scenario& scenario, const Field& field);

} // namespace cw::radar
