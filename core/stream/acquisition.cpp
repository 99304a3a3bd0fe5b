#include "core/stream/acquisition.hpp"

#include <algorithm>
#include <cstring>

namespace cw::stream {

RingPlan::RingPlan(const Layout& layout, double bytes) {
    const int lanes = static_cast<int>(layout.lanes.size());
    const int together = layout.lanesAreIndependent ? 1 : lanes;
    double cellBytes = 0;
    for (int lane = 0; lane < lanes; lane += together) {
        const BlockShape& shape = shapes.emplace_back(layout, lane, together);
        cellBytes += static_cast<double>(shape.bytes);
        cells = std::max(cells, shape.fewestCells());
    }
    constexpr double mostCells = 1 << 16;
    cells = std::max(cells, static_cast<std::size_t>(std::min(bytes / cellBytes, mostCells)));
}

double RingPlan::bytes() const {
    double sum = 0;
    for (const BlockShape& shape : shapes) {
        sum += static_cast<double>(shape.bytes * cells);
    }
    return sum;
}

Acquisition::Acquisition(std::shared_ptr<const Protocol> protocol, const RingPlan& plan,
                         std::int64_t mostBlocks, std::size_t feeders, Backend& backend)
    : protocol_(std::move(protocol)), feeders_(feeders) {
    for (const BlockShape& shape : plan.shapes) {
        rings_.emplace_back(shape, plan.cells, mostBlocks, backend, counts_);
    }
}

Place Acquisition::locate(const Packet& packet) const {
    const Place place = protocol_->locate(packet.bytes);
    if (place.verdict != Verdict::data) {
        return place;
    }
    if (place.lane < 0 || place.lane >= std::ssize(layout().lanes) || place.index < 0 ||
        place.index > std::int64_t{1} << 62 || packet.bytes.empty()) {
        return {.verdict = Verdict::foreign, .reason = "its number is out of range"};
    }
    if (packet.bytes.size() > layout().lanes[static_cast<std::size_t>(place.lane)].packetBytes) {
        return {.verdict = Verdict::oversized, .reason = "it is longer than its lane's"};
    }
    return place;
}

void Acquisition::count(const Place& place, const Packet& packet) {
    const auto verdict = static_cast<std::size_t>(place.verdict);
    if (counts_.byVerdict.at(verdict)++ == 0) {
        counts_.firstOfVerdict.at(verdict) = {place.reason, packet.bytes.size()};
    }
    counts_.bytes += packet.bytes.size();
    if (place.verdict == Verdict::data) {
        const bool isFirst = counts_.of(Verdict::data) == 1;
        counts_.first = isFirst ? packet.time : std::min(counts_.first, packet.time);
        counts_.last = isFirst ? packet.time : std::max(counts_.last, packet.time);
    }
}

void Acquisition::claim(Feeder& feeder, std::span<const Packet> packets) {
    feeder.claims.clear();
    for (std::size_t i = 0; i < packets.size() && !hasEnded_; ++i) {
        const Place& place = feeder.places[i];
        count(place, packets[i]);
        if (place.verdict != Verdict::data) {
            continue;
        }
        Ring& ring = rings_[rings_.size() > 1 ? static_cast<std::size_t>(place.lane) : 0];
        if (const std::optional<Claim> claimed = ring.claim(place, packets[i])) {
            feeder.claims.emplace_back(*claimed, &packets[i]);
        }
    }
}

void Acquisition::offer(std::size_t feederIndex, std::span<const Packet> packets,
                        Clock::time_point horizon) {
    Feeder& feeder = feeders_[feederIndex];
    feeder.places.resize(packets.size());
    std::ranges::transform(packets, feeder.places.begin(),
                           [this](const Packet& packet) { return locate(packet); });
    std::unique_lock lock(mutex_);
    claim(feeder, packets);
    // Copying takes most of the time, so the feeders do it side by side.
    lock.unlock();
    for (const auto& [claimed, packet] : feeder.claims) {
        std::memcpy(claimed.slot, packet->bytes.data(), packet->bytes.size());
    }
    lock.lock();
    for (const auto& [claimed, packet] : feeder.claims) {
        --claimed.cell->writers;
    }
    feeder.horizon = horizon;
    const Clock::time_point common =
        std::ranges::min_element(feeders_, {}, &Feeder::horizon)->horizon;
    for (Ring& ring : rings_) {
        ring.settle(common);
        highestFill_ = std::max(highestFill_, ring.fill());
    }
    const bool hasNews = readiest() != nullptr || isOver();
    lock.unlock();
    if (hasNews) {
        changed_.notify_one();
    }
}

void Acquisition::end() {
    const std::scoped_lock lock(mutex_);
    std::ranges::for_each(rings_, &Ring::flush);
    hasEnded_ = true;
    changed_.notify_one();
}

void Acquisition::fail(std::exception_ptr failure) {
    const std::scoped_lock lock(mutex_);
    failure_ = std::move(failure);
    changed_.notify_one();
}

Ring* Acquisition::readiest() {
    Ring* best = nullptr;
    for (Ring& ring : rings_) {
        if (const Cell* cell = ring.waiting();
            cell != nullptr &&
            (best == nullptr || cell->block.arrival < best->waiting()->block.arrival)) {
            best = &ring;
        }
    }
    return best;
}

bool Acquisition::isOver() const {
    const auto isUnderWay = [](const Ring& ring) { return ring.hasBegun() && !ring.isDone(); };
    return hasEnded_ ||
           (std::ranges::any_of(rings_, &Ring::isDone) && std::ranges::none_of(rings_, isUnderWay));
}

SharedBlock Acquisition::take(Clock::duration wait) {
    std::unique_lock lock(mutex_);
    if (wait > Clock::duration::zero()) {
        changed_.wait_for(lock, wait,
                          [this] { return failure_ || readiest() != nullptr || isOver(); });
    }
    if (failure_) {
        std::rethrow_exception(failure_);
    }
    Ring* ring = readiest();
    if (ring == nullptr) {
        return nullptr;
    }
    Cell* cell = ring->take();
    lock.unlock();
    cell->clearGaps();
    return {&cell->block, [self = shared_from_this(), ring, cell](const Block* /*block*/) {
                const std::scoped_lock releasing(self->mutex_);
                ring->release(cell);
            }};
}

bool Acquisition::hasEnded() const {
    const std::scoped_lock lock(mutex_);
    return isOver();
}

RingState Acquisition::state() const {
    const std::scoped_lock lock(mutex_);
    RingState state{.counts = counts_, .highestFill = highestFill_, .silentLanes = {}};
    for (const Ring& ring : rings_) {
        state.fill = std::max(state.fill, ring.fill());
        state.closedBlocks = std::max(state.closedBlocks, ring.closedBlocks());
        std::ranges::copy(ring.silentLanes(), std::back_inserter(state.silentLanes));
    }
    return state;
}

} // namespace cw::stream
