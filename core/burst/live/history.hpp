#pragma once

#include "core/burst/live/byte_pool.hpp"
#include "core/burst/source.hpp"

#include <chrono>
#include <condition_variable>
#include <map>
#include <stop_token>

namespace cw::burst {

/// The latest tiles of a stream's spectra, between the thread that adds them and the search. Gaps
/// take no room. What never came, or has gone, reads as lost.
class SpectrumHistory {
public:
    /// If `waits`, adding waits for room. Otherwise it pushes out the oldest tile, and all the
    /// memory is taken at once.
    SpectrumHistory(const SpectrumLayout& layout, int tiles, bool waits);

    /// Whole spectra, later than all before. Throws Cancelled.
    void add(std::int64_t first, std::span<const std::byte> spectra, const std::stop_token& stop);
    /// Nothing more will be added.
    void close();

    struct Extent {
        /// Of the latest spectra.
        std::int64_t end = 0;
        bool isClosed = false;
        /// The seconds since they came. It is 0 for a source that waits, as is `unsearched`.
        double silence = 0;
        /// The tiles that it holds, from the one that is searched on.
        int unsearched = 0;
        /// The spectra that came and were never searched.
        std::int64_t dropped = 0;
    };
    [[nodiscard]] Extent extent() const;
    /// Waits a tenth of a second at most for the spectra before `end`.
    [[nodiscard]] Extent await(std::int64_t end) const;

    /// The first tile that it holds with spectra from `sample` on. There has to be one.
    [[nodiscard]] std::int64_t tileAfter(std::int64_t sample) const;
    /// Where the spectra in the tiles before `tile` end, or 0.
    [[nodiscard]] std::int64_t endBefore(std::int64_t tile) const;
    void read(std::int64_t first, std::span<std::byte> spectra) const;

    /// The search has come to `tile`, and needs none before `oldest`.
    void pass(std::int64_t tile, std::int64_t oldest);
    /// It leaves out the tiles from where it is to before `tile`.
    void drop(std::int64_t tile);

private:
    struct Tile {
        std::shared_ptr<BytePool::Bytes> bytes;
        /// The spectra that have been written, with any gaps between them.
        std::int64_t filled = 0;
    };

    Tile open(std::int64_t tile, const std::stop_token& stop);

    std::size_t spectrumBytes_;
    std::size_t mostTiles_;
    bool waits_;
    BytePool pool_;
    mutable std::mutex mutex_;
    mutable std::condition_variable_any changed_;
    std::map<std::int64_t, Tile> tiles_;
    std::int64_t end_ = 0;
    std::chrono::steady_clock::time_point added_;
    bool isClosed_ = false;
    std::int64_t searched_ = 0;
    std::int64_t oldest_ = 0;
    std::int64_t dropped_ = 0;
};

/// A history's spectra from `first` to before `info.samples`. The history outlives it.
class HistoryView final : public Source {
public:
    HistoryView(const SpectrumHistory& history, SourceInfo info, std::int64_t first)
        : history_(&history), info_(std::move(info)), first_(first) {}

    [[nodiscard]] const SourceInfo& info() const override { return info_; }
    void read(std::int64_t first, std::span<std::byte> spectra) const override;

private:
    const SpectrumHistory* history_;
    SourceInfo info_;
    std::int64_t first_;
};

} // namespace cw::burst
