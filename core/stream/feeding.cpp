#include "core/stream/feeding.hpp"

#include <algorithm>
#include <atomic>
#include <limits>
#include <thread>
#include <utility>

namespace cw::stream {
namespace {

constexpr std::chrono::milliseconds longestWait(50);

class LiveFeeding final : public Feeding {
public:
    LiveFeeding(PacketSources sources, std::shared_ptr<Acquisition> acquisition, Tap tap,
                std::function<bool()> isSpent)
        : sources_(std::move(sources)), acquisition_(std::move(acquisition)), tap_(std::move(tap)),
          isSpent_(std::move(isSpent)), running_(sources_.size()) {
        for (std::size_t source = 0; source < sources_.size(); ++source) {
            threads_.emplace_back(std::bind_front(&LiveFeeding::work, this, source));
        }
    }

    SharedBlock next() override { return acquisition_->take(longestWait); }

    void end() override {
        stop_.request_stop();
        threads_.clear();
    }

    [[nodiscard]] std::uint64_t overflows() const override { return overflows_; }

    ~LiveFeeding() override { stop_.request_stop(); }

private:
    void work(std::size_t source) {
        try {
            receive(source);
        } catch (...) {
            acquisition_->fail(std::current_exception());
        }
        if (--running_ == 0) {
            acquisition_->end();
        }
    }

    void receive(std::size_t index) {
        PacketSource& source = *sources_[index];
        std::uint64_t counted = 0;
        while (!stop_.stop_requested()) {
            const bool wasSpent = isSpent_();
            const Clock::time_point asked = Clock::now();
            const std::span<const Packet> packets = source.receive();
            acquisition_->offer(index, packets, packets.empty() ? asked : packets.back().time);
            tap_(index, packets);
            if (const std::uint64_t now = source.overflows(); now > counted) {
                overflows_ += now - std::exchange(counted, now);
            }
            if (packets.empty() && wasSpent) {
                return;
            }
        }
    }

    PacketSources sources_;
    std::shared_ptr<Acquisition> acquisition_;
    Tap tap_;
    std::function<bool()> isSpent_;
    std::atomic<std::size_t> running_;
    std::atomic<std::uint64_t> overflows_ = 0;
    std::stop_source stop_;
    std::vector<std::jthread> threads_;
};

class FeedingOnDemand final : public Feeding {
public:
    FeedingOnDemand(PacketSources sources, std::shared_ptr<Acquisition> acquisition, Tap tap)
        : sources_(std::move(sources)), acquisition_(std::move(acquisition)), tap_(std::move(tap)),
          cursors_(sources_.size()) {}

    SharedBlock next() override {
        constexpr int packetsPerCall = 4096;
        SharedBlock block = acquisition_->take({});
        for (int i = 0; i < packetsPerCall && !block && !acquisition_->hasEnded(); ++i) {
            offerOne();
            block = acquisition_->take({});
        }
        return block;
    }

    void end() override { acquisition_->end(); }
    [[nodiscard]] std::uint64_t overflows() const override { return 0; }

private:
    static constexpr std::int64_t never = std::numeric_limits<std::int64_t>::max();

    struct Cursor {
        std::span<const Packet> packets;
        /// Of the first of them.
        std::int64_t turn = 0;
        /// The highest so far, where lanes count together.
        std::int64_t reached = 0;

        [[nodiscard]] bool hasFallenBack() const { return turn >= 0 && turn < reached - 2; }
        /// After a restart, the other files still hold the end of the old count.
        [[nodiscard]] std::int64_t rank() const { return hasFallenBack() ? reached + 2 : turn; }
    };

    [[nodiscard]] std::int64_t turnOf(const Packet& packet) const {
        const Layout& layout = acquisition_->layout();
        const Place place = acquisition_->locate(packet);
        if (place.verdict != Verdict::data) {
            return std::numeric_limits<std::int64_t>::min();
        }
        return layout.lanesAreIndependent
                   ? packet.time.time_since_epoch().count()
                   : place.index /
                         layout.lanes[static_cast<std::size_t>(place.lane)].packetsPerBlock;
    }

    void advance(std::size_t source) {
        Cursor& cursor = cursors_[source];
        if (cursor.packets.empty()) {
            cursor.packets = sources_[source]->receive();
            tap_(source, cursor.packets);
        }
        cursor.turn = cursor.packets.empty() ? never : turnOf(cursor.packets[0]);
        // So that one stray far ahead does not hold its source back.
        if (cursor.packets.size() > 1) {
            cursor.turn =
                std::min(cursor.turn, std::max(turnOf(cursor.packets[1]), cursor.reached));
        }
        if (cursor.turn != never && !acquisition_->layout().lanesAreIndependent) {
            cursor.reached = std::max(cursor.reached, cursor.turn);
        }
        if (std::ranges::all_of(cursors_, [](const Cursor& each) {
                return each.turn == never || each.hasFallenBack();
            })) {
            std::ranges::for_each(cursors_, [](Cursor& each) { each.reached = 0; });
        }
    }

    void offerOne() {
        for (; started_ < sources_.size(); ++started_) {
            advance(started_);
        }
        const auto cursor = std::ranges::min_element(cursors_, {}, &Cursor::rank);
        if (cursor == cursors_.end() || cursor->packets.empty()) {
            end();
            return;
        }
        acquisition_->offer(0, cursor->packets.first(1), Clock::time_point::min());
        cursor->packets = cursor->packets.subspan(1);
        advance(static_cast<std::size_t>(cursor - cursors_.begin()));
    }

    PacketSources sources_;
    std::shared_ptr<Acquisition> acquisition_;
    Tap tap_;
    std::vector<Cursor> cursors_;
    std::size_t started_ = 0;
};

} // namespace

std::unique_ptr<Feeding> feedLive(PacketSources sources, std::shared_ptr<Acquisition> acquisition,
                                  Tap tap, std::function<bool()> isSpent) {
    return std::make_unique<LiveFeeding>(std::move(sources), std::move(acquisition), std::move(tap),
                                         std::move(isSpent));
}

std::unique_ptr<Feeding> feedOnDemand(PacketSources sources,
                                      std::shared_ptr<Acquisition> acquisition, Tap tap) {
    return std::make_unique<FeedingOnDemand>(std::move(sources), std::move(acquisition),
                                             std::move(tap));
}

} // namespace cw::stream
