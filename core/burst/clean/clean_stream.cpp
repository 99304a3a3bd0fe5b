#include "core/burst/clean/clean_stream.hpp"

#include "core/base/stop.hpp"
#include "core/burst/clean/raw_ring.hpp"
#include "core/burst/clean/relay.hpp"
#include "core/burst/kernels.hpp"
#include "core/cpu/threads.hpp"

#include <tbb/parallel_for.h>

#include <numeric>
#include <utility>

namespace cw::burst {
namespace {

/// For the levels, and again for the sieve.
static_assert(tilesAhead * tileSegments == 2 * segmentsAhead);
/// Levels need this many, even for a shorter stream.
constexpr int fewestTiles = 4;

struct Tiles {
    std::int64_t first = 0;
    std::int64_t end = 0;
};

Tiles tilesToRead(const SourceInfo& source, Tiles wanted) {
    const std::int64_t all = tilesOf(source);
    const std::int64_t end =
        std::max({wanted.end, wanted.first + 1, std::min(wanted.first + fewestTiles, all)});
    return {std::clamp<std::int64_t>(end - fewestTiles, 0, wanted.first), end};
}

int pitchOf(const SourceInfo& source) {
    return roundUp(source.layout.channels, channelGroup);
}

MeasuredRing ringFor(const SourceInfo& source, Tiles read, int blockTiles, int ahead,
                     std::vector<float>& values) {
    const auto tiles =
        static_cast<int>(std::min<std::int64_t>(blockTiles + ahead, read.end - read.first));
    MeasuredRing ring{{nullptr, pitchOf(source)},
                      tiles * tileSegments,
                      read.first * tileSegments,
                      read.end * tileSegments,
                      ahead * tileSegments / 2};
    values.resize(ring.table.size(ring.length));
    ring.table.values = values.data();
    return ring;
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

std::int64_t tilesOf(const SourceInfo& source) {
    return divideUp<std::int64_t>(source.samples, tileSamples);
}

std::size_t tilesPerRead(const SourceInfo& source) {
    return divideUp(largestFileBlock, tileSamples * source.layout.bytes());
}

void CleanRecord::append(const CleanRecord& later) {
    if (spectra == 0) {
        *this = later;
    } else if (later.spectra > 0) {
        spectra += later.spectra;
        const double share = later.spectra / spectra;
        std::ranges::transform(masked, later.masked, masked.begin(), [&](double own, double other) {
            return static_cast<float>(std::lerp(own, other, share));
        });
        clipped = std::lerp(clipped, later.clipped, share);
        level = later.level;
        noise = later.noise;
    }
}

Demand cleaningDemand(const SourceInfo& source, const CleanSettings& settings) {
    const auto tile = static_cast<double>(tileSamples * source.layout.bytes());
    const auto table = static_cast<double>(
        CellTable<Remedy>{nullptr, pitchOf(source)}.size(tileSegments) * sizeof(float));
    const double ahead = std::min<double>(tilesAhead, static_cast<double>(tilesOf(source)));
    // A block is kept, read and staged. Both tables are on the host and on the back end.
    return {ahead * (tile + 2 * table) + Relay::bytesFor(source, settings) + source.workBytes,
            3 * tile + 4 * table,
            tileSamples * (source.secondsPerSample + 4e-10 * pitchOf(source))};
}

class CleanStream::State {
public:
    State(const Source& source, const CleanSettings& settings, Backend& backend, Tiles wanted,
          int blockTiles, std::optional<int> lead);

    void measureNext(std::int64_t endTile);
    void decideNext();
    int next(const ChannelRows& rows);
    void skipTo(std::int64_t tile, const std::stop_token& stop);
    [[nodiscard]] CleanRecord record() const;

private:
    [[nodiscard]] CellTable<Remedy> remedies() { return {remedies_.data(), measured_.table.pitch}; }
    template <class Visit>
    void visitPatches(std::int64_t segment, const Visit& visit) const;
    void measure(std::int64_t endTile);
    void placeGaps(std::int64_t segment, const CellTable<Remedy>& remedies) const;
    void count(const RawSegments& run, const CellTable<Remedy>& remedies);

    const SourceInfo* info_;
    CleanSettings settings_;
    Tiles left_;
    Tiles read_;
    int blockTiles_;
    int ahead_;
    bool readsOn_;
    RawRing raw_;
    std::vector<float> measuredValues_;
    MeasuredRing measured_;
    Relay relay_;
    std::unique_ptr<Cleaner> cleaner_;
    tbb::task_arena arena_;

    std::vector<float> remedies_;
    /// The next tile to be measured.
    std::int64_t nextMeasured_;
    /// Where the next block ends, once it has been measured.
    std::optional<std::int64_t> blockEnd_;
    bool isDecided_ = false;

    /// The spectra that were written and not lost, and for each place those not masked.
    double spectra_ = 0;
    std::vector<double> unmasked_;
};

CleanStream::State::State(const Source& source, const CleanSettings& settings, Backend& backend,
                          Tiles wanted, int blockTiles, std::optional<int> lead)
    : info_(&source.info()), settings_(settings), left_(wanted), read_(tilesToRead(*info_, wanted)),
      blockTiles_(static_cast<int>(std::min<std::int64_t>(blockTiles, read_.end - read_.first))),
      ahead_(lead.value_or(tilesAhead)), readsOn_(!lead),
      raw_(source, backend, read_.first, read_.end, blockTiles_ + ahead_, blockTiles_),
      measured_(ringFor(*info_, read_, blockTiles_, ahead_, measuredValues_)),
      relay_(*info_, settings_, measured_, !lead),
      cleaner_(backend.burstKernels().cleaner(
          {info_->layout, settings.makesUpForMasks ? relay_.present().searched() : 0,
           settings.zeroDm && relay_.present().searched() > 1, settings.clip,
           !settings.patches.empty()})),
      arena_(cpu::threadsUpTo(backend.cores())),
      remedies_(CellTable<Remedy>{nullptr, pitchOf(*info_)}.size(std::int64_t{blockTiles_} *
                                                                 tileSegments)),
      nextMeasured_(read_.first), unmasked_(info_->layout.channels) {}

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
            visit(info_->layout.placeOf(channel), first, end);
        }
    }
}

