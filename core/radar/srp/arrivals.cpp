#include "core/radar/srp/arrivals.hpp"

#include "core/radar/design/point_response.hpp"
#include "core/radar/detection/patches.hpp"
#include "core/radar/fields.hpp"
#include "core/radar/files/packing.hpp"
#include "core/radar/srp/mending.hpp"
#include "core/radar/srp/transmission.hpp"

#include <fmt/format.h>

namespace cw::radar {
namespace {

/// A strip that lacks some packets.
struct Damage {
    std::size_t channel;
    /// Of its first pulse.
    PacketPlace place;
    Strip strip;
    std::optional<std::vector<Complex>> patches{};
};

std::vector<Damage> damageIn(const stream::Block& block, const Srp& srp) {
    const Sensor& sensor = srp.sensor();
    std::vector<Damage> damages;
    for (std::size_t i = 0; i < sensor.channels * sensor.bursts() * srp.parts(); ++i) {
        const std::size_t channel = i / srp.parts() / sensor.bursts();
        const PacketPlace place{i / srp.parts() % sensor.bursts(), 0, i % srp.parts()};
        const auto packetOf = [&block, &srp, channel, place](std::size_t pulse) {
            return block.packet(block.lanes[channel],
                                static_cast<int>(srp.slotOf({place.burst, pulse, place.part})));
        };
        Strip strip{sensor.pulses, srp.samplesIn(place.part)};
        for (std::size_t pulse = 0; pulse < sensor.pulses; ++pulse) {
            if (packetOf(pulse).empty()) {
                strip.lost.push_back(pulse);
            }
        }
        if (!strip.lost.empty()) {
            strip.read = [&srp, packetOf](std::size_t pulse, std::span<Complex> samples) {
                const std::byte* payload = &packetOf(pulse)[Srp::headerBytes];
                convertSamples(srp.conversion(), reinterpret_cast<const char*>(payload), samples);
            };
            damages.push_back({channel, place, std::move(strip)});
        }
    }
    return damages;
}

} // namespace

class Arrivals::Unpacker final : public Feed {
public:
    Unpacker(const Frame& frame, const Srp& srp, Backend& backend)
        : frame_(frame), srp_(srp), backend_(backend) {}

    void fill(const Block& block, Complex* samples) override {
        // The protocol has turned away all that is not usable.
        backend_.radarKernels().unpack(packingOf(block), bytes(), samples);
        const Sensor& sensor = srp_.sensor();
        for (std::size_t i = 0; i < frame_.gaps.size(); ++i) {
            const Gap& gap = frame_.gaps[i];
            if (gap.burst == block.burst && gap.channel >= block.firstChannel &&
                gap.channel < block.firstChannel + block.channels) {
                const std::size_t row =
                    (gap.channel - block.firstChannel) * sensor.pulses + gap.pulse;
                backend_.copy(samples + row * sensor.samples + gap.firstSample,
                              frame_.patches[i].data(), gap.samples);
            }
        }
    }

private:
    /// A device gets the whole frame at once, straight from the ring.
    const char* bytes() {
        const std::span<const std::byte> all = frame_.block->bytes;
        const auto* onHost = reinterpret_cast<const char*>(all.data());
        if (backend_.sharesHostMemory()) {
            return onHost;
        }
        if (onDevice_.size() == 0) {
            onDevice_ = backend_.allocate<char>(all.size());
        }
        if (std::exchange(uploaded_, frame_.block->sequence) != frame_.block->sequence) {
            backend_.copy(onDevice_.data(), onHost, all.size());
        }
        return onDevice_.data();
    }

    [[nodiscard]] Packing packingOf(const Block& block) const {
        const std::span<const stream::LaneSlots> lanes = frame_.block->lanes;
        const stream::LaneSlots& lane = lanes[block.firstChannel];
        const auto inParts = [&](std::size_t bytes) {
            return static_cast<std::ptrdiff_t>(bytes / srp_.conversion().format.width);
        };
        return {.conversion = srp_.conversion(),
                .channels = static_cast<int>(block.channels),
                .pulses = static_cast<int>(srp_.sensor().pulses),
                .samples = static_cast<int>(srp_.sensor().samples),
                .origin = inParts(lane.offset + Srp::headerBytes +
                                  srp_.slotOf({block.burst}) * lane.pitch),
                .toNextChannel = lanes.size() > 1 ? inParts(lanes[1].offset - lanes[0].offset) : 0,
                .toNextPulse = inParts(srp_.parts() * lane.pitch),
                .packetSamples = static_cast<int>(srp_.samplesIn(0)),
                .toNextPacket = inParts(lane.pitch)};
    }

