#pragma once

#include "core/radar/design/point_response.hpp"

namespace cw::radar {

inline constexpr std::size_t mostHypotheses = 4096;

/// Sets how far the bank's rows follow, and how far a target may be from a hypothesis.
void setReaches(PointResponse& response, const Scenario& scenario, int dopplers);

/// The hypotheses, and the span in which pulse rates are compared. Throws FieldError.
Search searchOf(const Scenario& scenario, const Sensor& sensor,
                std::span<const PointResponse> responses, const ChainPlan& plan);

} // namespace cw::radar
