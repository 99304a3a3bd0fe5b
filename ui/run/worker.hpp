#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

namespace cw::ui {

/// A thread that only cares for the newest job. No call waits for a job, except the destructor.
class Worker {
public:
    /// Must not throw.
    using Job = std::function<void(const std::stop_token&)>;

    Worker();
    Worker(const Worker&) = delete;
    Worker& operator=(const Worker&) = delete;
    ~Worker();

    /// Asks the job in hand to stop, and replaces the one that waits.
    void submit(Job job);
    void cancel() { submit({}); }
    /// Whether any worker of the program has a job, in hand or waiting.
    static bool anyBusy();

private:
    void serve(const std::stop_token& shutdown);

    std::mutex mutex_;
    std::condition_variable_any wake_;
    Job next_;
    std::stop_source stop_;
    std::jthread thread_;
};

} // namespace cw::ui
