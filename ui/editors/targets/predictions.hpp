#pragma once

#include "core/scenario/scenario.hpp"

#include <QStringList>

#include <stop_token>

/// What theory says of a radar's targets. Both design the filters, so they run off the GUI thread.
/// They throw InputError and Cancelled.
namespace cw::ui::targets {

/// For each target, the SNR that its reports should give, in decibels, or "blind".
QStringList predictedSnrs(const Scenario& scenario, const std::stop_token& stop);

/// The "KEY=VALUES" of a sweep that takes a target from seldom detected to nearly always.
QStringList detectionSweep(Scenario scenario, std::size_t target, const std::stop_token& stop);

} // namespace cw::ui::targets
