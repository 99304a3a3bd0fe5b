#pragma once

#include "core/run/kind.hpp"

#include <chrono>

namespace cw {

/// Passes bulletins to a context's `onBulletin`: the first at once, and then four a second.
class BulletinPacer {
public:
    /// Calls `make` only if one is due.
    void offer(const RunContext& context, const std::function<Bulletin()>& make) {
        if (const auto now = std::chrono::steady_clock::now(); context.onBulletin && now >= next_) {
            next_ = now + std::chrono::milliseconds(250);
            context.onBulletin(make());
        }
    }

private:
    std::chrono::steady_clock::time_point next_;
};

} // namespace cw
