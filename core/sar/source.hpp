#pragma once

#include "core/sar/analysis/point_analysis.hpp"
#include "core/sar/engine/pipeline.hpp"

namespace cw::sar {

/// The data files that a scenario names; null if it simulates.
std::unique_ptr<CubeReader> openRecording(const Scenario& scenario);

struct Forecast {
    /// Its cost is that of forming one image.
    Report report;
    Cost tracing;
    /// Of one image from a simulated cube that is in memory. Empty for a recording.
    std::optional<Cost> focusing;
    /// Only its counts hold.
    Collection sizes;
};

/// A scenario's figures and warnings, quickly. Throws InputError.
Forecast forecast(const Scenario& scenario, const PictureReader& readPicture);

/// A scenario's cube, simulated or recorded, and the image that it asks for.
class Source {
public:
    /// Traces the scenario's bodies, if it has any and their echoes are not kept. With `previews`,
    /// the context first gets a rough frame without them. Throws InputError or Cancelled.
    Source(const Scenario& scenario, const RunContext& context, bool previews = false);

    /// What it has reported to that context, as a share of tracing and of forming one image.
    [[nodiscard]] double progress() const { return progress_; }

    [[nodiscard]] const Collection& collection() const;
    /// Null for a recording.
    [[nodiscard]] const Simulation* simulation() const {
        return recording_ ? nullptr : &simulation_;
    }
    [[nodiscard]] const FocusSettings& settings() const { return settings_; }
    [[nodiscard]] const Report& report() const { return report_; }
    [[nodiscard]] const SceneTruth& truth() const { return truth_; }
    /// What an amplitude of 1 means once it is focused.
    [[nodiscard]] std::string reference() const { return recording_ ? "a unit point" : "1 m²"; }
    [[nodiscard]] RasterInfo imageInfo() const;
    /// A job that only streams the cube. It refers to this source.
    [[nodiscard]] Job job() const;

    /// Drops the other receivers. This one's samples stay as they were.
    void keepReceiver(std::size_t receiver);

private:
    void preview(RunContext context) const;

    std::unique_ptr<CubeReader> recording_;
    Simulation simulation_;
    FocusSettings settings_;
    Report report_;
    SceneTruth truth_;
    double progress_ = 0;
};

} // namespace cw::sar
