#include "core/sar/refocus/phase_gradient.hpp"

#include "core/run/blocks.hpp"

#include <tbb/parallel_for.h>

#include <numeric>

namespace cw::sar {
namespace {

/// In resolution cells. Each window is this many times as wide as the next.
constexpr std::size_t narrowestWindow = 12;
constexpr std::size_t windowRatio = 3;
constexpr int gradientSteps = 3;
constexpr int eigenvectorSteps = 8;
/// Radians rms.
constexpr double settledStep = 0.02;
/// No point counts as having less clutter than this share of its power.
constexpr double leastClutter = 0.02;
/// Times the mean power of a cell of clutter.
constexpr double significantPeak = 30;

/// A point's history once it is corrected, centred and windowed.
struct Isolated {
    History history;
    Complex mean;
    double power = 0;
    /// The variance of the power over its squared mean: 0 for a lone point however it is blurred,
    /// and 1 for clutter.
    double contrast = 1;

    void measure() {
        mean = meanOf(history);
        double sum = 0;
        double squares = 0;
        for (const Complex value : history) {
            sum += powerOf(value);
            squares += powerOf(value) * powerOf(value);
        }
        const auto count = static_cast<double>(history.size());
        power = sum / count;
        contrast = sum > 0 ? squares * count / (sum * sum) - 1 : 1;
    }

    /// For the gradient, which needs no focus.
    [[nodiscard]] double gradientWeight() const {
        const double purity = std::max(1 - contrast, 0.0) / (contrast + leastClutter);
        return power > 0 ? (purity + leastClutter) / std::sqrt(power) : 0;
    }

    /// The inverse of the clutter's power, and far less if the peak may be one of clutter's own
    /// among so many `cells`. Many such peaks together would fit some phases well.
    [[nodiscard]] double focusedWeight(std::size_t cells) const {
        const double focused = powerOf(mean);
        const double clutter = std::max(power - focused, 0.0) + leastClutter * focused;
        const double doubt = significantPeak * clutter / (focused * static_cast<double>(cells));
        return focused > 0 ? 1 / (clutter * (1 + std::pow(doubt, 4))) : 0;
    }
};

/// The iterations with one width of window.
class Search {
public:
    Search(std::span<const History> points, const Doppler& doppler, std::size_t cells, Phases guess)
        : points_(points), doppler_(&doppler), cells_(cells), phases_(std::move(guess)),
          isolated_(points.size()), edges_(phases_.size(), 1) {
        // A window dims the ends of a history.
        doppler.isolate(edges_, cells);
        for (Complex& edge : edges_) {
            edge = 1 / std::abs(edge);
        }
    }

    /// Returns the points' sum, whose amplitude tells how well they agree.
    History run(const RunContext& context) {
        for (int step = 0; step < gradientSteps; ++step) {
            isolate(context);
            if (followGradient() < settledStep) {
                break;
            }
        }
        History sum;
        for (int step = 0; step < eigenvectorSteps; ++step) {
            isolate(context);
            sum = coherentSum();
            if (followPhase(sum) < settledStep) {
                break;
            }
        }
        return sum;
    }

    [[nodiscard]] const Phases& phases() const { return phases_; }

    [[nodiscard]] double peakPower() const {
        return std::transform_reduce(isolated_.begin(), isolated_.end(), 0.0, std::plus(),
                                     [](const Isolated& point) { return powerOf(point.mean); });
    }

    /// Whether most peaks have grown severalfold. A fit to clutter would raise only a few.
    [[nodiscard]] bool raisesMostPeaks() const {
        std::size_t raised = 0;
        for (std::size_t p = 0; p < points_.size(); ++p) {
            const double before = powerOf(doppler_->strongest(points_[p]).value);
            raised += powerOf(isolated_[p].mean) > 4 * before ? 1 : 0;
        }
        return points_.size() >= 16 && 2 * raised > points_.size();
    }

private:
    void isolate(const RunContext& context) {
        throwIfStopped(context);
        const History correction = phasorsOf(phases_, -1);
        tbb::parallel_for(std::size_t{0}, points_.size(), [&](std::size_t p) {
            Isolated& point = isolated_[p];
            point.history = points_[p];
            multiply(point.history, correction);
            doppler_->isolate(point.history, cells_);
            if (cells_ < edges_.size()) {
                multiply(point.history, edges_);
            }
            point.measure();
        });
    }

    /// The likeliest difference between each two neighbouring pulses. It finds errors of any size,
    /// but its noise adds up along the aperture.
    double followGradient() {
        History products(phases_.size());
        for (const Isolated& point : isolated_) {
            const auto weight = static_cast<float>(point.gradientWeight());
            for (std::size_t q = 1; q < products.size(); ++q) {
                products[q] += weight * point.history[q] * std::conj(point.history[q - 1]);
            }
        }
        Phases step(phases_.size());
        for (std::size_t q = 1; q < step.size(); ++q) {
            step[q] = step[q - 1] + std::arg(products[q]);
        }
        removeTrend(step);
        return take(step);
    }

