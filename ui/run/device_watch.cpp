#include "ui/run/device_watch.hpp"

#include "ui/run/hand_over.hpp"
#include "ui/run/history.hpp"

#include <map>

namespace cw::ui {
namespace {

struct DeviceWatch {
    std::mutex mutex;
    std::function<OpenedBackend(BackendChoice, int)> open = openBackend;
    /// A back end that gets no work, so that asking it never waits. The others keep it alive.
    std::weak_ptr<Backend> witness;
    /// Empty while the device works.
    std::string loss;
    std::multimap<QObject*, std::function<void(const QString&)>> listeners;
};

DeviceWatch watch;

bool isOnDevice(const Backend& backend) {
    return backend.name() != "cpu";
}

OpenedBackend openWatched(const RunOptions& options) {
    const bool isLost = isDeviceLost();
    std::unique_lock lock(watch.mutex);
    const auto open = watch.open;
    const std::string loss = watch.loss;
    std::shared_ptr<Backend> witness = watch.witness.lock();
    lock.unlock(); // opening is slow, and the GUI thread may ask meanwhile
    if (isLost) {
        return {open(BackendChoice::cpu, options.threads).backend, "the GPU failed: " + loss};
    }
    OpenedBackend opened = open(options.backend, options.threads);
    if (!isOnDevice(*opened.backend)) {
        return opened;
    }
    if (!witness) {
        witness = open(BackendChoice::cuda, 0).backend;
        lock.lock();
        if (const auto earlier = watch.witness.lock()) { // another worker was quicker
            witness = earlier;
        }
        watch.witness = witness;
    }
    opened.backend = {opened.backend.get(), [own = opened.backend, witness](Backend*) {}};
    return opened;
}

/// A small raster has a copy on the host.
bool isUnreadable(const std::shared_ptr<const Raster>& raster) {
    try {
        Complex cell;
        raster->read({0, 0, 1, 1}, {&cell, 1});
        return false;
    } catch (const std::exception&) {
        return true;
    }
}

/// Null if it is of no more use.
SharedOutcome remainsOf(const SharedOutcome& outcome) {
    // A reel keeps what it computed from, on the device.
    if (!outcome->result.reel && std::ranges::none_of(outcome->result.rasters, isUnreadable)) {
        return outcome;
    }
    if (!outcome->isLive) {
        return nullptr;
    }
    Outcome remains = *outcome;
    std::erase_if(remains.result.rasters, isUnreadable);
    remains.result.reel = nullptr;
    return std::make_shared<const Outcome>(std::move(remains));
}

} // namespace

std::optional<OpenedBackend> renewBackend(std::shared_ptr<Backend>& backend,
                                          const RunOptions& options) {
    if (backend && !(isOnDevice(*backend) && isDeviceLost())) {
        return std::nullopt;
    }
    OpenedBackend opened = openWatched(options);
    backend = opened.backend;
    return opened;
}

bool isDeviceLost() {
    const std::scoped_lock lock(watch.mutex);
    try {
        if (const auto witness = watch.witness.lock()) {
            witness->finish();
        }
    } catch (const std::exception& error) {
        watch.witness.reset();
        watch.loss = error.what();
        for (const auto& [receiver, reply] : watch.listeners) {
            handOver(receiver, std::bind_front(reply, QString(error.what())));
        }
    }
    return !watch.loss.empty();
}

void onDeviceLoss(QObject& receiver, std::function<void(const QString& cause)> reply) {
    QObject::connect(&receiver, &QObject::destroyed, [](QObject* gone) {
        const std::scoped_lock lock(watch.mutex);
        watch.listeners.erase(gone);
    });
    const std::scoped_lock lock(watch.mutex);
    watch.listeners.emplace(&receiver, std::move(reply));
}

void salvage(History& history) {
    const std::vector<History::Entry> entries = history.entries();
    const SharedOutcome pinned = history.pinned();
    history.pin(nullptr);
    history.clear();
    for (const History::Entry& entry : entries) {
        if (const SharedOutcome remains = remainsOf(entry.outcome)) {
            history.add({remains, entry.changes});
            if (entry.outcome == pinned) {
                history.pin(remains);
            }
        }
    }
}

void openBackendsWith(std::function<OpenedBackend(BackendChoice, int threads)> opener) {
    const std::scoped_lock lock(watch.mutex);
    watch.open = std::move(opener);
    watch.witness.reset();
    watch.loss.clear();
}

} // namespace cw::ui
