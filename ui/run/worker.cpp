#include "ui/run/worker.hpp"

#include <utility>

namespace cw::ui {
namespace {

/// Every job holds a copy.
const auto jobToken = std::make_shared<int>();

} // namespace

bool Worker::anyBusy() {
    return jobToken.use_count() > 1;
}

Worker::Worker() : thread_([this](const std::stop_token& shutdown) { serve(shutdown); }) {}

Worker::~Worker() {
    cancel();
}

void Worker::submit(Job job) {
    if (job) {
        job = [work = std::move(job), token = jobToken](const std::stop_token& stop) {
            work(stop);
        };
    }
    const std::scoped_lock lock(mutex_);
    stop_.request_stop();
    stop_ = {};
    next_ = std::move(job);
    wake_.notify_one();
}

void Worker::serve(const std::stop_token& shutdown) {
    std::unique_lock lock(mutex_);
    while (wake_.wait(lock, shutdown, [this] { return next_ != nullptr; })) {
        Job job = std::exchange(next_, {});
        const std::stop_token stop = stop_.get_token();
        lock.unlock();
        job(stop);
        job = {}; // freeing what it holds can be slow, and submit() must not wait for that
        lock.lock();
    }
}

} // namespace cw::ui
