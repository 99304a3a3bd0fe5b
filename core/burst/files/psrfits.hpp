#pragma once

#include "core/burst/files/stored_file.hpp"

namespace cw::burst {

inline constexpr std::string_view fitsSignature = "SIMPLE  =";

/// Throws InputError, also for a file in fold mode.
StoredFile readPsrfits(const SampleFile& file);

} // namespace cw::burst
