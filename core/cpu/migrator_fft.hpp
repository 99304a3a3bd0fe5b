#pragma once

#include "core/cpu/lane_fft.hpp"

#include <span>

namespace cw::cpu {

/// A LaneFft whose size may also have factors of 3 and 5, as those of fastFftSize do.
class MixedLaneFft {
public:
    explicit MixedLaneFft(int size);

    /// Where output `index` lies afterwards.
    [[nodiscard]] int slot(int index) const { return slots_[index]; }
    void toScrambled(float* values) const { transform_(passes_, rest_, values); }

private:
    std::vector<LaneFft::Pass> passes_;
    LaneFft rest_;
    std::vector<int> slots_;
    void (*transform_)(std::span<const LaneFft::Pass>, const LaneFft&, float*);
};

} // namespace cw::cpu
