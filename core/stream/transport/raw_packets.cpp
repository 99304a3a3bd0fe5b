#include "core/stream/transport/raw_packets.hpp"

#include "core/base/error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <fstream>
#include <optional>
#include <utility>

namespace cw::stream {
namespace {

constexpr std::size_t windowBytes = 2 << 20;
/// The packets after one that are looked at, to see that it ends where it should.
constexpr std::size_t witnesses = 4;
/// A packet, one that begins within it, and their witnesses.
constexpr std::size_t lookAhead = (2 + witnesses) * largestPacket;
constexpr std::size_t batchPackets = 1024;
/// How far the first packet is looked for, and the next after damage.
constexpr std::uint64_t longestPreamble = 1 << 20;
constexpr std::uint64_t longestDamage = 256 << 20;
/// A longer step in a lane's count is a restart or damage, and no pause.
constexpr double longestGapSeconds = 10;

/// It wraps where the clock would overflow.
Clock::duration ticksOf(double seconds) {
    return std::chrono::round<Clock::duration>(
        std::chrono::duration<double>(std::fmod(seconds, 0x1p32)));
}

class RawPackets final : public PacketFile {
public:
    RawPackets(const std::filesystem::path& file, std::shared_ptr<const Protocol> protocol)
        : name_(file.string()), fileBytes_(sizeOfPacketFile(file)), in_(file, std::ios::binary),
          protocol_(std::move(protocol)), layout_(protocol_->layout()),
          clocks_(layout_.lanes.size()) {
        refill();
        if (lengthAt(0) == 0 && !findWay(longestPreamble)) {
            throw InputError(fmt::format("{}: is no pcap file, and does not begin with {} packets "
                                         "of this set-up; check the file and the protocol",
                                         name_, protocol_->name()));
        }
    }

    std::span<const Packet> receive() override {
        packets_.clear();
        while (!hasEnded_ && packets_.size() < batchPackets) {
            if (isLow()) {
                if (!packets_.empty()) {
                    break;
                }
                refill();
            }
            if (const std::size_t length = wholeLength(); length > 0) {
                const auto bytes = std::span(window_).subspan(place_, length);
                packets_.push_back({bytes, advanceTime(protocol_->locate(bytes))});
                place_ += length;
            } else if (packets_.empty()) {
                hasEnded_ = !findWay(start_ ? longestDamage : longestPreamble);
            } else {
                break;
            }
        }
        shareRead_ =
            hasEnded_
                ? 1
                : std::min(1.0, static_cast<double>(offset()) / static_cast<double>(fileBytes_));
        return packets_;
    }

    [[nodiscard]] std::vector<std::string> warnings() const override {
        std::vector<std::string> all;
        if (skippedBytes_ > 0) {
            all.push_back(fmt::format("{}: {} bytes are not whole packets, and were passed over. "
                                      "The first is at byte {}.",
                                      name_, skippedBytes_, firstSkipped_));
        }
        if (lostAt_) {
            all.push_back(fmt::format("{}: is cut off or damaged at byte {} of {}, and was read up "
                                      "to there.",
                                      name_, *lostAt_, fileBytes_));
        }
        return all;
    }

    [[nodiscard]] double shareRead() const override { return shareRead_; }

private:
    struct LaneClock {
        std::optional<std::int64_t> index;
        double seconds = 0;
    };

    [[nodiscard]] std::uint64_t offset() const { return windowOffset_ + place_; }
    [[nodiscard]] bool isLow() const {
        return windowOffset_ + window_.size() < fileBytes_ && window_.size() - place_ < lookAhead;
    }

    void refill() {
        const std::size_t kept = window_.size() - place_;
        window_.erase(window_.begin(), window_.begin() + static_cast<std::ptrdiff_t>(place_));
        windowOffset_ += std::exchange(place_, 0);
        window_.resize(std::min<std::uint64_t>(windowBytes, fileBytes_ - windowOffset_));
        if (!in_.read(reinterpret_cast<char*>(window_.data() + kept),
                      static_cast<std::streamsize>(window_.size() - kept))) {
            throw std::runtime_error(
                fmt::format("{}: reading failed after byte {}", name_, offset()));
        }
    }

    [[nodiscard]] bool hasHeaderRoom(std::size_t place) const {
        return place + layout_.headerBytes <= window_.size();
    }

    /// Of the packet whose header is there, or 0 if there is none or the file ends within it.
    [[nodiscard]] std::size_t lengthAt(std::size_t place) const {
        if (!hasHeaderRoom(place)) {
            return 0;
        }
        const std::size_t length =
            protocol_->lengthOf(std::span(window_).subspan(place, layout_.headerBytes));
        return length <= std::min(largestPacket, window_.size() - place) ? length : 0;
    }

