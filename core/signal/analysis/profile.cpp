#include "core/signal/analysis/profile.hpp"

#include <numeric>

namespace cw {
namespace {

constexpr std::ptrdiff_t halfTaps = 16;
constexpr std::ptrdiff_t finest = 16;
/// Rounding in float leaves nothing true below this power.
constexpr double faintest = 1e-15;

std::size_t sizeFor(std::size_t terms) {
    return fastFftSize(std::max<std::size_t>(terms, 64) *
                       std::clamp<std::size_t>((1 << 18) / terms, 2, finest));
}

/// A sinc under a Gaussian, good to -100 dB for samples that are twice as dense as they need be.
double interpolator(double samples) {
    return sinc(samples) * std::exp(-samples * samples / 20);
}

double times(std::ptrdiff_t count, double step) {
    return static_cast<double>(count) * step;
}

} // namespace

Profile::Profile(std::span<const Complex> terms, double step, double reach)
    : values_(sizeFor(terms.size())), spacing_(1 / times(std::ssize(values_), step)),
      half_(std::min(static_cast<std::ptrdiff_t>(reach / spacing_), (std::ssize(values_) - 1) / 2)),
      oversampling_(std::ssize(values_) / std::ssize(terms)) {
    // With the middle term at index 0 the samples turn slowly, as interpolation needs.
    AlignedVector<Complex> padded(values_.size());
    const std::size_t middle = terms.size() / 2;
    std::ranges::copy(terms.subspan(middle), padded.begin());
    std::ranges::copy_backward(terms.first(middle), padded.end());
    Fft(values_.size(), FftSign::inverse)(padded, values_);
}

Complex Profile::at(std::ptrdiff_t index) const {
    return values_[index < 0 ? index + std::ssize(values_) : index];
}

std::vector<double> Profile::detail(std::ptrdiff_t first, std::ptrdiff_t last,
                                    std::ptrdiff_t factor) const {
    std::vector<double> power(std::max<std::ptrdiff_t>((last - first) * factor + 1, 0));
    for (std::ptrdiff_t i = first; i <= last; ++i) {
        power[(i - first) * factor] = powerOf(at(i));
    }
    for (std::ptrdiff_t phase = 1; phase < factor; ++phase) {
        std::array<float, 2 * halfTaps> weights{};
        for (std::ptrdiff_t tap = 0; tap < 2 * halfTaps; ++tap) {
            weights[tap] = static_cast<float>(
                interpolator(static_cast<double>((tap + 1 - halfTaps) * factor - phase) /
                             static_cast<double>(factor)));
        }
        for (std::ptrdiff_t i = first; i < last; ++i) {
            Complex sum;
            for (std::ptrdiff_t tap = 0; tap < 2 * halfTaps; ++tap) {
                sum += weights[tap] * at(i + tap + 1 - halfTaps);
            }
            power[(i - first) * factor + phase] = powerOf(sum);
        }
    }
    return power;
}

Profile::Peak Profile::highest(double clearance) const {
    // The highest peak need not hold the highest sample, so several are looked at closely.
    constexpr std::size_t candidates = 16;
    std::vector<std::pair<float, std::ptrdiff_t>> best;
    float least = -1;
    for (std::ptrdiff_t i = -half_; i <= half_; ++i) {
        const float power = std::norm(at(i));
        if (power > least && std::abs(times(i, spacing_)) > clearance) {
            best.emplace_back(power, i);
            std::ranges::push_heap(best, std::greater());
            if (best.size() > candidates) {
                std::ranges::pop_heap(best, std::greater());
                best.pop_back();
                least = best.front().first;
            }
        }
    }
    Peak peak;
    for (const auto& [power, index] : best) {
        const std::vector<double> near = detail(index - 1, index + 1, finest);
        const auto top = std::ranges::max_element(near);
        if (*top > peak.power) {
            peak = {times((index - 1) * finest + (top - near.begin()), spacing_ / finest), *top};
        }
    }
    return peak;
}

ResponseShape Profile::shape() const {
    const double top = powerOf(at(0));
    std::ptrdiff_t flank = 1;
    while (flank < half_ && powerOf(at(flank)) > top / 2) {
        ++flank;
    }
    const std::ptrdiff_t factor = divideUp(2 * finest, flank);
    const std::ptrdiff_t near = std::min(half_, 256 * flank);
    const std::vector<double> power = detail(-near, near, factor);
    ResponseShape shape = shapeOf(power, power.size() / 2, spacing_ / static_cast<double>(factor));
    if (near < half_ && std::isfinite(shape.peakSidelobe)) {
        double far = 0;
        for (std::ptrdiff_t i = near + 1; i <= half_; ++i) {
            far += times(factor, powerOf(at(i)) + powerOf(at(-i)));
        }
        const double ratio = fromDecibels(shape.integratedSidelobes);
        const double mainLobe = std::reduce(power.begin(), power.end()) / (1 + ratio);
        shape.integratedSidelobes = toDecibels(ratio + far / mainLobe);
        shape.peakSidelobe =
            std::max(shape.peakSidelobe, toDecibels(highest(times(near, spacing_)).power / top));
    }
    return shape;
}

Curve Profile::curve(std::string label) const {
    constexpr std::size_t most = 1 << 15;
    const std::ptrdiff_t fine = divideUp(finest, oversampling_);
    const std::ptrdiff_t middle = std::lround(highest().position / spacing_);
    const std::ptrdiff_t first = std::max(middle - 4096 / fine, -half_);
    const std::ptrdiff_t last = std::min(middle + 4096 / fine, half_);
    Curve curve{std::move(label), {}, {}};
    const auto append = [&](std::ptrdiff_t from, std::ptrdiff_t to, std::ptrdiff_t factor) {
        const std::vector<double> power = detail(from, to, factor);
        appendLevels(curve,
                     {times(from, spacing_), spacing_ / static_cast<double>(factor), power.size()},
                     power, most);
    };
    append(-half_, first - 1, 1);
    append(first, last, fine);
    append(last + 1, half_, 1);
    return curve;
}

void appendLevels(Curve& curve, const Axis& x, std::span<const double> power, std::size_t most) {
    const auto append = [&](auto sample) {
        curve.x.push_back(x.at(static_cast<std::size_t>(sample - power.begin())));
        curve.y.push_back(toDecibels(std::max(*sample, faintest)));
    };
    const std::size_t stretch = power.size() > most ? divideUp(2 * power.size(), most) : 1;
    for (std::size_t i = 0; i < power.size(); i += stretch) {
        const auto [low, high] =
            std::ranges::minmax_element(power.subspan(i, std::min(stretch, power.size() - i)));
        append(std::min(low, high));
        if (low != high) {
            append(std::max(low, high));
        }
    }
}

} // namespace cw
