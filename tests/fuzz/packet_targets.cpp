#include "tests/fuzz/targets.hpp"

#include "core/base/error.hpp"
#include "core/burst/rsp/parset.hpp"
#include "core/burst/rsp/protocol.hpp"
#include "core/radar/fields.hpp"
#include "core/radar/kind.hpp"
#include "core/radar/srp/protocol.hpp"
#include "core/stream/transport/frames.hpp"
#include "core/stream/transport/packet_files.hpp"
#include "core/stream/wire.hpp"
#include "core/transponder/messages/message.hpp"
#include "core/wavefront/rtms.hpp"

#include <numeric>

namespace cw::test {
namespace {

using namespace stream;
namespace rsp = burst::rsp;

bool feedEndpoints(Bytes bytes) {
    const auto noNetwork = [](const std::string& name) {
        return name == "host" ? std::optional(0x0a000001U) : std::nullopt;
    };
    std::vector<Endpoint> endpoints;
    try {
        endpoints = parseEndpoints(textOf(bytes), noNetwork);
    } catch (const InputError&) {
        return false;
    }
    std::string text;
    for (const Endpoint& endpoint : endpoints) {
        text += endpoint.text() + ",";
    }
    require(parseEndpoints(text, noNetwork) == endpoints, "endpoints read as they are written");
    return true;
}

/// A byte for the link, and then frames that each follow their length.
bool feedFrames(Bytes bytes) {
    if (bytes.empty()) {
        return false;
    }
    FrameReader reader(static_cast<Link>(std::to_integer<int>(bytes[0]) % 5));
    bool isOfUse = false;
    for (bytes = bytes.subspan(1); bytes.size() >= 2;) {
        const auto length =
            std::min<std::size_t>(numberAt<std::uint16_t>(bytes, 0), bytes.size() - 2);
        // A copy, so that a sanitizer sees any reading past its end.
        const std::vector frame(bytes.begin() + 2, bytes.begin() + 2 + static_cast<int>(length));
        if (const auto datagram = reader.read(frame)) {
            require(textOf(datagram->payload).size() <=
                        (datagram->wasFragmented ? largestPacket : length),
                    "a datagram fits what carried it");
            isOfUse = true;
        }
        bytes = bytes.subspan(2 + length);
    }
    return isOfUse;
}

Strings someIpPackets() {
    Strings packets = fragmentsOf(udpDatagram(numberedPacket(1, 70), 5000), 24, 1);
    std::ranges::reverse(packets);
    std::ranges::copy(fragmentsOf(udpDatagram(numberedPacket(2, 30), 5001), 16, 2),
                      std::inserter(packets, packets.begin() + 1));
    packets.push_back(ipPacket(udpDatagram("whole", 5000)));
    return packets;
}

Strings frameSeeds() {
    const std::string ipv4 = bigEndian(0x0800, 2);
    const Strings headers{std::string(12, '\2') + bigEndian(0x81000007, 4) + ipv4,
                          std::string(14, '\0') + ipv4, ipv4 + std::string(18, '\0'),
                          littleEndian(2, 4), ""};
    Strings seeds;
    for (const std::string& header : headers) {
        std::string seed = littleEndian(seeds.size(), 1);
        for (const std::string& packet : someIpPackets()) {
            seed.append(littleEndian(header.size() + packet.size(), 2)).append(header + packet);
        }
        seeds.push_back(seed);
    }
    return seeds;
}

FuzzTarget fileTarget(const char* name, const std::shared_ptr<const Protocol>& protocol,
                      const Strings& seeds) {
    const auto feed = [protocol](Bytes bytes) {
        return asFile(bytes, "", [&](const std::string& path) {
            const auto file = openPacketFile(path, protocol);
            const Strings packets = allOf(*file);
            require(std::accumulate(packets.begin(), packets.end(), std::string()).size() <=
                        bytes.size(),
                    "a file gives no more than it holds");
            require(file->shareRead() == 1 && file->receive().empty(), "a file stays at its end");
            return file->warnings().empty();
        });
    };
    return {name, feed, seeds};
}

FuzzTarget protocolTarget(const char* name, const std::shared_ptr<const Protocol>& protocol,
                          const Strings& seeds) {
    const auto feed = [protocol](Bytes bytes) {
        const Layout& layout = protocol->layout();
        const std::size_t length = bytes.size() < layout.headerBytes
                                       ? 0
                                       : protocol->lengthOf(bytes.first(layout.headerBytes));
        require(length <= largestPacket, "a length fits UDP");
        const Place place = protocol->locate(bytes);
        if (place.verdict != Verdict::data) {
            require(!std::string_view(place.reason).empty(), "a refusal has its reason");
            return false;
        }
        require(place.lane >= 0 && place.lane < std::ssize(layout.lanes), "the lane exists");
        require(place.index >= 0 && place.index <= std::int64_t{1} << 62, "the index is in range");
        require(length == bytes.size() && length <= layout.lanes[place.lane].packetBytes,
                "a packet is as long as it says, and fits its slot");
        return true;
    };
    return {name, feed, seeds};
}

void addRspTargets(std::vector<FuzzTarget>& targets) {
    const rsp::StreamFormat format{.lanes = {{0, 3, 2}, {2, 1, 4}}};
    Strings packets;
    for (int i = 0; i < 8; ++i) {
        rsp::Header header = format.headerOf(format.lanes[i % 2]);
        header.setSample(323528554687526 + 4 * std::int64_t{i});
        std::vector<std::byte> packet(header.packetBytes(), std::byte{1});
        rsp::writeHeader(header, packet);
        packets.push_back(textOf(packet));
    }
    const auto protocol = rsp::makeProtocol(format, 8, {1});
    targets.push_back(protocolTarget("rsp", protocol, packets));
    targets.push_back(fileTarget("raw", protocol,
                                 {std::accumulate(packets.begin(), packets.end(), std::string())}));
}

FuzzTarget srpTarget() {
    Scenario scenario(*radar::kind().schema);
    applyAssignment(scenario, "srp.format=cf32");
    applyAssignment(scenario, "srp.samples=3");
    const auto protocol =
        std::make_shared<radar::Srp>(scenario, radar::Sensor{.sampleRate = 1e6,
                                                             .prfs = {1000, 1300},
                                                             .channels = 2,
                                                             .pulses = 4,
                                                             .samples = 8,
                                                             .framePeriod = 0.01});
    Strings packets;
    std::vector<std::byte> room(100);
    for (std::size_t part = 0; part < protocol->parts(); ++part) {
        const std::vector<Complex> samples(protocol->samplesIn(part), 0.5F);
        packets.push_back(textOf(protocol->write(7, part % 2, {part % 2, 3, part}, samples, room)));
    }
    return protocolTarget("srp", protocol, packets);
}

FuzzTarget rtmsTarget() {
    const wavefront::Sensor sensor{.id = 7, .width = 4, .height = 4, .packets = 2, .extraBytes = 4};
    std::vector<std::byte> packet(wavefront::packetBytesOf(sensor));
    wavefront::RtmsHeader{.component = 7,
                          .frame = 9,
                          .packet = 2,
                          .packets = 4,
                          .length = packet.size(),
                          .extraBytes = 4}
        .write(packet);
    return protocolTarget("rtms", wavefront::rtmsProtocol({sensor}, 1000), {textOf(packet)});
}

constexpr const char* parsetSeed = R"(Observation.nrBeams=1
Output.hd_bitMode=8
Output.hd_lane0=4
Output.hd_lane1=2
Output.hd_nblocklane0=8
Output.hd_nblocklane1=16
Beam[0].target="B0329+54"
Beam[0].directionType=J2000
Beam[0].angle1=53.2
Beam[0].angle2=54.6
Beam[0].startTime=2020-12-03T01:21:10Z
Beam[0].duration=4740
Beam[0].subbandList=[258..261,300]
Beam[0].lane0=[258..261]
Beam[0].lane0_ind=0
Beam[0].lane1=[300]
Beam[0].lane1_ind=1
)";

bool feedParset(Bytes bytes) {
    return asFile(bytes, "", [](const std::string& path) {
        const rsp::Parset parset = rsp::readParset(path);
        require(!parset.beams.empty(), "there is a beam");
        for (const rsp::Beam& beam : parset.beams) {
            for (const rsp::Beamlet& beamlet : beam.beamlets) {
                const rsp::LaneFormat* lane = parset.format.find(beamlet.lane);
                require(lane != nullptr && beamlet.place >= 0 && beamlet.place < lane->beamlets,
                        "a beamlet lies in its lane's packets");
            }
        }
        return true;
    });
}

/// Anyone can send a message with a good parity, so none is asked for.
bool feedModeS(Bytes bytes) {
    const std::size_t length = !bytes.empty() && bytes[0] >= std::byte{0x80} ? 14 : 7;
    if (bytes.size() < length) {
        return false;
    }
    const auto* first = reinterpret_cast<const std::uint8_t*>(bytes.data());
    const transponder::Message message =
        transponder::decodeMessage(std::vector(first, first + length));
    for (const transponder::MessageNumber& number : transponder::messageNumbers) {
        require(!std::isinf(message.*number.member), "numbers are finite");
    }
    require(std::ranges::all_of(message.callsign, [](char c) { return c >= ' ' && c <= '~'; }),
            "a callsign is printable");
    if (message.position) {
        transponder::CompactPosition other = *message.position;
        other.isOdd = !other.isOdd;
        for (const auto& place : {transponder::placeNear(*message.position, {89.9, 179.9}),
                                  transponder::placeOfPair(*message.position, other, {-52, 4})}) {
            require(!place ||
                        (std::abs(place->latitude) <= 90 && std::abs(place->longitude) <= 180),
                    "a position is on the Earth");
        }
    }
    return true;
}

Strings modeSSeeds() {
    Strings seeds{bigEndian(0x2000171806a983, 7), bigEndian(0x2a00516d492b80, 7)};
    for (const std::uint64_t body : {0x202cc371c32ce0U, 0x58c382d690c8acU, 0x99440994083817U,
                                     0x3aab238733c8cdU, 0x85e42f31300000U}) {
        for (const std::uint32_t start : {0x8d4840d6U, 0xa000029cU}) {
            seeds.push_back(bigEndian(start, 4) + bigEndian(body, 7) + bigEndian(0, 3));
        }
    }
    return seeds;
}

std::vector<FuzzTarget> packetTargets() {
    std::vector<FuzzTarget> targets{
        {"endpoints", feedEndpoints, {"4346", "host:1-3, 239.1.2.3:65535,9"}},
        {"frames", feedFrames, frameSeeds()},
        fileTarget("capture", nullptr, {pcapOf(someIpPackets(), 101)}),
        srpTarget(),
        rtmsTarget(),
        {"parset", feedParset, {parsetSeed}},
        {"mode-s", feedModeS, modeSSeeds()}};
    addRspTargets(targets);
    return targets;
}

const bool added = addFuzzTargets(packetTargets);

} // namespace
} // namespace cw::test
