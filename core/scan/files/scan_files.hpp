#pragma once

#include "core/scan/files/recording.hpp"

#include <memory>
#include <stop_token>

namespace cw::scan {

/// Whether these can only be a scan: Touchstone files, their folder, or arrays with frequencies.
bool isScan(const std::vector<std::filesystem::path>& inputs);
/// Whether these are a scan if they are anything that can be focused, as a bare .npy is.
bool mayBeScan(const std::vector<std::filesystem::path>& inputs);

/// Reads one array, or a file for each sweep, of which a folder stands for all. It keeps the last
/// few, since a scenario is checked at every keystroke. Throws InputError or Cancelled.
std::shared_ptr<const Recording> readScan(const std::vector<std::string>& inputs, Reading reading,
                                          const std::stop_token& stop = {});

} // namespace cw::scan
