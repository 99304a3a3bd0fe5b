#pragma once

#include "core/run/blocks.hpp"
#include "core/sar/engine/kernels.hpp"
#include "core/sar/engine/pipeline.hpp"

namespace cw::sar {

Demand demandOf(const EchoPlan& plan);
/// Of backprojection alone.
Demand demandOf(const ImageGrid& grid, const ProfileLayout& layout, std::size_t pairs);
Demand demandOf(const CompressionPlan& plan, const Collection& collection,
                const FocusSettings& settings);

/// What is known of a job before it is planned.
struct JobSize {
    double pulses = 0;
    double pairs = 0;
    double frequencies = 0;
    double pixels = 0;
    double patches = 0;
    /// As EchoPlan::weighted.
    bool weighted = false;
};

Cost costOf(const JobSize& job);

/// As itemsPerBlock, with a pulse for an item.
std::size_t pulsesPerBlock(const Demand& demand, Backend& backend, std::size_t memory);

/// Range compression and backprojection of blocks into images that stay on the back end.
class Focuser {
public:
    Focuser(const CompressionPlan& plan, const Collection& collection,
            const FocusSettings& settings, Backend& backend, std::size_t mostPulses);

    /// Blocks come in order.
    void add(PulseBlock block, const Complex* samples);
    /// The image so far, scaled so that a unit point already gives 1.
    [[nodiscard]] std::shared_ptr<const Raster> sum(const RasterInfo& info) const;
    [[nodiscard]] std::vector<std::shared_ptr<const Raster>> pairs(const RasterInfo& info) const;

private:
    const CompressionPlan* plan_;
    const FocusSettings* settings_;
    Kernels* kernels_;
    std::size_t transmitters_;
    std::size_t imageCount_;
    std::size_t pulsesAdded_ = 0;
    std::unique_ptr<Compressor> compressor_;
    Buffer<float> profiles_;
    Buffer<Complex> images_;
};

} // namespace cw::sar
