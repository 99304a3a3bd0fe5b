#pragma once

#include "core/sar/files/output.hpp"

namespace cw::sar {

/// Adds the [cphd] section.
void declareCphd(Schema& schema, const Field& inputFiles);

/// By the name or the first bytes. A damaged file counts, so that opening it can say what is wrong.
bool isCphdFile(const std::filesystem::path& path);
/// Reads and checks everything but the samples. Throws InputError.
std::unique_ptr<CubeReader> openCphd(const std::vector<std::filesystem::path>& paths,
                                     const Scenario& scenario);
Description describeCphd(const std::filesystem::path& path);
std::unique_ptr<Output> openCphdOutput(const std::filesystem::path& path, const Subject& subject);

} // namespace cw::sar
