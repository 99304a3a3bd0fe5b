#pragma once

#include "core/base/backend.hpp"
#include "core/radar/engine/kernels.hpp"

#include <stop_token>

namespace cw::radar {

/// The stages from a block's samples to its maps and crossings, which stay on the back end.
class Chain {
public:
    /// The bytes that a chain holds for each set of looks, and beside them.
    static std::size_t bytesPerSet(const ChainPlan& plan, bool keepsLevels, int parts);
    static std::size_t fixedBytes(const ChainPlan& plan);

    /// The plan and the back end outlive the chain. `mostStreams` is a multiple of the looks. A
    /// chain of several `parts`, which divide the looks, takes one set of them, a part at a time.
    Chain(const ChainPlan& plan, Backend& backend, int mostStreams, bool keepsLevels,
          int parts = 1);

    /// Replaces the maps, or for a later part averages into them. `samples` is device memory. On a
    /// processor it throws Cancelled between stages; a device's are too short for that.
    void filter(const Complex* samples, int streams, int part = 0,
                const std::stop_token& stop = {});
    /// The crossings of the maps, in ascending order.
    std::vector<Cell> detect();

    std::vector<Cell> process(const Complex* samples, int streams) {
        filter(samples, streams);
        return detect();
    }

    [[nodiscard]] const ChainPlan& plan() const { return *plan_; }
    [[nodiscard]] int maps() const { return maps_; }
    /// One exchange with the device, so ask for many cells at once.
    [[nodiscard]] std::vector<float> powers(std::span<const Cell> cells) const;
    /// The same at some steps from each, as [cell][step]. Those beyond the map are -1.
    [[nodiscard]] std::vector<float> powers(std::span<const Cell> cells,
                                            std::span<const Step> steps) const;
    /// A map's log-modulus as [doppler][range], in decibels. The chain must keep levels.
    [[nodiscard]] std::vector<float> levels(int map) const;
    [[nodiscard]] std::shared_ptr<const Raster> snapshot(int map, RasterInfo info) const;

private:
    const ChainPlan* plan_;
    /// The plan with the looks of one part, if there are several.
    std::unique_ptr<const ChainPlan> partPlan_;
    const ChainPlan* filterPlan_;
    Backend* backend_;
    std::unique_ptr<RangeFilter> range_;
    std::unique_ptr<DopplerFilter> doppler_;
    std::unique_ptr<Detector> detector_;
    /// The streams that pass through the filters together.
    int batch_;
    int maps_ = 0;
    Buffer<Complex> profiles_;
    Buffer<float> powers_;
    Buffer<float> partPowers_;
    Buffer<float> levels_;
};

} // namespace cw::radar
