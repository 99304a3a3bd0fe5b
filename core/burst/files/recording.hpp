#pragma once

// SIGPROC filterbanks and time series, and search-mode PSRFITS.

#include "core/burst/source.hpp"
#include "core/run/kind.hpp"

namespace cw::burst {

/// Whether the file starts as one of these formats does, or else has one of their extensions.
bool isRecording(const std::filesystem::path& file);

/// The part of `input.files` that the scenario chooses. It reads little more than the headers.
/// Throws InputError.
std::shared_ptr<const Source> openRecording(const Scenario& scenario);

/// A line for each of `input.files`: its bytes, when it was last written, and its path, between
/// tabs. A digest would mean reading gigabytes again.
std::string stampsOfRecording(const Scenario& scenario);

/// The scenario that searches these files, whatever they hold.
Scenario recordingScenario(const std::vector<std::filesystem::path>& files);

/// For Kind::adopt and Kind::describe.
std::optional<Scenario> adoptRecording(const std::vector<std::filesystem::path>& files);
std::optional<Description> describeRecording(const std::filesystem::path& file);

} // namespace cw::burst
