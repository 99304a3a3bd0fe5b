#include "core/radar/cfar/correlation.hpp"

#include <algorithm>
#include <numeric>
#include <ranges>
#include <span>

namespace cw::radar {
namespace {

using Lags = std::vector<Covariance>;

/// The sum over t of values[t] exp(j 2 pi t turns).
Covariance transformAt(const std::vector<double>& values, double turns) {
    const Covariance step = std::polar(1.0, twoPi * turns);
    Covariance phasor = 1;
    Covariance sum = 0;
    for (const double value : values) {
        sum += value * phasor;
        phasor *= step;
    }
    return sum;
}

template <class A, class B>
Covariance dot(const A* a, const B* conjugated, int count) {
    double real = 0;
    double imag = 0;
    for (int i = 0; i < count; ++i) {
        const Covariance x(a[i]);
        const Covariance y(conjugated[i]);
        real += x.real() * y.real() + x.imag() * y.imag();
        imag += x.imag() * y.real() - x.real() * y.imag();
    }
    return {real, imag};
}

Lags normalised(Lags lags) {
    const double power = lags.front().real();
    for (Covariance& lag : lags) {
        lag = power > 0 ? lag / power : 0;
    }
    lags.front() = 1;
    return lags;
}

Lags whiteProfileLags(const RangePlan& plan, int filter, int count) {
    const auto taps =
        std::span(plan.filters).subspan(std::size_t{1} * filter * plan.taps, plan.taps);
    std::vector<double> powers(taps.size());
    std::ranges::transform(taps, powers.begin(), powerOf);
    Lags lags(count);
    for (int lag = 0; lag < count; ++lag) {
        if (plan.beatSize > 0) {
            lags[lag] = transformAt(powers, 1.0 * lag / plan.beatSize);
        } else if (lag < plan.taps) {
            lags[lag] = dot(taps.data(), &taps[lag], plan.taps - lag);
        }
    }
    return normalised(lags);
}

Lags profileLags(const RangePlan& plan, int filter, const Lags& sampleLags, int count) {
    if (sampleLags.empty()) {
        return whiteProfileLags(plan, filter, count);
    }
    const int reach = static_cast<int>(sampleLags.size()) - 1;
    const Correlation samples{sampleLags, {}};
    const Correlation white{whiteProfileLags(plan, filter, count + reach), {}};
    Lags lags(count);
    for (int lag = 0; lag < count; ++lag) {
        for (int shift = -reach; shift <= reach; ++shift) {
            lags[lag] += samples.ofColumns(shift, 0) * white.ofColumns(lag, shift);
        }
    }
    return normalised(lags);
}

double binomial(int n, int k) {
    double value = 1;
    for (int i = 0; i < k; ++i) {
        value *= (n - i) / (i + 1.0);
    }
    return value;
}

/// With z as the phase step of a row, the canceller turns the window w into (1 - z + z D)^order w,
/// where D takes differences. Summing in powers of D keeps the digits at the bottom of the notch.
class FftRows {
public:
    FftRows(const ChainPlan& plan, int lags) : plan_(&plan), terms_(plan.cancellerOrder + 1) {
        std::vector<double> window(plan.fft.window.begin(), plan.fft.window.end());
        std::fill(window.end() - plan.cancellerOrder, window.end(), 0);
        std::vector<std::vector<double>> differences;
        for (int m = 0; m < terms_; ++m) {
            differences.push_back(window);
            std::adjacent_difference(window.begin(), window.end(), window.begin());
        }
        for (const auto& a : differences) {
            for (const auto& b : differences) {
                std::ranges::transform(a, b, window.begin(), std::multiplies());
                Lags& products = products_.emplace_back();
                for (int lag = 0; lag < lags; ++lag) {
                    products.push_back(transformAt(window, 1.0 * lag / plan.dopplers));
                }
            }
        }
        for (int row = 0; row < plan.dopplers; ++row) {
            const Covariance z = std::polar(1.0, pi - twoPi * row / plan.dopplers);
            Covariance factor = std::sqrt(static_cast<double>(plan.fft.gain[row]));
            for (int m = 0; m < terms_; ++m) {
                factors_.push_back(factor * binomial(terms_ - 1, m));
                for (int k = m + 1; k < terms_; ++k) {
                    factors_.back() *= 1.0 - z;
                }
                factor *= z;
            }
        }
    }

