#include "core/burst/view/sample_store.hpp"

#include "core/burst/kernels.hpp"

#include <algorithm>
#include <bit>

namespace cw::burst {
namespace {

/// Small, so that scrolling reads a little at a time.
int blockTilesFor(const Band& band) {
    constexpr unsigned channelTiles = 1024;
    return static_cast<int>(std::bit_floor(std::clamp(channelTiles / band.channels(), 1U, 16U)));
}

/// The ring's length is a multiple of this, and so no step wraps.
std::int64_t grainOf(const Band& band) {
    return std::int64_t{blockTilesFor(band)} * tileSamples;
}

/// A stretch may start anywhere in a step, and gathering begins on a tile.
constexpr int spareGrains = 3;

std::int64_t longestRing(const Band& band, std::size_t bytes) {
    const std::int64_t grain = grainOf(band);
    const auto fitting = static_cast<std::int64_t>(bytes / sizeof(Half) / band.channels());
    return std::clamp<std::int64_t>(fitting, (spareGrains + 1) * grain, 1 << 30) / grain * grain;
}

Band decimated(Band band, int decimation) {
    band.sampleTime *= decimation;
    return band;
}

} // namespace

std::int64_t SampleStore::capacityOf(const Band& band, std::size_t bytes, int decimation) {
    return (longestRing(band, bytes) - spareGrains * grainOf(band)) * decimation;
}

SampleStore::SampleStore(const Source& source, CleanSettings settings, const RunContext& context,
                         int decimation, std::int64_t wanted, std::size_t bytes)
    : source_(&source), settings_(std::move(settings)), backend_(context.backend),
      decimation_(decimation), blockTiles_(blockTilesFor(source.info().band)),
      stepSamples_(std::max(decimation, blockTiles_ * tileSamples)),
      stepLength_(static_cast<int>(stepSamples_ / decimation)),
      decimator_(source.info().band, *backend_),
      pictures_(decimated(source.info().band, decimation), *backend_),
      kernel_(backend_->burstKernels().pictureKernel()) {
    settings_.makesUpForMasks = false;
    const Band& band = source.info().band;
    const std::int64_t grain = grainOf(band);
    pitch_ = static_cast<int>(std::min(
        longestRing(band, bytes), (divideUp(wanted, grain * decimation) + spareGrains) * grain));
    ring_ = backend_->allocate<Half>(static_cast<std::size_t>(pitch_) * band.channels());
    if (decimation > 1) {
        block_ = backend_->allocate<Half>(grain * band.channels());
    }
}

std::int64_t SampleStore::capacity() const {
    return (pitch_ - spareGrains * grainOf(source_->info().band)) * decimation_;
}

std::unique_ptr<CleanStream> SampleStore::open(std::int64_t first, std::int64_t end) const {
    const std::int64_t tiles = stepSamples_ / tileSamples;
    return std::make_unique<CleanStream>(*source_, settings_, *backend_, first * tiles,
                                         std::min(end * tiles, tilesOf(source_->info())),
                                         blockTiles_);
}

void SampleStore::fill(CleanStream& stream, std::int64_t step, const RunContext& context) {
    const auto place = static_cast<int>(step * stepLength_ % pitch_);
    if (decimation_ == 1) {
        stream.next({ring_.data(), pitch_, place});
        return;
    }
    const ChannelRows block{block_.data(), blockTiles_ * tileSamples};
    const std::array cutout{decimator_.open({0, 0, stepLength_, decimation_})};
    const std::int64_t samples =
        std::min(stepSamples_, source_->info().samples - step * stepSamples_);
    for (std::int64_t done = 0; done < samples; done += block.pitch) {
        if (done > 0) {
            throwIfStopped(context);
        }
        decimator_.add(cutout, block, done, stream.next(block) * tileSamples);
    }
    kernel_->keep(cutout.front(), {ring_.data(), pitch_}, place);
}

void SampleStore::cover(SampleRange range, const RunContext& context) {
    const std::int64_t steps = divideUp(source_->info().samples, stepSamples_);
    const std::int64_t room = (pitch_ - tileSamples) / stepLength_;
    std::int64_t first = std::max<std::int64_t>(range.first, 0) / stepSamples_;
    const std::int64_t end = std::min(divideUp(range.end, stepSamples_), steps);
    if (first >= end) {
        return;
    }
    if (first > end_ || end <= first_ || first_ == end_) {
        first_ = end_ = first;
        stream_.reset();
    }
    if (first < first_) {
        // Each new stream has to learn the channels' levels, so going back reads a little more.
        first = std::max({first - (end - first) / 4, end - room, std::int64_t{0}});
        if (end_ > first + room) {
            end_ = first + room;
            stream_.reset();
        }
    }
    const std::int64_t work =
        std::max<std::int64_t>(first_ - first, 0) + std::max<std::int64_t>(end - end_, 0);
    auto proceed = [&, done = 0.0]() mutable {
        throwIfStopped(context);
        if (context.onProgress && work > 1) {
            context.onProgress(done++ / static_cast<double>(work));
        }
    };
    if (first < first_) {
        const std::unique_ptr<CleanStream> earlier = open(first, first_);
        for (std::int64_t step = first; step < first_; ++step) {
            proceed();
            fill(*earlier, step, context);
        }
        first_ = first;
    }
    while (end_ < end) {
        proceed();
        // A stream that fails within a step is not used again.
        std::unique_ptr<CleanStream> stream = stream_ ? std::move(stream_) : open(end_, steps);
        first_ = std::max(first_, end_ + 1 - room);
        fill(*stream, end_, context);
        stream_ = std::move(stream);
        if (++end_ == end || record_.level.empty()) {
            record_ = stream_->record();
        }
    }
}

OpenCutout SampleStore::gather(CutoutRequest request) {
    request.first /= decimation_;
    request.samplesPerColumn /= decimation_;
    const std::array cutout{pictures_.open(request)};
    // Rows begin on a tile, so the first samples may be stale. No request that is covered takes
    // them.
    const std::int64_t start = first_ * stepLength_ / tileSamples * tileSamples;
    const std::int64_t end =
        std::min(end_ * stepLength_, divideUp<std::int64_t>(source_->info().samples, decimation_));
    if (first_ < end_) {
        pictures_.add(cutout, {ring_.data(), pitch_, static_cast<int>(start % pitch_)}, start,
                      static_cast<int>(end - start));
    }
    return cutout.front();
}

} // namespace cw::burst
