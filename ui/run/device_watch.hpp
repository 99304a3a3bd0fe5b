#pragma once

// After a failed launch every CUDA call of the process fails, and only a new process mends that.
// So the window's workers all get their back ends here, and all move to the CPU together.

#include "ui/run/run_controller.hpp"

namespace cw::ui {

class History;

/// Opens a worker's back end unless it has one that works, and then returns what it opened.
std::optional<OpenedBackend> renewBackend(std::shared_ptr<Backend>& backend,
                                          const RunOptions& options);

/// Asks the device whether it still works, which takes microseconds. Any thread may call it, and
/// Failure::of does.
bool isDeviceLost();

/// Calls `reply` on the receiver's thread when the device is first found to be lost. That is before
/// any failure which follows from it is handed over.
void onDeviceLoss(QObject& receiver, std::function<void(const QString& cause)> reply);

/// Drops the runs whose pictures went with the device. Those that stay no longer stand in for a
/// run, and a live one stays for its finds.
void salvage(History& history);

/// For tests: takes the place of openBackend, and forgets any loss.
void openBackendsWith(std::function<OpenedBackend(BackendChoice, int threads)> opener);

} // namespace cw::ui