    const Frame& frame_;
    const Srp& srp_;
    Backend& backend_;
    Buffer<char> onDevice_;
    std::int64_t uploaded_ = -1;
};

std::size_t Arrivals::bytesPerStream() const {
    const Srp& srp = *setup_.protocol;
    return srp.slotOf({sensor().bursts()}) * srp.layout().lanes.front().packetBytes;
}

std::unique_ptr<Feed> Arrivals::open(Backend& backend) const {
    return std::make_unique<Unpacker>(present_, *setup_.protocol, backend);
}

void Arrivals::start(const Scenario& scenario) {
    intake_ = std::make_unique<stream::Intake>(
        scenario, fields().stream, setup_.protocol,
        [this] { return transmit(setup_.source, setup_.protocol, context_); }, context_);
}

std::optional<Arrivals::Frame> Arrivals::mended(stream::SharedBlock block) const {
    Frame frame{std::move(block)};
    if (frame.block->missing == 0) {
        return frame;
    }
    const Srp& srp = *setup_.protocol;
    std::vector<Damage> damages = damageIn(*frame.block, srp);
    constexpr std::size_t pulsesRead = 64;
    forEachIndex(damages.size(), pulsesRead * srp.samplesIn(0), [&](std::size_t i) {
        damages[i].patches =
            mend(damages[i].strip, setup_.design.bursts[damages[i].place.burst].response->window);
    });
    for (const auto& [channel, place, strip, patches] : damages) {
        if (!patches) {
            return std::nullopt;
        }
        const Complex* patch = patches->data();
        for (const std::size_t pulse : strip.lost) {
            frame.gaps.push_back(
                {place.burst, channel, pulse, srp.firstSampleOf(place.part), strip.samples});
            frame.patches.emplace_back(patch, patch + strip.samples);
            patch += strip.samples;
        }
    }
    return frame;
}

std::optional<std::size_t> Arrivals::next(const std::function<void()>& meanwhile) {
    while (stream::SharedBlock block = intake_->next(meanwhile)) {
        frames_ = static_cast<std::size_t>(block->sequence) + 1;
        if (std::optional<Frame> frame = mended(std::move(block))) {
            present_ = *std::move(frame);
            ++processed_;
            mendedPackets_ += present_.gaps.size();
            // Another sender's count may begin anywhere, and start again.
            return setup_.hasTruth ? static_cast<std::size_t>(present_.block->number) : frames_ - 1;
        }
        meanwhile();
    }
    return std::nullopt;
}

std::optional<double> Arrivals::progress() const {
    std::optional<double> share = intake_->progress();
    if (setup_.sendsItself) {
        share =
            std::max(share.value_or(0), static_cast<double>(frames_) /
                                            static_cast<double>(setup_.source->sensor().frames));
    }
    return share;
}

void Arrivals::addCounts(Report& report) const {
    report.figures.insert(
        report.figures.end(),
        {{"processed_frames", "Frames processed", static_cast<double>(processed_), ""},
         {"skipped_frames", "Frames skipped", static_cast<double>(frames_ - processed_), ""},
         {"mended", "Packets mended", static_cast<double>(mendedPackets_), ""}});
    // A listener begins and ends within a frame.
    if (frames_ - processed_ > (setup_.sendsItself ? 0 : 2)) {
        report.warnings.push_back(fmt::format(
            "{} of {} frames lacked too many packets for a sound map, and were skipped.",
            frames_ - processed_, frames_));
    }
}

Report Arrivals::standing() {
    Report report = intake_->standing();
    addCounts(report);
    return report;
}

void Arrivals::close(Report& report) {
    Report own;
    intake_->close(own);
    if (processed_ == 0) {
        throw InputError(fmt::format(
            "stream.source: none of the {} frames had enough of its packets; take more of the "
            "stream, and check that the scenario has the sender's channels, pulses and ranges. {}",
            frames_, fmt::join(own.warnings, " ")));
    }
    addCounts(own);
    std::ranges::move(own.figures, std::back_inserter(report.figures));
    std::ranges::move(own.warnings, std::back_inserter(report.warnings));
}

} // namespace cw::radar
