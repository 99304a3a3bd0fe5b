#include "core/burst/engine/tree.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>

namespace cw::burst {
namespace {

/// A sub-band's row is defined by a DM and by where its samples fall between the input's. Rows
/// of several phases keep the roundings of successive stages from adding up.
struct Request {
    Wanted wanted;
    /// The wished fraction of the latency, from the burst's passing the sub-band's middle.
    double phase = 0;
};

/// Consecutive entries of TreeSettings::channels.
struct SubBand {
    std::size_t first = 0;
    std::size_t end = 0;
    /// The mean and the deviation of its channels' delays for a DM of 1.
    double middle = 0;
    double spread = 0;
};

double fraction(double value) {
    return value - std::floor(value);
}

class Builder {
public:
    Builder(const Band& band, const TreeSettings& settings, Level& level)
        : band_(&band), settings_(settings), level_(&level), ladder_(smoothings - 1, Stage{0.5F}) {
        const auto count = static_cast<double>(settings.channels.size());
        const double depth = std::ceil(std::log(count) / std::log(widestBranching) - 1e-9);
        joins_.resize(static_cast<std::size_t>(settings.bruteForce ? std::min(depth, 1.0) : depth));
        if (!joins_.empty()) {
            const double root = std::pow(count, 1 / static_cast<double>(joins_.size()));
            branching_ = static_cast<std::size_t>(std::ceil(root - 1e-9));
        }
        for (Stage& join : joins_) {
            join.gain = 1 / static_cast<float>(branching_);
        }
        for (const int channel : settings.channels) {
            delays_.push_back(band.delay(1, channel) / level.decimation);
        }
    }

    Tree grow(std::span<const Wanted> wanted) {
        const SubBand whole = subBand(0, delays_.size());
        std::vector<Request> requests;
        for (const Wanted& one : wanted) {
            // Channel 0 is then delayed by whole samples, as is usual.
            requests.push_back({one, fraction(-one.dm * whole.middle)});
        }
        Tree tree{build(whole, joins_.size(), requests)};
        for (std::size_t i = 0; i < wanted.size(); ++i) {
            tree.series[i].latency += wanted[i].dm * whole.middle;
        }
        std::erase_if(ladder_, [](const Stage& stage) { return stage.rows.empty(); });
        level_->stages = std::move(ladder_);
        for (Stage& join : joins_) {
            tree.gain *= join.gain;
            level_->stages.push_back(std::move(join));
        }
        return tree;
    }

private:
    [[nodiscard]] SubBand subBand(std::size_t first, std::size_t end) const {
        const std::span delays = std::span(delays_).subspan(first, end - first);
        const auto count = static_cast<double>(delays.size());
        const double middle = std::accumulate(delays.begin(), delays.end(), 0.0) / count;
        double squares = 0;
        for (const double delay : delays) {
            squares += (delay - middle) * (delay - middle);
        }
        return {first, end, middle, std::sqrt(squares / count)};
    }

    /// In the sub-band's highest channel, where it is least.
    [[nodiscard]] double smear(const SubBand& part, double dm) const {
        return band_->smear(dm, settings_.channels[part.first]) / level_->decimation;
    }

    int addRow(Stage& stage) {
        stage.starts.push_back(stage.terms.size());
        return stage.rows.emplace_back(level_->rows++);
    }

    /// Each rung of the ladder is the mean of two samples of the rung below.
    std::vector<Series> smooth(const SubBand& channel, std::span<const Request> requests) {
        std::vector rungs{settings_.channels[channel.first]};
        std::vector<Series> all;
        all.reserve(requests.size());
        for (const Request& request : requests) {
            // Rather too little than too much: the boxcars can add what is missing.
            const double samples =
                settings_.integrate ? 1.15 * smear(channel, request.wanted.dm) : 0;
            const auto rung = static_cast<std::size_t>(
                std::min(std::ilogb(std::max(samples, 1.0)), smoothings - 1));
            while (rungs.size() <= rung) {
                Stage& stage = ladder_[rungs.size() - 1];
                stage.terms.push_back({rungs.back(), 0});
                stage.terms.push_back({rungs.back(), 1 << (rungs.size() - 1)});
                rungs.push_back(addRow(stage));
            }
            all.push_back({rungs[rung], ((1 << rung) - 1) / 2.0});
            all.back().smoothed[rung] = 1;
        }
        return all;
    }

