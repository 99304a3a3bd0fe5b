#pragma once

// The headers of files of voltages. Opening one throws InputError.

#include "core/burst/voltage/stored_voltages.hpp"

namespace cw {
class Scenario;
}

namespace cw::burst {

/// Both go by the file's first bytes.
bool isDada(const std::filesystem::path& file);
bool isGuppi(const std::filesystem::path& file);

/// `order` is a choice of voltage.order.
VoltageFile openDada(const std::filesystem::path& path, const std::string& order);
VoltageFile openGuppi(const std::filesystem::path& path);
/// SigMF, .npy or raw samples.
VoltageFile openSampleArray(const std::filesystem::path& path, const Scenario& scenario);

} // namespace cw::burst
