#pragma once

#include "core/io/picture.hpp"

namespace cw {

inline constexpr std::size_t mostPicturePixels = std::size_t{8192} * 8192;

/// Reads a .npy array of [row, column] as it is, and leaves any other file to `decode`. Throws
/// InputError.
Picture readBrightness(const std::filesystem::path& file, const PictureReader& decode);

} // namespace cw