    /// The rows that `part` must have for its parent's requests, and which each of those takes.
    std::vector<Request> share(const SubBand& part, double offset,
                               std::span<const Request> requests,
                               std::vector<std::size_t>& taken) const {
        std::vector<Request> shared;
        for (std::size_t first = 0, end = 0; first < requests.size(); first = end) {
            // Timing errors of variance v cost a burst of width w the share 3 v / w² of its S/N.
            // Half of what this stage may spend goes to phases, and the rest to the step in DM.
            const Wanted& lowest = requests[first].wanted;
            const double variance = settings_.loss / static_cast<double>(joins_.size() - 1) *
                                    (lowest.blur + std::pow(smear(part, lowest.dm), 2)) / 3;
            const double phases = std::floor(std::sqrt(1 / (6 * variance)) + 0.8);
            const double count = std::max(phases, 1.0);
            const double step =
                std::sqrt(std::max(12 * variance - 1 / (count * count), 0.0)) / part.spread;
            for (end = first + 1; end < requests.size() &&
                                  requests[end].wanted.dm - lowest.dm < step &&
                                  requests[end].wanted.blur > lowest.blur / 2;) {
                ++end;
            }
            const bool fewer = static_cast<double>(end - first) > count;
            const double middle = std::midpoint(lowest.dm, requests[end - 1].wanted.dm);
            const auto begun = static_cast<std::ptrdiff_t>(shared.size());
            for (const Request& request : requests.subspan(first, end - first)) {
                const double phase = fraction(request.phase - request.wanted.dm * offset);
                const Request own = fewer ? Request{{middle, lowest.blur},
                                                    fraction(std::round(phase * count) / count)}
                                          : Request{request.wanted, phase};
                const auto same =
                    std::find_if(shared.begin() + begun, shared.end(), [&](auto& row) {
                        return row.phase == own.phase && row.wanted.dm == own.wanted.dm;
                    });
                taken.push_back(same - shared.begin());
                if (same == shared.end()) {
                    shared.push_back(own);
                }
            }
        }
        return shared;
    }

    /// For each request, the series of a part that serves it, with the latency from the parent's
    /// middle.
    // NOLINTNEXTLINE(misc-no-recursion): a tree of at most a few stages
    std::vector<Series> buildPart(const SubBand& part, double offset, std::size_t depth,
                                  std::span<const Request> requests) {
        std::vector<Series> serving;
        if (depth == 0) {
            serving = smooth(part, requests);
        } else {
            std::vector<std::size_t> taken;
            const std::vector<Series> rows =
                build(part, depth, share(part, offset, requests, taken));
            serving.reserve(taken.size());
            std::ranges::transform(taken, std::back_inserter(serving),
                                   [&](std::size_t row) { return rows[row]; });
        }
        for (std::size_t i = 0; i < requests.size(); ++i) {
            serving[i].latency += requests[i].wanted.dm * offset;
        }
        return serving;
    }

    // NOLINTNEXTLINE(misc-no-recursion): as above
    std::vector<Series> build(const SubBand& whole, std::size_t depth,
                              std::span<const Request> requests) {
        if (depth == 0) {
            return smooth(whole, requests);
        }
        const std::size_t channels = whole.end - whole.first;
        const std::size_t count = std::min(branching_, channels);
        std::vector<std::vector<Series>> parts;
        for (std::size_t i = 0; i < count; ++i) {
            const SubBand part = subBand(whole.first + channels * i / count,
                                         whole.first + channels * (i + 1) / count);
            parts.push_back(buildPart(part, part.middle - whole.middle, depth - 1, requests));
        }
        std::vector<Series> all(requests.size());
        for (std::size_t i = 0; i < requests.size(); ++i) {
            all[i] = join(parts, i, requests[i].phase, joins_[depth - 1]);
        }
        return all;
    }

    Series join(const std::vector<std::vector<Series>>& parts, std::size_t index, double phase,
                Stage& stage) {
        const auto lagOf = [&](const Series& part) { return std::round(phase - part.latency); };
        double least = HUGE_VAL;
        for (const std::vector<Series>& part : parts) {
            least = std::min(least, lagOf(part[index]));
        }
        Series sum;
        for (const std::vector<Series>& rows : parts) {
            const Series& part = rows[index];
            const double lag = lagOf(part) - least;
            stage.terms.push_back({part.row, static_cast<int>(lag)});
            sum.latency += (part.latency + lag) / static_cast<double>(parts.size());
            std::ranges::transform(sum.smoothed, part.smoothed, sum.smoothed.begin(), std::plus());
        }
        sum.row = addRow(stage);
        return sum;
    }

    const Band* band_;
    TreeSettings settings_;
    Level* level_;
    std::vector<double> delays_;
    std::size_t branching_ = 1;
    std::vector<Stage> ladder_;
    std::vector<Stage> joins_;
};

} // namespace

Tree growTree(const Band& band, const TreeSettings& settings, std::span<const Wanted> wanted,
              Level& level) {
    return Builder(band, settings, level).grow(wanted);
}

} // namespace cw::burst
