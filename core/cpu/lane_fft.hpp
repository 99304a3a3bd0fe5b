#pragma once

#include "core/base/numbers.hpp"

#include <vector>

namespace cw::cpu {

/// As many transforms at once as a vector has lanes, which needs no shuffles and so is several
/// times as fast as FFTW. A value is a vector of real parts and then one of imaginary parts.
class LaneFft {
public:
    /// Joins `radix` transforms of `length` values each.
    struct Pass {
        int radix = 0;
        int length = 0;
        /// [k][part - 1]
        std::vector<Complex> twiddles;
    };

    /// `size` is a power of two.
    explicit LaneFft(int size);

    [[nodiscard]] int size() const { return static_cast<int>(slots_.size()); }
    /// Where in[t] has to lie, for any t modulo the size.
    [[nodiscard]] int slot(int t) const { return slots_[t & (size() - 1)]; }
    /// Leaves the sum of in[t] exp(-j 2 pi k t / size) at position k.
    void operator()(float* values) const { transform_(passes_.data(), values); }

private:
    /// The last one first.
    std::vector<Pass> passes_;
    std::vector<int> slots_;
    void (*transform_)(const Pass*, float*);
};

} // namespace cw::cpu
