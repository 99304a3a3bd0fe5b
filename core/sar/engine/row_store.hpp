#pragma once

#include "core/sar/engine/factorizer.hpp"
#include "core/sar/engine/kernels.hpp"

namespace cw::sar {

/// For rows that reach `margin` metres of path past an extent, and are merged so many times.
Sampling rowSampling(const Cuboid& extent, const Surface& surface, double margin,
                     std::size_t merges);

/// Gathers the rows of a span of pulses, block by block.
class RowStore {
public:
    RowStore(const CompressionPlan& plan, const Collection& collection,
             const FocusSettings& settings, Backend& backend, std::size_t mostPulses);

    [[nodiscard]] static double bytesPerPulse(const CompressionPlan& plan,
                                              const Collection& collection);

    [[nodiscard]] PulseBlock held() const { return held_; }
    [[nodiscard]] std::size_t room() const { return capacity_ - held_.count; }
    void add(PulseBlock block, const Complex* samples);
    void clear() { held_.count = 0; }
    /// Those that it holds of these pulses of a focused pair.
    [[nodiscard]] MeasuredRows rowsOf(std::size_t pair, PulseBlock pulses) const;

private:
    const CompressionPlan& plan_;
    const Collection& collection_;
    const Surface& surface_;
    std::vector<std::size_t> pairs_;
    std::size_t capacity_;
    RowLayout layout_;
    std::unique_ptr<Compressor> compressor_;
    PulseBlock held_;
    /// All three lie as [focused pair][pulse].
    Buffer<float> values_;
    std::vector<Look> looks_;
    std::vector<Beam> beams_;
};

} // namespace cw::sar
