#include "core/sar/cphd/vector_maths.hpp"

#include "core/cpu/highway.hpp"
#include "core/signal/chirp_z.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/sar/cphd/vector_maths.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

static_assert(std::endian::native == std::endian::little);

HWY_BEFORE_NAMESPACE();
namespace cw::sar::cphd::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Wide = hn::CappedTag<float, 16>;

#include "core/sar/cphd/pair_lanes-inl.hpp"

/// Complex numbers lie in neighbouring lanes.
template <class Tag>
hn::Vec<Tag> spread(Tag tag, Complex value) {
    return hn::OddEven(hn::Set(tag, value.imag()), hn::Set(tag, value.real()));
}

template <class Tag, class V>
V times(Tag tag, V a, V b) {
    const V turned = hn::Mul(hn::Reverse2(tag, a), spread(tag, {-1, 1}));
    return hn::MulAdd(a, hn::DupEven(b), hn::Mul(turned, hn::DupOdd(b)));
}

template <class Stored, class Tag>
hn::Vec<Tag> loadBigEndian(Tag tag, const void* bytes) {
    const hn::Rebind<Stored, Tag> stored;
    const hn::Repartition<std::uint8_t, decltype(stored)> byteTag;
    auto raw = hn::BitCast(stored, hn::LoadU(byteTag, static_cast<const std::uint8_t*>(bytes)));
    if constexpr (sizeof(Stored) > 1) {
        const hn::Repartition<std::uint16_t, decltype(stored)> halfTag;
        auto halves = hn::BitCast(halfTag, raw);
        if constexpr (sizeof(Stored) == 4) {
            const auto words = hn::BitCast(hn::RebindToUnsigned<Tag>(), raw);
            halves = hn::BitCast(halfTag, hn::RotateRight<16>(words));
        }
        raw = hn::BitCast(stored, hn::Or(hn::ShiftLeft<8>(halves), hn::ShiftRight<8>(halves)));
    }
    if constexpr (std::is_same_v<Stored, float>) {
        return raw;
    } else {
        return hn::ConvertTo(tag, hn::PromoteTo(hn::RebindToSigned<Tag>(), raw));
    }
}

template <class Stored, class Tag>
bool decodeFrom(std::size_t& i, Tag tag, const char* stored, Complex gains,
                std::span<float> parts) {
    const auto gain = spread(tag, gains);
    auto poison = hn::Zero(tag);
    std::size_t at = i;
    for (; at + hn::Lanes(tag) <= parts.size(); at += hn::Lanes(tag)) {
        const auto value = hn::Mul(loadBigEndian<Stored>(tag, stored + at * sizeof(Stored)), gain);
        // Times zero, only NaN and infinity leave anything.
        poison = hn::Or(poison, hn::Mul(value, hn::Zero(tag)));
        hn::StoreU(value, tag, &parts[at]);
    }
    i = at;
    return hn::AllTrue(tag, hn::Eq(poison, hn::Zero(tag)));
}

template <class Stored>
bool decodeAs(const char* stored, Complex gains, std::span<float> parts) {
    std::size_t i = 0;
    return decodeFrom<Stored>(i, Wide(), stored, gains, parts) &&
           decodeFrom<Stored>(i, PairTag(), stored, gains, parts);
}

bool decodeParts(std::size_t width, const char* stored, Complex gains, std::span<float> parts) {
    if (width == 4) {
        return decodeAs<float>(stored, gains, parts);
    }
    return width == 2 ? decodeAs<std::int16_t>(stored, gains, parts)
                      : decodeAs<std::int8_t>(stored, gains, parts);
}

template <class Tag>
std::size_t swapFrom(std::size_t i, Tag tag, std::span<float> parts) {
    for (; i + hn::Lanes(tag) <= parts.size(); i += hn::Lanes(tag)) {
        hn::StoreU(loadBigEndian<float>(tag, &parts[i]), tag, &parts[i]);
    }
    return i;
}

void swapParts(std::span<float> parts) {
    swapFrom(swapFrom(0, Wide(), parts), PairTag(), parts);
}

template <class Tag>
std::size_t multiplyFrom(std::size_t i, Tag tag, const float* a, const float* b, Complex factor,
                         std::span<float> out) {
    for (; i + hn::Lanes(tag) <= out.size(); i += hn::Lanes(tag)) {
        const auto product = times(tag, hn::LoadU(tag, a + i), hn::LoadU(tag, b + i));
        hn::StoreU(times(tag, product, spread(tag, factor)), tag, &out[i]);
    }
    return i;
}

void multiplyParts(const float* a, const float* b, Complex factor, std::span<float> out) {
    multiplyFrom(multiplyFrom(0, Wide(), a, b, factor, out), PairTag(), a, b, factor, out);
}

