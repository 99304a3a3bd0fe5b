#pragma once

#include <QString>

#include <exception>

class QTabBar;

namespace cw {
class Scenario;
}

namespace cw::ui {

/// Tabs for an editor's views, narrow enough to be read in a small window.
QTabBar* compactTabs(const QString& name);

/// In the words of the list of problems. Any thread may ask.
QString problemOf(const std::exception& error, const Scenario& scenario);

} // namespace cw::ui
