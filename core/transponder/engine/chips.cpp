#include "core/transponder/engine/chips.hpp"

#include "core/transponder/engine/four.hpp"

namespace cw::transponder {
namespace {

constexpr int spectrumBins = 256;
/// The carrier's phase at a pulse is that of so many others on either side.
constexpr int carrierReach = 12;

/// The matched filter at the chips of one reply. Where a chip is a whole number of samples, all
/// have the same weights.
template <int Taps, bool IsSteady>
class ChipFilter {
public:
    ChipFilter(const PulseModel& model, const Complex* video, PulseModel::Place first)
        : model_(&model), video_(video + 1 - Taps / 2), first_(first), step_(model.chipStep()) {
        std::memcpy(weights_.data(), model.phaseOf(first).weights.data(), sizeof weights_);
    }

    /// Its output is the sum of these two complex numbers.
    [[nodiscard]] CW_INLINE Four halvesAt(std::ptrdiff_t chip) const {
        const PulseModel::Place place = first_ + chip * step_;
        const auto* parts = reinterpret_cast<const float*>(
            IsSteady ? video_ + PulseModel::sampleOf(first_) + chip * PulseModel::sampleOf(step_)
                     : video_ + PulseModel::sampleOf(place));
        const float* weights = IsSteady ? weights_.data() : model_->phaseOf(place).weights.data();
        Four sum = fourAt(parts) * fourAt(weights);
        CW_UNROLL
        for (int j = 4; j < 2 * Taps; j += 4) {
            sum += fourAt(parts + j) * fourAt(weights + j);
        }
        return sum;
    }

private:
    const PulseModel* model_;
    const Complex* video_;
    PulseModel::Place first_;
    PulseModel::Place step_;
    std::array<float, 2UL * Taps> weights_;
};

template <class Use>
auto withFilter(const PulseModel& model, const Complex* video, PulseModel::Place first,
                const Use& use) {
    const bool isSteady = static_cast<std::uint32_t>(model.chipStep()) == 0;
    if (model.taps() == 4) {
        return isSteady ? use(ChipFilter<4, true>(model, video, first))
                        : use(ChipFilter<4, false>(model, video, first));
    }
    return isSteady ? use(ChipFilter<8, true>(model, video, first))
                    : use(ChipFilter<8, false>(model, video, first));
}

struct FourChips {
    Four re;
    Four im;

