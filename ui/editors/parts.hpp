#pragma once

#include <QString>

#include <exception>

class QAction;
class QTabBar;
class QToolButton;

namespace cw {
class Scenario;
struct Field;
} // namespace cw

namespace cw::ui {

/// Tabs for an editor's views, narrow enough to be read in a small window.
QTabBar* compactTabs(const QString& name);

/// It shows `text`, and gives the action's own and its key in a tool tip.
QToolButton* buttonFor(QAction* action, const QString& text);

/// Within the field's limits, and with no more digits than a pointer can mean on an axis of this
/// span.
double pointedValue(double value, double span, const Field& field);

/// In the words of the list of problems. Any thread may ask.
QString problemOf(const std::exception& error, const Scenario& scenario);

} // namespace cw::ui
