#include "core/burst/rsp/simulated_packets.hpp"

#include "core/base/random.hpp"
#include "core/burst/rsp/sweep_painter.hpp"
#include "core/cpu/beamlet_synthesis.hpp"

#include <numeric>

namespace cw::burst::rsp {
namespace {

/// 2025-01-01, so that runs repeat.
constexpr double usualStart = 1735689600;
/// A batch stays in the cache.
constexpr int batchSamples = 128;

/// Of each number. It is far above the rounding, and far below saturation.
float deviationFor(int bits) {
    return bits == 4 ? 2.3F : std::ldexp(1.0F, bits - 4);
}

class SimulatedLane final : public stream::PacketSource {
public:
    SimulatedLane(std::shared_ptr<const SweepPainter> painter, const ChosenBeamlets& chosen,
                  const LaneFormat& lane, std::uint64_t seed, std::int64_t first, std::int64_t end)
        : painter_(std::move(painter)), header_(chosen.format.headerOf(lane)),
          synthesizer_({.bits = chosen.format.bits,
                        .beamlets = lane.beamlets,
                        .toNextBeamlet = chosen.format.toNextBeamlet(lane),
                        .bins = painter_->bins(),
                        .mirrored = chosen.mirrored,
                        .deviation = deviationFor(chosen.format.bits),
                        .key = Random(seed, "beamlets", lane.number).key()}),
          first_(first), end_(end) {
        if (chosen.format.station == Station::lofar && !lane.station) {
            header_.station = static_cast<std::uint16_t>(mostLanes + lane.number);
        }
        for (std::size_t subband = 0; subband < chosen.subbands.size(); ++subband) {
            for (const Beamlet& beamlet : chosen.subbands[subband].beamlets) {
                if (beamlet.lane == lane.number) {
                    lit_.emplace_back(beamlet.place, subband);
                }
            }
        }
        const auto samples =
            roundUp<std::size_t>(batchSamples, std::lcm(painter_->bins(), lane.blocks));
        const std::size_t length = header_.packetBytes();
        bytes_.resize(samples / lane.blocks * length);
        for (std::size_t t = 0; t < samples; ++t) {
            rows_.push_back(&bytes_[t / lane.blocks * length + headerBytes +
                                    t % lane.blocks * chosen.format.toNextSample(lane)]);
        }
    }

    std::span<const stream::Packet> receive() override {
        packets_.clear();
        const std::size_t length = header_.packetBytes();
        std::int64_t sample = first_ + done_;
        for (std::size_t at = 0; at < bytes_.size() && sample < end_; at += length) {
            const std::span packet(&bytes_[at], length);
            header_.setSample(sample);
            writeHeader(header_, packet);
            sample += header_.blocks;
            packets_.push_back({packet, timeOf(sample)});
        }
        const int bins = painter_->bins();
        for (std::size_t t = 0; t < rows_.size() && !packets_.empty(); t += bins, done_ += bins) {
            if (done_ % painter_->stepSamples() == 0) {
                paint(done_ / painter_->stepSamples());
            }
            synthesizer_.make(done_ / bins, &rows_[t]);
        }
        return packets_;
    }

private:
    [[nodiscard]] stream::Clock::time_point timeOf(std::int64_t sample) const {
        // 5120 or 6400, without a fraction.
        const std::int64_t nanoseconds =
            std::int64_t{1'000'000'000} * ticksPerSample / header_.clock;
        return stream::Clock::time_point(std::chrono::nanoseconds(sample * nanoseconds));
    }

    void paint(std::int64_t step) {
        synthesizer_.clear();
        for (const auto& [place, subband] : lit_) {
            if (painter_->paint(step, subband, synthesizer_.excessOf(place),
                                cpu::BeamletSynthesizer::group)) {
                synthesizer_.markShaped(place);
            }
        }
    }

    std::shared_ptr<const SweepPainter> painter_;
    Header header_;
    cpu::BeamletSynthesizer synthesizer_;
    /// The places of the beamlets that see the sky, with their sub-bands.
    std::vector<std::pair<int, std::size_t>> lit_;
    std::int64_t first_;
    std::int64_t end_;
    std::int64_t done_ = 0;
    std::vector<std::byte> bytes_;
    /// Where each sample of a batch begins.
    std::vector<std::byte*> rows_;
    std::vector<stream::Packet> packets_;
};

} // namespace

stream::PacketSources simulatePackets(const Sky& sky, const ChosenBeamlets& chosen,
                                      const Resolution& resolution, std::int64_t blocks) {
    const std::int64_t samples = resolution.samplesPerBlock();
    const auto first = roundUp<std::int64_t>(
        std::llround(std::ceil(chosen.start.value_or(usualStart) * chosen.format.rate())), samples);
    const std::int64_t end =
        blocks > 0 ? first + blocks * samples : std::numeric_limits<std::int64_t>::max();
    const auto painter = std::make_shared<const SweepPainter>(sky, chosen, resolution);
    stream::PacketSources sources;
    for (const LaneFormat& lane : chosen.format.lanes) {
        sources.push_back(
            std::make_shared<SimulatedLane>(painter, chosen, lane, sky.seed, first, end));
    }
    return sources;
}

} // namespace cw::burst::rsp
