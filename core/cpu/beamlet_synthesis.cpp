#include "core/cpu/beamlet_synthesis.hpp"

#include "core/base/random.hpp"
#include "core/cpu/highway.hpp"

#include <cstring>
#include <utility>

#ifndef CW_BEAMLET_SYNTHESIS_ONCE
#define CW_BEAMLET_SYNTHESIS_ONCE
namespace cw {
namespace {

constexpr int group = cpu::BeamletSynthesizer::group;

// Box and Muller's method would take several cores for each lane. So deviates are drawn from a
// pool, each run of `group` from a random place of its own. The draws are independent, and no
// stretch of noise ever comes again.
constexpr int poolBits = 15;
constexpr std::size_t poolSize = std::size_t{1} << poolBits;

/// One frame of one group of beamlets.
struct GroupFrame {
    const cpu::BeamletSynthesizer::Settings* settings;
    const cpu::LaneFft* fft;
    const float* pool;
    /// Null if the noise is white.
    const float* excess;
    std::uint64_t counter;
    int firstBeamlet;
    std::byte* const* rows;
    float* scratch;
};

/// SplitMix64 (Steele, Lea and Flood 2014).
inline std::uint64_t mixed(std::uint64_t key, std::uint64_t counter) {
    std::uint64_t z = key + counter * 0x9e3779b97f4a7c15U;
    z = (z ^ z >> 30U) * 0xbf58476d1ce4e5b9U;
    z = (z ^ z >> 27U) * 0x94d049bb133111ebU;
    return z ^ z >> 31U;
}

} // namespace
} // namespace cw
#endif

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/cpu/beamlet_synthesis.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cw::HWY_NAMESPACE {
namespace {

#include "core/cpu/vector_lanes-inl.hpp"

#include "core/cpu/lane_fft-inl.hpp"

using Polarizations = std::array<Phasor<Floats>, 2>;

CW_INLINE Polarizations drawNoise(const float* pool, std::uint64_t bits, Floats deviation) {
    const auto part = [&](int index) {
        return load(pool + (bits >> (16U * index) & (poolSize - 1))) * deviation;
    };
    return {{{part(0), part(1)}, {part(2), part(3)}}};
}

/// Rounds the samples of some neighbouring beamlets, and writes them as decode-inl.hpp reads them.
class SampleWriter {
public:
    SampleWriter(const cpu::BeamletSynthesizer::Settings& settings, int firstBeamlet)
        : bits_(settings.bits), pitch_(settings.toNextBeamlet), first_(firstBeamlet * pitch_),
          count_(std::min(lanes, settings.beamlets - firstBeamlet)),
          highest_(static_cast<float>((1 << (bits_ - 1)) - 1)) {}

    __attribute__((always_inline)) void write(const Polarizations& sample, std::byte* row) const {
        const Ints x = packed(sample[0]);
        const Ints y = packed(sample[1]);
        const Ints low = bits_ == 16 ? x : x | hn::ShiftLeftSame(y, 2 * bits_);
        std::byte* to = row + first_;
        if (bits_ == 16 && pitch_ == 8 && count_ == lanes) {
            hn::StoreInterleaved2(hn::BitCast(BitsTag(), x), hn::BitCast(BitsTag(), y), BitsTag(),
                                  reinterpret_cast<std::uint32_t*>(to));
            return;
        }
        if (bits_ == 8 && pitch_ == 4 && count_ == lanes) {
            hn::StoreU(low, IntTag(), reinterpret_cast<std::int32_t*>(to));
            return;
        }
        std::array<std::int32_t, lanes> lows;
        std::array<std::int32_t, lanes> highs;
        hn::StoreU(low, IntTag(), lows.data());
        hn::StoreU(y, IntTag(), highs.data());
        for (int i = 0; i < count_; ++i, to += pitch_) {
            std::memcpy(to, &lows[i], 2);
            if (bits_ > 4) {
                std::memcpy(to, &lows[i], 4);
            }
            if (bits_ > 8) {
                std::memcpy(to + 4, &highs[i], 4);
            }
        }
    }

private:
    [[nodiscard]] __attribute__((always_inline)) Ints packed(Phasor<Floats> value) const {
        // The sum leaves the nearest integer in the low bits.
        const auto bias = splat<Floats>(0x1.8p23F);
        const auto most = splat<Floats>(highest_);
        const auto least = splat<Floats>(-highest_);
        const Ints mask = splat<Ints>((1 << bits_) - 1);
        const Ints re = hn::BitCast(IntTag(), hn::Clamp(value.re, least, most) + bias);
        const Ints im = hn::BitCast(IntTag(), hn::Clamp(value.im, least, most) + bias);
        return (re & mask) | hn::ShiftLeftSame(im & mask, bits_);
    }

    int bits_;
    std::ptrdiff_t pitch_;
    std::ptrdiff_t first_;
    int count_;
    float highest_;
};

void makeGroup(const GroupFrame& job) {
    const cpu::BeamletSynthesizer::Settings settings = *job.settings;
    const int bins = settings.bins;
    const std::uint64_t counter = job.counter;
    std::byte* const* rows = job.rows;
    float* x = job.scratch;
    float* y = job.scratch + bins * valueFloats;
    for (int lane = 0; lane < group && job.firstBeamlet + lane < settings.beamlets; lane += lanes) {
        const SampleWriter writer(settings, job.firstBeamlet + lane);
        const float* pool = job.pool + lane;
        if (job.excess == nullptr) {
            const auto deviation = splat<Floats>(settings.deviation);
            for (int t = 0; t < bins; ++t) {
                writer.write(drawNoise(pool, mixed(settings.key, counter + t), deviation), rows[t]);
            }
            continue;
        }
        const auto white =
            splat<Floats>(settings.deviation * settings.deviation / static_cast<float>(bins));
        for (int bin = 0; bin < bins; ++bin) {
            const Floats excess = load(job.excess + std::ptrdiff_t{bin} * group + lane);
            const Polarizations noise = drawNoise(pool, mixed(settings.key, counter + bin),
                                                  squareRoot(mulAdd(excess, white, white)));
            // The transform's sign is negative, so its frequencies fall as the index rises.
            const int slot = job.fft->slot(settings.mirrored ? bins / 2 - bin : bin - bins / 2);
            storeValue(noise[0], x, slot);
            storeValue(noise[1], y, slot);
        }
        job.fft->fromScrambled(x);
        job.fft->fromScrambled(y);
        for (int t = 0; t < bins; ++t) {
            writer.write({loadValue(x, t), loadValue(y, t)}, rows[t]);
        }
    }
}

} // namespace
} // namespace cw::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cw {
namespace {

/// With a mean of 0 and a variance of 1, exactly. Its first run comes again at its end.
std::vector<float> makePool() {
    const Random random(0, "pool");
    std::vector<float> pool(poolSize);
    double sum = 0;
    double squares = 0;
    for (std::size_t i = 0; i < poolSize; ++i) {
        pool[i] = random.complexNormal(i).real();
        sum += pool[i];
        squares += pool[i] * pool[i];
    }
    const double mean = sum / poolSize;
    const double deviation = std::sqrt(squares / poolSize - mean * mean);
    for (float& value : pool) {
        value = static_cast<float>((value - mean) / deviation);
    }
    pool.resize(poolSize + group);
    std::copy_n(pool.begin(), group, pool.begin() + poolSize);
    return pool;
}

const std::vector<float>& thePool() {
    static const std::vector<float> pool = makePool();
    return pool;
}

} // namespace

