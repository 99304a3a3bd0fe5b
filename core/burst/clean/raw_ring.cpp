#include "core/burst/clean/raw_ring.hpp"

#include "core/burst/lost_spectra.hpp"
#include "core/cpu/threads.hpp"

#include <algorithm>

namespace cw::burst {

RawRing::RawRing(const Source& source, Backend& backend, std::int64_t first, std::int64_t end,
                 int keptTiles, int pieceTiles)
    : source_(&source), backend_(&backend), first_(first), end_(end), pieceTiles_(pieceTiles),
      tiles_(static_cast<int>(std::min<std::int64_t>(keptTiles + pieceTiles, end - first))),
      tileBytes_(tileSamples * source.info().layout.bytes()), received_(first), requested_(first),
      spectra_(backend.allocate<std::byte>(tiles_ * tileBytes_ + channelGroup * sizeof(float))),
      lost_(static_cast<std::size_t>(tiles_) * tileSamples),
      arena_(cpu::threadsUpTo(backend.cores())) {
    if (backend.sharesHostMemory()) {
        // A short stream is read at once.
        pieceTiles_ = tiles_ == end - first ? tiles_ : std::min(pieceTiles, tiles_);
    } else {
        pieceTiles_ = std::min(pieceTiles, tiles_);
        staging_ = backend.allocate<std::byte>(pieceTiles_ * tileBytes_, Memory::host);
    }
}

void RawRing::read(std::int64_t tile, int tiles, std::byte* to) {
    const SourceInfo& info = source_->info();
    const std::size_t bytes = info.layout.bytes();
    const int count = tiles * tileSamples;
    const int real =
        static_cast<int>(std::clamp<std::int64_t>(info.samples - tile * tileSamples, 0, count));
    if (real > 0) {
        arena_.execute([&] { source_->read(tile * tileSamples, {to, real * bytes}); });
    }
    std::fill(to + real * bytes, to + count * bytes, std::byte{});
    std::uint8_t* lost = &lost_[slot(tile) * tileSamples];
    std::fill(std::fill_n(lost, real, 0), lost + count, 1);
    for (int done = 0; done < real; done += tileSamples) {
        markLost(info.layout, to + done * bytes, std::min(real - done, tileSamples), lost + done);
    }
}

void RawRing::request(std::int64_t end) {
    requested_ = std::min({end, end_, received_ + pieceTiles_});
    if (requested_ == received_) {
        return;
    }
    reader_ = std::async(std::launch::async, [this] {
        for (auto tile = received_; tile < requested_; tile += runLength(tile, requested_)) {
            read(tile, runLength(tile, requested_),
                 staging_.size() > 0 ? staging_.data() + (tile - received_) * tileBytes_
                                     : spectra_.data() + slot(tile) * tileBytes_);
        }
    });
}

void RawRing::receive() {
    reader_.get();
    for (auto tile = received_; staging_.size() > 0 && tile < requested_;
         tile += runLength(tile, requested_)) {
        backend_->copy(spectra_.data() + slot(tile) * tileBytes_,
                       staging_.data() + (tile - received_) * tileBytes_,
                       runLength(tile, requested_) * tileBytes_);
    }
    received_ = requested_;
}

void RawRing::require(std::int64_t end) {
    while (received_ < end) {
        if (!reader_.valid()) {
            request(end);
        }
        receive();
    }
}

void RawRing::readOn(std::int64_t end) {
    if (!reader_.valid()) {
        request(end + pieceTiles_);
    }
}

int RawRing::runLength(std::int64_t first, std::int64_t end) const {
    return static_cast<int>(std::min<std::size_t>(end - first, tiles_ - slot(first)));
}

RawSegments RawRing::run(std::int64_t first, std::int64_t end) const {
    return {spectra_.data() + slot(first) * tileBytes_, &lost_[slot(first) * tileSamples],
            runLength(first, end) * tileSegments};
}

} // namespace cw::burst
