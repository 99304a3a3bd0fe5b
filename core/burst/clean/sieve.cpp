#include "core/burst/clean/sieve.hpp"

#include <numeric>

namespace cw::burst {
namespace {

/// The channels that stand for the whole band, and for one side of a channel.
constexpr int bandProbes = 31;
constexpr int sideProbes = 7;
constexpr int shortestReach = 3;
constexpr int longestHistory = 1024;
constexpr int caseSegments = segmentsAhead + 1;
constexpr int habitSegments = 2 * segmentsAhead;
constexpr int slices = segmentSamples / sliceSamples;
/// A cell is masked from this excess.
constexpr float maskThreshold = 6;
/// No limit, but squares stay finite.
constexpr float largestLimit = 1e15;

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

/// The channels on one side that a burst has to fill. Transmitters stay on for longer than most
/// bursts last, so more is asked of what lasts.
int reachOf(std::size_t channels, bool lasts) {
    return std::max(shortestReach, static_cast<int>(channels / (lasts ? 3 : 8)));
}

int historyOf(const Band& band, const std::vector<int>& channels, double highestDm) {
    const std::size_t reach = reachOf(channels.size(), true);
    double longest = 0;
    for (std::size_t rank = reach; rank < channels.size(); ++rank) {
        longest = std::max(longest, band.delay(highestDm, channels[rank]) -
                                        band.delay(highestDm, channels[rank - reach]));
    }
    return static_cast<int>(
               std::clamp<double>(longest / segmentSamples + 3, segmentsAhead, longestHistory)) +
           caseSegments;
}

/// How much further than usual a cell may stand out. Noise earns next to nothing, and a bright
/// burst enough for its scintillation.
float allowanceFor(float activity) {
    return activity * std::min(activity, 10.0F);
}

/// How uneven a cell is within itself, on the scale of a rise: noise is about as likely to reach 6.
float roughnessOf(const Reading& reading) {
    return std::max(reading.loudness, reading.swell - 1.3F);
}

/// The median of what `valueOf(rank)` gives for some ranks, or 0 if it gives nothing.
template <class ValueOf>
float bandMedian(std::size_t ranks, const ValueOf& valueOf) {
    std::array<float, bandProbes> values{};
    const std::size_t probes = std::min(values.size(), ranks);
    std::size_t found = 0;
    for (std::size_t probe = 0; probe < probes; ++probe) {
        if (const std::optional<float> value = valueOf((2 * probe + 1) * ranks / (2 * probes))) {
            values[found++] = *value;
        }
    }
    return found > 0 ? quantileOf(std::span(values).first(found), 0.5) : 0;
}

} // namespace

inline float Sieve::Common::ownRise(const Reading& reading) const {
    return (reading.rise - std::min(std::max(reading.rise, low), high)) * sharpness;
}

inline Sieve::Activity Sieve::Common::activityOf(const Reading& reading) const {
    // The highest of a cell's samples of noise is about 3.
    const float peak = reading.peak - 3;
    return {peak, std::max(peak, std::max(ownRise(reading), roughnessOf(reading)) - 1)};
}

Sieve::Sieve(const SourceInfo& source, const CleanSettings& settings, std::int64_t first,
             std::int64_t end)
    : places_(searchedChannels(source, settings)), first_(first), end_(end),
      clips_(settings.clip && places_.size() >= fewestChannels),
      masks_(settings.findBadChannels && places_.size() >= fewestChannels),
      threshold_(settings.threshold),
      history_(static_cast<int>(std::min<std::int64_t>(
          historyOf(source.band, places_, settings.highestDm), end - first + caseSegments + 2))),
      cases_(caseSegments * places_.size()), activity_(history_ * places_.size()),
      bandActivity_(history_), habits_(places_.size()), worstHabits_{largestLimit, largestLimit} {
    for (int& place : places_) {
        delays_.push_back(source.band.delay(settings.highestDm, place) / segmentSamples);
        place = source.layout.ascending ? source.band.channels() - 1 - place : place;
    }
}

double Sieve::bytesFor(const SourceInfo& source, const CleanSettings& settings) {
    const std::vector<int> channels = searchedChannels(source, settings);
    return static_cast<double>(
        channels.size() *
        (caseSegments * sizeof(Case) +
         historyOf(source.band, channels, settings.highestDm) * sizeof(Activity)));
}

Sieve::Common Sieve::commonOf(std::span<const Reading> readings) const {
    const auto median = [&](const auto& valueOf) {
        return bandMedian(places_.size(), [&](std::size_t rank) {
            const Reading& reading = readings[places_[rank]];
            return reading.exists ? std::optional(valueOf(reading)) : std::nullopt;
        });
    };
    Common common;
    const float rise = median([](const Reading& reading) { return reading.rise; });
    common.low = std::min(rise, 0.0F);
    common.high = std::max(rise, 0.0F);
    common.sharpness =
        1 / std::max(1.0F,
                     median([&](const Reading& reading) { return std::abs(reading.rise - rise); }));
    for (const Measure measure : {&Activity::peak, &Activity::any}) {
        common.activity.*measure = std::max(0.0F, median([&](const Reading& reading) {
                                                return common.activityOf(reading).*measure;
                                            }));
    }
    return common;
}

void Sieve::add(std::int64_t segment, std::span<const Reading> readings) {
    const std::size_t ranks = places_.size();
    const bool judges = clips_ || masks_;
    const Common common = judges ? commonOf(readings) : Common();
    Case* cases = &cases_[segment % caseSegments * ranks];
    Activity* activity = &activity_[segment % history_ * ranks];
    const auto cells =
        static_cast<float>(std::min<std::int64_t>(segment - first_ + 1, habitSegments));
    const float step = 1 / cells;
    float steadySum = 0;
    int steady = 0;
    for (std::size_t rank = 0; rank < ranks; ++rank) {
        const Reading& reading = readings[places_[rank]];
        const float rise = common.ownRise(reading);
        cases[rank] = {reading.level, reading.gain, reading.peak,
                       reading.mean,  rise,         roughnessOf(reading)};
        const Activity own = common.activityOf(reading);
        activity[rank] = {own.peak - 2 * common.activity.peak, own.any - 2 * common.activity.any};
        Habits& habits = habits_[rank];
        const float drop = std::min((std::abs(rise) - rise) / 2, 3.0F);
        habits.wander += step * (2 * drop * drop - habits.wander);
        habits.swell +=
            step *
            (std::min(reading.swell * reading.swell * (1.0F / (slices - 1)), 4.0F) - habits.swell);
        if (reading.exists && habits.wander <= worstHabits_.wander &&
            std::abs(rise) < maskThreshold) {
            steadySum += reading.mean;
            ++steady;
        }
    }
    const float steadyMean = steadySum / static_cast<float>(std::max(steady, 1));
    for (std::size_t rank = 0; rank < ranks; ++rank) {
        cases[rank].stray -= readings[places_[rank]].exists ? steadyMean : 0;
    }
    // A drift of the whole band moves the samples too.
    bandActivity_[segment % history_] = {std::max(common.activity.peak, std::abs(steadyMean)),
                                         common.activity.any};
    if (masks_) {
        limitHabits(cells);
    }
}

void Sieve::limitHabits(float cells) {
    const auto usual = [&](float Habits::* habit) {
        return std::max(1.0F, bandMedian(habits_.size(), [&](std::size_t rank) {
                            return std::optional(habits_[rank].*habit);
                        }));
    };
    // On noise, one cell's wander has a variance of 5.
    worstHabits_ = {usual(&Habits::wander) * (1 + 4 * std::sqrt(5 / cells)),
                    usual(&Habits::swell) * 2.5F};
}

/// Whether a channel is dead, always uneven, or a line that is far noisier than its surroundings.
inline bool Sieve::isBad(int rank, const Case* cases) const {
    constexpr int distance = 4;
    const float gain = cases[rank].gain;
    return gain == 0 || habits_[rank].swell > worstHabits_.swell ||
           (masks_ && rank >= distance && rank + distance < std::ssize(places_) &&
            std::min(cases[rank - distance].gain, cases[rank + distance].gain) > 3 * gain);
}

/// The most segments that a burst takes between two channels.
int Sieve::lag(int rank, int other) const {
    return static_cast<int>(std::min(std::abs(delays_[rank] - delays_[other]) + 2, 1e6));
}

/// Whether a channel stands out for about a tile, within some tiles of a segment.
bool Sieve::lasts(int rank, std::int64_t segment) const {
    int active = 0;
    const std::int64_t end = std::min(end_, segment + caseSegments);
    for (auto near = std::max(first_, segment - segmentsAhead); near < end; ++near) {
        active += activity_[near % history_ * places_.size() + rank].any > 3 ? 1 : 0;
    }
    return active >= tileSegments;
}

/// The activity that most channels reach, from here to `reach` ranks further on.
float Sieve::side(Measure measure, int rank, int reach, std::int64_t segment) const {
    if (rank + reach < 0 || rank + reach >= std::ssize(places_)) {
        return 0;
    }
    const std::int64_t oldest = std::max(first_, segment + caseSegments - history_);
    const std::int64_t newest = std::min(end_ - 1, segment + segmentsAhead);
    const int probes = std::min(sideProbes, std::abs(reach));
    std::array<float, sideProbes> highest{};
    std::size_t found = 0;
    for (int probe = 1; probe <= probes; ++probe) {
        const int other = rank + probe * reach / probes;
        if (isBad(other, &cases_[segment % caseSegments * places_.size()])) {
            continue;
        }
        const std::int64_t from = std::max(oldest, segment - (reach < 0 ? lag(rank, other) : 1));
        const std::int64_t to = std::min(newest, segment + (reach > 0 ? lag(rank, other) : 1));
        std::size_t slot = from % history_;
        for (std::int64_t left = to - from; left >= 0; --left) {
            highest[found] =
                std::max(highest[found], activity_[slot * places_.size() + other].*measure);
            slot = slot + 1 == bandActivity_.size() ? 0 : slot + 1;
        }
        ++found;
    }
    return found > 1 ? quantileOf(std::span(highest).first(found), 0.5) : 0;
}

float Sieve::support(Measure measure, int rank, std::int64_t segment) const {
    const int full = reachOf(places_.size(), lasts(rank, segment));
    const float usual =
        std::max(side(measure, rank, -full, segment), side(measure, rank, full, segment));
    // At the top of the band, or where the stream begins within a sweep, the burst's past cannot be
    // seen. Then as many channels count as it crosses in the time that can.
    const std::int64_t past = std::min<std::int64_t>(segment - first_, history_ - caseSegments);
    const bool seesPast =
        rank >= full && (lag(rank, rank - full) <= past || (first_ == 0 && past == segment));
    if (seesPast) {
        return usual;
    }
    const std::int64_t future = std::min<std::int64_t>(end_ - 1 - segment, segmentsAhead);
    const int way = future >= past || rank < full ? 1 : -1;
    const auto isTooFar = [&](int reach) {
        const int other = std::clamp(rank + way * reach, 0, static_cast<int>(places_.size()) - 1);
        return lag(rank, other) > (way > 0 ? future : past);
    };
    int reach = full;
    while (reach >= 2 * shortestReach && isTooFar(reach)) {
        reach /= 2;
    }
    return reach == full ? usual : std::max(usual, side(measure, rank, way * reach, segment));
}

/// `usual` holds the limits that the whole band has earned.
inline float Sieve::limitOf(int rank, std::int64_t segment, float peak, float excess,
                            const Activity& usual) const {
    if (masks_ && excess > usual.any &&
        excess > maskThreshold + allowanceFor(support(&Activity::any, rank, segment))) {
        return 0;
    }
    if (!clips_) {
        return largestLimit;
    }
    return peak < usual.peak
               ? usual.peak
               : std::max(usual.peak,
                          threshold_ + allowanceFor(support(&Activity::peak, rank, segment)));
}

void Sieve::decide(std::int64_t segment, const CellTable<Remedy>& remedies) const {
    Activity usual;
    for (auto near = std::max(first_, segment - 1); near < std::min(end_, segment + 2); ++near) {
        const Activity& band = bandActivity_[near % history_];
        usual = {std::max(usual.peak, threshold_ + allowanceFor(band.peak)),
                 std::max(usual.any, maskThreshold + allowanceFor(band.any))};
    }
    const Case* cases = &cases_[segment % caseSegments * places_.size()];
    for (int rank = 0; rank < std::ssize(places_); ++rank) {
        const Case& cell = cases[rank];
        // A channel that wanders is levelled cell by cell, and so still serves narrow bursts.
        const bool wanders = habits_[rank].wander > worstHabits_.wander;
        const float shift = wanders ? cell.stray : 0;
        const float rise = wanders ? 0 : cell.rise;
        const bool masked = isBad(rank, cases) || (masks_ && rise < -maskThreshold);
        const int place = places_[rank];
        const auto base = static_cast<float>(cell.level);
        remedies.row(0, Remedy::base)[place] = base;
        remedies.row(0, Remedy::gain)[place] = cell.gain;
        remedies.row(0, Remedy::offset)[place] =
            static_cast<float>(cell.level - base) * cell.gain + shift;
        remedies.row(0, Remedy::limit)[place] =
            masked
                ? 0
                : limitOf(rank, segment, cell.peak - shift, std::max(rise, cell.roughness), usual);
    }
}

} // namespace cw::burst
