#include "core/io/write_queue.hpp"

namespace cw {

bool WriteQueue::admits(std::size_t bytes) const {
    return failure_ || jobs_.empty() || bytes_ + bytes <= mostBytes_;
}

bool WriteQueue::hasRoom(std::size_t bytes) {
    const std::scoped_lock lock(mutex_);
    return admits(bytes);
}

std::unique_lock<std::mutex> WriteQueue::waitForRoom(std::size_t bytes) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return admits(bytes); });
    if (failure_) {
        std::rethrow_exception(failure_);
    }
    return lock;
}

void WriteQueue::add(std::size_t bytes, std::function<void()> job) {
    const std::unique_lock lock = waitForRoom(bytes);
    jobs_.push_back({bytes, std::move(job)});
    bytes_ += bytes;
    if (!thread_.joinable()) {
        thread_ = std::jthread([this](const std::stop_token& stop) { work(stop); });
    }
    changed_.notify_all();
}

void WriteQueue::finish() {
    // Only an empty queue has room for that much.
    waitForRoom(mostBytes_ + 1);
}

void WriteQueue::work(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (!failure_ && changed_.wait(lock, stop, [this] { return !jobs_.empty(); }) &&
           !stop.stop_requested()) {
        std::function<void()> job = std::move(jobs_.front().run);
        std::exception_ptr failure;
        lock.unlock();
        try {
            job();
        } catch (...) {
            failure = std::current_exception();
        }
        job = nullptr;
        lock.lock();
        failure_ = failure;
        bytes_ -= jobs_.front().bytes;
        jobs_.pop_front();
        changed_.notify_all();
    }
}

} // namespace cw
