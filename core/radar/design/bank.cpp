#include "core/radar/design/bank.hpp"

#include "core/scenario/units.hpp"
#include "core/signal/chirp_z.hpp"
#include "core/signal/linear_system.hpp"

#include <climits>

namespace cw::radar {
namespace {

constexpr int fractions = 256;
using Kernel = Interpolator::Kernel;

/// [tap][fraction]: the least-squares estimates of a profile whose correlation is the point's lobe.
std::vector<double> leastSquaresTaps(const Lobe& lobe, int taps) {
    const int middle = taps / 2 - 1;
    std::vector<double> among;
    std::vector<double> towards;
    for (int i = 0; i < taps; ++i) {
        for (int j = 0; j < taps; ++j) {
            // A little white noise keeps an oversampled profile's system regular.
            among.push_back(lobe.at(std::abs(i - j)).real() + (i == j ? 1e-4 : 0));
        }
        for (int k = 0; k < fractions; ++k) {
            towards.push_back(
                lobe.at(std::abs(i - middle - static_cast<double>(k) / fractions)).real());
        }
    }
    return solve(among, towards, taps);
}

/// Designs the group of one hypothesis.
class GroupDesigner {
public:
    GroupDesigner(const BurstDesign& burst, const Interpolator& interpolator,
                  Hypothesis& hypothesis)
        : plan_(burst.plan), response_(*burst.response), interpolator_(interpolator),
          hypothesis_(hypothesis), kernels_(response_.window.size()) {}

    FilterGroup design(int filter) {
        FilterGroup group{filter, offsets(), {}, {}};
        const int taps = plan_.bank.taps;
        const std::vector<Complex> pulseWeights = weightsAtRest(group.offsets);
        std::vector<Complex> roots(plan_.dopplers);
        for (int k = 0; k < plan_.dopplers; ++k) {
            roots[k] = phasor(static_cast<double>(k) / plan_.dopplers);
        }
        group.weights.resize(std::size_t{1} * plan_.dopplers * plan_.pulses * taps);
        for (int d = 0; d < plan_.dopplers; ++d) {
            const double velocity = hypothesis_.velocity.at(d);
            if (d == 0 || response_.follow > 0) {
                follow(velocity);
            }
            const auto turns = static_cast<std::size_t>(
                wrap<long long>(std::llround(velocity / response_.row), plan_.dopplers));
            const auto gain = static_cast<float>(1 / std::sqrt(noiseOfRow(d, turns)));
            hypothesis_.rowGain.push_back(gain);
            for (std::size_t q = 0; q < kernels_.size(); ++q) {
                const Complex turn = gain * roots[turns * q & (roots.size() - 1)];
                const std::size_t first = q * taps + kernels_[q].first - group.offsets[q];
                Complex* weights = &group.weights[std::size_t{1} * d * plan_.pulses * taps + first];
                for (std::size_t t = 0; t < kernels_[q].taps.size(); ++t) {
                    weights[t] =
                        turn * pulseWeights[first + t] * static_cast<float>(kernels_[q].taps[t]);
                }
            }
        }
        group.rangeGain = rangeGains();
        return group;
    }

private:
    [[nodiscard]] double bendAt(std::size_t q) const {
        return 0.5 * hypothesis_.acceleration * response_.timeOf(q) * response_.timeOf(q);
    }

    void follow(double rowVelocity) {
        const double velocity = response_.followed(hypothesis_, rowVelocity);
        for (std::size_t q = 0; q < kernels_.size(); ++q) {
            kernels_[q] =
                interpolator_.at((velocity * response_.timeOf(q) + bendAt(q)) / response_.cell);
        }
    }

    /// The first cell that any row reads.
    std::vector<int> offsets() {
        std::vector<int> first(kernels_.size(), INT_MAX);
        for (const double velocity : {hypothesis_.velocity.start, hypothesis_.velocity.last()}) {
            follow(velocity);
            std::ranges::transform(first, kernels_, first.begin(), [](int cell, const Kernel& k) {
                return std::min(cell, k.first);
            });
        }
        first.resize(plan_.pulses, first.back());
        return first;
    }

