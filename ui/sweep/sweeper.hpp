#pragma once

#include "core/run/inputs.hpp"
#include "core/sweep/results.hpp"
#include "ui/run/outcome.hpp"
#include "ui/run/run_controller.hpp"

#include <QImage>
#include <QTimer>

namespace cw::ui {

/// Runs a sweep off the GUI thread, and holds its results.
class Sweeper : public QObject {
    Q_OBJECT

public:
    /// Each has a thumbnail in memory.
    static constexpr std::size_t mostPoints = 1000;

    explicit Sweeper(const RunOptions& options);

    /// Forgets the last sweep.
    void start(const Kind& kind, std::shared_ptr<const sweep::Plan> plan);
    /// Runs the points that have not ended.
    void resume();
    /// Runs the plan again on one grid, in place of the sweep in hand, whose results stay. A
    /// stopped export resumes when it is asked for again.
    void exportDataset(const Kind& kind, std::shared_ptr<const sweep::Plan> plan,
                       const std::filesystem::path& file);
    void stop() { sweeping_.cancel(); }
    /// Gives outcomeReady, after running the point again unless its result was kept.
    void fetch(std::size_t point);

    [[nodiscard]] bool isRunning() const { return sweeping_.isRunning(); }
    [[nodiscard]] bool isExporting() const { return isRunning() && !dataset_.empty(); }
    [[nodiscard]] bool isFetching() const { return fetching_.isRunning(); }
    [[nodiscard]] double progress() const { return progress_; }
    /// Whether a file that the sweep reads was written since its start.
    [[nodiscard]] bool inputsHaveChanged() const { return inputs_.anyChanged(); }
    /// Both are null before the first sweep.
    [[nodiscard]] const sweep::Results* results() const { return results_.get(); }
    [[nodiscard]] const Kind* kind() const { return kind_; }
    /// Small pictures of the points that have only plots, and ended since the last call.
    [[nodiscard]] std::map<std::size_t, QImage> takeSketches();

signals:
    /// The results are those of a new plan.
    void restarted();
    /// At most five times a second.
    void pointsEnded();
    void stateChanged();
    void failed(const QString& message);
    void exported(const std::filesystem::path& file);
    void outcomeReady(const cw::ui::Outcome& outcome, std::size_t point);

private:
    struct Inbox;

    void collect();

    const Kind* kind_ = nullptr;
    std::shared_ptr<const sweep::Plan> plan_;
    std::unique_ptr<sweep::Results> results_;
    Inputs inputs_;
    std::shared_ptr<Inbox> inbox_;
    std::filesystem::path dataset_;
    std::size_t fetched_ = 0;
    double progress_ = 0;
    QTimer collecting_;
    RunController sweeping_;
    RunController fetching_;
};

} // namespace cw::ui
