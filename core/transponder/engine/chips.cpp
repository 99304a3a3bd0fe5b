#include "core/transponder/engine/chips.hpp"

#include "core/base/scalar_lanes.hpp"
#include "core/cpu/highway.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/transponder/engine/chips.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cw::transponder::HWY_NAMESPACE {
namespace {

#include "core/transponder/slice_lanes-inl.hpp"

constexpr int spectrumBins = Carrier::bins;
/// The carrier's phase at a pulse is that of so many others on either side.
constexpr int carrierReach = 12;
constexpr int sliceChips = sliceLanes / 2;

/// The matched filter at the chips of one reply. Where a chip is a whole number of samples, all
/// have the same weights.
template <int Taps, bool IsSteady>
class ChipFilter {
public:
    ChipFilter(const PulseModel& model, const Complex* video, PulseModel::Place first)
        : model_(&model), video_(video + 1 - Taps / 2), first_(first), step_(model.chipStep()) {}

    /// At the chips chipOf(0), chipOf(1) and so on, with the two parts of each side by side.
    template <class ChipOf>
    [[nodiscard]] CW_INLINE Slice outputs(const ChipOf& chipOf) const {
        return totalsOf<sliceChips, double>([&](int i) HWY_ATTR { return termsAt(chipOf(i)); });
    }

private:
    [[nodiscard]] CW_INLINE Slice termsAt(std::ptrdiff_t chip) const {
        const PulseModel::Place place = first_ + chip * step_;
        const auto* parts = reinterpret_cast<const float*>(
            IsSteady ? video_ + PulseModel::sampleOf(first_) + chip * PulseModel::sampleOf(step_)
                     : video_ + PulseModel::sampleOf(place));
        const float* weights = model_->phaseOf(IsSteady ? first_ : place).weights.data();
        Slice sum = sliceAt(parts) * sliceAt(weights);
        CW_UNROLL
        for (int j = sliceLanes; j < 2 * Taps; j += sliceLanes) {
            sum = mulAdd(sliceAt(parts + j), sliceAt(weights + j), sum);
        }
        return sum;
    }

