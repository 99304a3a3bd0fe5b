#pragma once

#include "core/run/kind.hpp"

namespace cw::wavefront {

/// For Kind::adopt: the scenario of files whose first packets are RTMS, with the sensors and the
/// frame rate that those show.
std::optional<Scenario> adoptCaptures(const std::vector<std::filesystem::path>& files);

/// Nothing unless the file is such a capture.
std::optional<Description> describeCapture(const std::filesystem::path& file);

} // namespace cw::wavefront
