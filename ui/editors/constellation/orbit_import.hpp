#pragma once

#include "core/scenario/scenario.hpp"

#include <filesystem>
#include <functional>

class QWidget;

namespace cw::ui {

/// By its name and, where other editors take that name too, by its content.
bool isOrbitFile(const std::filesystem::path& file);

/// The scenario with a file's orbits. It asks what the file leaves open, and gives nothing if the
/// user cancels. Throws InputError.
using OrbitImport = std::function<std::optional<Scenario>(
    const Scenario& scenario, std::optional<std::size_t> selected, QWidget* parent)>;

/// Throws InputError for a file that cannot be used.
OrbitImport readOrbits(const std::filesystem::path& file);

} // namespace cw::ui