    const PulseModel* model_;
    const Complex* video_;
    PulseModel::Place first_;
    PulseModel::Place step_;
};

template <class Use>
auto withFilter(const PulseModel& model, const Complex* video, PulseModel::Place first,
                const Use& use) {
    const bool isSteady = static_cast<std::uint32_t>(model.chipStep()) == 0;
    if (model.taps() == 4) {
        return isSteady ? use(ChipFilter<4, true>(model, video, first))
                        : use(ChipFilter<4, false>(model, video, first));
    }
    return use(ChipFilter<8, false>(model, video, first));
}

/// From the parts of the chips, as they lie in memory.
CW_INLINE void putChips(Slice low, Slice high, int row, int index, Chips& chips) {
    const Phasor<Slice> value{hn::ConcatEven(SliceTag(), high, low),
                              hn::ConcatOdd(SliceTag(), high, low)};
    putSlice(value.re, &chips.re[row][index]);
    putSlice(value.im, &chips.im[row][index]);
    putSlice(hn::Sqrt(dot(value, value)), &chips.moduli[row][index]);
}

/// At 2 MS/s, where each sample is a chip.
void filterSamples(const float* weights, const Complex* video, int first, int end, Chips& chips) {
    const std::array taps{sliceOf(weights[0]), sliceOf(weights[2]), sliceOf(weights[4]),
                          sliceOf(weights[6])};
    const auto outputs = [&](int chip) HWY_ATTR {
        const auto* parts = reinterpret_cast<const float*>(video + chip - 1);
        const Slice sum = mulAdd(sliceAt(parts + 2), taps[1], sliceAt(parts) * taps[0]);
        return hn::BitCast(
            hn::Repartition<double, SliceTag>(),
            mulAdd(sliceAt(parts + 6), taps[3], mulAdd(sliceAt(parts + 4), taps[2], sum)));
    };
    const hn::Repartition<double, SliceTag> pairs;
    for (int k = first; k < end; k += 2 * sliceLanes) {
        const std::array all{outputs(k), outputs(k + sliceChips), outputs(k + 2 * sliceChips),
                             outputs(k + 3 * sliceChips)};
        putChips(hn::BitCast(SliceTag(), hn::ConcatEven(pairs, all[1], all[0])),
                 hn::BitCast(SliceTag(), hn::ConcatEven(pairs, all[3], all[2])), 0, k / 2, chips);
        putChips(hn::BitCast(SliceTag(), hn::ConcatOdd(pairs, all[1], all[0])),
                 hn::BitCast(SliceTag(), hn::ConcatOdd(pairs, all[3], all[2])), 1, k / 2, chips);
    }
}

HWY_FLATTEN void filterChips(const PulseModel& model, const Complex* video, PulseModel::Place place,
                             int first, int end, Chips& chips) {
    if (model.chip() == 1) {
        filterSamples(model.phaseOf(place).weights.data(), video + PulseModel::sampleOf(place),
                      first, end, chips);
        return;
    }
    withFilter(model, video, place, [&](const auto& filter) HWY_ATTR {
        for (int row = 0; row < 2; ++row) {
            for (int i = first / 2; i < end / 2; i += sliceLanes) {
                putChips(filter.outputs([&](int j) { return 2 * (i + j) + row; }),
                         filter.outputs([&](int j) { return 2 * (i + j + sliceChips) + row; }), row,
                         i, chips);
            }
        }
    });
}

/// The sum of the filter's moduli at those pulses.
HWY_FLATTEN float correlate(const PulseModel& model, const Complex* video, PulseModel::Place place,
                            std::span<const int> pulses) {
    return withFilter(model, video, place, [&](const auto& filter) HWY_ATTR {
        Slice twice = sliceOf(0);
        for (std::size_t i = 0; i < pulses.size(); i += sliceChips) {
            const Slice parts = filter.outputs([&](int j) { return pulses[i + j]; });
            twice = twice + hn::Sqrt(parts * parts + hn::Reverse2(SliceTag(), parts * parts));
        }
        return total(twice) / 2;
    });
}

/// Of the parabola through three values a unit apart, from the middle one and within a unit.
float peakOf(float before, float middle, float after) {
    const float bend = 2 * middle - before - after;
    if (bend > 0) {
        return std::clamp((after - before) / (2 * bend), -1.0F, 1.0F);
    }
    return after > before ? 1 : -1;
}

double bestCentre(const PulseModel& model, const Complex* video, double centre, double step,
                  std::span<const int> pulses) {
    // Byte n counts the pulses whose next is n chips away. Beyond 3 they do not meet.
    std::uint64_t pairs = 0;
    for (std::size_t i = 1; i < pulses.size(); ++i) {
        pairs += std::uint64_t{1} << 8 * std::min(pulses[i] - pulses[i - 1], 4);
    }
    const auto at = [&](double tried) {
        const PulseModel::Place place = PulseModel::placeOf(tried);
        const PulseModel::Overlap& own = model.phaseOf(place).overlap;
        float energy = own[0] * static_cast<float>(std::ssize(pulses));
        CW_UNROLL
        for (int lag = 1; lag < 4; ++lag) {
            energy +=
                2 * own[lag] * static_cast<float>(static_cast<std::uint8_t>(pairs >> 8 * lag));
        }
        return correlate(model, video, place, pulses) / std::sqrt(energy);
    };
    return centre + step * peakOf(at(centre - step), at(centre), at(centre + step));
}

template <std::size_t Size>
struct Planar {
    std::array<float, Size> re;
    std::array<float, Size> im;

