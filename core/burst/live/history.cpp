#include "core/burst/live/history.hpp"

#include "core/base/error.hpp"
#include "core/burst/channel_rows.hpp"

#include <algorithm>

namespace cw::burst {

SpectrumHistory::SpectrumHistory(const SpectrumLayout& layout, int tiles, bool waits)
    : spectrumBytes_(layout.bytes()), mostTiles_(tiles), waits_(waits),
      pool_(spectrumBytes_ * tileSamples, waits ? 0 : tiles) {}

SpectrumHistory::Tile SpectrumHistory::open(std::int64_t tile, const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    if (const auto found = tiles_.find(tile); found != tiles_.end()) {
        return found->second;
    }
    if (tiles_.size() == mostTiles_) {
        const auto oldest = tiles_.begin();
        if (waits_ && !changed_.wait(lock, stop, [&] { return oldest->first < oldest_; })) {
            throw Cancelled();
        }
        dropped_ += oldest->first >= searched_ ? oldest->second.filled : 0;
        tiles_.erase(oldest);
    }
    lock.unlock();
    return {pool_.take()};
}

void SpectrumHistory::add(std::int64_t first, std::span<const std::byte> spectra,
                          const std::stop_token& stop) {
    while (!spectra.empty()) {
        const std::int64_t index = first / tileSamples;
        const std::int64_t place = first % tileSamples;
        const std::int64_t count = std::min(
            tileSamples - place, static_cast<std::int64_t>(spectra.size() / spectrumBytes_));
        // Readers keep to what is filled, so this needs no lock.
        Tile tile = open(index, stop);
        std::byte* to = tile.bytes->data() + place * spectrumBytes_;
        std::fill(tile.bytes->data() + tile.filled * spectrumBytes_, to, std::byte{});
        std::copy_n(spectra.data(), count * spectrumBytes_, to);
        tile.filled = place + count;
        first += count;
        spectra = spectra.subspan(count * spectrumBytes_);

        const std::scoped_lock lock(mutex_);
        tiles_[index] = std::move(tile);
        end_ = first;
        added_ = std::chrono::steady_clock::now();
        changed_.notify_all();
    }
}

void SpectrumHistory::close() {
    const std::scoped_lock lock(mutex_);
    isClosed_ = true;
    changed_.notify_all();
}

SpectrumHistory::Extent SpectrumHistory::extent() const {
    const std::scoped_lock lock(mutex_);
    Extent extent{.end = end_, .isClosed = isClosed_, .dropped = dropped_};
    if (!waits_ && end_ > 0) {
        extent.silence =
            std::chrono::duration<double>(std::chrono::steady_clock::now() - added_).count();
        extent.unsearched =
            static_cast<int>(std::distance(tiles_.lower_bound(searched_), tiles_.end()));
    }
    return extent;
}

SpectrumHistory::Extent SpectrumHistory::await(std::int64_t end) const {
    std::unique_lock lock(mutex_);
    changed_.wait_for(lock, std::chrono::milliseconds(100),
                      [&] { return isClosed_ || end_ >= end; });
    lock.unlock();
    return extent();
}

std::int64_t SpectrumHistory::tileAfter(std::int64_t sample) const {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find_if(tiles_, [&](const auto& tile) {
        return tile.first * tileSamples + tile.second.filled > sample;
    });
    return found->first;
}

std::int64_t SpectrumHistory::endBefore(std::int64_t tile) const {
    const std::scoped_lock lock(mutex_);
    const auto before = std::make_reverse_iterator(tiles_.lower_bound(tile));
    return before == tiles_.rend() ? 0 : before->first * tileSamples + before->second.filled;
}

void SpectrumHistory::read(std::int64_t first, std::span<std::byte> spectra) const {
    while (!spectra.empty()) {
        const std::int64_t place = first % tileSamples;
        const std::int64_t count = std::min(
            tileSamples - place, static_cast<std::int64_t>(spectra.size() / spectrumBytes_));
        // While it is held here, the pool cannot hand it out for later spectra.
        Tile tile;
        if (const std::scoped_lock lock(mutex_); tiles_.contains(first / tileSamples)) {
            tile = tiles_.at(first / tileSamples);
        }
        const std::size_t came =
            std::clamp<std::int64_t>(tile.filled - place, 0, count) * spectrumBytes_;
        if (came > 0) {
            std::copy_n(tile.bytes->data() + place * spectrumBytes_, came, spectra.data());
        }
        std::ranges::fill(spectra.first(count * spectrumBytes_).subspan(came), std::byte{});
        first += count;
        spectra = spectra.subspan(count * spectrumBytes_);
    }
}

void SpectrumHistory::pass(std::int64_t tile, std::int64_t oldest) {
    const std::scoped_lock lock(mutex_);
    searched_ = tile;
    oldest_ = oldest;
    changed_.notify_all();
}

void SpectrumHistory::drop(std::int64_t tile) {
    const std::scoped_lock lock(mutex_);
    for (const auto& [index, held] : tiles_) {
        dropped_ += index >= searched_ && index < tile ? held.filled : 0;
    }
    searched_ = tile;
}

void HistoryView::read(std::int64_t first, std::span<std::byte> spectra) const {
    const std::int64_t early = std::max<std::int64_t>(first_ - first, 0);
    const std::size_t bytes = std::min(early * info_.layout.bytes(), spectra.size());
    std::ranges::fill(spectra.first(bytes), std::byte{});
    history_->read(first + early, spectra.subspan(bytes));
}

} // namespace cw::burst
