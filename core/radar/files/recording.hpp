#pragma once

#include "core/radar/sensor.hpp"
#include "core/run/kind.hpp"

namespace cw::radar {

/// Samples in a file, which its feeds read a block at a time.
class Recording : public Source {
public:
    /// What was assumed or left out, for a report's warnings.
    [[nodiscard]] virtual const std::vector<std::string>& warnings() const = 0;
    /// The first burst alone, cut off after so many pulses.
    [[nodiscard]] virtual std::unique_ptr<const Source> opening(std::size_t pulses) const = 0;
};

/// Null for a simulation. Throws FieldError for what the scenario lacks, and InputError for a
/// fault of the file. It reads only a little of the samples.
std::shared_ptr<const Recording> openRecording(const Scenario& scenario);

/// The scenario that processes these files, whatever they hold. An export brings the processing
/// of the run that wrote it.
Scenario recordingScenario(const std::vector<std::filesystem::path>& files);

/// For Kind::adopt and Kind::describe.
std::optional<Scenario> adoptRecording(const std::vector<std::filesystem::path>& files);
std::optional<Description> describeRecording(const std::filesystem::path& file);

} // namespace cw::radar
