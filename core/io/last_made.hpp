#pragma once

#include <memory>
#include <mutex>
#include <optional>

namespace cw {

/// Keeps one thing that is large or slow to make, which the check, the run and the editors all ask
/// for after every edit. Any thread may use it.
template <class Key, class Content>
class LastMade {
public:
    /// `make` returns a pointer.
    template <class Make>
    std::shared_ptr<const Content> get(const Key& key, Make make) {
        const std::scoped_lock lock(mutex_);
        if (key != key_) {
            content_ = make();
            key_ = key;
        }
        return content_;
    }

private:
    std::mutex mutex_;
    std::optional<Key> key_;
    std::shared_ptr<const Content> content_;
};

} // namespace cw
