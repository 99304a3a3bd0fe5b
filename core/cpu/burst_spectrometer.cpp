#include "core/cpu/burst_spectrometer.hpp"

#include "core/cpu/highway.hpp"

#include <cstring>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/burst_spectrometer.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cw::HWY_NAMESPACE {
namespace {

#include "core/cpu/vector_lanes-inl.hpp"

/// One complex deviate serves two channels this far apart, whatever the length of a vector.
constexpr int partnerChannel = 16;

void addNoise(const cpu::Spectrometer& spectrometer, const burst::Patch& patch,
              std::int64_t sample) {
    using Bits = hn::Vec<BitsTag>;
    const std::uint64_t key = spectrometer.key;
    const auto deviation = splat<Floats>(spectrometer.deviation * std::numbers::sqrt2);
    const auto low = splat<Bits>(sample);
    const auto high = static_cast<std::uint32_t>(sample >> 32 << 20) + patch.firstChannel;
    const int channels = patch.endChannel - patch.firstChannel;
    float* row = &patch.at(sample, patch.firstChannel);
    for (int group = 0; group < channels; group += 2 * partnerChannel) {
        for (int i = group; i < group + partnerChannel; i += lanes) {
            const auto [re, im] =
                complexNormal<Floats>(key, low, hn::Iota(BitsTag(), 0) + splat<Bits>(high + i));
            store(mulAdd(re, deviation, load(row + i)), row + i);
            store(mulAdd(im, deviation, load(row + i + partnerChannel)), row + i + partnerChannel);
        }
    }
}

void recordPatch(const cpu::Spectrometer& spectrometer, const burst::Patch& patch,
                 const float* drift, std::byte* spectra) {
    const hn::Rebind<std::uint8_t, FloatTag> byteTag;
    const bool isFloat = spectrometer.layout.type == burst::SampleType::float32;
    const std::size_t size = isFloat ? sizeof(float) : 1;
    const int channels = patch.endChannel - patch.firstChannel;
    const float* gains = spectrometer.gains + patch.firstChannel;
    const auto level = splat<Floats>(spectrometer.level);
    for (std::int64_t t = 0; t < patch.end - patch.first; ++t) {
        if (spectrometer.deviation > 0) {
            addNoise(spectrometer, patch, patch.first + t);
        }
        // The samples take the place of the row, which has room for a last whole vector.
        float* row = &patch.at(patch.first + t, patch.firstChannel);
        const auto common = splat<Floats>(drift[t]);
        for (int i = 0; i < channels; i += lanes) {
            const Floats value = (load(row + i) + level) * load(gains + i) * common;
            if (isFloat) {
                store(value, row + i);
            } else {
                hn::StoreU(
                    hn::DemoteTo(byteTag, hn::NearestInt(hn::Min(value, splat<Floats>(255)))),
                    byteTag, reinterpret_cast<std::uint8_t*>(row) + i);
            }
        }
        std::memcpy(spectra + t * spectrometer.layout.bytes() + patch.firstChannel * size, row,
                    channels * size);
    }
}

} // namespace
} // namespace cw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cw {

HWY_EXPORT(recordPatch);

void cpu::record(const Spectrometer& spectrometer, const burst::Patch& patch, const float* drift,
                 std::byte* spectra) {
    HWY_DYNAMIC_DISPATCH(recordPatch)(spectrometer, patch, drift, spectra);
}

} // namespace cw
#endif