/// Each row of `weights` has `width` floats, and serves one fraction of a sample.
void resampleParts(const float* weights, std::ptrdiff_t width, int rowBits, const float* in,
                   const Axis& places, float* out) {
    const Wide tag;
    constexpr int fractionBits = 32;
    const int betweenBits = fractionBits - rowBits;
    const float toShare = std::ldexp(1.0F, -betweenBits);
    for (std::size_t j = 0; j < places.count; ++j) {
        const auto place = static_cast<std::int64_t>(places.at(j) * 0x1p32);
        const auto fraction = static_cast<std::uint32_t>(place);
        const float* row = weights + (fraction >> betweenBits) * width;
        const float* first = in + 2 * (place >> fractionBits);
        auto below = hn::Zero(tag);
        auto above = hn::Zero(tag);
        for (std::ptrdiff_t i = 0; i < width; i += hn::MaxLanes(tag)) {
            const auto samples = hn::LoadU(tag, first + i);
            below = hn::MulAdd(samples, hn::LoadU(tag, row + i), below);
            above = hn::MulAdd(samples, hn::LoadU(tag, row + width + i), above);
        }
        const float share = static_cast<float>(fraction & ((1U << betweenBits) - 1)) * toShare;
        const auto sums = hn::MulAdd(hn::Sub(above, below), hn::Set(tag, share), below);
        hn::StoreU(sumOfPairs(tag, sums), PairTag(), out + 2 * j);
    }
}

} // namespace
} // namespace cw::sar::cphd::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cw::sar::cphd {
namespace {

HWY_EXPORT(decodeParts);
HWY_EXPORT(swapParts);
HWY_EXPORT(multiplyParts);
HWY_EXPORT(resampleParts);

/// Linear interpolation between 256 fractions of a sample errs by less than -95 dB.
constexpr int rowBits = 8;
constexpr double attenuation = 82;

std::span<float> partsOf(std::span<Complex> samples) {
    return {reinterpret_cast<float*>(samples.data()), 2 * samples.size()};
}

const float* partsOf(const Complex* samples) {
    return reinterpret_cast<const float*>(samples);
}

} // namespace

bool decode(const SampleFormat& format, const char* stored, Complex gains,
            std::span<Complex> samples) {
    return HWY_DYNAMIC_DISPATCH(decodeParts)(format.width, stored, gains, partsOf(samples));
}

void encode(std::span<Complex> samples) {
    HWY_DYNAMIC_DISPATCH(swapParts)(partsOf(samples));
}

void applyFilter(const Complex* samples, const Complex* filter, std::span<Complex> products) {
    HWY_DYNAMIC_DISPATCH(multiplyParts)(partsOf(samples), partsOf(filter), 1, partsOf(products));
}

void advance(std::span<Complex> samples, const Axis& frequency, double seconds) {
    std::array<Complex, 64> ramp;
    for (std::size_t k = 0; k < ramp.size(); ++k) {
        ramp[k] = phasor(static_cast<double>(k) * frequency.step * seconds);
    }
    for (std::size_t k = 0; k < samples.size(); k += ramp.size()) {
        const auto run = partsOf(samples.subspan(k, std::min(ramp.size(), samples.size() - k)));
        HWY_DYNAMIC_DISPATCH(multiplyParts)
        (run.data(), partsOf(ramp.data()), phasor(frequency.at(k) * seconds), run);
    }
}

// The length is Kaiser's, for a transition from the echoes' edge to that of their first alias. A
// NUFFT kernel is the same window, and its oversampling sets the shape.
Resampler::Resampler(double fill)
    : taps_(roundUp<std::size_t>(
          static_cast<std::size_t>(std::ceil((attenuation - 8) / (14.36 * (1 - fill)))), 8)) {
    const double shape = 0.1102 * (attenuation - 8.7);
    const auto half = static_cast<double>(reach());
    const double lobe = std::sqrt(std::pow(shape / pi, 2) + 0.8) / (2 * half);
    const NufftKernel window(static_cast<int>(taps_), 0.5 / (1 - lobe));
    for (int row = 0; row <= 1 << rowBits; ++row) {
        for (std::size_t tap = 0; tap < taps_; ++tap) {
            const double offset = static_cast<double>(tap) + 1 - half - std::ldexp(row, -rowBits);
            weights_.insert(weights_.end(), 2,
                            static_cast<float>(sinc(offset) * window.value(offset)));
        }
    }
}

void Resampler::operator()(const Complex* in, const Axis& places, Complex* out) const {
    HWY_DYNAMIC_DISPATCH(resampleParts)
    (weights_.data(), static_cast<std::ptrdiff_t>(2 * taps_), rowBits, partsOf(in + 1 - reach()),
     places, partsOf({out, places.count}).data());
}

} // namespace cw::sar::cphd
#endif
