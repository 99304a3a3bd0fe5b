#pragma once

#include "core/scenario/scenario.hpp"

class QWidget;

namespace cw::ui {

/// Asks for a shape and a count, and gives the scenario with that formation; nothing if cancelled.
std::optional<Scenario> askForFormation(Scenario scenario, QWidget* parent);

} // namespace cw::ui
