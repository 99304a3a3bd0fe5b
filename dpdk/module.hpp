#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace cw::dpdk {

/// The one receive queue of a device. One thread uses it at a time.
class Port {
public:
    virtual ~Port() = default;

    /// The Ethernet frames that have come, which are valid until the next call. It never waits.
    virtual std::span<const std::span<const std::byte>> poll() = 0;
    /// Frames for which the device had no room.
    [[nodiscard]] virtual std::uint64_t missed() const = 0;
};

/// Takes a PCI address or a virtual device, and the IPv4 multicast groups to let in. Throws
/// InputError.
using OpenPort = std::unique_ptr<Port> (*)(const std::string& device,
                                           const std::vector<std::uint32_t>& groups);

} // namespace cw::dpdk

/// The module's only export. It throws std::runtime_error if the module was built for another
/// version of the program.
extern "C" void chirpwrightOpenDpdk(const char* programVersion, cw::dpdk::OpenPort& openPort);
