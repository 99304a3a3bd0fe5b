#include "core/stream/transport/dpdk.hpp"

#include "core/base/error.hpp"
#include "core/io/module.hpp"
#include "core/stream/transport/frames.hpp"
#include "dpdk/module.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

namespace cw::stream {
namespace {

using namespace std::chrono_literals;

dpdk::OpenPort loadModule() {
    dpdk::OpenPort openPort = nullptr;
    try {
        const Module module("dpdk", "the DPDK module", "libdpdk-dev");
        reinterpret_cast<decltype(&chirpwrightOpenDpdk)>(module.load("chirpwrightOpenDpdk"))(
            CHIRPWRIGHT_VERSION, openPort);
    } catch (const std::runtime_error& error) {
        throw InputError(fmt::format("{}. The source udp needs no module.", error.what()));
    }
    return openPort;
}

class DpdkSource final : public PacketSource {
public:
    DpdkSource(std::unique_ptr<dpdk::Port> port, std::vector<Endpoint> endpoints)
        : port_(std::move(port)), endpoints_(std::move(endpoints)) {}

    std::span<const Packet> receive() override {
        const auto start = std::chrono::steady_clock::now();
        for (auto waited = 0ns; !poll() && waited < 10ms;
             waited = std::chrono::steady_clock::now() - start) {
            // A device has no way to wake us. Only a pause in the stream is worth a sleep.
            if (waited > 200us) {
                std::this_thread::sleep_for(50us);
            }
        }
        return packets_;
    }

    [[nodiscard]] std::uint64_t overflows() const override { return port_->missed(); }

    [[nodiscard]] std::vector<std::string> warnings() const override {
        if (reader_.cut() == 0) {
            return {};
        }
        return {fmt::format("The DPDK device cut {} packets short. Give it larger frames, as with "
                            "framesz=10240,blocksz=20480 for net_af_packet.",
                            reader_.cut())};
    }

private:
    /// The device has no address, so an endpoint without one takes all that is not multicast.
    [[nodiscard]] bool isWanted(const Endpoint& to) const {
        return std::ranges::any_of(endpoints_, [&](const Endpoint& wanted) {
            const bool takesAny = wanted.address == Endpoint().address || wanted.address == 0;
            return wanted == to || (wanted.port == to.port && takesAny && !to.isMulticast());
        });
    }

    bool poll() {
        packets_.clear();
        joined_.clear();
        const auto frames = port_->poll();
        const Clock::time_point time = Clock::now();
        for (const std::span<const std::byte> frame : frames) {
            const std::optional<Datagram> datagram = reader_.read(frame);
            if (datagram && isWanted(datagram->to)) {
                std::span<const std::byte> payload = datagram->payload;
                if (datagram->wasFragmented) {
                    payload = joined_.emplace_back(payload.begin(), payload.end());
                }
                packets_.push_back({payload, time});
            }
        }
        return !packets_.empty();
    }

    std::unique_ptr<dpdk::Port> port_;
    std::vector<Endpoint> endpoints_;
    FrameReader reader_{Link::ethernet};
    std::vector<std::vector<std::byte>> joined_;
    std::vector<Packet> packets_;
};

} // namespace

std::shared_ptr<PacketSource> openDpdk(const std::string& device,
                                       const std::vector<Endpoint>& endpoints) {
    static const dpdk::OpenPort openPort = loadModule();
    std::vector<std::uint32_t> groups;
    for (const Endpoint& endpoint : endpoints) {
        if (endpoint.isMulticast() && std::ranges::count(groups, endpoint.address) == 0) {
            groups.push_back(endpoint.address);
        }
    }
    return std::make_shared<DpdkSource>(openPort(device, groups), endpoints);
}

} // namespace cw::stream
