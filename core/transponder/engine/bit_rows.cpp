#include "core/transponder/engine/bit_rows.hpp"

#include "core/cpu/highway.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/transponder/engine/bit_rows.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cw::transponder::HWY_NAMESPACE {
namespace {

#include "core/transponder/slice_lanes-inl.hpp"

/// The stronger chips of a reply's bits have so many times the noise's power. Noise gives 1.5.
constexpr float leastOverNoise = 3;

/// The early chips of the bits from `bit` on, or the late ones.
CW_INLINE Slice chipsAt(const ChipRows& heights, int row, int bit) {
    return sliceAt(&heights[row][firstBit + bit]);
}

/// 1 where a < b, and else 0.
CW_INLINE Slice isBelow(Slice a, Slice b) {
    return hn::IfThenElseZero(a < b, sliceOf(1));
}

bool hasReplyShape(const BitRows& rows, Hearing& hearing, float noise) {
    const ChipRows& moduli = *rows.heights;
    const PulseModel::Overlap& overlap = rows.overlap;
    if (hearing.hasPreamble) {
        float sum = 0;
        CW_UNROLL
        for (const int k : preambleChips) {
            sum += moduli[k % 2][k / 2];
        }
        hearing.amplitude = sum / (preambleChips.size() * (overlap[0] + overlap[2]));
    } else {
        Slice sum = sliceOf(0);
        for (int i = 0; i < shortBits; i += sliceLanes) {
            sum = sum + (chipsAt(moduli, 0, i) + chipsAt(moduli, 1, i));
        }
        hearing.amplitude = total(sum) / (shortBits * (overlap[0] + 2 * overlap[1]));
    }
    hearing.firstAmplitude = hearing.amplitude;
    const float expected = hearing.amplitude * overlap[0];
    Slice power = sliceOf(0);
    Slice unlike = sliceOf(0);
    for (int i = 0; i < shortBits; i += sliceLanes) {
        const Slice pulse = hn::Max(chipsAt(moduli, 0, i), chipsAt(moduli, 1, i));
        power = mulAdd(pulse, pulse, power);
        unlike = unlike +
                 (isBelow(pulse, sliceOf(0.4F * expected)) + isBelow(sliceOf(3 * expected), pulse));
    }
    return total(power) > leastOverNoise * shortBits * noise * overlap[0] &&
           total(unlike) <= (hearing.hasPreamble ? 14.0F : 2.0F);
}

// Sequence estimation on matched filters' outputs, in Ungerboeck's form. Pulses of amplitude A at
// the chips k have the log-likelihood 2 A / N times
//     sum of (height[k] - A overlap[0] / 2) - sum over pairs j < k of A overlap[k - j].
// That is a chain of two states, and a pass each way gives every bit its margin. What a bit tells
// its neighbour is its own margin so far, cut to the range of what their pulses' overlap can cost.
void decideBits(BitRows& rows, Hearing& hearing, int bits) {
    const ChipRows& heights = *rows.heights;
    const float amplitude = hearing.amplitude;
    const PulseModel::Overlap overlap = rows.overlap;
    const float half = amplitude * overlap[0] / 2;
    const float highest = amplitude * (1.5F * overlap[0] + 2 * overlap[1]);
    // A chip far above the reply's own pulses holds another's, and says nothing either way.
    const auto gainOf = [&](Slice height) HWY_ATTR {
        return hn::Min(height - sliceOf(half),
                       hn::Max(negMulAdd(height, sliceOf(2), sliceOf(2 * highest + half)),
                               sliceOf(amplitude * overlap[1])));
    };
    BitRow own;
    for (int i = 0; i < bits; i += sliceLanes) {
        putSlice(gainOf(chipsAt(heights, 0, i)) - gainOf(chipsAt(heights, 1, i)), &own[i]);
    }
    // As single lanes, whose minimum and maximum never become branches.
    const hn::CappedTag<float, 1> one;
    const float low = amplitude * (overlap[2] - overlap[1]);
    const float high = amplitude * (overlap[3] - overlap[2]);
    BitRow fromLater;
    auto ahead = hn::Zero(one);
    auto back = hn::Zero(one);
    for (std::ptrdiff_t first = 0; first < bits; first += 8) {
        CW_UNROLL
        for (std::ptrdiff_t step = 0; step < 8; ++step) {
            const std::ptrdiff_t i = first + step;
            const std::ptrdiff_t j = bits - 1 - i;
            fromLater[j] = hn::GetLane(back);
            ahead = ahead + hn::Set(one, own[i]);
            back = back + hn::Set(one, own[j]);
            rows.margins[i] = hn::GetLane(ahead);
            ahead = hn::Min(hn::Max(ahead, hn::Set(one, low)), hn::Set(one, high));
            back = hn::Min(hn::Max(back, hn::Set(one, -high)), hn::Set(one, -low));
        }
    }
    hearing.bytes = {};
    for (int first = 0; first < bits; first += 8) {
        unsigned byte = 0;
        CW_UNROLL
        for (int i = first; i < first + 8; i += sliceLanes) {
            const Slice margin = sliceAt(&rows.margins[i]) + sliceAt(&fromLater[i]);
            putSlice(margin, &rows.margins[i]);
            byte = byte << sliceLanes | lanesBelow(sliceOf(0), hn::Reverse(SliceTag(), margin));
        }
        hearing.bytes[first / 8] = static_cast<std::uint8_t>(byte);
    }
}

float highestOfEight(const float* values) {
    return highestOf(hn::Max(sliceAt(values), sliceAt(values + 8 - sliceLanes)));
}

void weighBits(BitRows& rows, Hearing& hearing, float noise) {
    const ChipRows& heights = *rows.heights;
    const int bits = hearing.bits;
    const std::array overlap{sliceOf(rows.overlap[0]), sliceOf(rows.overlap[1]),
                             sliceOf(rows.overlap[2])};
    const auto heightOf = [&](Slice own, Slice next, Slice beyond) HWY_ATTR {
        return mulAdd(own, overlap[0], mulAdd(next, overlap[1], beyond * overlap[2]));
    };
    // 1 for a pulse in the early chip, and 0 for one in the late chip. The pause comes first.
    std::array<float, longBits + 2> early;
    for (int i = 0; i < bits; i += sliceLanes) {
        putSlice(isBelow(sliceOf(0), sliceAt(&rows.margins[i])), &early[1 + i]);
    }
    early[0] = 1;
    early[1 + bits] = 0;
    std::array<BitRow, 2> expected;
    Slice height = sliceOf(0);
    Slice unit = sliceOf(0);
    for (int i = 0; i < bits; i += sliceLanes) {
        const Slice before = sliceAt(&early[i]);
        const Slice own = sliceAt(&early[i + 1]);
        const Slice after = sliceAt(&early[i + 2]);
        const Slice late = sliceOf(1) - own;
        const Slice first = heightOf(own, sliceOf(2) - own - before, before + after);
        const Slice second = heightOf(late, own + after, sliceOf(2) - (before + after));
        putSlice(first, &expected[0][i]);
        putSlice(second, &expected[1][i]);
        height = height + mulAdd(own, chipsAt(heights, 0, i), late * chipsAt(heights, 1, i));
        unit = unit + mulAdd(own, first, late * second);
    }
    const float amplitude = std::max(total(height) / total(unit), 0.0F);
    // A chip's error has half the noise's power, as only the part in phase counts.
    BitRow errors;
    Slice sum = sliceOf(0);
    const Slice scale = sliceOf(1) / overlap[0];
    for (int i = 0; i < bits; i += sliceLanes) {
        const Phasor<Slice> miss{
            negMulAdd(sliceOf(amplitude), sliceAt(&expected[0][i]), chipsAt(heights, 0, i)),
            negMulAdd(sliceOf(amplitude), sliceAt(&expected[1][i]), chipsAt(heights, 1, i))};
        putSlice(dot(miss, miss) * scale, &errors[i]);
        sum = sum + sliceAt(&errors[i]);
    }
    hearing.amplitude = amplitude;
    hearing.misfit = total(sum) / static_cast<float>(bits);
    hearing.endMisfits = {highestOfEight(errors.data()), highestOfEight(&errors[bits - 8])};
    // Interference comes in bursts, so a bit that fits badly is judged by its own misfit.
    const Slice usual = sliceOf(std::max(hearing.misfit, noise));
    for (int i = 0; i < bits; i += sliceLanes) {
        putSlice(sliceOf(2 * amplitude) * hn::Abs(sliceAt(&rows.margins[i])) /
                     hn::Max(usual, sliceAt(&errors[i]) * sliceOf(0.5F)),
                 &rows.confidence[i]);
    }
}

float sumDoubts(std::span<const float> confidence) {
    constexpr float certain = 10;
    const auto count = static_cast<int>(confidence.size());
    auto doubt = splat<Floats>(0);
    for (int i = 0; i < count; i += lanes) {
        const Floats odds = loadUpTo(&confidence[i], count - i, certain);
        const auto isOpen = odds < splat<Floats>(certain);
        if (!hn::AllFalse(FloatTag(), isOpen)) {
            const Floats ratio = hn::Exp(FloatTag(), hn::IfThenElseZero(isOpen, odds));
            doubt =
                doubt + hn::IfThenElseZero(isOpen, splat<Floats>(1) / (splat<Floats>(1) + ratio));
        }
    }
    return total(doubt);
}

} // namespace
} // namespace cw::transponder::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cw::transponder {

HWY_EXPORT(hasReplyShape);
HWY_EXPORT(decideBits);
HWY_EXPORT(weighBits);
HWY_EXPORT(sumDoubts);

bool BitRows::looksLikeReply(Hearing& hearing, float noise) const {
    return HWY_DYNAMIC_DISPATCH(hasReplyShape)(*this, hearing, noise);
}

void BitRows::decide(Hearing& hearing, int bits) {
    HWY_DYNAMIC_DISPATCH(decideBits)(*this, hearing, bits);
}

void BitRows::weigh(Hearing& hearing, float noise) {
    HWY_DYNAMIC_DISPATCH(weighBits)(*this, hearing, noise);
}

float doubtOf(std::span<const float> confidence) {
    return HWY_DYNAMIC_DISPATCH(sumDoubts)(confidence);
}

} // namespace cw::transponder
#endif
