#pragma once

#include "core/signal/fft.hpp"
#include "core/transponder/engine/hearing.hpp"
#include "core/transponder/engine/pulse_model.hpp"

namespace cw::transponder {

/// The chips of a reply that hold pulses, ascending.
class Pulses {
public:
    /// With those of the first `bits` bits.
    Pulses(const Hearing& hearing, int bits);

    [[nodiscard]] std::span<const int> all() const { return std::span(chips_).first(count_); }

private:
    std::array<int, preambleChips.size() + longBits> chips_;
    std::size_t count_;
};

/// A number for each chip k of a reply, as [k % 2][k / 2]. So a bit's two chips are side by side.
using ChipRows = std::array<std::array<float, mostChips / 2>, 2>;
inline constexpr int firstBit = firstDataChip / 2;

/// A reply's carrier.
struct Carrier {
    /// Its pulses, in whole vectors.
    static constexpr int room = 128;
    /// Of the spectrum in which it is sought.
    static constexpr int bins = 256;

    /// In turns a chip.
    float frequency = 0;
    /// The unit phasor by which it strays from that frequency at each pulse.
    std::array<float, room> re{};
    std::array<float, room> im{};

    /// At chip k, which holds that pulse.
    [[nodiscard]] Complex at(std::size_t pulse, int k) const;
};

/// A pulse's matched filter at each chip of a reply.
class Chips {
public:
    /// The model outlives it.
    explicit Chips(const PulseModel& model);

    /// Fills in the chips from `first` to before `end`, which are multiples of 16.
    void sample(const Complex* video, double centre, int first, int end);
    /// The centre, within `step` samples of this one, at which those pulses best fit the video.
    /// Their number is a multiple of 4.
    [[nodiscard]] double align(const Complex* video, double centre, double step,
                               std::span<const int> pulses) const;
    /// Finds the carrier, and gives whether the pulses follow it. The standard does not ask for
    /// that, and some transponders start each pulse afresh.
    bool trackCarrier(const Pulses& pulses);
    /// The part of each chip of those bits that is in phase with the carrier.
    void findInPhase(int bits, ChipRows& heights) const;

    [[nodiscard]] Complex at(int k) const { return {re[k % 2][k / 2], im[k % 2][k / 2]}; }

    ChipRows re{};
    ChipRows im{};
    ChipRows moduli{};
    PulseModel::Overlap overlap{};
    Carrier carrier;

private:
    const PulseModel* model_;
    AlignedVector<Complex> train_;
    AlignedVector<Complex> spectrum_;
};

} // namespace cw::transponder
