#include "core/radar/srp/transmission.hpp"

#include "core/cpu/cpu_backend.hpp"

#include <future>

namespace cw::radar {
namespace {

class SrpTransmission final : public stream::PacketSource {
public:
    SrpTransmission(std::shared_ptr<const Source> source, std::shared_ptr<const Srp> protocol,
                    int threads)
        : source_(std::move(source)), protocol_(std::move(protocol)), sensor_(source_->sensor()),
          backend_(cpu::open(threads)), feed_(source_->open(*backend_)),
          pitch_(protocol_->layout().lanes.front().packetBytes), bytes_(batch * pitch_) {
        const std::size_t size = sensor_.channels * sensor_.pulses * sensor_.samples;
        present_ = backend_->allocate<Complex>(size);
        following_ = backend_->allocate<Complex>(size);
        prepare(0);
    }

    std::span<const stream::Packet> receive() override {
        packets_.clear();
        if (burst_ == sensor_.frames * sensor_.bursts()) {
            return {};
        }
        if (sent_ == 0) {
            making_.get();
            std::swap(present_, following_);
            prepare(burst_ + 1);
        }
        const std::size_t inBurst = sensor_.pulses * protocol_->parts() * sensor_.channels;
        for (; sent_ < inBurst && packets_.size() < batch; ++sent_) {
            packets_.push_back(packetOf(sent_));
        }
        if (sent_ == inBurst) {
            sent_ = 0;
            ++burst_;
        }
        return packets_;
    }

private:
    static constexpr std::size_t batch = 64;

    /// A burst is made while the one before it leaves, so that none leaves late and in a rush.
    void prepare(std::size_t burst) {
        if (const std::size_t frame = burst / sensor_.bursts(); frame < sensor_.frames) {
            const Block block{burst % sensor_.bursts(), frame, 1, 0, sensor_.channels};
            making_ = std::async(std::launch::async,
                                 [this, block] { feed_->fill(block, following_.data()); });
        }
    }

    /// Channels take turns, so that packets are in the order of time.
    stream::Packet packetOf(std::size_t index) {
        const std::size_t frame = burst_ / sensor_.bursts();
        const std::size_t channel = index % sensor_.channels;
        const std::size_t slot = index / sensor_.channels;
        const PacketPlace place{burst_ % sensor_.bursts(), slot / protocol_->parts(),
                                slot % protocol_->parts()};
        const std::span samples(present_.data() +
                                    (channel * sensor_.pulses + place.pulse) * sensor_.samples +
                                    protocol_->firstSampleOf(place.part),
                                protocol_->samplesIn(place.part));
        const std::chrono::duration<double> due(protocol_->timeOf(frame, place));
        return {protocol_->write(frame, channel, place, samples,
                                 std::span(bytes_).subspan(packets_.size() * pitch_, pitch_)),
                stream::Clock::time_point(std::chrono::round<stream::Clock::duration>(due))};
    }

    std::shared_ptr<const Source> source_;
    std::shared_ptr<const Srp> protocol_;
    const Sensor& sensor_;
    std::shared_ptr<Backend> backend_;
    std::unique_ptr<Feed> feed_;
    Buffer<Complex> present_;
    Buffer<Complex> following_;
    /// Counts through all frames.
    std::size_t burst_ = 0;
    std::size_t sent_ = 0;
    std::size_t pitch_;
    std::vector<std::byte> bytes_;
    std::vector<stream::Packet> packets_;
    /// Last, so that it waits for its thread before the buffers go.
    std::future<void> making_;
};

} // namespace

stream::PacketSources transmit(std::shared_ptr<const Source> source,
                               std::shared_ptr<const Srp> protocol, const RunContext& context) {
    const bool isLimited = context.backend && context.backend->sharesHostMemory();
    return {std::make_shared<SrpTransmission>(std::move(source), std::move(protocol),
                                              isLimited ? static_cast<int>(context.backend->cores())
                                                        : 0)};
}

} // namespace cw::radar
