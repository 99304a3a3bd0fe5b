#pragma once

#include "core/scenario/scenario.hpp"

#include <filesystem>

class QWidget;

namespace cw::ui {

/// By its name and, where other editors take that name too, by its content.
bool isOrbitFile(const std::filesystem::path& file);

/// The scenario with orbits from the file. It asks what the file leaves open, and gives nothing if
/// the user cancels. Throws InputError for a file that cannot be used.
std::optional<Scenario> importOrbits(const Scenario& scenario, const std::filesystem::path& file,
                                     std::optional<std::size_t> selected, QWidget* parent);

} // namespace cw::ui
