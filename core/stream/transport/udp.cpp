#include "core/stream/transport/udp.hpp"

#include "core/base/error.hpp"
#include "core/stream/transport/socket.hpp"

#include <fmt/format.h>
#include <linux/sock_diag.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <system_error>

namespace cw::stream {
namespace {

constexpr std::size_t batchPackets = 64;
/// The kernel doubles it for its bookkeeping, and takes memory only for packets that wait.
constexpr int wantedBuffer = 128 << 20;

[[noreturn]] void refuse(const Endpoint& endpoint, int error) {
    const char* mend = "check the address and the interface";
    if (error == EADDRINUSE) {
        throw InputError(fmt::format("{}: the port is taken; stop the program that listens there, "
                                     "or choose another port",
                                     endpoint.text()));
    }
    if (error == EADDRNOTAVAIL) {
        mend = "name an address of this machine, not the sender's, or 0.0.0.0 for all of them";
    } else if (error == EACCES) {
        mend = "choose a port from 1024 up";
    }
    throw InputError(fmt::format("{}: cannot listen there ({}); {}", endpoint.text(),
                                 std::generic_category().message(error), mend));
}

Clock::time_point arrivalOf(const msghdr& message) {
    const cmsghdr* control = CMSG_FIRSTHDR(&message);
    if (control == nullptr || control->cmsg_type != SCM_TIMESTAMPNS) {
        return Clock::now();
    }
    timespec time{};
    std::memcpy(&time, CMSG_DATA(control), sizeof time);
    return Clock::time_point(std::chrono::seconds(time.tv_sec) +
                             std::chrono::nanoseconds(time.tv_nsec));
}

class UdpSource final : public PacketSource {
public:
    UdpSource(const Endpoint& endpoint, const std::string& interface, std::size_t packetBytes)
        : bound_(endpoint), pitch_((std::min(packetBytes, largestPacket) / 64 + 1) * 64),
          bytes_(batchPackets * pitch_) {
        if (!socket_.set(SOL_SOCKET, SO_RCVBUFFORCE, wantedBuffer)) {
            socket_.set(SOL_SOCKET, SO_RCVBUF, wantedBuffer);
        }
        socket_.set(SOL_SOCKET, SO_TIMESTAMPNS, 1);
        socket_.set(SOL_SOCKET, SO_RCVTIMEO, timeval{0, 10'000});
        // Or it would also hear the groups that other sockets have joined.
        socket_.set(IPPROTO_IP, IP_MULTICAST_ALL, 0);
        if (endpoint.isMulticast()) {
            // Each listener to a group gets every packet, so they can share the port.
            socket_.set(SOL_SOCKET, SO_REUSEADDR, 1);
            if (!socket_.set(IPPROTO_IP, IP_ADD_MEMBERSHIP, membershipOf(endpoint, interface))) {
                refuse(endpoint, errno);
            }
        }
        sockaddr_in address = socketAddressOf(endpoint);
        socklen_t size = sizeof address;
        auto* generic = reinterpret_cast<sockaddr*>(&address);
        if (bind(socket_.descriptor(), generic, size) != 0 ||
            getsockname(socket_.descriptor(), generic, &size) != 0) {
            refuse(endpoint, errno);
        }
        bound_.port = ntohs(address.sin_port);
        for (std::size_t i = 0; i < batchPackets; ++i) {
            places_[i] = {&bytes_[i * pitch_], pitch_};
            msghdr& message = messages_[i].msg_hdr;
            message.msg_iov = &places_[i];
            message.msg_iovlen = 1;
            message.msg_control = &controls_[i];
            message.msg_controllen = sizeof(Control);
        }
    }

    [[nodiscard]] Endpoint bound() const { return bound_; }

    std::span<const Packet> receive() override {
        const int received =
            recvmmsg(socket_.descriptor(), messages_.data(), batchPackets, MSG_WAITFORONE, nullptr);
        if (received < 0 && errno != EAGAIN && errno != EINTR) {
            const int error = errno;
            throw std::system_error(error, std::generic_category(), bound_.text());
        }
        const auto count = static_cast<std::size_t>(std::max(received, 0));
        for (std::size_t i = 0; i < count; ++i) {
            packets_[i] = {{&bytes_[i * pitch_], messages_[i].msg_len},
                           arrivalOf(messages_[i].msg_hdr)};
            messages_[i].msg_hdr.msg_controllen = sizeof(Control);
        }
        return {packets_.data(), count};
    }

    [[nodiscard]] std::uint64_t overflows() const override {
        if (std::array<std::uint32_t, SK_MEMINFO_VARS> counts{};
            socket_.get(SOL_SOCKET, SO_MEMINFO, counts)) {
            // The kernel's count has 32 bits.
            overflows_ += counts[SK_MEMINFO_DROPS] - static_cast<std::uint32_t>(overflows_);
        }
        return overflows_;
    }

    [[nodiscard]] std::vector<std::string> warnings() const override {
        int buffer = 0;
        if (overflows() == 0 || !socket_.get(SOL_SOCKET, SO_RCVBUF, buffer) ||
            buffer / 2 >= wantedBuffer) {
            return {};
        }
        // The same for every port, so that a report need give it only once.
        return {fmt::format("Packets overflowed a socket's buffer, which the system limits to {} "
                            "KiB. Raise that with `sudo sysctl -w net.core.rmem_max={}`.",
                            buffer / 2 / 1024, wantedBuffer)};
    }

private:
    struct alignas(cmsghdr) Control {
        std::array<std::byte, CMSG_SPACE(sizeof(timespec))> bytes;
    };

    Socket socket_;
    Endpoint bound_;
    std::size_t pitch_;
    std::vector<std::byte> bytes_;
    std::array<iovec, batchPackets> places_{};
    std::array<Control, batchPackets> controls_{};
    std::array<mmsghdr, batchPackets> messages_{};
    std::array<Packet, batchPackets> packets_{};
    mutable std::uint64_t overflows_ = 0;
};

} // namespace

Listener listenOn(const Endpoint& endpoint, const std::string& interface, std::size_t packetBytes) {
    const auto source = std::make_shared<UdpSource>(endpoint, interface, packetBytes);
    return {source, source->bound()};
}

} // namespace cw::stream
