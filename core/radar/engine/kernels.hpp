#pragma once

// All that a back end does for pulse-Doppler radar. Pointers are device memory, laid out as
// chain_plan.hpp says, with the stream as the slowest index.

#include "core/base/raster.hpp"
#include "core/radar/engine/map_grid.hpp"

namespace cw::radar {

struct ReceiverPlan;
class Receiver;

struct Packing;

class RangeFilter {
public:
    virtual ~RangeFilter() = default;
    virtual void apply(const Complex* samples, int streams, Complex* profiles) = 0;
};

class DopplerFilter {
public:
    virtual ~DopplerFilter() = default;
    /// `streams` is a multiple of the looks.
    virtual void apply(const Complex* profiles, int streams, float* maps) = 0;
};

class Detector {
public:
    virtual ~Detector() = default;
    /// The cells of `count` maps that cross their thresholds, in any order. Unless it is null,
    /// `levels` gets the log-modulus of every cell: 10 log10 of its power.
    virtual std::vector<Cell> detect(const float* maps, int count, float* levels) = 0;
};

class Kernels {
public:
    virtual ~Kernels() = default;

    /// The plan outlives what is made from it.
    virtual std::unique_ptr<Receiver> receiver(const ReceiverPlan& plan) = 0;
    virtual std::unique_ptr<RangeFilter> rangeFilter(const ChainPlan& plan) = 0;
    virtual std::unique_ptr<DopplerFilter> dopplerFft(const ChainPlan& plan) = 0;
    virtual std::unique_ptr<DopplerFilter> dopplerBank(const ChainPlan& plan) = 0;
    virtual std::unique_ptr<Detector> detector(const ChainPlan& plan) = 0;

    /// Converts a block's stored bytes into its samples. False if any is not isUsable().
    virtual bool unpack(const Packing& packing, const char* bytes, Complex* samples) = 0;
    /// One pass of the canceller over `count` sets of profiles: each of the first `kept` pulses
    /// loses the next, and that after them becomes zero.
    virtual void cancel(const ChainPlan& plan, Complex* profiles, int count, int kept) = 0;
    /// Moves the `count` cells of whole maps by `share` of the way from `mean` to `powers`.
    virtual void blend(const float* powers, std::size_t count, float share, float* mean) = 0;
    /// MapGrid::powerAt, as [cell][step].
    virtual std::vector<float> gather(const ChainPlan& plan, const float* maps,
                                      std::span<const Cell> cells, std::span<const Step> steps) = 0;
    /// A map's amplitudes: the roots of its powers.
    virtual std::shared_ptr<const Raster> snapshot(const ChainPlan& plan, const float* map,
                                                   RasterInfo info) = 0;
};

} // namespace cw::radar
