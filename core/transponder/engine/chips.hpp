#pragma once

#include "core/base/scalar_lanes.hpp"
#include "core/signal/fft.hpp"
#include "core/transponder/engine/hearing.hpp"
#include "core/transponder/engine/pulse_model.hpp"

namespace cw::transponder {

using Chip = scalar::Phasor<float>;

/// The chips of a reply that hold pulses, ascending.
class Pulses {
public:
    /// Those of the preamble alone.
    Pulses();
    explicit Pulses(const Hearing& hearing);

    [[nodiscard]] std::span<const int> all() const { return std::span(chips_).first(count_); }
    [[nodiscard]] std::span<const int> ofShortReply() const {
        return all().first(std::min<std::size_t>(count_, preambleChips.size() + shortBits));
    }

private:
    std::array<int, preambleChips.size() + longBits> chips_{};
    std::size_t count_ = preambleChips.size();
};

/// A pulse's matched filter at each chip of a reply.
class Chips {
public:
    /// The model outlives it.
    explicit Chips(const PulseModel& model);

    /// Fills in the chips from `first` to before `end`.
    void sample(const Complex* video, double centre, int first, int end);
    /// The centre, within `step` samples of this one, at which those pulses best fit the video.
    [[nodiscard]] double align(const Complex* video, double centre, double step,
                               std::span<const int> pulses) const;
    /// Finds the carrier's phase at each chip, and gives whether the pulses follow it. The standard
    /// does not ask for that, and some transponders start each pulse afresh.
    bool trackCarrier(const Pulses& pulses, int chips);

    std::array<Chip, mostChips> values{};
    std::array<float, mostChips> moduli{};
    std::array<std::array<float, 4>, mostChips> overlaps{};
    /// Of modulus 1.
    std::array<Chip, mostChips> carrier{};

private:
    /// In turns a chip.
    double frequencyOf(std::span<const int> pulses);

    const PulseModel* model_;
    AlignedVector<Complex> train_;
    AlignedVector<Complex> spectrum_;
};

inline float modulusOf(Chip chip) {
    return std::sqrt(chip.re * chip.re + chip.im * chip.im);
}

inline Chip unitOf(Chip chip) {
    return scaled(chip, 1 / (modulusOf(chip) + 1e-30F));
}

} // namespace cw::transponder
