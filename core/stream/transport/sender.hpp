#pragma once

#include "core/stream/packet.hpp"
#include "core/stream/transport/endpoint.hpp"

#include <functional>
#include <stop_token>

namespace cw::stream {

struct Impairment {
    /// Shares of the packets: those left out, and those that come up to 16 places late.
    double loss = 0;
    double reorder = 0;
    std::uint64_t seed = 1;
};

/// Each source is impaired in its own way, and the same in every run.
PacketSources impaired(PacketSources sources, const Impairment& impairment);

struct Pace {
    /// Of payload, over all sources. If 0, packets follow their own times, `speed` times as fast.
    double bitsPerSecond = 0;
    double speed = 1;
    /// Of sending. What is overdue by then gets one more second. 0 goes on to the end.
    double seconds = 0;
};

struct Sent {
    std::uint64_t packets = 0;
    std::uint64_t bytes = 0;
    double seconds = 0;
    /// The most that any packet left after it was due.
    double lag = 0;
    /// The same of the latest packet alone.
    double behind = 0;
};

/// Sends each source to its endpoint, on a thread each, until they end or `stop` is requested.
/// Multicast leaves by `interface`. `onProgress` is called on this thread, ten times a second.
/// Throws InputError, and what a source throws.
Sent send(const PacketSources& sources, const std::vector<Endpoint>& endpoints,
          const std::string& interface, const Pace& pace, const std::stop_token& stop,
          const std::function<void(const Sent&)>& onProgress = {});

} // namespace cw::stream