    [[nodiscard]] Lags lagsOf(int row) const {
        Lags lags(products_.front().size());
        for (int lag = 0; lag < std::ssize(lags); ++lag) {
            const int other = (row + lag) % plan_->dopplers;
            for (int m = 0; m < terms_; ++m) {
                for (int n = 0; n < terms_; ++n) {
                    lags[lag] += factors_[other * terms_ + m] *
                                 std::conj(factors_[row * terms_ + n]) *
                                 products_[m * terms_ + n][lag];
                }
            }
        }
        return lags;
    }

private:
    const ChainPlan* plan_;
    int terms_;
    /// [m][n][lag]: the transform of the product of the window's m-th and n-th differences.
    std::vector<Lags> products_;
    /// [row][m]
    Lags factors_;
};

/// What is to be worked out.
struct Extent {
    int rangeLags;
    int dopplerLags;
    bool everyRow;
};

Correlation fftCorrelation(const ChainPlan& plan, const Lags& sampleLags, Extent extent) {
    const FftRows rows(plan, extent.dopplerLags);
    const bool alike = plan.cancellerOrder == 0 &&
                       std::ranges::count(plan.fft.gain, plan.fft.gain.front()) == plan.dopplers;
    Correlation correlation{
        profileLags(plan.range, plan.range.count() / 2, sampleLags, extent.rangeLags), {}};
    for (int row = 0; row < (extent.everyRow && !alike ? plan.dopplers : 1); ++row) {
        correlation.doppler.push_back(rows.lagsOf(row));
    }
    return correlation;
}

int walkOf(const FilterGroup& group) {
    const auto [least, most] = std::ranges::minmax(group.offsets);
    return most - least;
}

/// The canceller passes least there, so that row's weights are the greatest.
int notchOf(const ChainPlan& plan, const FilterGroup& group) {
    const std::size_t taps = plan.bank.taps;
    const auto energyOf = [&](int row) {
        const Complex* middle = &group.weights[(taps * row * plan.pulses) +
                                               taps * ((plan.pulses - plan.cancellerOrder) / 2)];
        return dot(middle, middle, plan.bank.taps).real();
    };
    return std::ranges::max(std::views::iota(0, plan.dopplers), {}, energyOf);
}

std::vector<const FilterGroup*> groupsByWalk(const ChainPlan& plan) {
    std::vector<const FilterGroup*> groups;
    groups.reserve(plan.bank.groups.size());
    for (const FilterGroup& group : plan.bank.groups) {
        groups.push_back(&group);
    }
    std::ranges::sort(groups, {},
                      [](const FilterGroup* group) { return std::pair(walkOf(*group), group); });
    return groups;
}

/// [pulse][tap]
std::span<const Complex> weightsOf(const ChainPlan& plan, const FilterGroup& group, int row) {
    const std::size_t size = std::size_t{1} * plan.pulses * plan.bank.taps;
    return std::span(group.weights).subspan(size * wrap(row, plan.dopplers), size);
}

/// The mean of a filter's output, `lag` cells further out, times the conjugate of each value that
/// the group's filters weigh, as [pulse][tap].
Lags inputCovariances(const ChainPlan& plan, const FilterGroup& group, const Correlation& profiles,
                      std::span<const Complex> filter, int lag) {
    const int taps = plan.bank.taps;
    const int order = plan.cancellerOrder;
    const int kept = plan.pulses - order;
    Lags covariances(std::size_t{1} * plan.pulses * taps);
    Lags reversed(2 * taps - 1);
    for (int q = 0; q < kept; ++q) {
        for (int p = std::max(q - order, 0); p < std::min(q + order + 1, kept); ++p) {
            const double shared = binomial(2 * order, order + p - q) * ((p - q) % 2 == 0 ? 1 : -1);
            for (int i = 0; i < 2 * taps - 1; ++i) {
                reversed[i] = shared * profiles.ofColumns(group.offsets[q] + taps - 1,
                                                          group.offsets[p] + lag + i);
            }
            const Complex* weights = &filter[std::size_t{1} * p * taps];
            for (int t = 0; t < taps; ++t) {
                covariances[q * taps + t] += dot(weights, &reversed[taps - 1 - t], taps);
            }
        }
    }
    return covariances;
}

/// Neighbouring rows walk through range alike, so the bank's covariance is nearly a product too.
Correlation bankCorrelation(const ChainPlan& plan, const Lags& sampleLags, Extent extent) {
    const std::vector<const FilterGroup*> groups = groupsByWalk(plan);
    const FilterGroup& group = *groups[groups.size() / 2];
    const Correlation profiles{profileLags(plan.range, group.filter, sampleLags,
                                           extent.rangeLags + plan.bank.taps + walkOf(group)),
                               {}};
    const int size = plan.pulses * plan.bank.taps;
    const auto withRow = [&](const Lags& covariances, int row) {
        return dot(covariances.data(), weightsOf(plan, group, row).data(), size);
    };
    Correlation correlation;
    const int notch = plan.cancellerOrder > 0 ? notchOf(plan, group) : plan.dopplers / 2;
    const int typical = (notch + plan.dopplers / 2) % plan.dopplers;
    for (int lag = 0; lag < extent.rangeLags; ++lag) {
        correlation.range.push_back(
            withRow(inputCovariances(plan, group, profiles, weightsOf(plan, group, typical), lag),
                    typical));
    }
    correlation.range = normalised(correlation.range);
    // Rows differ only near a notch, and can have their own thresholds only if it stays put.
    const bool everyRow = extent.everyRow && plan.cancellerOrder > 0 &&
                          std::ranges::all_of(groups, [&](const FilterGroup* g) {
                              return notchOf(plan, *g) == notch;
                          });
    for (int row = everyRow ? 0 : typical; row < (everyRow ? plan.dopplers : typical + 1); ++row) {
        const Lags covariances =
            inputCovariances(plan, group, profiles, weightsOf(plan, group, row), 0);
        Lags& lags = correlation.doppler.emplace_back();
        for (int lag = 0; lag < extent.dopplerLags; ++lag) {
            lags.push_back(std::conj(withRow(covariances, row + lag)));
        }
    }
    return correlation;
}

/// The noise in a row's first columns over that in its middle.
std::vector<double> endPowersOf(const ChainPlan& plan, const FilterGroup& group,
                                const Correlation& profiles, int row, int columns) {
    const int taps = plan.bank.taps;
    const std::span<const Complex> weights = weightsOf(plan, group, row);
    std::vector<Complex> kept(weights.size());
    const auto powerAt = [&](int range) {
        for (int i = 0; i < std::ssize(kept); ++i) {
            kept[i] = range + group.offsets[i / taps] + i % taps >= 0 ? weights[i] : 0;
        }
        const Lags covariances = inputCovariances(plan, group, profiles, kept, 0);
        return dot(covariances.data(), kept.data(), plan.pulses * taps).real();
    };
    const int whole = -std::ranges::min(group.offsets);
    const double middle = std::max(powerAt(whole), 1e-30);
    std::vector<double> powers(columns, 1);
    for (int range = 0; range < std::min(whole, columns); ++range) {
        powers[range] = powerAt(range) * group.rangeGain[range] / middle;
    }
    return powers;
}

Correlation correlationOver(const ChainPlan& plan, const Lags& sampleLags, Extent extent) {
    Correlation correlation = plan.usesBank() ? bankCorrelation(plan, sampleLags, extent)
                                              : fftCorrelation(plan, sampleLags, extent);
    for (Lags& lags : correlation.doppler) {
        // A row that passes nothing would be divided by.
        lags.front() = std::max(lags.front().real(), 1e-30);
    }
    return correlation;
}

} // namespace

Correlation correlationOf(const ChainPlan& plan, const CfarWindow& window, const Lags& sampleLags) {
    return correlationOver(plan, sampleLags,
                           {2 * window.rangeReach + 1, 2 * window.dopplerReach + 1, true});
}

Correlation typicalCorrelationOf(const ChainPlan& plan, const Lags& sampleLags) {
    return correlationOver(plan, sampleLags,
                           {std::min(mostRangeReach, plan.ranges / 2) + 1,
                            std::min(mostDopplerReach, (plan.dopplers - 1) / 2) + 1, false});
}

NotchEnds notchEndsOf(const ChainPlan& plan, const Lags& sampleLags) {
    NotchEnds ends;
    if (!plan.usesBank() || plan.cancellerOrder == 0) {
        return ends;
    }
    const std::vector<const FilterGroup*> groups = groupsByWalk(plan);
    const int columns = std::min(walkOf(*groups.back()) + plan.bank.taps, plan.ranges / 2);
    // The faster a filter leaves the profile, the more rows around the notch are disturbed.
    const int step = std::clamp(
        plan.dopplers * walkOf(*groups[groups.size() / 2]) / (8 * plan.pulses), 1, plan.dopplers);
    const int reach = std::min(4, (plan.dopplers / step - 1) / 2);
    ends.share = (2.0 * reach + 1) * step / plan.dopplers;
    for (const std::size_t sixth : {1, 3, 5}) {
        const FilterGroup& group = *groups[sixth * groups.size() / 6];
        const Correlation profiles{
            profileLags(plan.range, group.filter, sampleLags, plan.bank.taps + walkOf(group)), {}};
        const int notch = notchOf(plan, group);
        for (int offset = -reach; offset <= reach; ++offset) {
            ends.powers.push_back(
                endPowersOf(plan, group, profiles, notch + offset * step, columns));
        }
    }
    return ends;
}

double spreadOf(const Lags& lags) {
    double sum = 0;
    for (const Covariance& lag : lags) {
        sum += std::norm(lag / lags.front());
    }
    return 2 * sum - 1;
}

} // namespace cw::radar
