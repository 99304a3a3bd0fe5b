#pragma once

// What a file's name and first bytes tell of its samples.

#include "core/io/sample_format.hpp"

#include <array>
#include <filesystem>

namespace cw {

enum class FileType { sigmf, npy, hdf5, raw };

/// By its extension and its first bytes. What is nothing else is raw.
FileType typeOf(const std::filesystem::path& file);

/// Complex or real; unsigned, signed or float; bits.
inline constexpr std::array rawFormatNames{"cu8",  "cs8",  "cu16", "cs16", "cs32", "cf16",
                                           "cf32", "cf64", "ru8",  "rs8",  "ru16", "rs16",
                                           "rs32", "rf16", "rf32", "rf64"};

/// The one of those that a file's extension stands for; empty if none.
std::string formatOfExtension(const std::filesystem::path& file);

SampleFormat rawFormatNamed(const std::string& name, std::endian order = std::endian::little);

} // namespace cw
