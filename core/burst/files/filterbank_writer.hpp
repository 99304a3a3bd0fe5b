#pragma once

#include "core/burst/source.hpp"

#include <filesystem>
#include <functional>
#include <stop_token>

namespace cw::burst {

/// Turns whole spectra of a source into what follows its sigprocHeader.
void arrangeForFilterbank(const SourceInfo& info, std::span<std::byte> spectra);

/// Writes a source as a SIGPROC filterbank of 8 or 32 bits with its highest channel first, or as a
/// time series if it is one. The file appears whole or not at all. Throws Cancelled after `stop`.
void writeFilterbank(const Source& source, const std::filesystem::path& file,
                     const std::stop_token& stop = {},
                     const std::function<void(double fraction)>& onProgress = {});

} // namespace cw::burst
