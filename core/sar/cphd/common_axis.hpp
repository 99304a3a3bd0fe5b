#pragma once

#include "core/sar/cphd/cphd_file.hpp"
#include "core/sar/cphd/vector_maths.hpp"

namespace cw::sar::cphd {

/// One frequency axis for vectors that each have their own. A vector's sum over it, with
/// exp(j 2 pi f tau), equals that over its own frequencies for every saved delay tau.
class CommonAxis {
public:
    /// Throws InputError, in the name of `file`, if the axis would be far longer than the vectors.
    CommonAxis(std::span<const Vector* const> vectors, const File& file);

    [[nodiscard]] const Axis& frequency() const { return frequency_; }
    /// 1 within the vectors' bands. Outside it is weak, so that windows leave that part out.
    [[nodiscard]] std::vector<Complex> waveform() const;
    /// What `place` adds to the vector's reference delay.
    [[nodiscard]] double extraDelay(const Vector& vector) const;

    /// Puts a vector, stored at `bytes`, on the axis, divided by the waveform. `gains` are those of
    /// `decode`. False if a sample is not finite.
    [[nodiscard]] bool place(const Vector& vector, const SampleFormat& format, const char* bytes,
                             Complex gains, std::vector<Complex>& scratch,
                             std::span<Complex> row) const;

private:
    /// Whether its samples lie on the axis already.
    [[nodiscard]] bool isAligned(const Vector& vector) const;
    /// In steps from the start of the axis.
    [[nodiscard]] double placeOf(double hertz) const {
        return (hertz - frequency_.start) / frequency_.step;
    }

    Axis frequency_;
    FrequencyBand band_;
    std::optional<Resampler> resampler_;
};

} // namespace cw::sar::cphd
