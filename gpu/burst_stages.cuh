#pragma once

#include "core/burst/engine/dedisperser.hpp"
#include "gpu/device.cuh"

namespace cw::gpu {

/// One stage of a search, laid out for the card.
class StageKernel {
public:
    virtual ~StageKernel() = default;
    virtual void sum(const burst::Stretch& stretch) const = 0;
};

std::unique_ptr<StageKernel> makeStageKernel(const burst::Stage& stage,
                                             std::span<const burst::Ring> rings,
                                             burst::Half* memory, Device& device);

/// A trial with the ring that holds its series.
struct PlacedTrial {
    burst::Trial trial;
    burst::Ring ring;
};

/// Where kernels add peaks. It has room for every cell.
struct PeakList {
    burst::Peak* peaks = nullptr;
    unsigned* count = nullptr;
};

void searchTiles(const Buffer<PlacedTrial>& trials, const burst::Half* memory,
                 const burst::Stretch& stretch, float threshold, PeakList found,
                 const Device& device);

} // namespace cw::gpu
