#pragma once

// A scenario's voltages, as spectra. All of these throw InputError.

#include "core/burst/source.hpp"
#include "core/run/kind.hpp"

namespace cw::burst {

struct Simulation;

/// Whether the file starts as PSRDADA, GUPPI raw or packets of RSP_CEP do. Other voltages are the
/// radar's, unless a burst scenario names them.
bool isTelescopeVoltages(const std::filesystem::path& file);

/// Whether `input.files` names packets, to which `[rsp]` then applies.
bool namesPackets(const Scenario& scenario);

/// Whether `input.files` names any of those, SigMF, .npy or raw samples.
bool namesVoltages(const Scenario& scenario);

/// The part of `input.files` that the scenario chooses. It reads little more than the headers.
std::shared_ptr<const Source> openVoltageRecording(const Scenario& scenario);

/// For `voltage.simulate`. The simulation's channels are the coarse ones.
std::shared_ptr<const Source> openVoltageSimulation(const Scenario& scenario,
                                                    const Simulation& simulation);

/// For a scenario that sets how voltages or packets are to be processed, and has none.
void warnOfIdleVoltageFields(const Scenario& scenario, std::vector<std::string>& warnings);

/// For Kind::describe. Nothing unless isTelescopeVoltages.
std::optional<Description> describeVoltages(const std::filesystem::path& file);

} // namespace cw::burst
