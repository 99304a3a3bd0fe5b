#pragma once

#include <functional>

class QObject;

namespace cw::ui {

/// From any thread: calls `reply` later on the receiver's thread, unless the receiver has gone by
/// then. Use it in place of a queued call, whose ordering the thread sanitizer cannot see.
void handOver(QObject* receiver, std::function<void()> reply);

} // namespace cw::ui
