#pragma once

#include "core/sar/engine/pipeline.hpp"
#include "core/scan/setup.hpp"

namespace cw::scan {

/// A scan with its samples, read or simulated. Any thread may use it.
class Scan {
public:
    /// Throws InputError or Cancelled.
    Scan(const Scenario& scenario, const RunContext& context);

    [[nodiscard]] const Setup& setup() const { return setup_; }
    [[nodiscard]] const Sweeps& sweeps() const { return *sweeps_; }
    /// With a planar scan `depth` above z = 0. Nothing for a recording.
    [[nodiscard]] std::optional<sar::Simulation> simulation(double depth) const;

    /// The engine's window runs along one axis, so that of a plane is put on the samples.
    [[nodiscard]] bool tapersSamples() const { return !weights_.empty(); }
    /// For each position, with a mean of 1. Empty unless it tapers the samples.
    [[nodiscard]] const std::vector<float>& weights() const { return weights_; }
    /// The set-up's, without a window that is on the samples.
    [[nodiscard]] sar::FocusSettings settings() const;
    /// It refers to this scan.
    [[nodiscard]] std::unique_ptr<sar::CubeReader> reader(double depth, bool tapered = true) const;
    [[nodiscard]] RasterInfo imageInfo(double depth) const;
    /// With the memory that the samples leave. Throws InputError if that is none.
    [[nodiscard]] RunContext remainderOf(RunContext context) const;

private:
    [[nodiscard]] std::shared_ptr<const Sweeps> simulate(const RunContext& context) const;

    Setup setup_;
    std::shared_ptr<const Sweeps> sweeps_;
    std::vector<float> weights_;
};

} // namespace cw::scan
