#include "core/burst/clean/raw_ring.hpp"

#include <algorithm>
#include <thread>
#include <utility>

namespace cw::burst {
namespace {

/// Marks the spectra of a segment that are all zeros. A few channels can be 0 by chance, so it
/// takes a run of many values.
void markLost(const SpectrumLayout& layout, const std::byte* spectra, int count,
              std::uint8_t* lost) {
    const int shortestRun = divideUp(64, layout.channels);
    const std::byte* end = spectra + count * layout.bytes();
    for (int sample = 0; sample < count;) {
        const std::byte* from = spectra + sample * layout.bytes();
        const std::byte* used =
            std::find_if(from, end, [](std::byte b) { return b != std::byte{}; });
        const auto run = static_cast<int>((used - from) / layout.bytes());
        if (run >= shortestRun) {
            std::fill_n(lost + sample, run, 1);
        }
        sample += run + 1;
    }
}

} // namespace

RawRing::RawRing(const Source& source, Backend& backend, std::int64_t first, std::int64_t end,
                 int keptTiles, int pieceTiles)
    : source_(&source), backend_(&backend), first_(first), end_(end), pieceTiles_(pieceTiles),
      tiles_(static_cast<int>(std::min<std::int64_t>(keptTiles + pieceTiles, end - first))),
      tileBytes_(tileSamples * source.info().layout.bytes()), received_(first), requested_(first),
      spectra_(backend.allocate<std::byte>(tiles_ * tileBytes_ + channelGroup * sizeof(float))),
      lost_(static_cast<std::size_t>(tiles_) * tileSamples) {
    // A short stream is read at once, and is over before pinning would have paid.
    const bool isShort = tiles_ == end - first;
    pieceTiles_ = isShort && backend.sharesHostMemory() ? tiles_ : std::min(pieceTiles, tiles_);
    if (backend.sharesHostMemory()) {
        return;
    }
    const std::size_t bytes = pieceTiles_ * tileBytes_;
    staging_ = isShort ? Buffer<std::byte>({::operator new(bytes),
                                            [](void* memory) { ::operator delete(memory); }},
                                           bytes)
                       : backend.allocate<std::byte>(bytes, Memory::host);
}

void RawRing::read(std::int64_t sample, int count, std::byte* to) {
    const SourceInfo& info = source_->info();
    const std::size_t bytes = info.layout.bytes();
    const int real = static_cast<int>(std::clamp<std::int64_t>(info.samples - sample, 0, count));
    if (real > 0) {
        source_->read(sample, {to, real * bytes});
    }
    std::fill(to + real * bytes, to + count * bytes, std::byte{});
    for (int done = 0; done < count; done += segmentSamples) {
        std::uint8_t* lost = &lost_[(sample + done - first_ * tileSamples) % lost_.size()];
        const int present = std::clamp(real - done, 0, segmentSamples);
        std::fill(std::fill_n(lost, present, 0), lost + segmentSamples, 1);
        markLost(info.layout, to + done * bytes, present, lost);
    }
}

void RawRing::request(std::int64_t end) {
    requested_ = std::min({end, end_, received_ + pieceTiles_});
    const std::size_t bytes = source_->info().layout.bytes();
    const auto samples = static_cast<int>(requested_ - received_) * tileSamples;
    const double seconds =
        samples * (source_->info().secondsPerSample + 2e-10 * static_cast<double>(bytes));
    const double cores = std::min<double>(backend_->cores(), std::thread::hardware_concurrency());
    // A thread is worth starting for half a millisecond.
    const int threads = static_cast<int>(std::clamp(std::min(cores, seconds / 5e-4), 1.0, 16.0));
    const int share = roundUp(divideUp(samples, threads), segmentSamples);
    for (int done = 0; done < samples;) {
        const std::int64_t sample = received_ * tileSamples + done;
        const std::size_t place = (sample - first_ * tileSamples) % lost_.size();
        const int count = std::min({share, samples - done, static_cast<int>(lost_.size() - place)});
        std::byte* to =
            staging_.size() > 0 ? staging_.data() + done * bytes : spectra_.data() + place * bytes;
        readers_.push_back(std::async(std::launch::async, &RawRing::read, this, sample, count, to));
        done += count;
    }
}

void RawRing::receive() {
    for (std::future<void>& reader : std::exchange(readers_, {})) {
        reader.get();
    }
    for (std::int64_t tile = received_; staging_.size() > 0 && tile < requested_;) {
        const int tiles = run(tile, requested_).count / tileSegments;
        backend_->copy(spectra_.data() + slot(tile) * tileBytes_,
                       staging_.data() + (tile - received_) * tileBytes_, tiles * tileBytes_);
        tile += tiles;
    }
    received_ = requested_;
}

void RawRing::require(std::int64_t end) {
    while (received_ < end) {
        if (readers_.empty()) {
            request(end);
        }
        receive();
    }
    if (readers_.empty()) {
        request(end + pieceTiles_);
    }
}

RawSegments RawRing::run(std::int64_t first, std::int64_t end) const {
    const auto tiles = std::min<std::size_t>(end - first, tiles_ - slot(first));
    return {spectra_.data() + slot(first) * tileBytes_, &lost_[slot(first) * tileSamples],
            static_cast<int>(tiles) * tileSegments};
}

} // namespace cw::burst
