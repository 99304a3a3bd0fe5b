#include "tests/support/wires.hpp"

#include "core/stream/wire.hpp"

#include <algorithm>

namespace cw::test {
namespace {

using namespace stream;

class NumberedProtocol final : public Protocol {
public:
    [[nodiscard]] std::string name() const override { return "numbered"; }
    [[nodiscard]] const Layout& layout() const override { return layout_; }

    [[nodiscard]] Place locate(std::span<const std::byte> packet) const override {
        if (packet.size() < 16 || lengthOf(packet) != packet.size()) {
            return {};
        }
        return {Verdict::data, std::to_integer<int>(packet[2]),
                static_cast<std::int64_t>(numberAt<std::uint64_t>(packet, 8) % (1ULL << 62U))};
    }

    [[nodiscard]] std::size_t lengthOf(std::span<const std::byte> header) const override {
        const auto length = numberAt<std::uint32_t>(header, 4);
        return textOf(header.first(2)) == "PK" && header[2] < std::byte{2} && length >= 16 ? length
                                                                                           : 0;
    }

private:
    Layout layout_{{{largestPacket, 10}, {largestPacket, 10}}, 16, 0.01};
};

class ListedSource final : public PacketSource {
public:
    ListedSource(Strings packets, Clock::duration gap, Clock::time_point start)
        : all_(std::move(packets)), gap_(gap), time_(start) {}

    std::span<const Packet> receive() override {
        // What the last batch held is overwritten, as a real source would.
        std::ranges::for_each(held_, [](std::string& text) { std::ranges::fill(text, '?'); });
        packets_.clear();
        for (; packets_.size() < held_.size() && next_ < all_.size(); time_ += gap_) {
            packets_.push_back({bytesOf(held_[packets_.size()] = all_[next_++]), time_});
        }
        return packets_;
    }

private:
    Strings all_;
    Clock::duration gap_;
    Clock::time_point time_;
    std::size_t next_ = 0;
    Strings held_ = Strings(7);
    std::vector<Packet> packets_;
};

bool appendBatch(PacketSource& source, Strings& all) {
    const std::span<const Packet> batch = source.receive();
    for (const Packet& packet : batch) {
        all.push_back(textOf(packet.bytes));
    }
    return !batch.empty();
}

} // namespace

std::span<const std::byte> bytesOf(const std::string& text) {
    return std::as_bytes(std::span(text));
}

std::string textOf(std::span<const std::byte> bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

std::string littleEndian(std::uint64_t value, int bytes) {
    std::string text;
    for (int i = 0; i < bytes; ++i, value >>= 8U) {
        text += static_cast<char>(value);
    }
    return text;
}

std::string bigEndian(std::uint64_t value, int bytes) {
    std::string text = littleEndian(value, bytes);
    std::ranges::reverse(text);
    return text;
}

std::string numberedPacket(std::int64_t index, std::size_t length, int lane) {
    std::string packet =
        "PK" + littleEndian(lane, 2) + littleEndian(length, 4) + littleEndian(index, 8);
    for (std::uint64_t state = 2 * index + lane; packet.size() < length;) {
        state = state * 6364136223846793005U + 1442695040888963407U;
        packet += static_cast<char>(state >> 56U);
    }
    return packet;
}

Strings numberedPackets(int count, std::size_t length, int lane) {
    Strings packets(count);
    for (int i = 0; i < count; ++i) {
        packets[i] = numberedPacket(i, length, lane);
    }
    return packets;
}

std::shared_ptr<const Protocol> numberedProtocol() {
    return std::make_shared<NumberedProtocol>();
}

std::shared_ptr<PacketSource> sourceOf(Strings packets, Clock::duration gap,
                                       Clock::time_point start) {
    return std::make_shared<ListedSource>(std::move(packets), gap, start);
}

Strings allOf(PacketSource& source) {
    Strings all;
    while (appendBatch(source, all)) {
    }
    return all;
}

Strings awaitPackets(PacketSource& source, std::size_t count) {
    Strings all;
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(20);
    while (appendBatch(source, all) ||
           (all.size() < count && std::chrono::steady_clock::now() < deadline)) {
    }
    return all;
}

std::string udpDatagram(const std::string& payload, int port) {
    return bigEndian(999, 2) + bigEndian(port, 2) + bigEndian(8 + payload.size(), 2) +
           bigEndian(0, 2) + payload;
}

std::string ipPacket(const std::string& body, int fragment, int number, std::uint32_t to) {
    return bigEndian(0x4500, 2) + bigEndian(20 + body.size(), 2) + bigEndian(number, 2) +
           bigEndian(fragment, 2) + bigEndian(0x40110000, 4) + bigEndian(0x0a000001, 4) +
           bigEndian(to, 4) + body;
}

Strings fragmentsOf(const std::string& datagram, std::size_t step, int number) {
    Strings fragments;
    for (std::size_t first = 0; first < datagram.size(); first += step) {
        const int more = first + step < datagram.size() ? 0x2000 : 0;
        fragments.push_back(
            ipPacket(datagram.substr(first, step), more + static_cast<int>(first / 8), number));
    }
    return fragments;
}

std::string ethernetFrame(const std::string& ip) {
    return std::string(12, '\2') + bigEndian(0x0800, 2) + ip;
}

std::string pcapOf(const Strings& frames, int linkType, std::size_t snapLength) {
    std::string file = littleEndian(0xa1b2c3d4, 4) + littleEndian(0x40002, 4) + littleEndian(0, 8) +
                       littleEndian(snapLength, 4) + littleEndian(linkType, 4);
    for (std::size_t i = 0; i < frames.size(); ++i) {
        const std::string kept = frames[i].substr(0, snapLength);
        file += littleEndian(1000, 4) + littleEndian(i, 4) + littleEndian(kept.size(), 4) +
                littleEndian(frames[i].size(), 4) + kept;
    }
    return file;
}

} // namespace cw::test
