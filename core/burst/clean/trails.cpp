#include "core/burst/clean/trails.hpp"

#include "core/burst/line_fit.hpp"

#include <bit>

namespace cw::burst {
namespace {

/// The channels that stand for one side of a channel.
constexpr int sideProbes = 7;
constexpr int shortestReach = 3;
constexpr int longestHistory = 1024;
/// The channels on each side in which a sweep is looked for, and how many may lack it.
constexpr int sweepProbes = 10;
constexpr int mostMisses = 3;
/// The segments on each side of its crest that an event with a time may last.
constexpr int longestEvent = 16;
/// The samples up to which a pulse may have any place in a cell.
constexpr float widestPulse = 128;

/// The channels on one side that a burst has to fill. Transmitters stay on for longer than most
/// bursts last, so more is asked of what lasts.
int reachOf(std::size_t channels, bool lasts) {
    return std::max(shortestReach, static_cast<int>(channels / (lasts ? 3 : 8)));
}

int historyOf(const std::vector<double>& delays) {
    const std::size_t reach = reachOf(delays.size(), true);
    double longest = 0;
    for (std::size_t rank = reach; rank < delays.size(); ++rank) {
        longest = std::max(longest, delays[rank] - delays[rank - reach]);
    }
    return static_cast<int>(std::clamp<double>(longest + 3, segmentsAhead, longestHistory));
}

/// Whether a channel stands out for about a tile, within some tiles.
bool lasts(const Conduct& conduct) {
    return std::popcount(conduct.marks) >= tileSegments;
}

/// Whether it does so far more often than another channel, whose burst then is no excuse.
bool outlasts(const Conduct& conduct, int otherMarks) {
    return lasts(conduct) && std::popcount(conduct.marks) > 3 * otherMarks;
}

/// Whether two channels come on and go off together.
bool areInStep(const Conduct& one, const Conduct& other) {
    return 8 * std::popcount(one.marks ^ other.marks) <= std::popcount(one.marks);
}

/// Whether a cell and the next one in time (`way` is 1) or the one before may hold the same pulse.
bool join(const Trails::Cell& cell, const Trails::Cell& next, int way) {
    const auto isFilled = [](const Activity& activity) { return activity.any > 4 * activity.peak; };
    return isFilled(cell.activity) || isFilled(next.activity) ||
           segmentSamples + static_cast<float>(way) * (next.when - cell.when) < widestPulse;
}

/// The times at which an event arrives in some channels, against their delays.
class Arrivals {
public:
    void add(double delay, double time) { fit_.add(delay, time); }

    [[nodiscard]] int count() const { return fit_.count; }

    /// Whether they follow the delays, of twice the highest DM at most. Chance gives nine channels
    /// a significance of 14 once in a million.
    [[nodiscard]] bool sweep() const {
        return significance() > 5 + 9 * std::pow(std::min(9.0 / fit_.count, 1.0), 2) &&
               fit_.products < 2 * segmentSamples * fit_.squaresX;
    }
    [[nodiscard]] bool coincide() const {
        return significance() < 3.5 && std::sqrt(fit_.squaresY / fit_.count) < 48;
    }

private:
    /// Student's t of the slope.
    [[nodiscard]] double significance() const {
        const double explained = fit_.products / std::sqrt(fit_.squaresX);
        // Times are no better than whole samples.
        return explained /
               std::sqrt(std::max((fit_.squaresY - explained * explained) / (fit_.count - 2), 0.1));
    }

