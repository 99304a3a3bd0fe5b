#pragma once

// Recording a live run from some moment on, without a new run that would miss packets.

#include "core/stream/transport/recorder.hpp"

#include <atomic>
#include <stop_token>

namespace cw::stream {

/// From any thread: the run with this RunContext::finish writes its packets to `file`, from now
/// to its end. False if it is not receiving, or has been asked before. Throws InputError.
bool recordFromNow(const std::stop_token& finish, const std::filesystem::path& file);

/// A run's side of that. It can be asked until it is closed.
class LateRecording {
public:
    explicit LateRecording(std::stop_token finish);
    LateRecording(const LateRecording&) = delete;
    LateRecording& operator=(const LateRecording&) = delete;
    ~LateRecording() { close(); }

    /// Null until it is asked. Any thread may call it.
    [[nodiscard]] Recorder* recorder() const { return started_; }
    void close();

private:
    friend bool recordFromNow(const std::stop_token& finish, const std::filesystem::path& file);

    std::stop_token finish_;
    std::unique_ptr<Recorder> recorder_;
    std::atomic<Recorder*> started_ = nullptr;
};

} // namespace cw::stream
