#include "core/transponder/files/read_ahead.hpp"

#include <algorithm>

namespace cw::transponder {
namespace {

std::size_t countSpoiled(std::span<const std::byte> bytes, const SampleFormat& format) {
    std::size_t count = 0;
    if (format.number == SampleFormat::Number::floating) {
        visitPart(format, [&]<class Stored>(Stored /*part*/) {
            const auto* first = reinterpret_cast<const char*>(bytes.data());
            for (std::size_t i = 0; i < bytes.size(); i += Stored::size) {
                count += std::isfinite(Stored::number(first + i)) ? 0 : 1;
            }
        });
    }
    return count;
}

} // namespace

ReadAhead::ReadAhead(const std::function<std::unique_ptr<Signal>(const std::stop_token&)>& open,
                     std::size_t bytes)
    : signal_(open(stop_.get_token())), sampleBytes_(signal_->info().sampleBytes()),
      ring_(roundUp(bytes, 4 * sampleBytes_)), thread_([this] { work(); }) {}

ReadAhead::~ReadAhead() {
    finish();
}

void ReadAhead::work() {
    const std::stop_token stop = stop_.get_token();
    const std::size_t piece = ring_.size() / 4;
    std::unique_lock lock(mutex_);
    while (!isDone_) {
        changed_.wait(lock, stop, [&] { return written_ - taken_ + piece <= ring_.size(); });
        const std::size_t first = written_ % ring_.size();
        const std::span room =
            std::span(ring_).subspan(first, std::min(piece, ring_.size() - first));
        std::size_t samples = 0;
        std::exception_ptr failure;
        lock.unlock();
        try {
            samples = stop.stop_requested() ? 0 : signal_->read(room);
        } catch (...) {
            failure = std::current_exception();
        }
        spoiled_ += countSpoiled(room.first(samples * sampleBytes_), signal_->info().format);
        lock.lock();
        written_ += samples * sampleBytes_;
        isDone_ = samples == 0;
        failure_ = failure;
        changed_.notify_all();
    }
}

std::size_t ReadAhead::take(std::span<std::byte> bytes) {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, std::chrono::milliseconds(50),
                      [&] { return written_ > taken_ || isDone_; });
    if (failure_) {
        std::rethrow_exception(failure_);
    }
    const std::size_t first = taken_ % ring_.size();
    const auto count = std::min<std::size_t>(
        {written_ - taken_, ring_.size() - first, bytes.size() / sampleBytes_ * sampleBytes_});
    lock.unlock();
    std::ranges::copy(std::span(ring_).subspan(first, count), bytes.begin());
    lock.lock();
    taken_ += count;
    changed_.notify_all();
    return count;
}

bool ReadAhead::hasEnded() const {
    const std::scoped_lock lock(mutex_);
    return isDone_ && !failure_ && taken_ == written_;
}

double ReadAhead::fill() const {
    const std::scoped_lock lock(mutex_);
    return static_cast<double>(written_ - taken_) / static_cast<double>(ring_.size());
}

} // namespace cw::transponder
