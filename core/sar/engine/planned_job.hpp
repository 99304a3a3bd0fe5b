#pragma once

#include "core/sar/engine/former.hpp"
#include "core/sar/engine/pipeline.hpp"

namespace cw::sar {

class EchoPlan;
class Synthesizer;

const Collection& collectionOf(const Job& job);

/// A job with its plans, which serve the whole of it or any number of portions. It refers to the
/// job.
class PlannedJob {
public:
    using Rasters = std::vector<std::shared_ptr<const Raster>>;
    using SampleTaker = decltype(Job::onSamples);

    /// Without a recipe, it plans the job's own. Throws InputError or Cancelled.
    PlannedJob(const Job& job, const RunContext& context, std::unique_ptr<Recipe> recipe = nullptr);
    ~PlannedJob();

    [[nodiscard]] Portion whole() const;
    /// Null if the job forms no image.
    [[nodiscard]] const Recipe* recipe() const { return recipe_.get(); }
    /// Of simulating the cube. Empty for a recording.
    [[nodiscard]] Demand sourceDemand() const;

    /// Streams the portion's pulses through the stages, and gives what Former::finish does. Only a
    /// DivisibleRecipe can form less than the whole. `heldBytes` of the memory are the caller's.
    Rasters run(Portion portion, const SampleTaker& onSamples, const RunContext& context,
                double heldBytes = 0);
    /// From the rasters of the whole.
    [[nodiscard]] Images imagesOf(const Rasters& rasters) const;

private:
    class BlockLoop;

    const Job& job_;
    std::unique_ptr<EchoPlan> echoPlan_;
    std::unique_ptr<Recipe> recipe_;
    /// Made by the first run, once that has found that the memory suffices.
    std::unique_ptr<Synthesizer> synthesizer_;
};

} // namespace cw::sar