    [[nodiscard]] Place locateAt(std::size_t place, std::size_t length) const {
        return protocol_->locate(std::span(window_).subspan(place, length));
    }

    /// Whether packets lead from there to one with data, or to the file's end. A length alone says
    /// little, since samples can pass for a header.
    [[nodiscard]] bool isBoundary(std::size_t place) const {
        for (std::size_t i = 0; i < witnesses; ++i) {
            const std::size_t length = lengthAt(place);
            if (length == 0) {
                return !hasHeaderRoom(place);
            }
            if (locateAt(place, length).verdict == Verdict::data) {
                return true;
            }
            place += length;
        }
        return false;
    }

    /// A packet with data, which ends on a boundary or has a count close to its lane's.
    [[nodiscard]] bool surelyBeginsAt(std::size_t place) const {
        const std::size_t length = lengthAt(place);
        const Place found = length > 0 ? locateAt(place, length) : Place();
        if (found.verdict != Verdict::data) {
            return false;
        }
        const auto& latest = clocks_[static_cast<std::size_t>(found.lane)].index;
        return (latest && std::abs(found.index - *latest) <= 1024) || isBoundary(place + length);
    }

    /// Of the next packet, or 0 if there is none or it breaks off where another begins.
    [[nodiscard]] std::size_t wholeLength() const {
        const std::size_t length = lengthAt(place_);
        if (length > 0 && !isBoundary(place_ + length)) {
            for (std::size_t inner = place_ + 1; inner < place_ + length; ++inner) {
                if (surelyBeginsAt(inner)) {
                    return 0;
                }
            }
        }
        return length;
    }

    /// Moves on to the next packet, or gives false.
    bool findWay(std::uint64_t mostBytes) {
        const std::uint64_t from = offset();
        if (place_ == window_.size()) {
            return false;
        }
        while (hasHeaderRoom(++place_) && offset() - from <= mostBytes) {
            if (isLow()) {
                refill();
            }
            if (surelyBeginsAt(place_)) {
                firstSkipped_ = skippedBytes_ == 0 ? from : firstSkipped_;
                skippedBytes_ += offset() - from;
                return true;
            }
        }
        lostAt_ = from;
        return false;
    }

    Clock::time_point advanceTime(const Place& place) {
        if (place.verdict != Verdict::data) {
            return latestTime();
        }
        const auto lane = static_cast<std::size_t>(place.lane);
        const double period = layout_.blockSeconds / layout_.lanes[lane].packetsPerBlock;
        LaneClock& clock = clocks_[lane];
        const auto step = static_cast<double>(place.index - clock.index.value_or(0));
        if (clock.index && std::abs(step) <= std::max(longestGapSeconds / period, 16.0)) {
            clock.seconds += step * period;
        } else {
            clock.seconds = latest_;
        }
        clock.index = place.index;
        latest_ = clock.seconds;
        if (!start_) {
            // The lanes in other files share the count, unless they are independent.
            start_ = layout_.lanesAreIndependent ? Clock::duration() : ticksOf(step * period);
        }
        return latestTime();
    }

    [[nodiscard]] Clock::time_point latestTime() const {
        return Clock::time_point(start_.value_or(Clock::duration()) + ticksOf(latest_));
    }

    std::string name_;
    std::uint64_t fileBytes_;
    std::ifstream in_;
    std::shared_ptr<const Protocol> protocol_;
    const Layout& layout_;
    /// Holds `lookAhead` bytes from `place_` on, or the rest of the file, unless isLow().
    std::vector<std::byte> window_;
    std::uint64_t windowOffset_ = 0;
    std::size_t place_ = 0;
    std::vector<LaneClock> clocks_;
    /// The time of the first packet with data, and the seconds from that to the latest.
    std::optional<Clock::duration> start_;
    double latest_ = 0;
    std::vector<Packet> packets_;
    bool hasEnded_ = false;
    std::uint64_t skippedBytes_ = 0;
    std::uint64_t firstSkipped_ = 0;
    std::optional<std::uint64_t> lostAt_;
    std::atomic<double> shareRead_ = 0;
};

} // namespace

std::shared_ptr<PacketFile> openRawPackets(const std::filesystem::path& file,
                                           std::shared_ptr<const Protocol> protocol) {
    return std::make_shared<RawPackets>(file, std::move(protocol));
}

} // namespace cw::stream
