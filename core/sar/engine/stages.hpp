#pragma once

#include "core/run/blocks.hpp"
#include "core/sar/engine/kernels.hpp"
#include "core/sar/engine/pipeline.hpp"

namespace cw::sar {

Demand demandOf(const EchoPlan& plan);
/// Of backprojection alone.
Demand demandOf(const ImageGrid& grid, const ProfileLayout& layout, std::size_t pairs);
/// Of range compression alone, without its profiles.
Demand demandOf(const CompressionPlan& plan, std::size_t pairs);

/// What is known of a job before it is planned.
struct JobSize {
    double pulses = 0;
    double pairs = 0;
    double frequencies = 0;
    double pixels = 0;
    double patches = 0;
    /// As EchoPlan::weighted.
    bool weighted = false;
    /// Whether the samples are in memory already.
    bool isHeld = false;
};

Cost costOf(const JobSize& job);

/// As itemsPerBlock, with a pulse for an item.
std::size_t pulsesPerBlock(const Demand& demand, Backend& backend, std::size_t memory);

} // namespace cw::sar
