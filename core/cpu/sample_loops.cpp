#include "core/cpu/sample_loops.hpp"

#include "core/cpu/highway.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/sample_loops.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cw::HWY_NAMESPACE {
namespace {

#include "core/cpu/vector_lanes-inl.hpp"

/// Reads no more than `count` values. The other lanes get zero.
CW_INLINE Phasor<Floats> loadSome(const Complex* from, int count) {
    if (count >= lanes) [[likely]] {
        return load(from);
    }
    std::array<Complex, lanes> all{};
    std::copy_n(from, count, all.begin());
    return load(all.data());
}

void mixLoop(const Complex* in, int count, double start, double step, float scale, Complex* out) {
    const Floats within = hn::Iota(FloatTag(), 0) * splat<Floats>(step - std::rint(step));
    for (int i = 0; i < count; i += lanes) {
        const double first = start + step * i;
        const Floats turns = within + splat<Floats>(first - std::rint(first));
        const Phasor<Floats> tone =
            scaled(unitPhasor(turns - nearest(turns)), splat<Floats>(scale));
        store(times(loadSome(in + i, count - i), tone), out + i, count - i);
    }
}

void productLoop(const Complex* a, const Complex* b, int count, Complex* sum) {
    multiplyAdd(a, b, count, sum);
}

void scaledLoop(const Complex* in, int count, Complex factor, Complex* sum) {
    const Phasor<Floats> each{splat<Floats>(factor.real()), splat<Floats>(factor.imag())};
    for (int i = 0; i < count; i += lanes) {
        store(timesPlus(loadSome(in + i, count - i), each, loadSome(sum + i, count - i)), sum + i,
              count - i);
    }
}

void powerLoop(const Complex* in, int count, float* sum) {
    int i = 0;
    for (; i + lanes <= count; i += lanes) {
        const auto [re, im] = load(in + i);
        store(mulAdd(re, re, mulAdd(im, im, load(sum + i))), sum + i);
    }
    for (; i < count; ++i) {
        sum[i] += static_cast<float>(powerOf(in[i]));
    }
}

Complex correlationLoop(const Complex* a, const Complex* b, int count) {
    Phasor<Floats> sum{splat<Floats>(0), splat<Floats>(0)};
    for (int i = 0; i < count; i += lanes) {
        const auto [re, im] = loadSome(b + i, count - i);
        sum = timesPlus(loadSome(a + i, count - i), {re, hn::Neg(im)}, sum);
    }
    return {hn::GetLane(hn::SumOfLanes(FloatTag(), sum.re)),
            hn::GetLane(hn::SumOfLanes(FloatTag(), sum.im))};
}

void noiseLoop(std::uint64_t key, std::uint64_t first, float amplitude, Complex* samples,
               int count) {
    using Bits = hn::Vec<BitsTag>;
    const Phasor<Floats> size{splat<Floats>(amplitude), splat<Floats>(0)};
    for (int i = 0; i < count; i += lanes) {
        const Phasor<Floats> noise = complexNormal<Floats>(
            key, hn::Iota(BitsTag(), 0) + splat<Bits>(first + i), splat<Bits>(first >> 32U));
        store(timesPlus(noise, size, loadSome(samples + i, count - i)), samples + i, count - i);
    }
}

template <class Count>
CW_INLINE void countLoop(const float* parts, int count, int zero, Count* out) {
    const hn::Rebind<Count, FloatTag> tag;
    for (int i = 0; i < count; i += lanes) {
        const Ints whole = hn::NearestInt(loadUpTo(parts + i, count - i, 0) + splat<Floats>(zero));
        std::array<Count, lanes> last;
        const bool fits = count - i >= lanes;
        hn::StoreU(hn::DemoteTo(tag, whole), tag, fits ? out + i : last.data());
        if (!fits) {
            std::copy_n(last.begin(), count - i, out + i);
        }
    }
}

void byteLoop(const float* parts, int count, std::uint8_t* out) {
    countLoop(parts, count, 128, out);
}

void wordLoop(const float* parts, int count, std::int16_t* out) {
    countLoop(parts, count, 0, out);
}

} // namespace
} // namespace cw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cw {
namespace {

int countIn(std::span<const Complex> samples) {
    return static_cast<int>(samples.size());
}

const float* partsOf(std::span<const Complex> samples) {
    return reinterpret_cast<const float*>(samples.data());
}

} // namespace

HWY_EXPORT(mixLoop);
HWY_EXPORT(productLoop);
HWY_EXPORT(scaledLoop);
HWY_EXPORT(powerLoop);
HWY_EXPORT(correlationLoop);
HWY_EXPORT(noiseLoop);
HWY_EXPORT(byteLoop);
HWY_EXPORT(wordLoop);

void cpu::mix(std::span<const Complex> in, double start, double step, float scale, Complex* out) {
    HWY_DYNAMIC_DISPATCH(mixLoop)(in.data(), countIn(in), start, step, scale, out);
}

void cpu::addProducts(std::span<const Complex> a, const Complex* b, Complex* sum) {
    HWY_DYNAMIC_DISPATCH(productLoop)(a.data(), b, countIn(a), sum);
}

void cpu::addScaled(std::span<const Complex> in, Complex factor, Complex* sum) {
    HWY_DYNAMIC_DISPATCH(scaledLoop)(in.data(), countIn(in), factor, sum);
}

void cpu::addPowers(std::span<const Complex> in, float* sum) {
    HWY_DYNAMIC_DISPATCH(powerLoop)(in.data(), countIn(in), sum);
}

Complex cpu::correlate(std::span<const Complex> a, const Complex* b) {
    return HWY_DYNAMIC_DISPATCH(correlationLoop)(a.data(), b, countIn(a));
}

void cpu::addNoise(std::uint64_t key, std::uint64_t first, float amplitude,
                   std::span<Complex> samples) {
    HWY_DYNAMIC_DISPATCH(noiseLoop)(key, first, amplitude, samples.data(), countIn(samples));
}

void cpu::toCounts(std::span<const Complex> in, std::uint8_t* out) {
    HWY_DYNAMIC_DISPATCH(byteLoop)(partsOf(in), 2 * countIn(in), out);
}

void cpu::toCounts(std::span<const Complex> in, std::int16_t* out) {
    HWY_DYNAMIC_DISPATCH(wordLoop)(partsOf(in), 2 * countIn(in), out);
}

} // namespace cw
#endif
