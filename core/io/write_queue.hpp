#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace cw {

/// Does jobs in their order on a thread of its own, while the caller computes the next. Those that
/// still wait when it is destroyed are dropped.
class WriteQueue {
public:
    explicit WriteQueue(std::size_t mostBytes) : mostBytes_(mostBytes) {}

    /// Waits while the earlier jobs hold too many bytes. Both throw what a job has thrown.
    void add(std::size_t bytes, std::function<void()> job);
    void finish();
    /// Whether `add` would not wait, if no other thread adds meanwhile.
    [[nodiscard]] bool hasRoom(std::size_t bytes);

private:
    struct Job {
        std::size_t bytes;
        std::function<void()> run;
    };

    void work(const std::stop_token& stop);
    [[nodiscard]] bool admits(std::size_t bytes) const;
    std::unique_lock<std::mutex> waitForRoom(std::size_t bytes);

    std::size_t mostBytes_;
    std::mutex mutex_;
    std::condition_variable_any changed_;
    /// The first stays here until it is done.
    std::deque<Job> jobs_;
    std::size_t bytes_ = 0;
    std::exception_ptr failure_;
    std::jthread thread_;
};

} // namespace cw