    [[nodiscard]] CW_INLINE Phasor<Floats> at(int i) const { return {load(&re[i]), load(&im[i])}; }
    CW_INLINE void put(Phasor<Floats> values, int i) {
        store(values.re, &re[i]);
        store(values.im, &im[i]);
    }
};

CW_INLINE Phasor<Floats> unitOf(Phasor<Floats> value) {
    return scaled(value, splat<Floats>(1) / (hn::Sqrt(dot(value, value)) + splat<Floats>(1e-30F)));
}

/// In turns a chip.
float frequencyOf(std::span<Complex> train, std::span<Complex> spectrum) {
    static const Fft transform(spectrumBins, FftSign::forward);
    transform(train.data(), spectrum.data());
    std::array<float, spectrumBins> powers;
    auto most = splat<Floats>(0);
    for (int bin = 0; bin < spectrumBins; bin += lanes) {
        const Phasor<Floats> value = load(&spectrum[bin]);
        store(dot(value, value), &powers[bin]);
        most = hn::Max(most, load(&powers[bin]));
    }
    const auto best = static_cast<int>(std::ranges::find(powers, highestOf(most)) - powers.begin());
    const auto heightAt = [&](int bin) { return std::sqrt(powers[bin & (spectrumBins - 1)]); };
    const float shift = peakOf(heightAt(best - 1), heightAt(best), heightAt(best + 1));
    return (static_cast<float>(best) + shift) / spectrumBins;
}

bool findCarrier(Chips& chips, std::span<const int> own, std::span<Complex> train,
                 std::span<Complex> spectrum) {
    const auto count = static_cast<int>(own.size());
    Planar<Carrier::room> pulses{};
    std::array<float, Carrier::room> places{};
    for (int i = 0; i < count; ++i) {
        const auto k = static_cast<unsigned>(own[i]);
        pulses.re[i] = chips.re[k % 2][k / 2];
        pulses.im[i] = chips.im[k % 2][k / 2];
        places[i] = static_cast<float>(own[i]);
    }
    // With their moduli set aside, another reply's stronger pulses count no more than its own.
    for (int i = 0; i < count; i += lanes) {
        pulses.put(unitOf(pulses.at(i)), i);
    }
    std::ranges::fill(train, Complex());
    for (std::size_t i = 0; i < preambleChips.size() + shortBits; ++i) {
        train[own[i]] = {pulses.re[i], pulses.im[i]};
    }
    Carrier& carrier = chips.carrier;
    carrier.frequency = frequencyOf(train, spectrum);
    for (int i = 0; i < count; i += lanes) {
        const Floats turns = load(&places[i]) * splat<Floats>(-carrier.frequency);
        pulses.put(times(pulses.at(i), phasorOfTurns(turns)), i);
    }
    // Entry i + carrierReach is the sum of the pulses before pulse i.
    Planar<Carrier::room + 2 * carrierReach + 1> sums{};
    Complex sum;
    for (int i = 0; i < Carrier::room + carrierReach; ++i) {
        sum += i < count ? Complex(pulses.re[i], pulses.im[i]) : Complex();
        sums.re[i + carrierReach + 1] = sum.real();
        sums.im[i + carrierReach + 1] = sum.imag();
    }
    auto following = splat<Floats>(0);
    for (int i = 0; i < count; i += lanes) {
        const Phasor<Floats> near = minus(sums.at(i + 2 * carrierReach + 1), sums.at(i));
        const Phasor<Floats> phase = unitOf(minus(near, pulses.at(i)));
        following = following + dot(pulses.at(i), phase);
        store(phase.re, &carrier.re[i]);
        store(phase.im, &carrier.im[i]);
    }
    return total(following) > 0.5F * static_cast<float>(count);
}

void projectChips(const Chips& chips, int bits, ChipRows& heights) {
    const Carrier& carrier = chips.carrier;
    for (int row = 0; row < 2; ++row) {
        for (int bit = 0; bit < bits; bit += lanes) {
            const std::size_t pulse = preambleChips.size() + bit;
            const int i = firstBit + bit;
            const Floats k = mulAdd(hn::Iota(FloatTag(), i), splat<Floats>(2), splat<Floats>(row));
            const Phasor<Floats> wave = times(phasorOfTurns(k * splat<Floats>(carrier.frequency)),
                                              {load(&carrier.re[pulse]), load(&carrier.im[pulse])});
            store(dot(wave, {load(&chips.re[row][i]), load(&chips.im[row][i])}), &heights[row][i]);
        }
    }
}

} // namespace
} // namespace cw::transponder::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cw::transponder {

HWY_EXPORT(filterChips);
HWY_EXPORT(bestCentre);
HWY_EXPORT(findCarrier);
HWY_EXPORT(projectChips);

Pulses::Pulses(const Hearing& hearing, int bits) : count_(preambleChips.size() + bits) {
    int* chip = std::ranges::copy(preambleChips, chips_.data()).out;
    for (int first = 0; first < bits; first += 8) {
        const int zeros = ~hearing.bytes[first / 8];
        CW_UNROLL
        for (int i = 0; i < 8; ++i) {
            *chip++ = firstDataChip + 2 * (first + i) + (zeros >> (7 - i) & 1);
        }
    }
}

Complex Carrier::at(std::size_t pulse, int k) const {
    const float turns = frequency * static_cast<float>(k);
    const auto [real, imaginary] =
        times(scalar::unitPhasor(turns - scalar::nearest(turns)), {re[pulse], im[pulse]});
    return {real, imaginary};
}

Chips::Chips(const PulseModel& model)
    : model_(&model), train_(Carrier::bins), spectrum_(Carrier::bins) {}

void Chips::sample(const Complex* video, double centre, int first, int end) {
    const PulseModel::Place place = PulseModel::placeOf(centre);
    HWY_DYNAMIC_DISPATCH(filterChips)(*model_, video, place, first, end, *this);
    overlap = model_->phaseOf(place).overlap;
}

double Chips::align(const Complex* video, double centre, double step,
                    std::span<const int> pulses) const {
    return HWY_DYNAMIC_DISPATCH(bestCentre)(*model_, video, centre, step, pulses);
}

bool Chips::trackCarrier(const Pulses& pulses) {
    return HWY_DYNAMIC_DISPATCH(findCarrier)(*this, pulses.all(), train_, spectrum_);
}

void Chips::findInPhase(int bits, ChipRows& heights) const {
    HWY_DYNAMIC_DISPATCH(projectChips)(*this, bits, heights);
}

} // namespace cw::transponder
#endif
