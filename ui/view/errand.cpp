#include "ui/view/errand.hpp"

#include "ui/run/hand_over.hpp"
#include "ui/run/run_controller.hpp"

#include <utility>

namespace cw::ui {

void Errand::submit(Job job) {
    waiting_ = std::move(job);
    startNext();
}

void Errand::cancel() {
    waiting_ = {};
    busy_ = false;
    if (worker_) {
        worker_->cancel();
    }
}

void Errand::startNext() {
    if (busy_ || !waiting_) {
        return;
    }
    busy_ = true;
    Worker& worker = worker_ ? *worker_ : worker_.emplace();
    worker.submit([this, job = std::exchange(waiting_, {})](const std::stop_token& stop) {
        Reply reply;
        try {
            reply = job(stop);
        } catch (const std::exception& error) {
            reply = [this, message = Failure::of(error).message] { emit failed(message); };
        }
        handOver(this, [this, stop, reply = std::move(reply)] {
            if (!stop.stop_requested()) {
                busy_ = false;
                reply();
                startNext();
            }
        });
    });
}

} // namespace cw::ui
