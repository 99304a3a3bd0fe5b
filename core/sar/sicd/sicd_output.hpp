#pragma once

#include "core/sar/files/output.hpp"

namespace cw::sar {

/// SICD 1.4.0 in NITF. docs/sar/sicd.md says what it holds, and what it refuses.
std::unique_ptr<Output> openSicdOutput(const std::filesystem::path& path, const Subject& subject);

/// The same, with segments of at most some bytes in place of the standard's ten gigabytes.
std::unique_ptr<Output> openSegmentedSicdOutput(const std::filesystem::path& path,
                                                const Subject& subject, std::uint64_t segmentBytes);

} // namespace cw::sar
