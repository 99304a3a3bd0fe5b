#include "core/burst/rsp/protocol.hpp"

#include <numeric>

namespace cw::burst::rsp {
namespace {

using stream::Verdict;

class RspProtocol final : public stream::Protocol {
public:
    RspProtocol(StreamFormat format, int samplesPerBlock, std::vector<int> idle)
        : format_(std::move(format)), idle_(std::move(idle)) {
        layout_.headerBytes = headerBytes;
        layout_.blockSeconds = samplesPerBlock / format_.rate();
        for (const LaneFormat& lane : format_.lanes) {
            layout_.lanes.push_back(
                {format_.headerOf(lane).packetBytes(), samplesPerBlock / lane.blocks});
        }
    }

    [[nodiscard]] std::string name() const override { return "RSP_CEP"; }
    [[nodiscard]] const stream::Layout& layout() const override { return layout_; }

    [[nodiscard]] stream::Place locate(std::span<const std::byte> packet) const override {
        const auto skip = [](Verdict verdict, const char* reason) {
            return stream::Place{.verdict = verdict, .reason = reason};
        };
        if (packet.size() < headerBytes) {
            return skip(Verdict::tooShort, "it is shorter than a header");
        }
        const std::optional<Header> header = readHeader(packet);
        if (!header) {
            return skip(Verdict::foreign, "its header is not one of RSP_CEP");
        }
        if (std::ranges::count(idle_, header->lane) > 0) {
            return skip(Verdict::marker, "its lane holds none of the chosen beamlets");
        }
        if (const char* reason = format_.mismatch(*header)) {
            return skip(Verdict::foreign, reason);
        }
        if (packet.size() < header->packetBytes()) {
            return skip(Verdict::tooShort, "it is shorter than its header says");
        }
        if (packet.size() > header->packetBytes()) {
            return skip(Verdict::oversized, "it is longer than its header says");
        }
        if (const char* reason = header->fault()) {
            return skip(Verdict::damaged, reason);
        }
        return {Verdict::data, static_cast<int>(format_.find(header->lane) - format_.lanes.data()),
                header->sample() / header->blocks};
    }

    [[nodiscard]] std::size_t lengthOf(std::span<const std::byte> bytes) const override {
        const std::optional<Header> header = readHeader(bytes);
        return header ? header->packetBytes() : 0;
    }

private:
    StreamFormat format_;
    std::vector<int> idle_;
    stream::Layout layout_;
};

} // namespace

std::int64_t commonSamples(const StreamFormat& format) {
    // Far more than a block may hold, and far from overflowing.
    constexpr std::int64_t most = 1 << 30;
    std::int64_t samples = 1;
    for (const LaneFormat& lane : format.lanes) {
        samples = std::min(std::lcm(samples, lane.blocks), most);
    }
    return samples;
}

std::shared_ptr<const stream::Protocol> makeProtocol(StreamFormat format, int samplesPerBlock,
                                                     std::vector<int> idle) {
    return std::make_shared<RspProtocol>(std::move(format), samplesPerBlock, std::move(idle));
}

} // namespace cw::burst::rsp
