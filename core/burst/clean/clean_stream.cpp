#include "core/burst/clean/clean_stream.hpp"

#include "core/burst/clean/raw_ring.hpp"
#include "core/burst/clean/sieve.hpp"
#include "core/burst/kernels.hpp"

#include <numeric>

namespace cw::burst {
namespace {

/// For the levels, and again for the sieve.
constexpr int tilesAhead = 2 * segmentsAhead / tileSegments;
/// Levels need this many, even for a shorter stream.
constexpr int fewestTiles = 4;

struct Tiles {
    std::int64_t first = 0;
    std::int64_t end = 0;
};

Tiles tilesToRead(const SourceInfo& source, Tiles wanted) {
    const auto all = divideUp<std::int64_t>(source.samples, tileSamples);
    const std::int64_t end =
        std::max({wanted.end, wanted.first + 1, std::min(wanted.first + fewestTiles, all)});
    return {std::clamp<std::int64_t>(end - fewestTiles, 0, wanted.first), end};
}

int pitchOf(const SourceInfo& source) {
    return roundUp(source.layout.channels, channelGroup);
}

/// Widens a cell's gap to hold its samples from `first` to before `end`.
void widenGap(float& middle, float& reach, int first, int end) {
    // Its ends lie between samples.
    float low = static_cast<float>(first) - 0.5F;
    float high = static_cast<float>(end) - 0.5F;
    if (reach > 0) {
        low = std::min(low, middle - reach);
        high = std::max(high, middle + reach);
    }
    middle = (low + high) / 2;
    reach = (high - low) / 2;
}

} // namespace

Demand cleaningDemand(const SourceInfo& source, const CleanSettings& settings) {
    const auto tile = static_cast<double>(tileSamples * source.layout.bytes());
    const auto table = static_cast<double>(
        CellTable<Remedy>{nullptr, pitchOf(source)}.size(tileSegments) * sizeof(float));
    const double ahead =
        std::min<double>(tilesAhead, std::ceil(static_cast<double>(source.samples) / tileSamples));
    // A block is kept, read and staged. Both tables are on the host and on the back end.
    return {ahead * (tile + 2 * table) + Sieve::bytesFor(source, settings) + source.workBytes,
            3 * tile + 4 * table,
            tileSamples * (source.secondsPerSample + 4e-10 * pitchOf(source))};
}

class CleanStream::State {
public:
    State(const Source& source, const CleanSettings& settings, Backend& backend, Tiles wanted,
          int blockTiles);

    int next(const ChannelRows& rows);
    [[nodiscard]] CleanRecord record() const;

private:
    [[nodiscard]] int placeOf(int channel) const {
        return info_->layout.ascending ? info_->layout.channels - 1 - channel : channel;
    }
    template <class Visit>
    void visitPatches(std::int64_t segment, const Visit& visit) const;
    void measure(std::int64_t endTile);
    void decide(std::int64_t segment, const CellTable<Remedy>& remedies);
    void count(std::int64_t segment, const CellTable<Remedy>& remedies);

    const SourceInfo* info_;
    CleanSettings settings_;
    Tiles left_;
    Tiles read_;
    int blockTiles_;
    RawRing raw_;
    Sieve sieve_;
    std::unique_ptr<Cleaner> cleaner_;
    /// Made once the first tiles have been measured.
    std::unique_ptr<Levels> levels_;

    std::vector<float> measuredValues_;
    MeasuredRing measured_;
    std::vector<Reading> readings_;
    std::vector<float> remedies_;
    /// The next tile to be measured, and the next segment to be read against the levels.
    std::int64_t nextMeasured_;
    std::int64_t nextRead_;