    /// [pulse][tap]: the window, the acceleration's phase, and the centre of the profile's band.
    [[nodiscard]] std::vector<Complex> weightsAtRest(std::span<const int> offsets) const {
        const double centre =
            response_.range->centre + hypothesis_.filterVelocity * response_.dopplerPerVelocity;
        std::vector<Complex> weights;
        for (std::size_t q = 0; q < kernels_.size(); ++q) {
            for (int t = 0; t < plan_.bank.taps; ++t) {
                weights.push_back(
                    response_.window[q] *
                    phasor(2 * bendAt(q) / response_.wavelength - centre * (offsets[q] + t)));
            }
        }
        return weights;
    }

    /// `turns` is the row's frequency, in cycles for as many pulses as there are rows.
    double noiseOfRow(int row, std::size_t turns) {
        if (row == 0 || response_.follow > 0) {
            sumLagProducts();
        }
        double noise = 0;
        for (int lag = 0; lag <= plan_.cancellerOrder; ++lag) {
            const double angle = twoPi * lag * static_cast<double>(turns) / plan_.dopplers;
            noise += (lag == 0 ? 1 : 2) * cancellerCovariance(plan_.cancellerOrder, lag) *
                     (lagProducts_[lag] * std::polar(1.0, angle)).real();
        }
        return std::max(noise, 1e-12);
    }

    void sumLagProducts() {
        lagProducts_.assign(plan_.cancellerOrder + 1, {});
        const std::vector<float>& window = response_.window;
        for (std::size_t q = 0; q < window.size(); ++q) {
            lagProducts_[0] += kernels_[q].noise * window[q] * window[q];
            for (std::size_t lag = 1; lag < lagProducts_.size() && q + lag < window.size(); ++lag) {
                const double turn =
                    2 * twoPi * (bendAt(q + lag) - bendAt(q)) / response_.wavelength;
                lagProducts_[lag] +=
                    std::polar(1.0, turn) *
                    (interpolator_.covariance(kernels_[q], kernels_[q + lag], INT_MIN, INT_MAX) *
                     window[q] * window[q + lag]);
            }
        }
    }

    std::vector<float> rangeGains() {
        follow(hypothesis_.velocity.middle());
        const auto [nearest, furthest] = std::ranges::minmax(kernels_, {}, &Kernel::first);
        const int taps = interpolator_.taps();
        std::vector<float> gains(plan_.ranges, 1);
        for (int r = 0; r < plan_.ranges; ++r) {
            const int last = plan_.ranges - 1 - r;
            if (nearest.first >= -r && furthest.first + taps - 1 <= last) {
                continue;
            }
            double whole = 0;
            double kept = 0;
            for (std::size_t q = 0; q < kernels_.size(); ++q) {
                const Kernel& k = kernels_[q];
                const double weight = response_.window[q] * response_.window[q];
                whole += weight * k.noise;
                kept += weight * (k.first >= -r && k.first + taps - 1 <= last
                                      ? k.noise
                                      : interpolator_.covariance(k, k, -r, last));
            }
            gains[r] = static_cast<float>(whole / std::max(kept, 1e-6 * whole));
        }
        return gains;
    }

