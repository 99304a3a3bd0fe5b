#pragma once

#include "core/scenario/scenario.hpp"

namespace cw {

/// The values of its path fields, empty ones too.
std::vector<std::string> filesNamedBy(const Scenario& scenario);

/// The files that an input's name stands for: itself, its sidecars, those that an HDF5 file links
/// to, and the tables of a scan's folder.
std::vector<std::filesystem::path> filesReadFor(const std::string& name);

/// Throws InputError unless each file can be written, is named once, and is neither one of
/// `inputs` nor a file that the scenario names. A SigMF name stands for both files of its pair.
void checkOutputs(const std::vector<std::string>& files, const std::vector<std::string>& inputs,
                  const Scenario& scenario);

} // namespace cw
