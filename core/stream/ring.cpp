#include "core/stream/ring.hpp"

#include "core/base/numbers.hpp"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <utility>

namespace cw::stream {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t alignment = 64;
/// So many packets that agree, while the old count is silent, move the ring to them.
constexpr std::size_t convincing = 4;
constexpr auto convincingSilence = 50ms;
/// How long a block that later packets have overtaken waits for a silent lane.
constexpr auto patience = 400ms;
/// Seconds. The count breaks at a longer gap, or at one that took much less time than it spans.
constexpr double longestGap = 3600;

} // namespace

BlockShape::BlockShape(const Layout& layout, int firstLane, int laneCount)
    : seconds(layout.blockSeconds) {
    const std::size_t lead = roundUp(layout.headerBytes, alignment) - layout.headerBytes;
    for (int index = firstLane; index < firstLane + laneCount; ++index) {
        const Lane& lane = layout.lanes.at(static_cast<std::size_t>(index));
        const std::size_t pitch = roundUp(lead + lane.packetBytes, alignment);
        lanes.push_back({index, lane.packetsPerBlock, bytes + lead, pitch, slotCount});
        slotCount += static_cast<std::size_t>(lane.packetsPerBlock);
        bytes += pitch * static_cast<std::size_t>(lane.packetsPerBlock);
        reorderBlocks =
            std::max<std::int64_t>(reorderBlocks, divideUp(reorderDepth, lane.packetsPerBlock));
    }
    // A reader may then take a whole pitch from each packet's first byte.
    bytes += alignment;
}

std::size_t BlockShape::fewestCells() const {
    return 4 * static_cast<std::size_t>(reorderBlocks) + 8;
}

void Cell::clearGaps() {
    for (const LaneSlots& lane : block.lanes) {
        for (std::size_t i = 0; std::cmp_less(i, lane.packets); ++i) {
            const std::size_t length = lengths[lane.firstSlot + i];
            std::memset(bytes + lane.offset + i * lane.pitch + length, 0,
                        lane.pitch - lane.offset % alignment - length);
        }
    }
}

Ring::Ring(BlockShape shape, std::size_t cells, std::int64_t mostBlocks, Backend& backend,
           Counts& counts)
    : shape_(std::move(shape)), mostBlocks_(mostBlocks),
      window_(static_cast<std::int64_t>(cells - 4) / 2), counts_(&counts),
      memory_(backend.allocate<std::byte>(cells * shape_.bytes, Memory::host)), cells_(cells),
      lanes_(shape_.lanes.size()) {
    for (std::size_t index = cells; index-- > 0;) {
        cells_[index].bytes = memory_.data() + index * shape_.bytes;
        free_.push_back(&cells_[index]);
    }
}

std::size_t Ring::laneOf(const Place& place) const {
    return static_cast<std::size_t>(place.lane - shape_.lanes.front().lane);
}

std::size_t Ring::slotOf(const Place& place) const {
    const LaneSlots& lane = shape_.lanes[laneOf(place)];
    return lane.firstSlot + static_cast<std::size_t>(place.index % lane.packets);
}

bool Ring::isNear(std::int64_t number) const {
    const std::int64_t end = std::max(window_, std::ssize(open_) + shape_.reorderBlocks);
    return hasBegun_ && number >= base_ - 2 * window_ && number < base_ + end;
}

std::optional<Claim> Ring::claim(const Place& place, const Packet& packet) {
    if (isDone()) {
        return std::nullopt;
    }
    const std::int64_t number = place.index / shape_.lanes[laneOf(place)].packets;
    if (!isNear(number)) {
        suspect(place, number, packet);
        return std::nullopt;
    }
    return admit(place, number, packet);
}

