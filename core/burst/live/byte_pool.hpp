#pragma once

#include <memory>
#include <mutex>
#include <vector>

namespace cw::burst {

/// Buffers of one size, which come back when nobody holds them. It outlives them, and any thread
/// may use it.
class BytePool {
public:
    using Bytes = std::vector<std::byte>;

    /// The first `ready` are made and touched now, so that taking them costs nothing later.
    BytePool(std::size_t bytes, std::size_t ready) : bytes_(bytes) {
        while (spare_.size() < ready) {
            spare_.push_back(std::make_unique<Bytes>(bytes));
        }
    }

    /// It holds what its last user left.
    std::shared_ptr<Bytes> take() {
        std::unique_ptr<Bytes> buffer;
        if (const std::scoped_lock lock(mutex_); !spare_.empty()) {
            buffer = std::move(spare_.back());
            spare_.pop_back();
        }
        if (!buffer) {
            buffer = std::make_unique<Bytes>(bytes_);
        }
        return {buffer.release(), [this](Bytes* used) {
                    const std::scoped_lock lock(mutex_);
                    spare_.emplace_back(used);
                }};
    }

private:
    std::size_t bytes_;
    std::mutex mutex_;
    std::vector<std::unique_ptr<Bytes>> spare_;
};

} // namespace cw::burst
