#include "core/burst/detection/period.hpp"

#include "core/base/quantile.hpp"
#include "core/burst/line_fit.hpp"

#include <algorithm>
#include <numbers>
#include <numeric>

// A gap between two pulses is a whole number of turns. Each such guess grows outwards, pulse by
// pulse, into a straight line of time against turn. The line that random times would least likely
// match wins: half the period catches the same pulses with less precision, and twice it only half.

namespace cw::burst {
namespace {

constexpr std::size_t fewestPulses = 4;
/// The guesses are tried on this many neighbouring pulses, and only the best on all.
constexpr std::size_t mostTried = 256;
constexpr std::size_t mostGaps = 48;
constexpr int mostTurns = 128;
constexpr int mostGroups = 4;
/// Each is the share of a turn by which a pulse may be early or late.
constexpr std::array tolerances{0.2, 0.1, 0.05, 0.025, 0.012, 0.006, 0.003, 1e-3, 3e-4, 1e-4};
constexpr double highestLogChance = -3;

/// Time against turn.
class Line {
public:
    void add(double turn, double time) { fit_.add(turn, time); }

    [[nodiscard]] bool isDefined() const { return fit_.squaresX > 0 && fit_.products > 0; }
    [[nodiscard]] double period() const { return fit_.products / fit_.squaresX; }
    /// For a deviation of 1 in each time.
    [[nodiscard]] double periodError() const { return 1 / std::sqrt(fit_.squaresX); }
    [[nodiscard]] double turnAt(double time) const {
        return fit_.meanX + (time - fit_.meanY) / period();
    }
    /// In turns.
    [[nodiscard]] double miss(double time) const {
        const double turn = turnAt(time);
        return std::abs(turn - std::rint(turn));
    }

private:
    LineFit fit_;
};

/// From the pulses `first` and `first + 1`, which are `turns` apart.
Line grow(std::span<const double> times, std::size_t first, int turns) {
    Line line;
    line.add(0, times[first]);
    line.add(turns, times[first + 1]);
    const double middle = (times[first] + times[first + 1]) / 2;
    for (std::size_t before = first, after = first + 2; before > 0 || after < times.size();) {
        const bool goesBack = after == times.size() ||
                              (before > 0 && middle - times[before - 1] < times[after] - middle);
        const double time = goesBack ? times[--before] : times[after++];
        if (line.miss(time) < tolerances[0]) {
            line.add(std::rint(line.turnAt(time)), time);
        }
    }
    return line;
}

/// The pulses within a tolerance, with only the first of each turn.
std::vector<std::size_t> onTime(std::span<const double> times, const Line& line, double tolerance) {
    std::vector<std::size_t> pulses;
    double last = -HUGE_VAL;
    for (std::size_t i = 0; i < times.size(); ++i) {
        const double turn = line.turnAt(times[i]);
        if (std::rint(turn) > last && std::abs(turn - std::rint(turn)) < tolerance) {
            last = std::rint(turn);
            pulses.push_back(i);
        }
    }
    return pulses;
}

/// Chernoff's bound on `some` or more of `all` falling where each falls by `chance`, as a
/// logarithm.
double logTail(double some, double all, double chance) {
    const double share = some / all;
    if (share <= chance) {
        return 0;
    }
    return -some * std::log(share / chance) -
           (some < all ? (all - some) * std::log((1 - share) / (1 - chance)) : 0);
}

struct Timing {
    Line line;
    std::vector<std::size_t> pulses{};
    double logChance = 0;
};

/// Narrows the tolerance step by step, fitting again without the strays, and keeps the best step.
Timing tighten(std::span<const double> times, Line line, double precision) {
    Timing best{line};
    for (const double tolerance : tolerances) {
        std::vector<std::size_t> pulses = onTime(times, line, tolerance);
        if (pulses.size() < fewestPulses || tolerance * line.period() < precision) {
            break;
        }
        // Every period down to this one, every phase and every tolerance might have been found.
        const double turns = (times.back() - times.front()) / line.period();
        const double tries = tolerances.size() * turns / (tolerance * tolerance);
        const double logChance =
            (std::log(tries) + logTail(static_cast<double>(pulses.size()),
                                       static_cast<double>(times.size()), 2 * tolerance)) /
            std::numbers::ln10;
        Line fitted;
        for (const std::size_t pulse : pulses) {
            fitted.add(std::rint(line.turnAt(times[pulse])), times[pulse]);
        }
        line = fitted;
        if (logChance < best.logChance) {
            best = {line, std::move(pulses), logChance};
        }
    }
    return best;
}

/// Of ascending times, none of which is known better than `precision`.
Timing findTiming(std::span<const double> times, double shortest, double precision) {
    const std::size_t count = std::min(times.size(), mostTried);
    std::size_t densest = 0;
    for (std::size_t first = 0; first + count <= times.size(); ++first) {
        if (times[first + count - 1] - times[first] < times[densest + count - 1] - times[densest]) {
            densest = first;
        }
    }
    const std::span tried = times.subspan(densest, count);
    const std::size_t gaps = std::min(count - 1, mostGaps);
    Timing best;
    std::pair<std::size_t, int> seed;
    for (std::size_t gap = 0; gap < gaps; ++gap) {
        const std::size_t first = gap * (count - 1) / gaps;
        const double length = tried[first + 1] - tried[first];
        for (int turns = 1; turns <= mostTurns && length / turns >= shortest; ++turns) {
            const Line line = grow(tried, first, turns);
            Timing timing = line.isDefined() ? tighten(tried, line, precision) : Timing{};
            if (timing.logChance < best.logChance) {
                best = std::move(timing);
                seed = {densest + first, turns};
            }
        }
    }
    if (count == times.size() || best.pulses.empty()) {
        return best;
    }
    return tighten(times, grow(times, seed.first, seed.second), precision);
}

/// Takes from `left` the most candidates that agree on a DM.
std::vector<std::size_t> takeGroup(std::span<const Candidate> candidates, const Band& band,
                                   std::vector<std::size_t>& left) {
    const auto ends = [&](std::size_t index) {
        const Candidate& candidate = candidates[index];
        const double sweep = band.sweep(candidate.dm);
        const double error = 2 * candidate.width / band.sampleTime + 1;
        return std::pair(sweep - error, sweep + error);
    };
    std::vector<std::pair<double, int>> events;
    for (const std::size_t index : left) {
        events.emplace_back(ends(index).first, -1);
        events.emplace_back(ends(index).second, 1);
    }
    std::ranges::sort(events);
    int agreeing = 0;
    std::pair<int, double> most{0, 0};
    for (const auto& [sweep, leaves] : events) {
        agreeing -= leaves;
        most = agreeing > most.first ? std::pair(agreeing, sweep) : most;
    }
    const auto agree = std::ranges::partition(left, [&](std::size_t index) {
        return ends(index).first > most.second || ends(index).second < most.second;
    });
    std::vector<std::size_t> group(agree.begin(), agree.end());
    left.erase(agree.begin(), agree.end());
    return group;
}

double typical(std::span<const Candidate> candidates, std::span<const std::size_t> indices,
               double Candidate::* member) {
    std::vector<double> values(indices.size());
    std::ranges::transform(indices, values.begin(),
                           [&](std::size_t index) { return candidates[index].*member; });
    return medianOf(std::move(values));
}

std::optional<Periodicity> trainOf(std::span<const Candidate> candidates, const Band& band,
                                   const std::vector<std::size_t>& group) {
    // An error of DM moves a pulse at the top of the band, but hardly in the middle.
    const double dm = typical(candidates, group, &Candidate::dm);
    std::vector<std::pair<double, std::size_t>> arrivals;
    for (const std::size_t index : group) {
        const double moved = band.delay(candidates[index].dm - dm, band.channels() / 2);
        arrivals.emplace_back(candidates[index].time + moved * band.sampleTime, index);
    }
    std::ranges::sort(arrivals);
    std::vector<double> times(arrivals.size());
    std::ranges::transform(arrivals, times.begin(), [](const auto& one) { return one.first; });
    const double width = typical(candidates, group, &Candidate::width);
    const Timing timing =
        findTiming(times, std::max(2 * width, 3 * band.sampleTime), band.sampleTime / 2);
    if (timing.logChance > highestLogChance) {
        return std::nullopt;
    }
    Periodicity train{.period = timing.line.period(), .logChance = timing.logChance};
    double squares = 0;
    for (const std::size_t pulse : timing.pulses) {
        squares += std::pow(timing.line.miss(times[pulse]) * train.period, 2);
        train.pulses.push_back(arrivals[pulse].second);
    }
    std::ranges::sort(train.pulses);
    train.periodError = timing.line.periodError() *
                        std::sqrt(squares / static_cast<double>(train.pulses.size() - 2));
    train.dm = typical(candidates, train.pulses, &Candidate::dm);
    return train;
}

} // namespace

std::optional<Periodicity> findPulseTrain(std::span<const Candidate> candidates, const Band& band) {
    std::vector<std::size_t> left(candidates.size());
    std::iota(left.begin(), left.end(), 0);
    std::optional<Periodicity> best;
    for (int turn = 0; turn < mostGroups; ++turn) {
        const std::vector<std::size_t> group = takeGroup(candidates, band, left);
        if (group.size() < fewestPulses) {
            break;
        }
        std::optional<Periodicity> train = trainOf(candidates, band, group);
        if (train && (!best || train->logChance < best->logChance)) {
            best = std::move(train);
        }
    }
    return best;
}

} // namespace cw::burst