    /// A step of the power method towards the first eigenvector of the pulses' covariance.
    [[nodiscard]] History coherentSum() const {
        History sum(phases_.size());
        for (const Isolated& point : isolated_) {
            const Complex weight(point.focusedWeight(cells_) *
                                 std::complex<double>(conj(point.mean)));
            for (std::size_t q = 0; q < sum.size(); ++q) {
                sum[q] += weight * point.history[q];
            }
        }
        return sum;
    }

    double followPhase(const History& sum) {
        Phases step(sum.size());
        std::ranges::transform(sum, step.begin(), [](Complex value) { return std::arg(value); });
        return take(step);
    }

    double take(const Phases& step) {
        std::ranges::transform(phases_, step, phases_.begin(), std::plus());
        return rmsOf(step);
    }

    std::span<const History> points_;
    const Doppler* doppler_;
    std::size_t cells_;
    Phases phases_;
    std::vector<Isolated> isolated_;
    History edges_;
};

/// Takes each step as the one nearest to that before or, unless `tracking`, to the usual one. False
/// if between well-lit pulses that leaves a step's direction in doubt.
bool unwrap(Phases& phases, std::span<const double> envelope, bool tracking) {
    const double doubtful = tracking ? 2 : 2.5;
    Phases steps(phases.size());
    std::adjacent_difference(phases.begin(), phases.end(), steps.begin());
    std::complex<double> usual;
    for (std::size_t q = 1; q < steps.size(); ++q) {
        usual += std::polar(envelope[q], steps[q]);
    }
    double expected = tracking ? steps[1] : std::arg(usual);
    bool isSure = true;
    for (std::size_t q = 1; q < steps.size(); ++q) {
        const double surprise = std::remainder(steps[q] - expected, twoPi);
        // A slip while tracking would bend all that follows, however dark its pulse is.
        isSure = isSure && (std::abs(surprise) < doubtful || (!tracking && envelope[q] < 0.3));
        phases[q] = phases[q - 1] + expected + surprise;
        expected += tracking ? surprise / 2 : 0;
    }
    return isSure;
}

/// Takes out the mean and the trend, which only turn and move the image, and then the noise.
PhaseError settle(Phases phases, const Steadiness& steadiness, const Doppler& doppler) {
    if (unwrap(phases, steadiness.envelope, true) || unwrap(phases, steadiness.envelope, false)) {
        std::vector<double> weights = steadiness.envelope;
        for (double& weight : weights) { // alike for all pulses that light the points well
            weight = std::min(1.0, std::pow(weight / 0.4, 2));
        }
        removeTrend(phases, weights);
        phases = steadiness.denoised(phases);
        removeTrend(phases, weights);
        // What is weaker than the noise is likely to be some of it.
        return {std::pow(rmsOf(phases), 2) > steadiness.variance ? phases : Phases(phases.size())};
    }
    // A moderate jitter leaves a sharp remnant of the image, which marks its place.
    const Tone remnant = doppler.strongest(phasorsOf(phases));
    for (std::size_t q = 0; q < phases.size(); ++q) {
        phases[q] = std::remainder(phases[q] - remnant.phaseAt(q, phases.size()), twoPi);
    }
    const double byChance = 12 / static_cast<double>(phases.size());
    if (powerOf(remnant.value) > std::max(0.15, byChance)) {
        return {steadiness.denoised(phases)};
    }
    return {phases, false};
}

} // namespace

PhaseError findPhaseError(std::span<const History> points, const Phases& guess,
                          const RunContext& context) {
    const std::size_t pulses = points.front().size();
    const Doppler doppler(pulses);
    // Several points at one range are unsteady together. If no narrower window parts them, the
    // whole band's answer still serves.
    PhaseError fallback{Phases(pulses)};
    double fallbackPower = 0;
    // The widest window that is not swamped by clutter follows the fastest errors.
    for (std::size_t cells = pulses; cells >= narrowestWindow; cells /= windowRatio) {
        Search search(points, doppler, cells, guess.empty() ? Phases(pulses) : guess);
        const Steadiness steadiness(search.run(context));
        if (steadiness.isSteady(cells) && search.peakPower() > fallbackPower / 4) {
            return settle(search.phases(), steadiness, doppler);
        }
        if (cells == pulses && search.raisesMostPeaks()) {
            fallback = settle(search.phases(), steadiness, doppler);
            fallbackPower = search.peakPower();
        }
    }
    return fallback;
}

void removeTrend(Phases& phases, std::span<const double> weights) {
    double total = 0;
    double sumX = 0;
    double sumY = 0;
    double sumXx = 0;
    double sumXy = 0;
    for (std::size_t q = 0; q < phases.size(); ++q) {
        const double weight = weights.empty() ? 1 : weights[q];
        const double x = pulseOffset(q, phases.size());
        total += weight;
        sumX += weight * x;
        sumY += weight * phases[q];
        sumXx += weight * x * x;
        sumXy += weight * x * phases[q];
    }
    const double spread = total * sumXx - sumX * sumX;
    if (spread > 0) {
        const double slope = (total * sumXy - sumX * sumY) / spread;
        for (std::size_t q = 0; q < phases.size(); ++q) {
            phases[q] -= (sumY - slope * sumX) / total + slope * pulseOffset(q, phases.size());
        }
    }
}

} // namespace cw::sar
