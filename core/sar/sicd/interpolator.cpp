#include "core/sar/sicd/interpolator.hpp"

#include "core/cpu/highway.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/sar/sicd/interpolator.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cw::HWY_NAMESPACE {
namespace {

#include "core/cpu/vector_lanes-inl.hpp"
#include "core/sar/cphd/pair_lanes-inl.hpp"

using sar::sicd::Interpolator;

/// At a vector's worth of an axis, from `first` on.
CW_INLINE Doubles evaluateFrom(std::span<const double> polynomial, const Axis& along, int first) {
    const Doubles x = mulAdd(hn::Iota(DoubleTag(), first), splat<Doubles>(along.step),
                             splat<Doubles>(along.start));
    auto sum = splat<Doubles>(0);
    for (std::size_t i = polynomial.size(); i-- > 0;) {
        sum = mulAdd(sum, x, splat<Doubles>(polynomial[i]));
    }
    return sum;
}

void interpolateLoop(const float* weights, std::span<const Complex> line, std::ptrdiff_t pitch,
                     std::span<const double> place, const Axis& along, Complex* out) {
    constexpr std::ptrdiff_t taps = Interpolator::taps;
    constexpr std::ptrdiff_t fractions = Interpolator::fractions;
    constexpr int doubles = lanes / 2;
    const auto count = static_cast<int>(along.count);
    const auto least = splat<Doubles>(taps / 2 * fractions);
    const auto most = splat<Doubles>((std::ssize(line) - taps / 2) * fractions - 1);
    std::array<double, doubles> steps{};
    for (int first = 0; first < count; first += doubles) {
        const Doubles exact = evaluateFrom(place, along, first) * splat<Doubles>(fractions);
        hn::StoreU(hn::Min(hn::Max(nearest(exact), least), most), DoubleTag(), steps.data());
        for (int i = first; i < std::min(first + doubles, count); ++i) {
            const auto step = static_cast<std::ptrdiff_t>(steps[i - first]);
            const float* row = weights + step % fractions * 2 * taps;
            const auto* parts = reinterpret_cast<const float*>(line.data() + i * pitch +
                                                               step / fractions + 1 - taps / 2);
            auto sums = splat<Floats>(0);
            CW_UNROLL
            for (int part = 0; part < 2 * taps; part += lanes) {
                sums = mulAdd(load(row + part), load(parts + part), sums);
            }
            hn::StoreU(sumOfPairs(FloatTag(), sums), PairTag(), reinterpret_cast<float*>(out + i));
        }
    }
}

void turnLoop(std::span<const double> turns, const Axis& along, Complex* values) {
    const auto count = static_cast<int>(along.count);
    for (int first = 0; first < count; first += lanes) {
        const Doubles low = evaluateFrom(turns, along, first);
        const Doubles high = evaluateFrom(turns, along, first + lanes / 2);
        std::array<Complex, lanes> some{};
        std::copy_n(values + first, std::min(lanes, count - first), some.begin());
        const Floats parts = narrow({low - nearest(low), high - nearest(high)});
        store(times(load(some.data()), unitPhasor(parts)), values + first, count - first);
    }
}

} // namespace
} // namespace cw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cw {

HWY_EXPORT(interpolateLoop);
HWY_EXPORT(turnLoop);

sar::sicd::Interpolator::Interpolator(double fill) {
    const double shape = std::clamp(0.45 * pi * taps * (1 - fill), 2.0, 10.0);
    for (std::ptrdiff_t fraction = 0; fraction < fractions; ++fraction) {
        for (std::ptrdiff_t tap = 1 - taps / 2; tap <= taps / 2; ++tap) {
            const double x = static_cast<double>(tap) - static_cast<double>(fraction) / fractions;
            const double window = std::exp(shape * (std::sqrt(1 - std::pow(2 * x / taps, 2)) - 1));
            weights_.insert(weights_.end(), 2, static_cast<float>(sinc(x) * window));
        }
    }
}

void sar::sicd::Interpolator::operator()(std::span<const Complex> line, std::ptrdiff_t pitch,
                                         std::span<const double> place, const Axis& along,
                                         Complex* out) const {
    HWY_DYNAMIC_DISPATCH(interpolateLoop)(weights_.data(), line, pitch, place, along, out);
}

void sar::sicd::turnAlong(std::span<const double> turns, const Axis& along, Complex* values) {
    HWY_DYNAMIC_DISPATCH(turnLoop)(turns, along, values);
}

} // namespace cw
#endif