    /// The spectra that were written and not lost, and for each place those not masked.
    double spectra_ = 0;
    std::vector<double> unmasked_;
};

CleanStream::State::State(const Source& source, const CleanSettings& settings, Backend& backend,
                          Tiles wanted, int blockTiles)
    : info_(&source.info()), settings_(settings), left_(wanted), read_(tilesToRead(*info_, wanted)),
      blockTiles_(static_cast<int>(std::min<std::int64_t>(blockTiles, read_.end - read_.first))),
      raw_(source, backend, read_.first, read_.end, blockTiles_ + tilesAhead, blockTiles_),
      sieve_(*info_, settings, read_.first * tileSegments, read_.end * tileSegments),
      cleaner_(backend.burstKernels().cleaner(
          {info_->layout, settings.makesUpForMasks ? sieve_.searched() : 0,
           settings.zeroDm && sieve_.searched() > 1, settings.clip, !settings.patches.empty()})),
      readings_(info_->layout.channels), nextMeasured_(read_.first),
      nextRead_(read_.first * tileSegments), unmasked_(info_->layout.channels) {
    const int pitch = pitchOf(*info_);
    const auto tiles = std::min<std::int64_t>(blockTiles_ + tilesAhead, read_.end - read_.first);
    measured_ = {{nullptr, pitch},
                 static_cast<int>(tiles) * tileSegments,
                 nextRead_,
                 read_.end * tileSegments};
    measuredValues_.resize(measured_.table.size(measured_.length));
    measured_.table.values = measuredValues_.data();
    remedies_.resize(
        CellTable<Remedy>{nullptr, pitch}.size(std::int64_t{blockTiles_} * tileSegments));
}

/// Calls `visit(place, first, end)` for the samples of each cell that a patch covers.
template <class Visit>
void CleanStream::State::visitPatches(std::int64_t segment, const Visit& visit) const {
    const auto within = [&](std::int64_t sample) {
        return static_cast<int>(
            std::clamp<std::int64_t>(sample - segment * segmentSamples, 0, segmentSamples));
    };
    for (const MaskedPatch& patch : settings_.patches) {
        const int first = within(patch.firstSample);
        const int end = within(patch.endSample);
        for (int channel = patch.firstChannel; first < end && channel < patch.endChannel;
             ++channel) {
            visit(placeOf(channel), first, end);
        }
    }
}

void CleanStream::State::measure(std::int64_t endTile) {
    raw_.require(endTile);
    while (nextMeasured_ < endTile) {
        const std::int64_t first = nextMeasured_ * tileSegments;
        const std::int64_t room = measured_.length - (first - measured_.first) % measured_.length;
        const RawSegments run =
            raw_.run(nextMeasured_, std::min(endTile, nextMeasured_ + room / tileSegments));
        cleaner_->measure(run, measured_.at(first));
        for (std::int64_t segment = first; segment < first + run.count; ++segment) {
            float* shares = measured_.at(segment).row(0, Measured::share);
            visitPatches(segment, [&](int place, int, int) { shares[place] = 0; });
        }
        nextMeasured_ += run.count / tileSegments;
    }
    if (!levels_) {
        levels_ =
            std::make_unique<Levels>(info_->layout.channels, measured_, settings_.baselineSamples);
    }
}

void CleanStream::State::decide(std::int64_t segment, const CellTable<Remedy>& remedies) {
    for (; nextRead_ <= std::min(segment + segmentsAhead, measured_.end - 1); ++nextRead_) {
        levels_->read(nextRead_, readings_);
        sieve_.add(nextRead_, readings_);
    }
    sieve_.decide(segment, remedies);
    if (!settings_.patches.empty()) {
        float* middles = remedies.row(0, Remedy::gapMiddle);
        float* reaches = remedies.row(0, Remedy::gapReach);
        std::fill_n(reaches, remedies.pitch, 0.0F);
        visitPatches(segment, [&](int place, int first, int end) {
            widenGap(middles[place], reaches[place], first, end);
        });
    }
    count(segment, remedies);
}

void CleanStream::State::count(std::int64_t segment, const CellTable<Remedy>& remedies) {
    const std::int64_t tile = segment / tileSegments;
    const std::uint8_t* lost =
        raw_.run(tile, tile + 1).lost + segment % tileSegments * segmentSamples;
    const auto present = static_cast<float>(std::count(lost, lost + segmentSamples, 0));
    const float* limits = remedies.row(0, Remedy::limit);
    const float* reaches = remedies.row(0, Remedy::gapReach);
    spectra_ += present;
    for (std::size_t place = 0; place < unmasked_.size(); ++place) {
        unmasked_[place] += limits[place] > 0 ? std::max(present - 2 * reaches[place], 0.0F) : 0;
    }
}

int CleanStream::State::next(const ChannelRows& rows) {
    const std::int64_t first = left_.first;
    const std::int64_t end = std::min(first + blockTiles_, left_.end);
    if (first >= end) {
        return 0;
    }
    measure(std::min(end + tilesAhead, read_.end));
    while (left_.first < end) {
        const RawSegments run = raw_.run(left_.first, end);
        const CellTable<Remedy> remedies{remedies_.data(), measured_.table.pitch};
        for (int i = 0; i < run.count; ++i) {
            decide(left_.first * tileSegments + i, remedies.from(i));
        }
        cleaner_->apply(run, remedies, rows, static_cast<int>(left_.first - first) * tileSamples);
        left_.first += run.count / tileSegments;
    }
    return static_cast<int>(end - first);
}

CleanRecord CleanStream::State::record() const {
    const int channels = info_->layout.channels;
    CleanRecord record{std::vector<float>(channels), std::vector<float>(channels),
                       std::vector<float>(channels)};
    if (!levels_ || spectra_ == 0) {
        return record;
    }
    for (int channel = 0; channel < channels; ++channel) {
        record.level[channel] = static_cast<float>(levels_->level(placeOf(channel)));
        record.noise[channel] = levels_->noise(placeOf(channel));
        record.masked[channel] = static_cast<float>(1 - unmasked_[placeOf(channel)] / spectra_);
    }
    const double filled =
        std::reduce(unmasked_.begin(), unmasked_.end()) - static_cast<double>(cleaner_->kept());
    record.clipped = std::max(filled, 0.0) / (spectra_ * channels);
    return record;
}

CleanStream::CleanStream(const Source& source, const CleanSettings& settings, Backend& backend,
                         std::int64_t firstTile, std::int64_t endTile, int blockTiles)
    : state_(std::make_unique<State>(source, settings, backend, Tiles{firstTile, endTile},
                                     blockTiles)) {}

CleanStream::~CleanStream() = default;

int CleanStream::next(const ChannelRows& rows) {
    return state_->next(rows);
}

CleanRecord CleanStream::record() const {
    return state_->record();
}

} // namespace cw::burst
