#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <memory>
#include <mutex>

namespace cw::burst {

/// The last few results that were put in, by number. Any thread may use it.
template <class Result>
class Recent {
public:
    explicit Recent(std::size_t capacity) : capacity_(capacity) {}

    [[nodiscard]] std::size_t capacity() const { return capacity_; }

    /// Null if it is not there.
    [[nodiscard]] std::shared_ptr<const Result> find(std::int64_t key) const {
        const std::scoped_lock lock(mutex_);
        const auto found = std::ranges::find(entries_, key, &Entry::first);
        return found == entries_.end() ? nullptr : found->second;
    }

    void put(std::int64_t key, std::shared_ptr<const Result> result) {
        const std::scoped_lock lock(mutex_);
        entries_.emplace_front(key, std::move(result));
        entries_.resize(std::min(entries_.size(), capacity_));
    }

private:
    using Entry = std::pair<std::int64_t, std::shared_ptr<const Result>>;

    std::size_t capacity_;
    mutable std::mutex mutex_;
    std::deque<Entry> entries_;
};

} // namespace cw::burst
