#include "core/cpu/fir.hpp"

#include "core/cpu/highway.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/fir.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cw::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

/// Sums `Count` vectors at a time, as far as they fit, and returns where it stopped.
template <std::size_t Count, class Tag>
std::size_t sumFrom(std::size_t first, Tag tag, std::span<const float> taps, const float* in,
                    std::span<float> out) {
    const std::size_t lanes = hn::Lanes(tag);
    for (; first + Count * lanes <= out.size(); first += Count * lanes) {
        std::array<hn::Vec<Tag>, Count> sums;
        sums.fill(hn::Zero(tag));
        for (std::size_t tap = 0; tap < taps.size(); ++tap) {
            CW_UNROLL
            for (std::size_t i = 0; i < Count; ++i) {
                sums[i] = hn::MulAdd(hn::Set(tag, taps[tap]),
                                     hn::LoadU(tag, in + first + i * lanes + 2 * tap), sums[i]);
            }
        }
        CW_UNROLL
        for (std::size_t i = 0; i < Count; ++i) {
            hn::StoreU(sums[i], tag, &out[first + i * lanes]);
        }
    }
    return first;
}

void correlateParts(std::span<const float> taps, const float* in, std::span<float> out) {
    const hn::CappedTag<float, 16> wide;
    const std::size_t done = sumFrom<1>(sumFrom<4>(0, wide, taps, in, out), wide, taps, in, out);
    sumFrom<1>(done, hn::CappedTag<float, 2>(), taps, in, out);
}

} // namespace
} // namespace cw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cw {

HWY_EXPORT(correlateParts);

void cpu::correlate(std::span<const float> taps, const Complex* in, std::span<Complex> out) {
    const std::span parts(reinterpret_cast<float*>(out.data()), 2 * out.size());
    HWY_DYNAMIC_DISPATCH(correlateParts)(taps, reinterpret_cast<const float*>(in), parts);
}

} // namespace cw
#endif
