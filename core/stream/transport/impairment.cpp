#include "core/stream/transport/sender.hpp"

#include "core/base/random.hpp"

#include <map>

namespace cw::stream {
namespace {

constexpr double mostPlacesLate = 16;

class ImpairedSource final : public PacketSource {
public:
    ImpairedSource(std::shared_ptr<PacketSource> source, const Impairment& impairment,
                   std::uint32_t number)
        : source_(std::move(source)), impairment_(impairment),
          losses_(impairment.seed, "packet loss", number),
          delays_(impairment.seed, "packet order", number) {}

    std::span<const Packet> receive() override {
        packets_.clear();
        released_.clear();
        // An endless source that loses all would never return.
        while (packets_.empty() && !hasEnded_ && impairment_.loss < 1) {
            const std::span<const Packet> batch = source_->receive();
            for (const Packet& packet : batch) {
                pass(packet);
            }
            if (batch.empty()) {
                hasEnded_ = true;
                releaseUpTo(std::numeric_limits<std::uint64_t>::max());
            }
        }
        return packets_;
    }

    [[nodiscard]] std::uint64_t overflows() const override { return source_->overflows(); }
    [[nodiscard]] std::vector<std::string> warnings() const override { return source_->warnings(); }

private:
    struct Held {
        std::vector<std::byte> bytes;
        Clock::time_point time;
    };

    void pass(const Packet& packet) {
        const std::uint64_t index = count_++;
        if (losses_.uniform(index) >= impairment_.loss) {
            if (const double draw = delays_.uniform(index); draw < impairment_.reorder) {
                const auto late =
                    1 + static_cast<std::uint64_t>(draw / impairment_.reorder * mostPlacesLate);
                held_.emplace(index + late,
                              Held{{packet.bytes.begin(), packet.bytes.end()}, packet.time});
            } else {
                packets_.push_back(packet);
            }
        }
        releaseUpTo(index);
    }

    void releaseUpTo(std::uint64_t index) {
        while (!held_.empty() && held_.begin()->first <= index) {
            Held& held = held_.begin()->second;
            packets_.push_back({released_.emplace_back(std::move(held.bytes)), held.time});
            held_.erase(held_.begin());
        }
    }

    std::shared_ptr<PacketSource> source_;
    Impairment impairment_;
    Random losses_;
    Random delays_;
    std::uint64_t count_ = 0;
    bool hasEnded_ = false;
    /// By the packet that each follows.
    std::multimap<std::uint64_t, Held> held_;
    std::vector<std::vector<std::byte>> released_;
    std::vector<Packet> packets_;
};

} // namespace

PacketSources impaired(PacketSources sources, const Impairment& impairment) {
    if (impairment.loss > 0 || impairment.reorder > 0) {
        for (std::uint32_t i = 0; i < sources.size(); ++i) {
            sources[i] = std::make_shared<ImpairedSource>(sources[i], impairment, i);
        }
    }
    return sources;
}

} // namespace cw::stream