    LineFit fit_;
};

} // namespace

Trails::Trails(std::vector<double> delays, const MeasuredRing& stream, int batch)
    : delays_(std::move(delays)), first_(stream.first), end_(stream.end), ahead_(stream.ahead),
      history_(historyOf(delays_)),
      cells_(static_cast<int>(std::min<std::int64_t>(history_ + ahead_ + batch, end_ - first_)),
             delays_.size()),
      conduct_(batch, delays_.size()) {}

double Trails::bytesFor(const std::vector<double>& delays, int batch) {
    return static_cast<double>(
        delays.size() *
        ((historyOf(delays) + segmentsAhead + batch) * sizeof(Cell) + batch * sizeof(Conduct)));
}

std::int64_t Trails::oldest(std::int64_t segment) const {
    return std::max(first_, segment - history_);
}

std::int64_t Trails::newest(std::int64_t segment) const {
    return std::min(end_ - 1, segment + ahead_);
}

/// The segment in which the slowest burst through a cell is in another channel, as far as is known.
std::int64_t Trails::farthest(int rank, int other, std::int64_t segment) const {
    const auto lag = static_cast<int>(std::min(std::abs(delays_[rank] - delays_[other]) + 2, 1e6));
    return std::clamp(segment + (other < rank ? -lag : lag), oldest(segment), newest(segment));
}

/// The activity that most channels reach, from here to `reach` ranks further on.
float Trails::side(Measure measure, int rank, int reach, std::int64_t segment) const {
    if (rank + reach < 0 || rank + reach >= ranks()) {
        return 0;
    }
    const Conduct* conduct = conductAround(segment);
    const bool isLasting = lasts(conduct[rank]);
    const std::int64_t nearest =
        std::clamp(segment + (reach < 0 ? 1 : -1), oldest(segment), newest(segment));
    const int probes = std::min(sideProbes, std::abs(reach));
    std::array<float, sideProbes> highest{};
    std::size_t found = 0;
    for (int probe = 1; probe <= probes; ++probe) {
        const int other = rank + probe * reach / probes;
        if (conduct[other].isBad) {
            continue;
        }
        float& most = highest[found++];
        if (isLasting && areInStep(conduct[rank], conduct[other])) {
            continue;
        }
        const std::int64_t far = farthest(rank, other, segment);
        int marked = std::popcount(conduct[other].marks);
        for (auto near = std::min(nearest, far); near <= std::max(nearest, far); ++near) {
            const Activity& activity = cells_[near][other].activity;
            most = std::max(most, activity.*measure);
            marked += activity.isMarked() ? 1 : 0;
        }
        most = outlasts(conduct[rank], marked) ? 0 : most;
    }
    return found > 1 ? quantileOf(std::span(highest).first(found), 0.5) : 0;
}

float Trails::support(Measure measure, int rank, std::int64_t segment) const {
    const int reach = reachOf(delays_.size(), lasts(conductAround(segment)[rank]));
    return std::max(side(measure, rank, -reach, segment), side(measure, rank, reach, segment));
}

/// The event in a channel that holds the cell `from`, as it is known at a segment's turn.
Trails::Event Trails::eventAt(int rank, std::int64_t from, std::int64_t segment) const {
    Event event{from, cells_[from][rank].activity.any};
    // Of the cell after `near`, if it belongs to the same pulse.
    const auto next = [&](std::int64_t near, int way) {
        const bool isKnown = near + way >= oldest(segment) && near + way <= newest(segment);
        return isKnown && join(cells_[near][rank], cells_[near + way][rank], way)
                   ? cells_[near + way][rank].activity.any
                   : 0;
    };
    const int uphill = next(from, 1) > next(from, -1) ? 1 : -1;
    while (next(event.crest, uphill) > std::max(event.height, 0.0F)) {
        event.height = next(event.crest, uphill);
        event.crest += uphill;
    }
    const float least = std::max(2.0F, event.height / 4);
    double weights = 0;
    const auto add = [&](std::int64_t near, float weight) {
        weights += weight;
        event.time += weight * (static_cast<double>((near - segment) * segmentSamples) +
                                cells_[near][rank].when);
    };
    add(event.crest, std::max(event.height - least, 1e-3F));
    for (const int way : {-1, 1}) {
        for (auto near = event.crest; next(near, way) > least; near += way) {
            if (std::abs(near - event.crest) == longestEvent) {
                return {};
            }
            add(near + way, next(near, way) - least);
        }
    }
    event.time /= weights;
    return event;
}

/// When an event of one channel is in another.
std::optional<double> Trails::arrival(const Event& event, int rank, int other,
                                      std::int64_t segment) const {
    const Conduct* conduct = conductAround(segment);
    if (conduct[other].isBad || outlasts(conduct[rank], std::popcount(conduct[other].marks))) {
        return {};
    }
    const float least = std::max(2.5F, event.height / 5);
    const int way = other < rank ? -1 : 1;
    const std::int64_t far =
        std::clamp(farthest(rank, other, event.crest), oldest(segment), newest(segment));
    for (std::int64_t near = event.crest; near != far + way; near += way) {
        if (cells_[near][other].activity.any > least) {
            const Event there = eventAt(other, near, segment);
            if (there.height <= 0) {
                break;
            }
            // Or else it is another pulse of a train.
            if (way * (there.time - event.time) > -widestPulse) {
                return there.time;
            }
        }
    }
    return {};
}

/// Calls `visit(delay, time)` for an event's own channel, and every `step` ranks until it is lost.
template <class Visit>
void Trails::follow(const Event& event, int rank, int step, std::int64_t segment,
                    const Visit& visit) const {
    visit(delays_[rank], event.time);
    for (const int way : {-step, step}) {
        for (int probe = 1, misses = 0; probe <= sweepProbes && misses < mostMisses; ++probe) {
            const int other = rank + probe * way;
            if (other < 0 || other >= ranks()) {
                break;
            }
            if (const std::optional<double> time = arrival(event, rank, other, segment)) {
                visit(delays_[other], *time);
            } else {
                ++misses;
            }
        }
    }
}

Course Trails::courseOf(int rank, std::int64_t segment) const {
    const Event event = eventAt(rank, segment, segment);
    const int fewest = std::clamp(ranks() / 8 + 1, 5, 9);
    Course course = Course::unclear;
    for (int step = 1; event.height > 0 && step * fewest <= ranks(); step *= 2) {
        Arrivals all;
        // Beyond its own channels, other events are met.
        Arrivals near;
        follow(event, rank, step, segment, [&](double delay, double time) {
            all.add(delay, time);
            if (std::abs(time - event.time) < widestPulse) {
                near.add(delay, time);
            }
        });
        if (all.count() < fewest / 2) {
            break;
        }
        if (all.count() >= fewest && all.sweep()) {
            return Course::sweeping;
        }
        // Any burst is upright in few enough channels, so the widest step decides.
        if (near.count() >= fewest) {
            course = 5 * near.count() > 3 * all.count() && near.coincide() ? Course::upright
                                                                           : Course::unclear;
        }
    }
    return course;
}

} // namespace cw::burst