HWY_EXPORT(makeGroup);

cpu::BeamletSynthesizer::BeamletSynthesizer(const Settings& settings)
    : settings_(settings), fft_(settings.bins),
      excess_(static_cast<std::size_t>(roundUp(settings.beamlets, group)) * settings.bins),
      shaped_(divideUp(settings.beamlets, group)),
      scratch_(std::size_t{4} * group * settings.bins) {}

void cpu::BeamletSynthesizer::clear() {
    for (int index = 0; index < std::ssize(shaped_); ++index) {
        if (std::exchange(shaped_[index], 0) != 0) {
            std::fill_n(excessOf(index * group), settings_.bins * group, 0.0F);
        }
    }
}

void cpu::BeamletSynthesizer::make(std::int64_t frame, std::byte* const* rows) {
    const auto groups = std::ssize(shaped_);
    for (int index = 0; index < groups; ++index) {
        const GroupFrame job{&settings_,
                             &fft_,
                             thePool().data(),
                             shaped_[index] != 0 ? excessOf(index * group) : nullptr,
                             static_cast<std::uint64_t>((frame * groups + index) * settings_.bins),
                             index * group,
                             rows,
                             scratch_.data()};
        HWY_DYNAMIC_DISPATCH(makeGroup)(job);
    }
}

} // namespace cw
#endif
