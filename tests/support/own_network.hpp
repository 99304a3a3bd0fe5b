#pragma once

#include <QProcess>

#include <fcntl.h>
#include <sched.h>
#include <unistd.h>

namespace cw::test {

/// While it lives, this thread and what it starts are in a network of their own, with only `lo`.
class OwnNetwork {
public:
    OwnNetwork() = default;
    OwnNetwork(const OwnNetwork&) = delete;
    OwnNetwork& operator=(const OwnNetwork&) = delete;
    ~OwnNetwork() {
        if (exists_) {
            setns(outer_, CLONE_NEWNET);
        }
        close(outer_);
    }

    /// Runs `ip` there. It does nothing, and fails, if the network could not be made.
    [[nodiscard]] bool ip(const QString& arguments) const {
        return exists_ && QProcess::execute("ip", QProcess::splitCommand(arguments)) == 0;
    }

private:
    int outer_ = open("/proc/thread-self/ns/net", O_RDONLY | O_CLOEXEC);
    bool exists_ = outer_ >= 0 && unshare(CLONE_NEWNET) == 0;
};

} // namespace cw::test

#define CW_REQUIRE_NETWORK(network)                                                                \
    if (!(network).ip("link set lo up")) {                                                         \
        QSKIP("making a network namespace takes root and `ip`");                                   \
    }
