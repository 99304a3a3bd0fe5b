#include "core/burst/view/overview.hpp"

#include "core/base/nearest_index.hpp"
#include "core/burst/detection/cutout.hpp"
#include "core/burst/view/portrait.hpp"
#include "core/burst/view/spectrogram.hpp"
#include "core/io/packing.hpp"

#include <algorithm>
#include <bit>

namespace cw::burst {
namespace {

constexpr int mostColumns = 1024;
constexpr int mostRows = 128;
/// The columns of the spectrogram in one of the plane, whose lone cells must be seen.
constexpr int planeJoin = 2;
constexpr int planeRows = 128;
/// A column is looked at in bins of at most this many samples, so that short peaks are not lost.
constexpr int longestBin = 128;
/// A bin stands out if noise reaches it about once in a picture of an hour.
constexpr float outstanding = 5.5;
/// Hits are marked during a search if they are unlikely to be noise.
constexpr double leastMarked = 8;
constexpr int markerGap = 4; // columns of the plane

struct Cell {
    float sum = 0;
    float count = 0;
    float peak = 0;

    [[nodiscard]] float value() const {
        const float mean = inNoiseUnits(sum, count);
        return peak > outstanding ? std::max(peak, mean) : mean;
    }
};

int samplesPerColumnFor(std::int64_t samples) {
    return static_cast<int>(std::bit_ceil(static_cast<std::uint64_t>(
        std::clamp<std::int64_t>(divideUp<std::int64_t>(samples, mostColumns), 1, 1 << 29))));
}

template <class T>
void scrollRows(std::vector<T>& cells, std::size_t columns, std::int64_t shift) {
    for (std::size_t first = 0; first < cells.size(); first += columns) {
        const std::span row = std::span(cells).subspan(first, columns);
        std::fill(std::shift_left(row.begin(), row.end(), shift), row.end(), T{});
    }
}

} // namespace

class Overview::State {
public:
    State(SourceInfo source, double lowestDm, double highestDm, Backend& backend)
        : source_(std::move(source)), gatherer_(source_.band, backend),
          subbands_(source_.band, mostRows, mostRows),
          perColumn_(samplesPerColumnFor(source_.samples)),
          columns_(
              std::max(static_cast<int>(divideUp<std::int64_t>(source_.samples, perColumn_)), 1)),
          cells_(subbands_.frequencies.count * columns_),
          planeTimes_(
              columnTimes(source_, 0, planeJoin * perColumn_, divideUp(columns_, planeJoin))),
          dms_(highestDm > lowestDm
                   ? Axis{lowestDm, (highestDm - lowestDm) / (planeRows - 1), planeRows}
                   : Axis{lowestDm, 1, 1}),
          plane_(planeTimes_.count * dms_.count), strongest_(planeTimes_.count) {}

    void add(const ChannelRows& block, int tiles) {
        const int bin = std::min(perColumn_, longestBin);
        const auto samples =
            static_cast<int>(std::min(std::int64_t{tiles} * tileSamples, source_.samples - done_));
        if (samples <= 0) {
            return;
        }
        const int bins = divideUp(samples, bin);
        const std::array open{gatherer_.open({0, 0, bins, bin, subbands_.channelsPerPart})};
        gatherer_.add(open, block, 0, samples);
        const Cutout cutout = gatherer_.fetch(open.front());
        const int shift = std::countr_zero(static_cast<unsigned>(perColumn_));
        const std::size_t rows = subbands_.frequencies.count;
        for (std::size_t row = 0; row < rows; ++row) {
            Cell* cells = &cells_[(rows - 1 - row) * columns_];
            for (std::ptrdiff_t part = subbands_.edges[row]; part < subbands_.edges[row + 1];
                 ++part) {
                for (std::ptrdiff_t i = 0; i < bins; ++i) {
                    Cell& cell = cells[(done_ + i * bin) >> shift];
                    const float sum = cutout.sums[part * bins + i];
                    const float count = cutout.counts[part * bins + i];
                    cell.sum += sum;
                    cell.count += count;
                    if (sum * std::abs(sum) > outstanding * outstanding * count) {
                        cell.peak = std::max(cell.peak, inNoiseUnits(sum, count));
                    }
                }
            }
        }
        done_ += samples;
    }

    void moveTo(std::int64_t sample) {
        if (const std::int64_t beyond = sample - scrolled_ - source_.samples; beyond >= 0) {
            const std::int64_t step = std::max(tileSamples, planeJoin * perColumn_);
            const std::int64_t shift = roundUp(beyond + tileSamples, step);
            scrollRows(cells_, columns_, shift / perColumn_);
            scrollRows(plane_, planeTimes_.count, shift / perColumn_ / planeJoin);
            scrollRows(strongest_, planeTimes_.count, shift / perColumn_ / planeJoin);
            scrolled_ += shift;
            source_.skipped += shift;
            planeTimes_ = columnTimes(source_, 0, planeJoin * perColumn_,
                                      static_cast<int>(planeTimes_.count));
        }
        done_ = sample - scrolled_;
    }

