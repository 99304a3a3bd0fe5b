#pragma once

#include "core/signal/sampled_pulse.hpp"

#include <filesystem>
#include <memory>

namespace cw {

inline constexpr std::size_t mostPulseSamples = 1 << 22;

/// Whether its name, and the first lines of a table, are those of a file of samples.
bool isPulseFile(const std::filesystem::path& file);

/// Reads a table, a NumPy array or a SigMF recording. The last few are remembered until their
/// files change, so asking again costs next to nothing. Throws InputError.
std::shared_ptr<const SampledPulse> readPulse(const std::filesystem::path& file);

} // namespace cw
