#pragma once

#include "core/io/sigmf.hpp"
#include "core/radar/sensor.hpp"
#include "core/scenario/scenario.hpp"

namespace cw::radar {

/// What a file says of its samples, under the names in docs/radar/recordings.md.
using Facts = std::map<std::string, std::vector<double>>;

/// The pulse, as I and Q in turn.
inline constexpr const char* waveformFact = "waveform";
/// These two are present only where they are true.
inline constexpr const char* realFact = "real";
inline constexpr const char* reversedFact = "time_reversed";

/// The facts that stand for a field.
std::vector<std::pair<const char*, const Field*>> fieldFacts();

/// All that reading a sensor's samples back takes.
Facts factsOf(const Sensor& sensor);
std::vector<double> partsOf(std::span<const Complex> pulse);

/// The scenario with the facts in the fields that it leaves open. Throws FieldError for a fact
/// that its field does not allow.
Scenario withFacts(Scenario scenario, const Facts& facts, const std::string& file);

} // namespace cw::radar