    void add(const Hit& hit) {
        const double sample = hit.sample - static_cast<double>(scrolled_);
        if (scrolled_ > 0 && sample < 0) {
            return;
        }
        const double time = source_.startTime() + sample * source_.band.sampleTime;
        const double half = hit.width * source_.band.sampleTime / 2;
        Complex* row = &plane_[nearestIndex(dms_, hit.dm) * planeTimes_.count];
        const int last = nearestIndex(planeTimes_, time + half);
        for (int column = nearestIndex(planeTimes_, time - half); column <= last; ++column) {
            row[column] = std::max(row[column].real(), hit.snr);
        }
        if (Candidate& best = strongest_[nearestIndex(planeTimes_, time)]; hit.snr > best.snr) {
            best = {hit.snr, hit.dm, time, 2 * half};
        }
    }

    [[nodiscard]] std::string pack() const { return packed(cells_, plane_, strongest_); }

    void addPacked(std::string_view bytes) {
        std::vector<Cell> cells;
        std::vector<Complex> plane;
        std::vector<Candidate> strongest;
        unpackInto(bytes, cells, plane, strongest);
        std::ranges::transform(cells_, cells, cells_.begin(), [](const Cell& a, const Cell& b) {
            return Cell{a.sum + b.sum, a.count + b.count, std::max(a.peak, b.peak)};
        });
        std::ranges::transform(plane_, plane, plane_.begin(),
                               [](Complex a, Complex b) { return std::max(a.real(), b.real()); });
        std::ranges::transform(
            strongest_, strongest, strongest_.begin(),
            [](const Candidate& a, const Candidate& b) { return b.snr > a.snr ? b : a; });
    }

    [[nodiscard]] std::shared_ptr<const Raster> spectrogram(const Sightings& sightings) const {
        std::vector<Complex> values(cells_.size());
        std::ranges::transform(cells_, values.begin(), &Cell::value);
        return std::make_shared<HostRaster>(
            spectrogramInfo(std::string(scrolled_ > 0 ? latestTitle : overviewTitle), source_.band,
                            columnTimes(source_, 0, perColumn_, columns_), subbands_, 0, sightings),
            std::move(values));
    }

    [[nodiscard]] std::shared_ptr<const Raster> plane(const Sightings& sightings) const {
        return std::make_shared<HostRaster>(
            planeInfo("Hits of the search", planeTimes_, dms_, sightings), plane_);
    }

    /// The hits that no stronger one is near in time.
    [[nodiscard]] Sightings sightings() const {
        Sightings seen;
        const auto begin = strongest_.begin();
        const std::ptrdiff_t count = std::ssize(strongest_);
        for (std::ptrdiff_t i = 0; i < count; ++i) {
            if (begin[i].snr >= leastMarked &&
                std::ranges::max_element(begin + std::max<std::ptrdiff_t>(i - markerGap, 0),
                                         begin + std::min(i + markerGap + 1, count), {},
                                         &Candidate::snr) == begin + i) {
                seen.found.push_back(begin[i]);
            }
        }
        return seen;
    }

private:
    SourceInfo source_;
    /// The samples that have left the pictures, and those that are in them.
    std::int64_t scrolled_ = 0;
    std::int64_t done_ = 0;
    Gatherer gatherer_;
    Subbands subbands_;
    int perColumn_;
    int columns_;
    /// As a raster's.
    std::vector<Cell> cells_;
    Axis planeTimes_;
    Axis dms_;
    std::vector<Complex> plane_;
    /// In each column of the plane.
    std::vector<Candidate> strongest_;
};

Overview::Overview(const SourceInfo& source, double lowestDm, double highestDm, Backend& backend)
    : state_(std::make_unique<State>(source, lowestDm, highestDm, backend)) {}

Overview::~Overview() = default;

void Overview::add(const ChannelRows& block, int tiles) {
    state_->add(block, tiles);
}

void Overview::moveTo(std::int64_t sample) {
    state_->moveTo(sample);
}

void Overview::add(std::span<const Hit> hits) {
    for (const Hit& hit : hits) {
        state_->add(hit);
    }
}

std::string Overview::pack() const {
    return state_->pack();
}

void Overview::addPacked(std::string_view bytes) {
    state_->addPacked(bytes);
}

std::shared_ptr<const Raster> Overview::spectrogram(const Sightings& sightings) const {
    return state_->spectrogram(sightings);
}

std::shared_ptr<const Raster> Overview::frame() const {
    return state_->spectrogram(state_->sightings());
}

std::shared_ptr<const Raster> Overview::plane(const Sightings& sightings) const {
    return state_->plane(sightings);
}

std::vector<std::shared_ptr<const Raster>> finishedRasters(const Overview& overview,
                                                           const Scope& scope,
                                                           const Sightings& sightings,
                                                           const RunContext& context) {
    std::vector rasters{overview.spectrogram(sightings), overview.plane(sightings)};
    if (!sightings.found.empty()) {
        const Candidate& strongest =
            *std::ranges::max_element(sightings.found, {}, &Candidate::snr);
        rasters.insert(rasters.begin(), closeUp(scope, strongest, sightings, context));
    }
    return rasters;
}

} // namespace cw::burst
