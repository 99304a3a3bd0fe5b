#pragma once

#include "core/io/picture.hpp"

namespace cw::ui {

/// Decodes a picture as a viewer would show it on black, or throws InputError.
/// Any thread may call it, with or without a QGuiApplication.
Picture readPicture(const std::filesystem::path& path);

/// Throws what readPicture would for the file's header, without decoding the rest.
void checkPicture(const std::filesystem::path& path);

} // namespace cw::ui
