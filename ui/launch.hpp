#pragma once

#include "core/run/backends.hpp"
#include "core/scenario/scenario.hpp"

#include <filesystem>
#include <functional>
#include <stop_token>

namespace cw::ui {

struct WindowOptions {
    Scenario scenario;
    /// What the scenario was opened from.
    std::vector<std::string> inputs{};
    /// Whether it differs from them. Save then asks for a name, to keep a passing --set out of
    /// the user's file.
    bool altered = false;
    BackendChoice backend = BackendChoice::automatic;
    int threads = 0;
    std::size_t memory = 0;
    /// If given: run to the end, save a picture of the window here, and leave.
    std::filesystem::path screenshot{};
    /// Closes the window without a question, once the run has removed its unfinished files.
    std::stop_token stop{};
};

/// Whether the environment names an X or Wayland display.
bool hasDisplay();

/// Calls `work` while a QApplication with OpenGL exists. Throws if the display cannot offer one.
void withDisplay(const std::function<void()>& work);

/// A program that was started from a menu or a file manager has no terminal, so this shows a
/// message box then. Otherwise it does nothing.
void tellDesktop(const std::exception& error);

/// Creates the QApplication, shows the window and returns the exit status. With a screenshot
/// path, a failure is printed on standard error and gives 2 for bad input, otherwise 1.
int runWindow(const WindowOptions& options);

} // namespace cw::ui
