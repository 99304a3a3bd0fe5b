#pragma once

#include "core/transponder/signal.hpp"

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <thread>

namespace cw::transponder {

/// Reads or simulates a signal on a thread of its own, into a ring. A full ring makes it wait, so
/// it loses nothing.
class ReadAhead {
public:
    /// `open` gets the token that ends the signal early.
    ReadAhead(const std::function<std::unique_ptr<Signal>(const std::stop_token&)>& open,
              std::size_t bytes);
    ReadAhead(const ReadAhead&) = delete;
    ReadAhead& operator=(const ReadAhead&) = delete;
    ~ReadAhead();

    /// Copies the whole samples that are ready, and gives their bytes. It waits only a moment for
    /// the first, so there may be none. Throws what the signal threw.
    std::size_t take(std::span<std::byte> bytes);
    /// Whether all have been taken.
    [[nodiscard]] bool hasEnded() const;
    /// Reads no more than it has. Any thread may call it.
    void finish() { stop_.request_stop(); }

    /// The share of the ring that waits to be taken.
    [[nodiscard]] double fill() const;
    /// These two hold after the end: the numbers that were not finite, and the signal's warnings.
    [[nodiscard]] std::uint64_t spoiled() const { return spoiled_; }
    [[nodiscard]] std::vector<std::string> warnings() const { return signal_->warnings(); }

private:
    void work();

    std::stop_source stop_;
    std::unique_ptr<Signal> signal_;
    std::size_t sampleBytes_;
    std::vector<std::byte> ring_;
    std::uint64_t spoiled_ = 0;

    mutable std::mutex mutex_;
    std::condition_variable_any changed_;
    /// Bytes since the start.
    std::uint64_t written_ = 0;
    std::uint64_t taken_ = 0;
    bool isDone_ = false;
    std::exception_ptr failure_;
    std::jthread thread_;
};

} // namespace cw::transponder
