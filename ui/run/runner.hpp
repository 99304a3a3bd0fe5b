#pragma once

#include "ui/run/history.hpp"
#include "ui/run/run_controller.hpp"

namespace cw::ui {

class Document;

/// Decides when a document runs: on request, after each edit that the history cannot answer, and
/// never over an export. During a drag, each run may show one frame before the next replaces it.
class Runner : public QObject {
    Q_OBJECT

public:
    Runner(const Document& document, const RunOptions& options);

    RunController& controller() { return controller_; }
    History& history() { return history_; }
    [[nodiscard]] bool isExporting() const { return !dataset_.empty(); }
    /// Whether a run is under way or about to start.
    [[nodiscard]] bool isBusy() const { return controller_.isRunning() || waiting_; }
    /// Whether the last run started from the scenario as it is now.
    [[nodiscard]] bool isCurrent() const { return current_; }
    /// The finished result of the scenario as it is now, or null.
    [[nodiscard]] const SharedOutcome& outcome() const { return outcome_; }

    [[nodiscard]] bool isAutomatic() const { return automatic_; }
    void setAutomatic(bool automatic);
    /// During an export, the run waits for its end.
    void run();
    void exportDataset(const std::filesystem::path& file);

signals:
    /// A run finished. The scenario may have changed since it started.
    void produced(const cw::ui::SharedOutcome& outcome);
    /// The history had the scenario's result.
    void recalled(const cw::ui::SharedOutcome& outcome);
    /// The scenario has no complete result, and no run is making one.
    void outdated();
    void exported(const std::filesystem::path& file);

private:
    void start(std::vector<std::filesystem::path> datasets);
    void follow();
    bool recall();
    void catchUp();
    void finish(const RunResult& result, double seconds);
    void record();
    void endRun();

    const Document& document_;
    bool automatic_ = true;
    bool current_ = false;
    /// Whether another run is to follow the one in hand.
    bool waiting_ = false;
    bool hasShownFrame_ = false;
    int runs_ = 0;
    /// What the run in hand started from.
    Scenario started_;
    FileTimes inputs_;
    std::filesystem::path dataset_;
    SharedOutcome outcome_;
    /// A run that finished during a drag, which the history gets only if the drag ends there.
    std::optional<History::Entry> unrecorded_;
    /// The scenario that the next entry is compared with; none after another was opened.
    std::optional<Scenario> previous_;
    RunController controller_;
    History history_;
};

} // namespace cw::ui
