#include "dpdk/module.hpp"

#include "dpdk/device.hpp"

#include <fmt/format.h>
#include <rte_ethdev.h>
#include <rte_mbuf.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <stdexcept>

namespace cw::dpdk {
namespace {

constexpr std::uint16_t burstFrames = 64;
/// A jumbo frame fits one buffer. A driver chains several for anything longer.
constexpr std::uint16_t bufferBytes = 10240;
constexpr std::uint16_t jumboMtu = 9000;

class ReceivePort final : public Port {
public:
    ReceivePort(const std::string& arguments, const std::vector<std::uint32_t>& groups)
        : device_(arguments) {
        configure();
        device_.require(rte_eth_dev_start(device_.port()), "it does not start");
        letIn(groups);
        rte_eth_stats_reset(device_.port());
    }

    ~ReceivePort() override { release(); }

    std::span<const std::span<const std::byte>> poll() override {
        release();
        held_ = rte_eth_rx_burst(device_.port(), 0, buffers_.data(), burstFrames);
        for (std::size_t i = 0; i < held_; ++i) {
            const rte_mbuf* buffer = buffers_[i];
            if (buffer->nb_segs > 1) {
                joined_[i].resize(buffer->pkt_len);
            }
            const void* frame = rte_pktmbuf_read(buffer, 0, buffer->pkt_len, joined_[i].data());
            frames_[i] = {static_cast<const std::byte*>(frame), buffer->pkt_len};
        }
        return {frames_.data(), held_};
    }

    [[nodiscard]] std::uint64_t missed() const override {
        rte_eth_stats counts{};
        rte_eth_stats_get(device_.port(), &counts);
        return counts.imissed;
    }

private:
    void configure() {
        const std::uint16_t port = device_.port();
        rte_eth_dev_info info{};
        device_.require(rte_eth_dev_info_get(port, &info), "it does not answer");
        // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): DPDK asks for zeros
        rte_eth_conf configuration{};
        configuration.rxmode.offloads = info.rx_offload_capa & RTE_ETH_RX_OFFLOAD_SCATTER;
        if (device_.isCard()) {
            // A virtual device would change the MTU of the system's interface.
            configuration.rxmode.mtu = std::min(jumboMtu, info.max_mtu);
        }
        // Nothing is sent, but some drivers insist on a queue for that.
        device_.require(rte_eth_dev_configure(port, 1, 1, &configuration), "it cannot be set up");
        std::uint16_t receiving = device_.isCard() ? 8192 : 512;
        std::uint16_t sending = 512;
        device_.require(rte_eth_dev_adjust_nb_rx_tx_desc(port, &receiving, &sending),
                        "it has no queues");

        static std::atomic<int> pools = 0;
        const int node = rte_eth_dev_socket_id(port);
        pool_.reset(rte_pktmbuf_pool_create(fmt::format("frames{}", pools++).c_str(),
                                            receiving + 1023U, 0, 0,
                                            RTE_PKTMBUF_HEADROOM + bufferBytes, node));
        device_.require(pool_ ? 0 : -rte_errno, "there is no memory for its frames");
        const auto queueNode = static_cast<unsigned>(node);
        device_.require(rte_eth_rx_queue_setup(port, 0, receiving, queueNode, nullptr, pool_.get()),
                        "it cannot receive");
        device_.require(rte_eth_tx_queue_setup(port, 0, sending, queueNode, nullptr),
                        "its queue for sending cannot be set up");
    }

    void letIn(const std::vector<std::uint32_t>& groups) {
        std::vector<rte_ether_addr> addresses(groups.size());
        // RFC 1112, section 6.4.
        std::ranges::transform(groups, addresses.begin(), [](std::uint32_t group) {
            return rte_ether_addr{{0x01, 0x00, 0x5e, static_cast<std::uint8_t>(group >> 16U & 127U),
                                   static_cast<std::uint8_t>(group >> 8U),
                                   static_cast<std::uint8_t>(group)}};
        });
        if (!addresses.empty() &&
            rte_eth_dev_set_mc_addr_list(device_.port(), addresses.data(),
                                         static_cast<std::uint32_t>(addresses.size())) != 0) {
            // A device that can do neither has no filter.
            rte_eth_allmulticast_enable(device_.port());
        }
    }

    void release() {
        rte_pktmbuf_free_bulk(buffers_.data(), held_);
        held_ = 0;
    }

    /// The device gives its buffers back as it closes, so the pool outlives it.
    std::unique_ptr<rte_mempool, void (*)(rte_mempool*)> pool_{nullptr, rte_mempool_free};
    Device device_;
    std::array<rte_mbuf*, burstFrames> buffers_{};
    std::uint16_t held_ = 0;
    std::array<std::vector<std::byte>, burstFrames> joined_;
    std::array<std::span<const std::byte>, burstFrames> frames_;
};

std::unique_ptr<Port> openReceivePort(const std::string& device,
                                      const std::vector<std::uint32_t>& groups) {
    return std::make_unique<ReceivePort>(device, groups);
}

} // namespace
} // namespace cw::dpdk

void chirpwrightOpenDpdk(const char* programVersion, cw::dpdk::OpenPort& openPort) {
    if (std::string_view(programVersion) != CHIRPWRIGHT_VERSION) {
        throw std::runtime_error("the DPDK module is of another version; build it again");
    }
    openPort = cw::dpdk::openReceivePort;
}
