#pragma once

#include "ui/run/history.hpp"
#include "ui/run/run_controller.hpp"

#include <QDateTime>

#include <atomic>

namespace cw::ui {

class Document;

/// Decides when a document runs: on request, after each edit that the history cannot answer, and
/// never over an export. During a drag, each run may show one frame before the next replaces it.
/// No edit starts or ends a live run, and one that has found or recorded anything is always
/// finished.
class Runner : public QObject {
    Q_OBJECT

public:
    Runner(const Document& document, const RunOptions& options);

    RunController& controller() { return controller_; }
    History& history() { return history_; }
    [[nodiscard]] bool isExporting() const { return !dataset_.empty(); }
    /// The file that the run in hand writes. For a live run that is a recording.
    [[nodiscard]] const std::filesystem::path& dataset() const { return dataset_; }
    /// Whether a run is under way whose input comes only once.
    [[nodiscard]] bool isLive() const { return live_ && controller_.isRunning(); }
    [[nodiscard]] bool isStopping() const { return isLive() && finish_.stop_requested(); }
    /// Whether the open scenario has had a run, in any of its forms.
    [[nodiscard]] bool hasRun() const { return hasRun_; }
    /// What the last run started from.
    [[nodiscard]] const Scenario& started() const { return started_; }
    /// The newest of the run in hand, or null.
    [[nodiscard]] const SharedBulletin& bulletin() const { return bulletin_; }
    /// Whether a run is under way or about to start.
    [[nodiscard]] bool isBusy() const { return controller_.isRunning() || waiting_; }
    /// Whether the last run started from the scenario as it is now.
    [[nodiscard]] bool isCurrent() const { return current_; }
    /// The finished result of the scenario as it is now, or null.
    [[nodiscard]] const SharedOutcome& outcome() const { return outcome_; }

    [[nodiscard]] bool isAutomatic() const { return automatic_; }
    void setAutomatic(bool automatic);
    /// The first run of a scenario, unless it would listen to other machines.
    void runUnasked();
    /// During an export, the run waits for its end. A live run is finished first.
    void run();
    /// A live run records its packets from now on, and makes way for a new one to write any other
    /// format. Throws InputError.
    void exportDataset(const std::filesystem::path& file);
    /// Finishes a live run, and cancels any other.
    void stop();

signals:
    /// A run finished. The scenario may have changed since it started.
    void produced(const cw::ui::SharedOutcome& outcome);
    /// The history had the scenario's result.
    void recalled(const cw::ui::SharedOutcome& outcome);
    /// The scenario has no complete result, and no run is making one.
    void outdated();
    void exported(const std::filesystem::path& file);
    /// The live run in hand has begun to record.
    void recordingBegan();
    /// The live run with this number is recorded from start to end.
    void recorded(int run);
    /// The live run has been asked to finish.
    void stopping();
    /// The GPU has failed. Whoever shows results must let go of them, and a run on the CPU follows.
    void deviceLost(const QString& cause);

private:
    void start(const std::filesystem::path& dataset);
    bool recordFromNow(const std::filesystem::path& file);
    void askToFinish();
    void leaveDevice(const QString& cause);
    void fail();
    void follow();
    void abandonLiveRun();
    void followLive(bool opened);
    void keepLive(const SharedOutcome& outcome);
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
    bool justOpened_ = false;
    bool hasRun_ = false;
    bool live_ = false;
    /// Whether another scenario was opened while the live run finishes.
    bool orphaned_ = false;
    std::stop_source finish_;
    /// Whether the live run records, which its thread looks at too, and whether that began late.
    std::shared_ptr<std::atomic<bool>> records_;
    bool recordsLate_ = false;
    /// What the run that waits is to record.
    std::filesystem::path nextDataset_;
    SharedBulletin bulletin_;
    int runs_ = 0;
    /// What the run in hand started from.
    Scenario started_;
    const Kind* startedKind_ = nullptr;
    /// For its card: the study's name, and the time of day.
    QString startedName_;
    QDateTime startedAt_;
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