void CleanStream::State::measure(std::int64_t endTile) {
    raw_.require(endTile);
    if (readsOn_) {
        raw_.readOn(endTile);
    }
    while (nextMeasured_ < endTile) {
        const std::int64_t first = nextMeasured_ * tileSegments;
        const std::int64_t room = measured_.length - first % measured_.length;
        const RawSegments run =
            raw_.run(nextMeasured_, std::min(endTile, nextMeasured_ + room / tileSegments));
        cleaner_->measure(run, measured_.at(first));
        for (std::int64_t segment = first; segment < first + run.count; ++segment) {
            float* shares = measured_.at(segment).row(0, Measured::share);
            visitPatches(segment, [&](int place, int, int) { shares[place] = 0; });
        }
        nextMeasured_ += run.count / tileSegments;
    }
}

void CleanStream::State::placeGaps(std::int64_t segment, const CellTable<Remedy>& remedies) const {
    float* middles = remedies.row(0, Remedy::gapMiddle);
    float* reaches = remedies.row(0, Remedy::gapReach);
    std::fill_n(reaches, remedies.pitch, 0.0F);
    visitPatches(segment, [&](int place, int first, int end) {
        widenGap(middles[place], reaches[place], first, end);
    });
}

void CleanStream::State::count(const RawSegments& run, const CellTable<Remedy>& remedies) {
    std::vector<float> present;
    for (const std::uint8_t* lost = run.lost; std::ssize(present) < run.count;
         lost += segmentSamples) {
        present.push_back(static_cast<float>(std::count(lost, lost + segmentSamples, 0)));
        spectra_ += present.back();
    }
    using Places = tbb::blocked_range<std::size_t>;
    tbb::parallel_for(Places(0, unmasked_.size(), 256), [&](const Places& places) {
        for (int i = 0; i < run.count; ++i) {
            const float* limits = remedies.row(i, Remedy::limit);
            const float* reaches = remedies.row(i, Remedy::gapReach);
            for (std::size_t place = places.begin(); place < places.end(); ++place) {
                unmasked_[place] +=
                    limits[place] > 0 ? std::max(present[i] - 2 * reaches[place], 0.0F) : 0;
            }
        }
    });
}

