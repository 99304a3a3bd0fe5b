#include "core/wavefront/rtms.hpp"

#include "core/stream/wire.hpp"

#include <utility>

namespace cw::wavefront {
namespace {

using stream::Place;
using stream::Verdict;

constexpr std::size_t mudpiBytes = 32;

template <class T>
T get(std::span<const std::byte> bytes, std::size_t first) {
    return stream::numberAt<T, std::endian::big>(bytes, first);
}

template <class T>
void put(std::span<std::byte> bytes, std::size_t first, T value) {
    stream::putNumber<T, std::endian::big>(bytes, first, value);
}

Place refused(Verdict verdict, const char* reason) {
    return {.verdict = verdict, .reason = reason};
}

bool isOfItsType(const RtmsHeader& header) {
    using enum RtmsHeader::Type;
    const bool isBetween = header.packet > 1 && header.packet < header.packets;
    return header.length >= RtmsHeader::bytes &&
           ((header.type == leader && header.packet == 1) ||
            (header.type == payload && isBetween) ||
            (header.type == trailer && header.packet == header.packets));
}

class Rtms final : public stream::Protocol {
public:
    Rtms(std::vector<Sensor> sensors, double frameRate) : sensors_(std::move(sensors)) {
        layout_.headerBytes = RtmsHeader::bytes;
        layout_.blockSeconds = 1 / frameRate;
        layout_.lanesAreIndependent = true;
        for (const Sensor& sensor : sensors_) {
            layout_.lanes.push_back({packetBytesOf(sensor), sensor.packets});
        }
    }

    [[nodiscard]] std::string name() const override { return "RTMS"; }
    [[nodiscard]] const stream::Layout& layout() const override { return layout_; }

    [[nodiscard]] Place locate(std::span<const std::byte> packet) const override {
        if (packet.size() < RtmsHeader::bytes) {
            return refused(Verdict::tooShort, "it ends within its header");
        }
        const RtmsHeader header = RtmsHeader::read(packet);
        const auto sensor = std::ranges::find(sensors_, header.component, &Sensor::id);
        if (!isOfItsType(header)) {
            return refused(Verdict::foreign, "its header is not that of MUDPI and RTMS");
        }
        if (sensor == sensors_.end()) {
            return refused(Verdict::foreign, "its component is no sensor's id");
        }
        if (packet.size() != header.length) {
            return refused(packet.size() < header.length ? Verdict::tooShort : Verdict::oversized,
                           "its header gives another length");
        }
        if (header.type != RtmsHeader::Type::payload) {
            return refused(Verdict::marker, "it leads or trails a frame");
        }
        if (header.packets != sensor->packets + 2 || header.length != packetBytesOf(*sensor) ||
            std::cmp_not_equal(header.extraBytes, sensor->extraBytes)) {
            return refused(Verdict::foreign, "its frame is cut up otherwise than sensor.model's");
        }
        if (header.severity != 0) {
            return refused(Verdict::damaged, "its status reports an error");
        }
        return {Verdict::data, static_cast<int>(sensor - sensors_.begin()),
                std::int64_t{header.frame} * sensor->packets + header.packet - 2};
    }

    [[nodiscard]] std::size_t lengthOf(std::span<const std::byte> start) const override {
        if (start.size() < RtmsHeader::bytes) {
            return 0;
        }
        const RtmsHeader header = RtmsHeader::read(start);
        return isOfItsType(header) && header.length <= stream::largestPacket ? header.length : 0;
    }

private:
    std::vector<Sensor> sensors_;
    stream::Layout layout_;
};

} // namespace

RtmsHeader RtmsHeader::read(std::span<const std::byte> from) {
    const unsigned info = get<std::uint8_t>(from, 32);
    return {.component = get<std::uint16_t>(from, 4),
            .frame = get<std::uint32_t>(from, 12),
            .time = std::bit_cast<double>(get<std::uint64_t>(from, 16)),
            .packet = get<std::uint16_t>(from, 24),
            .packets = get<std::uint16_t>(from, 26),
            .length = mudpiBytes + get<std::uint16_t>(from, 28),
            .type = static_cast<Type>(info >> 5U),
            .isSimulated = (info & 0x10U) != 0,
            .order = (info & 0x08U) != 0 ? std::endian::big : std::endian::little,
            .extraBytes = get<std::uint8_t>(from, 33),
            .severity = static_cast<std::uint8_t>(get<std::uint8_t>(from, 36) >> 5U)};
}

void RtmsHeader::write(std::span<std::byte> to) const {
    std::ranges::fill(to.first(bytes), std::byte{});
    put(to, 4, component);
    put(to, 12, frame);
    put(to, 16, std::bit_cast<std::uint64_t>(time));
    put(to, 24, packet);
    put(to, 26, packets);
    put(to, 28, static_cast<std::uint16_t>(length - mudpiBytes));
    put(to, 32,
        static_cast<std::uint8_t>(static_cast<unsigned>(type) << 5U | (isSimulated ? 0x10U : 0) |
                                  (order == std::endian::big ? 0x08U : 0)));
    put(to, 33, extraBytes);
    put(to, 36, static_cast<std::uint8_t>(severity << 5U));
}

std::size_t packetBytesOf(const Sensor& sensor) {
    return RtmsHeader::bytes + static_cast<std::size_t>(sensor.extraBytes) +
           static_cast<std::size_t>(sensor.pixelsPerPacket()) * sensor.pixelBytes;
}

std::shared_ptr<const stream::Protocol> rtmsProtocol(std::vector<Sensor> sensors,
                                                     double frameRate) {
    return std::make_shared<Rtms>(std::move(sensors), frameRate);
}

} // namespace cw::wavefront
