#include "core/transponder/engine/chips.hpp"

#include "core/transponder/engine/four.hpp"

namespace cw::transponder {
namespace {

constexpr int spectrumBins = 256;
/// The carrier's phase at a pulse is that of so many others on either side.
constexpr int carrierReach = 12;

/// The filter's output is the sum of these two complex numbers.
template <int Taps>
CW_INLINE Four halvesAt(const PulseModel& model, const Complex* video, PulseModel::Place place) {
    const auto* parts =
        reinterpret_cast<const float*>(video + PulseModel::sampleOf(place) + 1 - Taps / 2);
    const float* weights = model.phaseOf(place).weights.data();
    Four sum = fourAt(parts) * fourAt(weights);
    CW_UNROLL
    for (int j = 4; j < 2 * Taps; j += 4) {
        sum += fourAt(parts + j) * fourAt(weights + j);
    }
    return sum;
}

struct FourChips {
    Four re;
    Four im;

    [[nodiscard]] CW_INLINE Four moduli() const { return rootsOf(re * re + im * im); }
};

template <int Taps>
CW_INLINE FourChips filtered(const PulseModel& model, const Complex* video,
                             std::array<PulseModel::Place, 4> places) {
    const auto pairOf = [](Four a, Four b) {
        return __builtin_shufflevector(a, b, 0, 1, 4, 5) +
               __builtin_shufflevector(a, b, 2, 3, 6, 7);
    };
    const Four low =
        pairOf(halvesAt<Taps>(model, video, places[0]), halvesAt<Taps>(model, video, places[1]));
    const Four high =
        pairOf(halvesAt<Taps>(model, video, places[2]), halvesAt<Taps>(model, video, places[3]));
    return {__builtin_shufflevector(low, high, 0, 2, 4, 6),
            __builtin_shufflevector(low, high, 1, 3, 5, 7)};
}

template <int Taps>
void filterChips(const PulseModel& model, const Complex* video, double centre, int first, int end,
                 Chips& chips) {
    const PulseModel::Place step = model.chipStep();
    for (int row = 0; row < 2; ++row) {
        PulseModel::Place place = PulseModel::placeOf(centre) + (first + row) * step;
        for (int i = first / 2; i < end / 2; i += 4, place += 8 * step) {
            const FourChips four = filtered<Taps>(
                model, video, {place, place + 2 * step, place + 4 * step, place + 6 * step});
            putFour(four.re, &chips.re[row][i]);
            putFour(four.im, &chips.im[row][i]);
            putFour(four.moduli(), &chips.moduli[row][i]);
        }
    }
}

/// The sum of the filter's moduli at those pulses.
template <int Taps>
float correlate(const PulseModel& model, const Complex* video, PulseModel::Place first,
                std::span<const int> pulses) {
    const PulseModel::Place step = model.chipStep();
    Four sum{};
    for (std::size_t i = 0; i < pulses.size(); i += 4) {
        sum += filtered<Taps>(model, video,
                              {first + pulses[i] * step, first + pulses[i + 1] * step,
                               first + pulses[i + 2] * step, first + pulses[i + 3] * step})
                   .moduli();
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
    (model_->taps() == 4 ? filterChips<4> : filterChips<8>)(*model_, video, centre, first, end,
                                                            *this);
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
        return (model_->taps() == 4 ? correlate<4> : correlate<8>)(*model_, video, place, pulses) /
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
