#pragma once

// A SIGPROC header is a list of keywords, each a counted string that a binary value may follow.

#include "core/burst/files/stored_file.hpp"

namespace cw::burst {

inline constexpr std::string_view sigprocSignature{"\x0c\0\0\0HEADER_START", 16};

/// Throws InputError.
StoredFile readSigproc(const SampleFile& file);

/// The header for a source's spectra, with the highest channel first.
std::string sigprocHeader(const SourceInfo& source);

} // namespace cw::burst
