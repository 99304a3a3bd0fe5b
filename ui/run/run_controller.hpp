#pragma once

#include "core/run/backends.hpp"
#include "ui/run/outcome.hpp"
#include "ui/run/worker.hpp"

#include <QObject>

namespace cw::ui {

struct RunOptions {
    BackendChoice backend = BackendChoice::automatic;
    int threads = 0;
    std::size_t memory = 0;
};

struct Failure {
    QString message;
    bool badInput = false;
    /// Set if one field is to blame.
    std::optional<FieldError> cause{};

    static Failure of(const std::exception& error);
};

/// Runs scenarios on one worker thread, which owns the back end. Signals come on the controller's
/// own thread, and only from the newest run: an abandoned one is never heard of again.
class RunController : public QObject {
    Q_OBJECT

public:
    using Task = std::function<RunResult(const RunContext&)>;

    explicit RunController(const RunOptions& options);

    /// Abandons the run in hand. Neither call waits for it.
    void start(const Kind& kind, Scenario scenario,
               std::vector<std::filesystem::path> datasets = {});
    /// The same for any other work on the back end, such as a LazyRaster.
    void start(Task task);
    void cancel();
    /// Of the run in hand, only the end is heard from now on.
    void mute() { muted_ = true; }
    [[nodiscard]] bool isRunning() const { return running_; }

signals:
    void backendOpened(const cw::OpenedBackend& opened);
    void started();
    void runningChanged(bool running);
    void progressed(double fraction);
    void frameArrived(const std::shared_ptr<const cw::Raster>& frame);
    void plotsArrived(const cw::ui::SharedPlots& plots);
    void bulletinArrived(const cw::ui::SharedBulletin& bulletin);
    /// One of these three ends a run, unless another run replaces it.
    void finished(const cw::RunResult& result, double seconds);
    void failed(const cw::ui::Failure& failure);
    void cancelled();

private:
    /// What the worker left for the screen. Newer news replace older, so nothing queues up.
    struct Mailbox {
        std::shared_ptr<const Raster> frame;
        SharedPlots plots;
        SharedBulletin bulletin;
        std::optional<double> progress;
    };

    void run(const Task& task, RunContext context);
    void post(const std::stop_token& stop, const std::function<void(Mailbox&)>& write);
    void deliver();
    void abandon();
    void setRunning(bool running);
    void conclude(const std::stop_token& stop, std::function<void()> announce);

    RunOptions options_;
    bool running_ = false;
    bool muted_ = false;
    std::mutex mutex_;
    Mailbox mailbox_;
    /// Touched only by the worker.
    std::shared_ptr<Backend> backend_;
    /// Last, so that its thread ends before anything that it uses.
    Worker worker_;
};

} // namespace cw::ui
