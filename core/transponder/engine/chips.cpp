#include "core/transponder/engine/chips.hpp"

#include <experimental/simd>

namespace cw::transponder {
namespace {

namespace simd = std::experimental;

constexpr int spectrumBins = 256;
/// The carrier's phase at a pulse is that of so many others on either side.
constexpr int carrierReach = 12;

template <int Taps>
CW_INLINE Chip filtered(const Complex* video, PulseModel::Place place,
                        const PulseModel::Phase& phase) {
    using Pair = simd::simd<float, simd::simd_abi::deduce_t<float, 4>>;
    const auto* parts =
        reinterpret_cast<const float*>(video + PulseModel::sampleOf(place) + 1 - Taps / 2);
    Pair sum =
        Pair(parts, simd::element_aligned) * Pair(phase.weights.data(), simd::vector_aligned);
    CW_UNROLL
    for (int j = 4; j < 2 * Taps; j += 4) {
        sum +=
            Pair(parts + j, simd::element_aligned) * Pair(&phase.weights[j], simd::vector_aligned);
    }
    return {sum[0] + sum[2], sum[1] + sum[3]};
}

template <int Taps>
void filterChips(const PulseModel& model, const Complex* video, double centre, int first, int end,
                 Chips& chips) {
    const PulseModel::Place step = model.chipStep();
    PulseModel::Place place = PulseModel::placeOf(centre) + first * step;
    for (int k = first; k < end; ++k, place += step) {
        const PulseModel::Phase& phase = model.phaseOf(place);
        const Chip value = filtered<Taps>(video, place, phase);
        chips.values[k] = value;
        chips.moduli[k] = modulusOf(value);
        chips.overlaps[k] = phase.overlap;
    }
}

/// The correlation of the video with those pulses, over the root of their energy.
template <int Taps>
float agreement(const PulseModel& model, const Complex* video, double centre,
                std::span<const int> pulses) {
    const PulseModel::Place first = PulseModel::placeOf(centre);
    const PulseModel::Place step = model.chipStep();
    float sum = 0;
    float energy = 0;
    for (std::size_t i = 0; i < pulses.size(); ++i) {
        const PulseModel::Place place = first + pulses[i] * step;
        const PulseModel::Phase& phase = model.phaseOf(place);
        sum += modulusOf(filtered<Taps>(video, place, phase));
        const int lag = i + 1 < pulses.size() ? pulses[i + 1] - pulses[i] : 4;
        energy += phase.overlap[0] + (lag < 4 ? 2 * phase.overlap[lag] : 0);
    }
    return sum / std::sqrt(energy);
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

Pulses::Pulses() {
    std::ranges::copy(preambleChips, chips_.begin());
}

Pulses::Pulses(const Hearing& hearing) : Pulses() {
    for (int i = 0; i < hearing.bits; ++i) {
        chips_[preambleChips.size() + i] =
            firstDataChip + 2 * i + 1 - static_cast<int>(hearing.bit(i));
    }
    count_ += hearing.bits;
}

Chips::Chips(const PulseModel& model)
    : model_(&model), train_(spectrumBins), spectrum_(spectrumBins) {}

void Chips::sample(const Complex* video, double centre, int first, int end) {
    (model_->taps() == 4 ? filterChips<4> : filterChips<8>)(*model_, video, centre, first, end,
                                                            *this);
}

double Chips::align(const Complex* video, double centre, double step,
                    std::span<const int> pulses) const {
    const auto at = [&](double place) {
        return (model_->taps() == 4 ? agreement<4> : agreement<8>)(*model_, video, place, pulses);
    };
    return centre + step * peakOf(at(centre - step), at(centre), at(centre + step));
}

double Chips::frequencyOf(std::span<const int> pulses) {
    static const Fft transform(spectrumBins, FftSign::forward);
    std::ranges::fill(train_, Complex());
    // With their moduli set aside, another reply's stronger pulses count no more than its own.
    for (const int k : pulses) {
        const Chip unit = unitOf(values[k]);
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
    const Chip turn = scalar::unitPhasor(static_cast<float>(frequencyOf(pulses.ofShortReply())));
    carrier[0] = {1, 0};
    for (int k = 1; k < chips; ++k) {
        carrier[k] = times(carrier[k - 1], turn);
    }
    const std::span<const int> own = pulses.all();
    const auto count = static_cast<int>(own.size());
    std::array<Chip, preambleChips.size() + longBits + 1> sums{};
    for (int i = 0; i < count; ++i) {
        sums[i + 1] = plus(sums[i], times(unitOf(values[own[i]]), conjugate(carrier[own[i]])));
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
