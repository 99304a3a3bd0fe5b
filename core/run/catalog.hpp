#pragma once

#include "core/run/kind.hpp"

#include <span>
#include <string_view>

namespace cw {

std::span<const Kind* const> kinds();
/// The order in which they are offered a data file. SAR comes last, and takes any other HDF5 file.
std::vector<const Kind*> kindsByClaim();
const Kind& kindOf(const Scenario& scenario);

inline constexpr std::string_view examplePrefix = "example:";
/// Before a file's name, it asks for the image in it, whatever else that holds.
inline constexpr std::string_view imagePrefix = "image:";

struct Example {
    std::string_view name;
    /// The comment on the first line of its TOML.
    std::string_view summary;
    std::string_view toml;
};

/// The scenarios in resources/examples, built into the program. The default one is first.
std::span<const Example> examples();

/// Throws InputError, with the names that exist, for one that does not.
const Example& exampleNamed(std::string_view name);

/// Whether an input names a scenario outright: `example:NAME`, a .toml file or a pipe.
bool namesScenario(const std::string& input);

/// Opens what a user named: a scenario file, `example:NAME`, a simulation's export as the scenario
/// that made it, images, or data files that a kind adopts. No inputs open the default example.
Scenario openInputs(const std::vector<std::string>& inputs);

/// The same, but an exported dataset is taken for the cube that it holds, if it has one.
Scenario openAsData(const std::vector<std::string>& inputs);

} // namespace cw
