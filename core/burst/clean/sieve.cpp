#include "core/burst/clean/sieve.hpp"

#include <tbb/parallel_for.h>

#include <numeric>

namespace cw::burst {
namespace {

/// A cell is masked from this excess.
constexpr float maskThreshold = 6;
/// No limit, but squares stay finite.
constexpr float largestLimit = 1e15;
constexpr int mostStrips = 64;
constexpr int narrowestStrip = 8;

std::vector<int> searchedChannels(const SourceInfo& source, const CleanSettings& settings) {
    std::vector<int> channels(source.band.channels());
    std::iota(channels.begin(), channels.end(), 0);
    for (const std::vector<int>* masked : {&settings.masked, &source.deadChannels}) {
        for (const int channel : *masked) {
            channels[channel] = -1;
        }
    }
    std::erase(channels, -1);
    return channels;
}

/// Appends the other channels to the searched ones, and returns the places of all in a spectrum.
std::vector<int> placeAll(const SourceInfo& source, std::vector<int>& channels) {
    const std::vector<int> searched = channels;
    const int count = source.band.channels();
    for (int channel = 0; channel < count; ++channel) {
        if (!std::ranges::binary_search(searched, channel)) {
            channels.push_back(channel);
        }
    }
    std::vector<int> places = channels;
    for (int& place : places) {
        place = source.layout.placeOf(place);
    }
    return places;
}

/// In segments.
std::vector<double> delaysOf(const Band& band, std::span<const int> channels, double dm) {
    std::vector<double> delays;
    for (const int channel : channels) {
        delays.push_back(band.delay(dm, channel) / segmentSamples);
    }
    return delays;
}

/// Enough cells to be worth sharing among threads, and few enough to stay in their caches.
int batchFor(std::size_t channels) {
    return std::clamp((1 << 17) / static_cast<int>(channels + 1), 16, 128);
}

/// How much further than usual a cell may stand out. Noise earns next to nothing, and a bright
/// burst enough for its scintillation.
float allowanceFor(float activity) {
    return activity * std::min(activity, 10.0F);
}

} // namespace

Sieve::Sieve(const SourceInfo& source, const CleanSettings& settings, const MeasuredRing& cells)
    : channels_(searchedChannels(source, settings)), searched_(static_cast<int>(channels_.size())),
      places_(placeAll(source, channels_)),
      stripChannels_(std::max(narrowestStrip, divideUp(searched_, mostStrips))),
      batch_(
          static_cast<int>(std::min<std::int64_t>(batchFor(searched_), cells.end - cells.first))),
      first_(cells.first), end_(cells.end), ahead_(cells.ahead), added_(first_),
      clips_(settings.clip && searched_ >= fewestChannels),
      masks_(settings.findBadChannels && searched_ >= fewestChannels), zeroDm_(settings.zeroDm),
      threshold_(settings.threshold),
      scouts_(std::span(places_).first(searched_), cells, settings.baselineSamples, masks_),
      levels_(places_, cells, settings.baselineSamples),
      trails_(delaysOf(source.band, std::span(channels_).first(searched_), settings.highestDm),
              cells, batch_),
      cases_(static_cast<int>(std::min<std::int64_t>(segmentsAhead + batch_, end_ - first_)),
             searched_),
      strips_(segmentsAhead + batch_, strips()), overall_(segmentsAhead + batch_ + 1, 1),
      habits_(searched_), marks_(searched_), sharing_(strips()) {}

double Sieve::bytesFor(const SourceInfo& source, const CleanSettings& settings) {
    const std::vector<int> channels = searchedChannels(source, settings);
    const int batch = batchFor(channels.size());
    return static_cast<double>(channels.size() * (segmentsAhead + batch) * sizeof(Case)) +
           Trails::bytesFor(delaysOf(source.band, channels, settings.highestDm), batch);
}

void Sieve::tellLevels(std::span<float> levels, std::span<float> noises) const {
    for (int rank = 0; rank < std::ssize(channels_); ++rank) {
        levels[channels_[rank]] = static_cast<float>(levels_.level(rank));
        noises[channels_[rank]] = levels_.noise(rank);
    }
}

/// Calls `work(first, end)` for runs of whole strips, which together are the first `channels`.
template <class Work>
void Sieve::shareStrips(int channels, const Work& work) const {
    using Range = tbb::blocked_range<int>;
    // Threads with fewer channels would share most of their cache lines.
    const int grain = divideUp(64, stripChannels_);
    tbb::parallel_for(
        Range(0, divideUp(channels, stripChannels_), grain),
        [&](const Range& range) {
            work(range.begin() * stripChannels_, std::min(range.end() * stripChannels_, channels));
        },
        tbb::static_partitioner());
}

void Sieve::addStrips(std::int64_t segment, int first, std::span<const Reading> readings) {
    const Common common = overall_[segment]->common;
    Case* cases = cases_[segment];
    Trails::Cell* trails = trails_.cells(segment);
    Conduct* conduct = trails_.conduct(segment);
    Strip* strips = strips_[segment];
    // An impulse in the whole band excuses nothing. The long tail of little averaged noise is none.
    const Activity impulse{2 * std::max(common.activity.peak - 1, 0.0F), 2 * common.activity.any};
    const int end = std::min(first + static_cast<int>(readings.size()), searched_);
    for (int top = first; top < end; top += stripChannels_) {
        Strip strip;
        for (int rank = top; rank < std::min(top + stripChannels_, end); ++rank) {
            const Reading& reading = readings[rank - first];
            const float rise = common.ownRise(reading);
            const auto base = static_cast<float>(reading.level);
            const Activity own = common.activityOf(reading);
            const Activity activity{own.peak - impulse.peak, own.any - impulse.any};
            Habits& habits = habits_[rank];
            habits.learn(rise, reading.swell, common.step);
            const bool wanders = habits.wander > common.worst.wander;
            const bool isBad = reading.gain == 0 || habits.swell > common.worst.swell;
            if (reading.exists && !wanders && std::abs(rise) < maskThreshold) {
                strip.meanSum += reading.mean;
                ++strip.steady;
            }
            strip.flutter += reading.flutter;
            marks_[rank] = marks_[rank] << 1U | (activity.isMarked() ? 1U : 0U);
            cases[rank] = {base,
                           static_cast<float>(reading.level - base) * reading.gain,
                           reading.gain,
                           reading.peak,
                           reading.mean,
                           rise,
                           roughnessOf(reading)};
            trails[rank] = {activity, reading.when};
            conduct[rank] = {marks_[rank], wanders, isBad};
        }
        strips[top / stripChannels_] = strip;
    }
}

void Sieve::joinStrips(std::int64_t segment) {
    const std::span strips(strips_[segment], sharing_.size());
    Overall& overall = *overall_[segment];
    const float flutter =
        bandMedian(strips.size(), [&](std::size_t i) { return std::optional(strips[i].flutter); });
    float meanSum = 0;
    int steady = 0;
    for (std::size_t i = 0; i < strips.size(); ++i) {
        meanSum += strips[i].meanSum;
        steady += strips[i].steady;
        const float own = beyond(strips[i].flutter, flutter);
        const float square =
            std::clamp(own * own / static_cast<float>(stripChannels_), 1e-9F, 16.0F);
        sharing_[i] += overall.common.step * (square - sharing_[i]);
    }
    overall.steadyMean = meanSum / static_cast<float>(std::max(steady, 1));
    const float usual =
        bandMedian(strips.size(), [&](std::size_t i) { return std::optional(sharing_[i]); });
    // On noise, one segment's square has a variance of 2.
    const float worst = std::max(usual, 1.0F) * (1 + 7 * std::sqrt(2 * overall.common.step));
    for (std::size_t i = 0; i < strips.size(); ++i) {
        strips[i].isShared = masks_ && sharing_[i] > worst;
    }
}

void Sieve::add(std::int64_t end) {
    for (std::int64_t segment = added_; segment < end; ++segment) {
        overall_[segment]->common = scouts_.read(segment);
    }
    shareStrips(static_cast<int>(places_.size()), [&](int first, int endRank) {
        std::vector<Reading> readings(endRank - first);
        for (std::int64_t segment = added_; segment < end; ++segment) {
            levels_.read(segment, overall_[segment]->common.jolted, first, readings);
            addStrips(segment, first, readings);
        }
    });
    for (; added_ < end; ++added_) {
        joinStrips(added_);
    }
}

/// Whether a channel is far noisier than its surroundings.
inline bool Sieve::isLine(int rank, const Case* cases) const {
    constexpr int distance = 4;
    return rank >= distance && rank + distance < searched_ &&
           std::min(cases[rank - distance].gain, cases[rank + distance].gain) >
               3 * cases[rank].gain;
}

/// For a cell that stands out further than the whole band has earned, which is `usual`.
float Sieve::limitOf(int rank, std::int64_t segment, const Activity& own,
                     const Activity& usual) const {
    const Course course = trails_.courseOf(rank, segment);
    if (course == Course::sweeping) {
        return largestLimit;
    }
    const auto allowance = [&](Measure measure) {
        return course == Course::upright && zeroDm_
                   ? 0
                   : allowanceFor(trails_.support(measure, rank, segment));
    };
    if (own.any > usual.any && own.any > maskThreshold + allowance(&Activity::any)) {
        return 0;
    }
    return own.peak < usual.peak ? usual.peak
                                 : std::max(usual.peak, threshold_ + allowance(&Activity::peak));
}

void Sieve::decideStrips(std::int64_t segment, int first, int end,
                         const CellTable<Remedy>& remedies) const {
    Activity usual{clips_ ? 0 : largestLimit, masks_ ? 0 : largestLimit};
    for (auto near = std::max(first_, segment - 1); near < std::min(end_, segment + 2); ++near) {
        const Overall& band = *overall_[near];
        // A drift of the whole band moves the samples too.
        const float peak = std::max(band.common.activity.peak, std::abs(band.steadyMean));
        usual = {std::max(usual.peak, threshold_ + allowanceFor(peak)),
                 std::max(usual.any, maskThreshold + allowanceFor(band.common.activity.any))};
    }
    const float steadyMean = overall_[segment]->steadyMean;
    const Case* cases = cases_[segment];
    const Conduct* conduct = trails_.conductAround(segment);
    const Strip* strips = strips_[std::min(segment + ahead_, end_ - 1)];
    for (int top = first; top < end; top += stripChannels_) {
        const bool isShared = strips[top / stripChannels_].isShared;
        for (int rank = top; rank < std::min(top + stripChannels_, end); ++rank) {
            const Case& cell = cases[rank];
            // A channel that wanders is levelled cell by cell, and so still serves narrow bursts.
            const bool wanders = conduct[rank].wanders;
            const float shift = wanders && cell.mean != 0 ? cell.mean - steadyMean : 0;
            const float rise = wanders ? 0 : cell.rise;
            const Activity own{cell.peak - shift, std::max(rise, cell.roughness)};
            float limit = usual.peak;
            if (isShared || conduct[rank].isBad ||
                (masks_ && (rise < -maskThreshold || isLine(rank, cases)))) {
                limit = 0;
            } else if (own.any > usual.any || own.peak >= usual.peak) [[unlikely]] {
                limit = limitOf(rank, segment, own, usual);
            }
            const int place = places_[rank];
            remedies.row(0, Remedy::base)[place] = cell.base;
            remedies.row(0, Remedy::gain)[place] = cell.gain;
            remedies.row(0, Remedy::offset)[place] = cell.offset + shift;
            remedies.row(0, Remedy::limit)[place] = limit;
        }
    }
}

void Sieve::watch(std::int64_t first, int count) {
    for (int done = 0; done < count; done += batch_) {
        add(std::min(first + std::min(done + batch_, count) + ahead_, end_));
    }
}

void Sieve::decide(std::int64_t first, int count, const CellTable<Remedy>& remedies) {
    for (int done = 0; done < count; done += batch_) {
        const int end = std::min(done + batch_, count);
        add(std::min(first + end + ahead_, end_));
        shareStrips(searched_, [&](int firstRank, int endRank) {
            for (int i = done; i < end; ++i) {
                decideStrips(first + i, firstRank, endRank, remedies.from(i));
            }
        });
    }
}

} // namespace cw::burst
