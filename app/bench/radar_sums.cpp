#include "app/bench/radar_sums.hpp"

namespace cw::bench {
namespace {

using radar::ChainPlan;
using Rows = std::vector<std::vector<Exact>>;

/// For each pulse, `count` cells from `first` on of its profile after the canceller.
Rows cancelledProfiles(const ChainPlan& plan, int filter, const Complex* samples, int first,
                       int count) {
    Rows rows(plan.pulses);
    for (std::size_t q = 0; q < rows.size(); ++q) {
        for (int r = first; r < first + count; ++r) {
            rows[q].push_back(directProfile(plan, filter, samples + q * plan.samples, r));
        }
    }
    for (int kept = plan.pulses - 1; kept >= plan.pulses - plan.cancellerOrder; --kept) {
        for (int q = 0; q <= kept; ++q) {
            for (int i = 0; i < count; ++i) {
                rows[q][i] = q < kept ? rows[q][i] - rows[q + 1][i] : 0;
            }
        }
    }
    return rows;
}

void addFftPowers(const ChainPlan& plan, const Complex* samples, int filter, int first, int count,
                  std::vector<double>& powers) {
    const Rows rows = cancelledProfiles(plan, filter, samples, first, count);
    const std::int64_t size = plan.dopplers;
    std::vector<Exact> turns(size);
    for (std::int64_t k = 0; k < size; ++k) {
        turns[k] = std::polar(1.0, twoPi * static_cast<double>(k) / plan.dopplers);
    }
    for (std::int64_t d = 0; d < size; ++d) {
        for (int i = 0; i < count; ++i) {
            Exact sum;
            for (int q = 0; q < plan.pulses; ++q) {
                sum += rows[q][i] * static_cast<double>(plan.fft.window[q]) *
                       turns[wrap(q * (d - size / 2), size)];
            }
            powers[d * count + i] += plan.fft.gain[d] * std::norm(sum) / plan.looks;
        }
    }
}

void addBankPowers(const ChainPlan& plan, const Complex* samples, const radar::FilterGroup& group,
                   int first, int count, std::vector<double>& powers) {
    const int taps = plan.bank.taps;
    const auto [least, most] = std::ranges::minmax(group.offsets);
    const Rows rows =
        cancelledProfiles(plan, group.filter, samples, first + least, count + most - least + taps);
    for (std::ptrdiff_t d = 0; d < plan.dopplers; ++d) {
        for (int i = 0; i < count; ++i) {
            Exact sum;
            for (int q = 0; q < plan.pulses; ++q) {
                for (int t = 0; t < taps; ++t) {
                    sum += rows[q][i + group.offsets[q] - least + t] *
                           Exact(group.weights[(d * plan.pulses + q) * taps + t]);
                }
            }
            powers[d * count + i] += group.rangeGain[first + i] * std::norm(sum) / plan.looks;
        }
    }
}

} // namespace

Exact directProfile(const ChainPlan& plan, int filter, const Complex* samples, int range) {
    const radar::RangePlan& stage = plan.range;
    Exact sum;
    if (range < 0 || range >= plan.ranges) {
        return sum;
    }
    for (std::ptrdiff_t t = 0; t < stage.taps; ++t) {
        const Exact weight(stage.filters[std::ptrdiff_t{filter} * stage.taps + t]);
        if (stage.beatSize > 0) {
            const double turns = static_cast<double>(range * t % stage.beatSize) / stage.beatSize;
            sum += std::conj(Exact(samples[t]) * weight * std::polar(1.0, -twoPi * turns));
        } else {
            sum += Exact(samples[range + t]) * weight;
        }
    }
    return sum;
}

std::vector<double> directMap(const ChainPlan& plan, const Complex* samples, int hypothesis,
                              int first, int count) {
    std::vector<double> powers(static_cast<std::size_t>(plan.dopplers) * count);
    for (int look = 0; look < plan.looks; ++look) {
        const Complex* stream = samples + look * plan.samplesPerStream();
        if (plan.usesBank()) {
            addBankPowers(plan, stream, plan.bank.groups[hypothesis], first, count, powers);
        } else {
            addFftPowers(plan, stream, hypothesis, first, count, powers);
        }
    }
    return powers;
}

} // namespace cw::bench
