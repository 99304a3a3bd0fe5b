#pragma once

#include <CLI/App.hpp>

namespace cw::app {

/// The commands, options and examples in roff, for packaging/chirpwright.1.in.
std::string manualSections(const CLI::App& app);

} // namespace cw::app