std::optional<Claim> Ring::admit(const Place& place, std::int64_t number, const Packet& packet) {
    if (number < base_) {
        countLate(place, number);
        return std::nullopt;
    }
    Cell* cell = cellFor(number);
    if (cell == nullptr) {
        return std::nullopt;
    }
    std::uint16_t& length = cell->lengths[slotOf(place)];
    if (length > 0) {
        ++counts_->repeated;
        return std::nullopt;
    }
    length = static_cast<std::uint16_t>(packet.bytes.size());
    lastAdmitted_ = packet.time;
    cell->block.arrival = std::max(cell->block.arrival, packet.time);
    ++cell->received[laneOf(place)];
    ++cell->writers;

    LaneState& state = lanes_[laneOf(place)];
    counts_->reordered += state.lowest && place.index < state.highest ? 1 : 0;
    state.highest = state.lowest ? std::max(state.highest, place.index) : place.index;
    state.lowest = std::min(state.lowest.value_or(place.index), place.index);
    state.wasHeard = true;
    ++state.pending;

    const LaneSlots& lane = shape_.lanes[laneOf(place)];
    return Claim{cell, cell->bytes + lane.offset + (slotOf(place) - lane.firstSlot) * lane.pitch};
}

void Ring::countLate(const Place& place, std::int64_t number) {
    const auto block = past_.find(number);
    const bool came =
        block != past_.end() && (block->second.empty() || block->second[slotOf(place)] > 0);
    ++(came ? counts_->repeated : counts_->late);
}

Cell* Ring::cellFor(std::int64_t number) {
    while (number >= base_ + window_) {
        closeFirst(false);
    }
    const auto place = static_cast<std::size_t>(number - base_);
    open_.resize(std::max(open_.size(), place + 1));
    if (open_[place] != nullptr) {
        return open_[place];
    }
    if (free_.empty() && waiting() != nullptr) {
        // The oldest goes, so that a consumer that lags stays as near to the present as it can.
        Cell* dropped = take();
        ++counts_->droppedBlocks;
        if (dropped->block.followsBreak && !closed_.empty()) {
            closed_.front()->block.followsBreak = true;
        }
        release(dropped);
    }
    if (free_.empty()) {
        return nullptr;
    }
    Cell* cell = open_[place] = free_.back();
    free_.pop_back();
    cell->lengths.assign(shape_.slotCount, 0);
    cell->received.assign(lanes_.size(), 0);
    cell->block = {.number = number,
                   .lanes = shape_.lanes,
                   .bytes = {cell->bytes, shape_.bytes},
                   .lengths = cell->lengths,
                   .arrival = {}};
    return cell;
}

void Ring::suspect(const Place& place, std::int64_t number, const Packet& packet) {
    // They count as strays until they prove otherwise.
    ++counts_->stray;
    suspects_.push_back({place, number, {packet.bytes.begin(), packet.bytes.end()}, packet.time});
    // After a jump without a pause, they are held until the old count has been silent long enough.
    const std::size_t most = static_cast<std::size_t>(window_) * shape_.slotCount;
    while (suspects_.size() > convincing &&
           (suspects_.size() > most ||
            abs(packet.time - suspects_.front().time) > 2 * convincingSilence)) {
        suspects_.pop_front();
    }
    if (suspects_.size() < convincing) {
        return;
    }
    const auto latest = std::ranges::subrange(suspects_.end() - convincing, suspects_.end());
    const auto [lowest, highest] = std::ranges::minmax_element(latest, {}, &Suspect::number);
    const std::int64_t reach = window_ - shape_.reorderBlocks;
    if (highest->number - lowest->number < reach &&
        (!hasBegun_ || abs(latest.front().time - lastAdmitted_) >= convincingSilence)) {
        std::erase_if(suspects_, [reach, last = highest->number](const Suspect& held) {
            return held.number > last || held.number <= last - reach;
        });
        followSuspects();
    }
}

void Ring::followSuspects() {
    // Packets that are still on their way may belong before these.
    const std::int64_t base =
        std::ranges::min_element(suspects_, {}, &Suspect::number)->number - shape_.reorderBlocks;
    if (hasBegun_) {
        const double gap = static_cast<double>(base - base_ - std::ssize(open_)) * shape_.seconds;
        const std::chrono::duration<double> silence = suspects_.front().time - lastAdmitted_;
        if (gap >= 0 && gap <= std::min(2 * silence.count() + 1, longestGap)) {
            skipTo(base);
        } else {
            closeAll(true);
            ++counts_->breaks;
            isFresh_ = true;
            past_.clear();
            std::ranges::for_each(lanes_, [](LaneState& lane) { lane.lowest.reset(); });
        }
    }
    hasBegun_ = true;
    base_ = base;
    for (const Suspect& held : std::exchange(suspects_, {})) {
        if (held.number >= base_ + window_) {
            continue;
        }
        --counts_->stray;
        if (const auto claimed = admit(held.place, held.number, {held.bytes, held.time})) {
            std::ranges::copy(held.bytes, claimed->slot);
            --claimed->cell->writers;
        }
    }
}