    [[nodiscard]] CW_INLINE Four moduli() const { return rootsOf(re * re + im * im); }
};

template <class Filter>
CW_INLINE FourChips filtered(const Filter& filter, std::array<std::ptrdiff_t, 4> chips) {
    const auto pairOf = [](Four a, Four b) {
        return __builtin_shufflevector(a, b, 0, 1, 4, 5) +
               __builtin_shufflevector(a, b, 2, 3, 6, 7);
    };
    const Four low = pairOf(filter.halvesAt(chips[0]), filter.halvesAt(chips[1]));
    const Four high = pairOf(filter.halvesAt(chips[2]), filter.halvesAt(chips[3]));
    return {__builtin_shufflevector(low, high, 0, 2, 4, 6),
            __builtin_shufflevector(low, high, 1, 3, 5, 7)};
}

template <class Filter>
void filterChips(Filter filter, int first, int end, Chips& chips) {
    for (int row = 0; row < 2; ++row) {
        for (std::ptrdiff_t i = first / 2; i < end / 2; i += 4) {
            const std::ptrdiff_t k = 2 * i + row;
            const FourChips four = filtered(filter, {k, k + 2, k + 4, k + 6});
            putFour(four.re, &chips.re[row][i]);
            putFour(four.im, &chips.im[row][i]);
            putFour(four.moduli(), &chips.moduli[row][i]);
        }
    }
}

/// The sum of the filter's moduli at those pulses.
template <class Filter>
float correlate(const Filter& filter, std::span<const int> pulses) {
    Four sum{};
    for (std::size_t i = 0; i < pulses.size(); i += 4) {
        sum += filtered(filter, {pulses[i], pulses[i + 1], pulses[i + 2], pulses[i + 3]}).moduli();
    }
    return totalOf(sum);
}

/// Of the parabola through three values a unit apart, from the middle one and within a unit.
double peakOf(float before, float middle, float after) {
    const float bend = 2 * middle - before - after;
    if (bend > 0) {
        return std::clamp((after - before) / (2 * bend), -1.0F, 1.0F);
    }
    return after > before ? 1 : -1;
}

Chip conjugate(Chip chip) {
    return {chip.re, -chip.im};
}

} // namespace

Pulses::Pulses(const Hearing& hearing, int bits) : count_(preambleChips.size() + bits) {
    int* chip = std::ranges::copy(preambleChips, chips_.data()).out;
    for (int i = 0; i < bits; ++i) {
        *chip++ = firstDataChip + 2 * i + 1 - static_cast<int>(hearing.bit(i));
    }
}

Chips::Chips(const PulseModel& model)
    : model_(&model), train_(spectrumBins), spectrum_(spectrumBins) {}

void Chips::sample(const Complex* video, double centre, int first, int end) {
    withFilter(*model_, video, PulseModel::placeOf(centre),
               [&](auto filter) { filterChips(filter, first, end, *this); });
    overlap = model_->phaseOf(PulseModel::placeOf(centre)).overlap;
}

double Chips::align(const Complex* video, double centre, double step,
                    std::span<const int> pulses) const {
    // Each pulse meets the next, which is 1, 2 or 3 chips away, or too far to count.
    std::array<int, 5> pairs{};
    for (std::size_t i = 1; i < pulses.size(); ++i) {
        ++pairs[std::min(pulses[i] - pulses[i - 1], 4)];
    }
    const auto at = [&](double tried) {
        const PulseModel::Place place = PulseModel::placeOf(tried);
        const PulseModel::Overlap& own = model_->phaseOf(place).overlap;
        float energy = own[0] * static_cast<float>(pulses.size());
        for (int lag = 1; lag < 4; ++lag) {
            energy += 2 * own[lag] * static_cast<float>(pairs[lag]);
        }
        return withFilter(*model_, video, place,
                          [&](auto filter) { return correlate(filter, pulses); }) /
               std::sqrt(energy);
    };
    return centre + step * peakOf(at(centre - step), at(centre), at(centre + step));
}

double Chips::frequencyOf(std::span<const int> pulses) {
    static const Fft transform(spectrumBins, FftSign::forward);
    std::ranges::fill(train_, Complex());
    // With their moduli set aside, another reply's stronger pulses count no more than its own.
    for (const int k : pulses) {
        const Chip unit = unitOf(at(k));
        train_[k] = {unit.re, unit.im};
    }
    transform(train_, spectrum_);
    const auto powerAt = [&](int bin) {
        const Complex value = spectrum_[bin & (spectrumBins - 1)];
        return value.real() * value.real() + value.imag() * value.imag();
    };
    int best = 0;
    float most = 0;
    for (int bin = 0; bin < spectrumBins; ++bin) {
        if (const float power = powerAt(bin); power > most) {
            most = power;
            best = bin;
        }
    }
    return (best +
            peakOf(std::sqrt(powerAt(best - 1)), std::sqrt(most), std::sqrt(powerAt(best + 1)))) /
           spectrumBins;
}

bool Chips::trackCarrier(const Pulses& pulses, int chips) {
    const Chip turn = scalar::unitPhasor(
        static_cast<float>(frequencyOf(pulses.all().first(preambleChips.size() + shortBits))));
    carrier[0] = {1, 0};
    for (int k = 1; k < chips; ++k) {
        carrier[k] = times(carrier[k - 1], turn);
    }
    const std::span<const int> own = pulses.all();
    const auto count = static_cast<int>(own.size());
    std::array<Chip, preambleChips.size() + longBits + 1> sums{};
    for (int i = 0; i < count; ++i) {
        sums[i + 1] = plus(sums[i], times(unitOf(at(own[i])), conjugate(carrier[own[i]])));
    }
    float following = 0;
    for (int i = 0; i < count; ++i) {
        const Chip pulse = minus(sums[i + 1], sums[i]);
        const Chip near =
            minus(sums[std::min(i + carrierReach + 1, count)], sums[std::max(i - carrierReach, 0)]);
        const Chip phase = unitOf(minus(near, pulse));
        following += times(pulse, conjugate(phase)).re;
        for (const int k : {own[i], own[i] ^ 1}) {
            carrier[k] = times(carrier[k], phase);
        }
    }
    return following > 0.5F * static_cast<float>(count);
}

} // namespace cw::transponder
