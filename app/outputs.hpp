#pragma once

#include "core/run/kind.hpp"
#include "core/run/output_check.hpp"

namespace cw::app {

struct Outputs {
    std::vector<std::filesystem::path> datasets;
    std::vector<std::filesystem::path> figures;
    std::vector<std::filesystem::path> scenarios;
};

/// Sorts the files by extension. Throws InputError for an unknown one.
Outputs sortOutputs(const std::vector<std::string>& files, const Kind& kind);

/// A PNG in the current folder, named after the input, that does not exist yet.
std::filesystem::path freshFigureName(const std::string& input);

} // namespace cw::app