    const ChainPlan& plan_;
    const PointResponse& response_;
    const Interpolator& interpolator_;
    Hypothesis& hypothesis_;
    /// Of the row in hand: each pulse's kernel, and their noise's products between pulses.
    std::vector<Kernel> kernels_;
    std::vector<std::complex<double>> lagProducts_;
};

std::string nameOf(const Search& search, double velocity, double acceleration) {
    std::string name = formatFigure(velocity, "m/s");
    if (search.accelerations.count > 1 || acceleration != 0) {
        name += ", " + formatFigure(acceleration, "m/s²");
    }
    return name;
}

} // namespace

Interpolator::Interpolator(const RangeDesign& range) : noiseLobe_(&range.noise) {
    std::vector<double> byTap;
    for (;; taps_ += 2) {
        byTap = leastSquaresTaps(range.lobe, taps_);
        double peak = 0;
        for (int t = 0; t < taps_; ++t) {
            peak += byTap[t * fractions + fractions / 2] *
                    range.lobe.at(std::abs(t - 0.5 * (taps_ - 1))).real();
        }
        if (peak > 0.99 || taps_ == mostInterpolatorTaps) {
            break;
        }
    }
    for (int distance = 0; distance < 2 * mostBankTaps; ++distance) {
        correlation_.push_back(range.noise.at(distance).real());
    }
    for (int k = 0; k < fractions; ++k) {
        for (int t = 0; t < taps_; ++t) {
            kernels_.push_back(byTap[t * fractions + k]);
        }
        const Kernel kernel{0, std::span(kernels_).last(taps_), 0};
        noise_.push_back(covariance(kernel, kernel, INT_MIN, INT_MAX));
    }
}

Kernel Interpolator::at(double cells) const {
    const auto place = static_cast<int>(std::floor(cells * fractions + 0.5));
    const int fraction = wrap(place, fractions);
    return {(place - fraction) / fractions - (taps_ / 2 - 1),
            std::span(kernels_).subspan(std::size_t{1} * fraction * taps_, taps_),
            noise_[fraction]};
}

double Interpolator::covariance(const Kernel& a, const Kernel& b, int first, int last) const {
    double sum = 0;
    for (int i = std::max(a.first, first); i <= std::min(a.first + taps_ - 1, last); ++i) {
        for (int j = std::max(b.first, first); j <= std::min(b.first + taps_ - 1, last); ++j) {
            const int distance = std::abs(i - j);
            sum += a.taps[i - a.first] * b.taps[j - b.first] *
                   (distance < std::ssize(correlation_) ? correlation_[distance]
                                                        : noiseLobe_->at(distance).real());
        }
    }
    return sum;
}

int bankTaps(const PointResponse& response, const Interpolator& interpolator) {
    const double apart = response.follow * response.duration() / response.cell;
    return interpolator.taps() + static_cast<int>(std::ceil(apart));
}

void designBank(BurstDesign& burst, const Search& search, const Interpolator& interpolator) {
    const PointResponse& response = *burst.response;
    const RangeDesign& range = *response.range;
    ChainPlan& plan = burst.plan;
    plan.bank.taps = bankTaps(response, interpolator);
    // One filter serves every hypothesis whose Doppler turns its phase by little.
    const double fastest = std::max(-search.velocities.start, search.velocities.last());
    const bool tunes = range.hasPulse() &&
                       std::abs(fastest * response.dopplerPerVelocity) * plan.range.taps > 0.05;
    if (tunes) {
        plan.range.filters.clear();
    }
    for (std::size_t i = 0; i < search.velocities.count; ++i) {
        const double centre = search.velocities.at(i);
        if (tunes) {
            const std::vector<Complex> filter = range.tunedTo(centre * response.dopplerPerVelocity);
            plan.range.filters.insert(plan.range.filters.end(), filter.begin(), filter.end());
        }
        const Axis rows = Axis::around(response.row * std::round(centre / response.row),
                                       response.row, plan.dopplers);
        for (std::size_t j = 0; j < search.accelerations.count; ++j) {
            const double acceleration = search.accelerations.at(j);
            Hypothesis& hypothesis = burst.hypotheses.emplace_back(Hypothesis{
                nameOf(search, centre, acceleration), rows, acceleration, tunes ? centre : 0});
            plan.bank.groups.push_back(
                GroupDesigner(burst, interpolator, hypothesis).design(plan.range.count() - 1));
        }
    }
}

} // namespace cw::radar
