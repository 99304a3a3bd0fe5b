#pragma once

#include "core/cpu/lane_fft.hpp"
#include "core/signal/fft.hpp"

#include <optional>

namespace cw::cpu {

/// One transform as Fft defines it. Long powers of two are spread over a vector's lanes, which is
/// faster than the plans that FFTW guesses. Threads may share one.
class LongFft {
public:
    LongFft(std::size_t size, FftSign sign);

    /// The arrays are distinct and start on cache lines. `in` is lost.
    void operator()(Complex* in, Complex* out) const;

private:
    FftSign sign_;
    std::optional<LaneFft> lanes_;
    std::optional<Fft> other_;
};

} // namespace cw::cpu
