#pragma once

// The options of the commands that fill in a scenario, each of which stands for some fields.

#include "app/options.hpp"

#include <CLI/App.hpp>

namespace cw::app {

void addFocusOptions(CLI::App& app, Options& options);
void addDetectOptions(CLI::App& app, Options& options);
void addSearchOptions(CLI::App& app, Options& options);
void addRcsOptions(CLI::App& app, Options& options);
void addDecodeOptions(CLI::App& app, Options& options);
void addStreamOptions(CLI::App& app, Options& options);

} // namespace cw::app
