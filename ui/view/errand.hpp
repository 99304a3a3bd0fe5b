#pragma once

#include "ui/run/worker.hpp"

#include <QObject>

#include <optional>

namespace cw::ui {

/// Does one job at a time off the GUI thread. The job in hand may finish, so that answers keep
/// coming during a drag or a run; of those that wait, only the newest is done.
class Errand : public QObject {
    Q_OBJECT

public:
    /// Called on the errand's own thread, with what the job found.
    using Reply = std::function<void()>;
    using Job = std::function<Reply(const std::stop_token&)>;

    void submit(Job job);
    /// No reply comes from any earlier job.
    void cancel();
    [[nodiscard]] bool isBusy() const { return busy_; }

signals:
    /// A job threw.
    void failed(const QString& message);

private:
    void startNext();

    Job waiting_;
    bool busy_ = false;
    /// Started with the first job.
    std::optional<Worker> worker_;
};

} // namespace cw::ui
