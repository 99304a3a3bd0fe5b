#include "core/stream/transport/sender.hpp"

#include "core/stream/transport/outlet.hpp"
#include "core/stream/transport/timetable.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>

namespace cw::stream {
namespace {

using namespace std::chrono_literals;
using Steady = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// Packets are made this far ahead, over all sources, so that a source may work in lumps. It is a
/// tenth of a second at 10 Gbit/s.
constexpr std::size_t aheadBytes = 128 << 20;
constexpr std::size_t mostAheadBytesEach = 32 << 20;
constexpr std::size_t mostAheadPackets = 1 << 15;
/// They are handed over in portions of about this size.
constexpr std::size_t portionBytes = 256 << 10;
constexpr std::size_t portionPackets = 256;
constexpr double overtimeSeconds = 1;
/// About two thirds of what a core sends one by one. Bundles are three times as fast, but a capture
/// on the sender shows each as one packet, so they are kept for the rates that need them.
constexpr double mostSinglePacketsPerSecond = 200'000;

/// One source's way out: a thread copies its packets into a ring, and another sends them.
struct Channel {
    Channel(const Endpoint& to, const std::string& interface, std::size_t capacity)
        : outlet(to, interface), ring(std::allocator<std::byte>().allocate(capacity), capacity) {}
    Channel(const Channel&) = delete;
    Channel& operator=(const Channel&) = delete;
    ~Channel() { std::allocator<std::byte>().deallocate(ring.data(), ring.size()); }

    Outlet outlet;
    /// Not cleared, so that a short stream touches little of it.
    std::span<std::byte> ring;
    std::size_t head = 0;
    std::size_t heldBytes = 0;
    bool isIdle = false;
    std::condition_variable hasRoom;
    std::condition_variable hasWork;
};

class Dispatch {
public:
    Dispatch(const std::vector<Endpoint>& endpoints, const std::string& interface, const Pace& pace)
        : pace_(pace), timetable_(endpoints.size(), pace), sending_(endpoints.size()) {
        for (const Endpoint& endpoint : endpoints) {
            const std::size_t share = aheadBytes / std::min(endpoints.size(), mostEndpoints);
            channels_.emplace_back(endpoint, interface, std::min(share, mostAheadBytesEach));
        }
    }
    Dispatch(const Dispatch&) = delete;
    Dispatch& operator=(const Dispatch&) = delete;
    ~Dispatch() { halt(); }

    Sent run(const PacketSources& sources, const std::stop_token& stop,
             const std::function<void(const Sent&)>& onProgress) {
        const std::stop_callback onStop(stop, [this] { halt(); });
        for (std::size_t i = 0; i < sources.size(); ++i) {
            launch([this, i, source = sources[i]] { fill(i, *source); });
            launch([this, i] { drain(i); });
        }
        std::unique_lock lock(mutex_);
        while (!finished_.wait_for(lock, 100ms, [this] { return sending_ == 0 || isHalted_; }) &&
               (pace_.seconds <= 0 || now() < pace_.seconds + overtimeSeconds)) {
            if (onProgress) {
                Sent sent = timetable_.sent();
                sent.seconds = now();
                lock.unlock();
                onProgress(sent);
                lock.lock();
            }
        }
        lock.unlock();
        halt();
        threads_.clear();
        if (failure_) {
            std::rethrow_exception(failure_);
        }
        return timetable_.sent();
    }

private:
    template <class Work>
    void launch(const Work& work) {
        threads_.emplace_back([this, work] {
            try {
                work();
            } catch (...) {
                halt(std::current_exception());
            }
        });
    }

    void halt(const std::exception_ptr& failure = nullptr) {
        const std::scoped_lock lock(mutex_);
        if (!isHalted_) {
            failure_ = failure;
        }
        isHalted_ = true;
        for (Channel& channel : channels_) {
            channel.hasRoom.notify_one();
            channel.hasWork.notify_one();
        }
        finished_.notify_one();
    }

    [[nodiscard]] double now() const {
        return start_ ? Seconds(Steady::now() - *start_).count() : 0;
    }

    /// A portion may overshoot by a packet, and the ring's end may lie unused for another.
    [[nodiscard]] bool takesPortion(std::size_t i) const {
        const Channel& channel = channels_[i];
        return channel.heldBytes + portionBytes + 2 * largestPacket <= channel.ring.size() &&
               timetable_.waiting(i) + portionPackets <= mostAheadPackets;
    }