void Ring::skipTo(std::int64_t number) {
    closeAll(false);
    if (!isFresh_) {
        const std::int64_t skipped = std::min(number - base_, mostBlocks_ - nextSequence_);
        counts_->lost += static_cast<std::uint64_t>(skipped) * shape_.slotCount;
        nextSequence_ += skipped;
    }
}

bool Ring::isSettled(Clock::time_point horizon) const {
    const Cell* first = open_.front();
    bool expectsMore = false;
    bool isOvertaken = false;
    for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
        const int received = first != nullptr ? first->received[lane] : 0;
        const int later = lanes_[lane].pending - received;
        expectsMore |= received < shape_.lanes[lane].packets && later < reorderDepth;
        isOvertaken |= later > 0;
    }
    if (!expectsMore || !isOvertaken) {
        return !expectsMore;
    }
    const Cell* oldest = *std::ranges::find_if(open_, std::identity());
    return horizon > oldest->block.arrival + patience;
}

void Ring::settle(Clock::time_point horizon) {
    while (!open_.empty() && isSettled(horizon)) {
        closeFirst(false);
    }
}

void Ring::flush() {
    if (!hasBegun_ && !suspects_.empty()) {
        followSuspects();
    }
    closeAll(true);
}

void Ring::closeAll(bool isEnd) {
    while (!open_.empty()) {
        closeFirst(isEnd);
    }
}

void Ring::countClosed(const Cell* cell, bool isEnd) {
    for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
        const LaneState& state = lanes_[lane];
        const std::int64_t packets = shape_.lanes[lane].packets;
        // What came before a lane's first packet, or after its last, was not lost.
        const std::int64_t first = std::max(base_ * packets, state.lowest.value_or(0));
        const std::int64_t end = isEnd && state.lowest
                                     ? std::min((base_ + 1) * packets, state.highest + 1)
                                     : (base_ + 1) * packets;
        const int received = cell != nullptr ? cell->received[lane] : 0;
        counts_->taken += static_cast<std::uint64_t>(received);
        counts_->lost +=
            static_cast<std::uint64_t>(std::max<std::int64_t>(end - first - received, 0));
    }
}

void Ring::closeFirst(bool isEnd) {
    Cell* cell = open_.empty() ? nullptr : open_.front();
    if (!open_.empty()) {
        open_.pop_front();
    }
    const bool counts = !isDone() && (cell != nullptr || !isFresh_);
    if (counts) {
        countClosed(cell, isEnd);
    }
    if (cell != nullptr) {
        for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
            lanes_[lane].pending -= cell->received[lane];
        }
        const int received = std::reduce(cell->received.begin(), cell->received.end());
        cell->block.missing = shape_.slotCount - static_cast<std::size_t>(received);
        cell->block.sequence = nextSequence_;
        cell->block.followsBreak = std::exchange(isFresh_, false) && nextSequence_ > 0;
        past_[base_] = cell->block.missing > 0 ? cell->lengths : std::vector<std::uint16_t>();
        past_.erase(past_.begin(), past_.lower_bound(base_ - 2 * window_));
        // A block past the last keeps its cell, which no packet needs any more.
        if (counts) {
            closed_.push_back(cell);
            ++counts_->blocks;
        }
    }
    nextSequence_ += counts ? 1 : 0;
    ++base_;
}

const Cell* Ring::waiting() const {
    return !closed_.empty() && closed_.front()->writers == 0 ? closed_.front() : nullptr;
}

Cell* Ring::take() {
    Cell* cell = closed_.front();
    closed_.pop_front();
    return cell;
}

double Ring::fill() const {
    return 1 - static_cast<double>(free_.size()) / static_cast<double>(cells_.size());
}

std::vector<int> Ring::silentLanes() const {
    std::vector<int> silent;
    for (std::size_t lane = 0; lane < lanes_.size(); ++lane) {
        if (!lanes_[lane].wasHeard) {
            silent.push_back(shape_.lanes[lane].lane);
        }
    }
    return silent;
}

} // namespace cw::stream