void CleanStream::State::measureNext(std::int64_t endTile) {
    if (!blockEnd_ && left_.first < std::min(left_.end, endTile)) {
        blockEnd_ = std::min({left_.first + blockTiles_, left_.end, endTile});
        measure(std::min(*blockEnd_ + ahead_, read_.end));
    }
}

void CleanStream::State::decideNext() {
    const std::int64_t end = blockEnd_.value_or(left_.first);
    if (end == left_.first || std::exchange(isDecided_, true)) {
        return;
    }
    const CellTable<Remedy> table = remedies();
    arena_.execute([&] { relay_.decide(left_.first, end, &table); });
    for (int i = 0; !settings_.patches.empty() && i < (end - left_.first) * tileSegments; ++i) {
        placeGaps(left_.first * tileSegments + i, table.from(i));
    }
}

int CleanStream::State::next(const ChannelRows& rows) {
    measureNext(INT64_MAX);
    decideNext();
    const std::int64_t first = left_.first;
    const std::int64_t end = std::exchange(blockEnd_, std::nullopt).value_or(first);
    isDecided_ = false;
    while (left_.first < end) {
        const RawSegments run = raw_.run(left_.first, end);
        const auto done = static_cast<int>(left_.first - first);
        const CellTable<Remedy> table = remedies().from(std::int64_t{done} * tileSegments);
        cleaner_->apply(run, table, rows, done * tileSamples);
        arena_.execute([&] { count(run, table); });
        left_.first += run.count / tileSegments;
    }
    return static_cast<int>(end - first);
}

void CleanStream::State::skipTo(std::int64_t tile, const std::stop_token& stop) {
    for (measureNext(tile); blockEnd_; measureNext(tile)) {
        throwIfStopped(stop);
        const std::int64_t end = *blockEnd_;
        arena_.execute([&] { relay_.decide(left_.first, end, nullptr); });
        left_.first = end;
        blockEnd_.reset();
    }
}

CleanRecord CleanStream::State::record() const {
    const int channels = info_->layout.channels;
    CleanRecord record{std::vector<float>(channels), std::vector<float>(channels),
                       std::vector<float>(channels)};
    if (spectra_ == 0) {
        return record;
    }
    for (int channel = 0; channel < channels; ++channel) {
        record.masked[channel] =
            static_cast<float>(1 - unmasked_[info_->layout.placeOf(channel)] / spectra_);
    }
    relay_.present().tellLevels(record.level, record.noise);
    const double filled =
        std::reduce(unmasked_.begin(), unmasked_.end()) - static_cast<double>(cleaner_->kept());
    record.clipped = std::max(filled, 0.0) / (spectra_ * channels);
    record.spectra = spectra_;
    return record;
}

CleanStream::CleanStream(const Source& source, const CleanSettings& settings, Backend& backend,
                         std::int64_t firstTile, std::int64_t endTile, int blockTiles,
                         std::optional<int> lead)
    : state_(std::make_unique<State>(source, settings, backend, Tiles{firstTile, endTile},
                                     blockTiles, lead)) {}

CleanStream::~CleanStream() = default;

int CleanStream::next(const ChannelRows& rows) {
    return state_->next(rows);
}

void CleanStream::measureNext(std::int64_t endTile) {
    state_->measureNext(endTile);
}

void CleanStream::decideNext() {
    state_->decideNext();
}

void CleanStream::skipTo(std::int64_t tile, const std::stop_token& stop) {
    state_->skipTo(tile, stop);
}

CleanRecord CleanStream::record() const {
    return state_->record();
}

} // namespace cw::burst
