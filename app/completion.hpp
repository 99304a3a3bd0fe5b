#pragma once

#include <CLI/App.hpp>

#include <span>

namespace cw::app {

/// What the shells' scripts in packaging/completion ask for. `words` follow the program's name, and
/// the last is the one being typed. The first line is "files" if the shell should offer those too,
/// and otherwise "words". Each further line is a whole word, a tab and what it means.
std::string completions(const CLI::App& app, std::span<const char* const> words);

} // namespace cw::app
