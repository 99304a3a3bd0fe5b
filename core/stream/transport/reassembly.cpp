#include "core/stream/transport/reassembly.hpp"

#include <algorithm>
#include <cstring>

namespace cw::stream {
namespace {

constexpr std::size_t mostOpen = 64;
/// In fragments. A sender's 16-bit numbers come round, and must not meet what an earlier turn left.
constexpr std::uint64_t longestWait = 8192;

} // namespace

std::span<const std::byte> Reassembly::add(const Key& key, std::size_t offset,
                                           std::span<const std::byte> part, bool isEnd) {
    const std::size_t end = offset + part.size();
    if (part.empty() || end > mostBytes || (!isEnd && part.size() % 8 != 0)) {
        return {};
    }
    ++fragments_;
    Slot& slot = slotFor(key);
    const std::size_t firstUnit = offset / 8;
    const std::size_t endUnit = (end + 7) / 8;
    std::size_t known = 0;
    for (std::size_t unit = firstUnit; unit < endUnit; ++unit) {
        known += slot.filled[unit] ? 1 : 0;
    }
    // A capture on several interfaces holds a frame once for each.
    if (known == endUnit - firstUnit && end <= slot.reach &&
        std::memcmp(&slot.bytes[offset], part.data(), part.size()) == 0) {
        return {};
    }
    if (known > 0 || (slot.hasEnd && end > slot.reach) || (isEnd && end < slot.reach)) {
        begin(slot, key);
    }
    for (std::size_t unit = firstUnit; unit < endUnit; ++unit) {
        slot.filled.set(unit);
    }
    std::ranges::copy(part, &slot.bytes[offset]);
    slot.heldBytes += part.size();
    slot.reach = std::max(slot.reach, end);
    slot.hasEnd = slot.hasEnd || isEnd;
    if (!slot.hasEnd || slot.heldBytes < slot.reach) {
        return {};
    }
    ++completed_;
    slot.since = 0;
    return {slot.bytes.data(), slot.reach};
}

Reassembly::Slot& Reassembly::slotFor(const Key& key) {
    const auto isOpen = [this](const Slot& slot) {
        return slot.since != 0 && fragments_ - slot.since < longestWait;
    };
    const auto same = std::ranges::find_if(
        slots_, [&](const Slot& slot) { return slot.key == key && isOpen(slot); });
    if (same != slots_.end()) {
        return *same;
    }
    const auto oldest = std::ranges::min_element(slots_, {}, &Slot::since);
    const bool grows = slots_.empty() || (isOpen(*oldest) && slots_.size() < mostOpen);
    Slot& slot = grows ? slots_.emplace_back() : *oldest;
    begin(slot, key);
    return slot;
}

void Reassembly::begin(Slot& slot, const Key& key) {
    ++begun_;
    slot = {key, fragments_, {}, 0, 0, false, std::move(slot.bytes)};
    slot.bytes.resize(mostBytes);
}

} // namespace cw::stream
