#pragma once

#include "core/sar/source.hpp"

namespace cw::sar {

/// A source's cube for several passes. A simulation that fits in memory is made only once.
class HeldCube final : private CubeReader {
public:
    HeldCube(const Source& source, const RunContext& context, bool isReadAgain);

    /// Whether the CPU holds a simulated cube of so many samples. `memory` is as in RunContext.
    [[nodiscard]] static bool fits(std::size_t samples, std::size_t memory);

    /// A job that only streams the cube, and refers to this. Until one has passed every pulse to
    /// its own `onSamples`, they come from the source.
    [[nodiscard]] Job job();
    /// The memory that a run has left beside it.
    [[nodiscard]] std::size_t memoryLeft(std::size_t memory) const {
        return memory > 0 ? memory - samples_.size() * sizeof(Complex) : 0;
    }

private:
    [[nodiscard]] const Collection& collection() const override { return source_->collection(); }
    void read(PulseBlock block, std::span<Complex> samples) override;
    void keep(PulseBlock block, std::span<const Complex> samples);
    [[nodiscard]] std::span<Complex> rows(std::size_t receiver, PulseBlock block);

    const Source* source_;
    std::vector<Complex> samples_;
    std::size_t pulsesKept_ = 0;
};

} // namespace cw::sar
