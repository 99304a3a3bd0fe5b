#include "ui/run/hand_over.hpp"

#include <QObject>

#include <mutex>

namespace cw::ui {

void handOver(QObject* receiver, std::function<void()> reply) {
    // Held until Qt has built the call, and taken again before anything of the call is read.
    static std::mutex gate;
    const std::scoped_lock posting(gate);
    QMetaObject::invokeMethod(
        receiver,
        [reply = std::move(reply)] {
            {
                const std::scoped_lock arriving(gate);
            }
            reply();
        },
        Qt::QueuedConnection);
}

} // namespace cw::ui
