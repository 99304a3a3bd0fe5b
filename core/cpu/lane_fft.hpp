#pragma once

#include "core/base/numbers.hpp"

#include <array>
#include <vector>

namespace cw::cpu {

/// As many transforms at once as a vector has lanes, which needs no shuffles. A value is a vector
/// of real parts and then one of imaginary parts.
class LaneFft {
public:
    /// Joins, or splits into, `radix` transforms of `length` values each.
    struct Pass {
        int radix = 0;
        int length = 0;
        /// [k][part - 1]
        std::vector<Complex> twiddles;
    };

    /// `size` is a power of two.
    explicit LaneFft(int size);

    [[nodiscard]] int size() const { return static_cast<int>(slots_.size()); }
    /// Where the value of this index, modulo the size, lies in the scrambled order.
    [[nodiscard]] int slot(int index) const { return slots_[index & (size() - 1)]; }

    /// Both give out[k] = the sum of in[t] exp(-j 2 pi k t / size), in place.
    void fromScrambled(float* values) const { transforms_[0](passes_.data(), values); }
    void toScrambled(float* values) const { transforms_[1](passes_.data(), values); }

private:
    /// The longest first.
    std::vector<Pass> passes_;
    std::vector<int> slots_;
    std::array<void (*)(const Pass*, float*), 2> transforms_;
};

} // namespace cw::cpu
