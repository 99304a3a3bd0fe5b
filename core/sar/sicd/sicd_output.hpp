#pragma once

#include "core/sar/files/output.hpp"

namespace cw::sar {

std::unique_ptr<Output> openSicdOutput(const std::filesystem::path& path, const Subject& subject);

} // namespace cw::sar
