#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace cw::dpdk {

/// A device that DPDK has probed. The first starts DPDK, which a process can do only once, and so
/// settles whether it works with cards or with virtual devices.
class Device {
public:
    /// Throws InputError.
    explicit Device(std::string arguments);
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    ~Device();

    [[nodiscard]] std::uint16_t port() const { return port_; }
    [[nodiscard]] bool isCard() const { return isCard_; }

    /// Throws InputError, with what DPDK has logged, if `status` is a negative errno.
    void require(int status, std::string_view what) const;

private:
    void start() const;

    std::string arguments_;
    /// Without the options after it.
    std::string name_;
    bool isCard_;
    std::uint16_t port_ = 0;
};

} // namespace cw::dpdk