    /// Moves a portion from the front of `batch` into the ring, and gives its bytes.
    static std::size_t copyPortion(Channel& channel, std::span<const Packet>& batch,
                                   std::vector<Packet>& portion) {
        portion.clear();
        std::size_t bytes = 0;
        while (!batch.empty() && bytes < portionBytes && portion.size() < portionPackets) {
            const Packet& packet = batch.front();
            if (packet.bytes.size() > largestPacket) {
                throw std::logic_error("a packet is too long for UDP");
            }
            if (channel.head + packet.bytes.size() > channel.ring.size()) {
                channel.head = 0;
            }
            const auto copy = channel.ring.subspan(channel.head, packet.bytes.size());
            std::ranges::copy(packet.bytes, copy.begin());
            portion.push_back({copy, packet.time});
            channel.head += copy.size();
            bytes += copy.size();
            batch = batch.subspan(1);
        }
        return bytes;
    }

    void fill(std::size_t i, PacketSource& source) {
        Channel& channel = channels_[i];
        std::span<const Packet> batch;
        std::vector<Packet> portion;
        for (bool goesOn = true; goesOn;) {
            batch = batch.empty() ? source.receive() : batch;
            const std::size_t bytes = copyPortion(channel, batch, portion);
            std::unique_lock lock(mutex_);
            channel.heldBytes += bytes;
            for (const Packet& packet : portion) {
                timetable_.add(i, packet);
            }
            if (portion.empty()) {
                timetable_.end(i);
            }
            wakeIdle();
            const auto isDone = [&] {
                return portion.empty() || isHalted_ || timetable_.hasEnded(i);
            };
            channel.hasRoom.wait(lock, [&] { return isDone() || takesPortion(i); });
            goesOn = !isDone();
        }
    }

    void wakeIdle() {
        if (!start_ && timetable_.hasBegun()) {
            start_ = Steady::now();
        }
        for (std::size_t i = 0; i < channels_.size(); ++i) {
            if (channels_[i].isIdle && (timetable_.nextTime(i) || timetable_.hasEnded(i))) {
                channels_[i].hasWork.notify_one();
            }
        }
    }

    void drain(std::size_t i) {
        Channel& channel = channels_[i];
        std::vector<std::span<const std::byte>> batch;
        std::unique_lock lock(mutex_);
        while (!isHalted_) {
            const std::optional<double> next = timetable_.nextTime(i);
            channel.isIdle = !next;
            if (!next) {
                if (timetable_.hasEnded(i)) {
                    break;
                }
                channel.hasWork.wait(lock);
                continue;
            }
            const double time = now();
            timetable_.batch(i, time, batch);
            if (batch.empty()) {
                // If it is due already, it waits for a source that lags.
                channel.hasWork.wait_for(
                    lock, Seconds(*next > time ? std::min(*next - time, 1.0) : 1e-4));
                continue;
            }
            const bool bundles = timetable_.packetsPerSecond(i) > mostSinglePacketsPerSecond;
            lock.unlock();
            const std::size_t count = channel.outlet.send(batch, bundles);
            lock.lock();
            timetable_.remove(i, count, time);
            for (const auto& packet : std::span(batch).first(count)) {
                channel.heldBytes -= packet.size();
            }
            if (takesPortion(i)) {
                channel.hasRoom.notify_one();
            }
        }
        --sending_;
        finished_.notify_one();
    }

    Pace pace_;
    std::deque<Channel> channels_;
    /// Guards what follows, and the channels' `heldBytes` and `isIdle`.
    std::mutex mutex_;
    std::condition_variable finished_;
    Timetable timetable_;
    std::optional<Steady::time_point> start_;
    std::size_t sending_;
    bool isHalted_ = false;
    std::exception_ptr failure_;
    std::vector<std::jthread> threads_;
};

} // namespace

Sent send(const PacketSources& sources, const std::vector<Endpoint>& endpoints,
          const std::string& interface, const Pace& pace, const std::stop_token& stop,
          const std::function<void(const Sent&)>& onProgress) {
    return Dispatch(endpointsFor(sources.size(), endpoints), interface, pace)
        .run(sources, stop, onProgress);
}

} // namespace cw::stream
