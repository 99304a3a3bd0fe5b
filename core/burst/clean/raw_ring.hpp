#pragma once

#include "core/base/backend.hpp"
#include "core/burst/clean/cleaner.hpp"

#include <tbb/task_arena.h>

#include <future>
#include <vector>

namespace cw::burst {

/// Brings a source's tiles to a back end in order, and keeps the latest. Another thread reads.
class RawRing {
public:
    /// For the tiles from `first` to before `end`. It keeps `keptTiles`, and reads at most
    /// `pieceTiles` at a time.
    RawRing(const Source& source, Backend& backend, std::int64_t first, std::int64_t end,
            int keptTiles, int pieceTiles);

    /// Returns once the tiles before `end` have come.
    void require(std::int64_t end);
    /// Begins to read the piece that follows those before `end`.
    void readOn(std::int64_t end);

    /// As many of the tiles from `first` to before `end` as follow each other in memory.
    [[nodiscard]] RawSegments run(std::int64_t first, std::int64_t end) const;

private:
    [[nodiscard]] std::size_t slot(std::int64_t tile) const { return (tile - first_) % tiles_; }
    void request(std::int64_t end);
    void receive();
    void read(std::int64_t tile, int tiles, std::byte* to);
    [[nodiscard]] int runLength(std::int64_t first, std::int64_t end) const;

    const Source* source_;
    Backend* backend_;
    std::int64_t first_;
    std::int64_t end_;
    int pieceTiles_;
    int tiles_;
    std::size_t tileBytes_;
    std::int64_t received_;
    std::int64_t requested_;

    Buffer<std::byte> spectra_;
    /// Empty if the back end shares the host's memory.
    Buffer<std::byte> staging_;
    std::vector<std::uint8_t> lost_;
    /// Sources share their work among these threads.
    tbb::task_arena arena_;
    /// Last, so that it ends before its memory does.
    std::future<void> reader_;
};

} // namespace cw::burst
