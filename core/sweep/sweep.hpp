#pragma once

#include "core/run/inputs.hpp"
#include "core/run/journal.hpp"
#include "core/sweep/dataset.hpp"

namespace cw::sweep {

struct Settings {
    /// Finished points are kept beside this output, so that the sweep can resume. A dataset needs
    /// one.
    std::filesystem::path keepBeside{};
    /// What writeDataset will store. With either, all points share one grid.
    bool images = false;
    bool truth = false;
    /// Points to pass over; empty for none.
    std::vector<bool> ended{};
    /// The thumbnail of a point's main raster, or null. It may be empty.
    std::function<std::shared_ptr<const Raster>(std::size_t point, const Raster&)> shrink{};
    /// Sees each run in full. It may be empty.
    std::function<void(std::size_t point, const RunResult&)> onResult{};
};

/// Runs a plan's points in order on one back end, or shares them with the context's team. While one
/// computes, the last is measured and stored.
class Sweep {
public:
    /// Checks every point. Throws InputError if none is possible, or if images cannot be stacked.
    /// The context's datasets, products and frames are not used.
    Sweep(const Kind& kind, std::shared_ptr<const Plan> plan, Settings settings,
          RunContext context);

    /// The files that any point reads.
    [[nodiscard]] std::vector<std::string> inputFiles() const { return inputs_.files(); }
    /// The points that an earlier run had finished.
    [[nodiscard]] std::size_t resumed() const { return resumed_; }

    /// Passes on each point as it ends, one at a time but on any thread.
    void run(const std::function<void(const Point&)>& onPoint);
    /// After run().
    void writeDataset(const Results& results, const std::filesystem::path& file);
    /// Removes the kept points, once every output is written.
    void finish();

private:
    void checkPoints();
    void shareGrid(const std::vector<Grid>& grids);
    void resume(const std::function<void(const Point&)>& onPoint);
    void requireRoom(std::size_t points) const;
    [[nodiscard]] Scenario scenario(std::size_t point) const;
    void runInTurn(const std::vector<std::size_t>& points,
                   const std::function<void(const Point&)>& onPoint);
    void share(const std::vector<std::size_t>& points,
               const std::function<void(const Point&)>& onPoint);
    /// Runs a point, and gives what is left to do, which does not need the back end to itself.
    [[nodiscard]] std::function<Sample()> compute(std::size_t point, const RunContext& context);
    [[nodiscard]] Sample conclude(std::size_t point, const Scenario& scenario,
                                  const RunResult& result,
                                  const std::shared_ptr<const Raster>& image);
    [[nodiscard]] std::shared_ptr<const Raster> imageOf(const RunResult& result) const;

    const Kind& kind_;
    std::shared_ptr<const Plan> plan_;
    Settings settings_;
    RunContext context_;
    Inputs inputs_;
    /// Why each point is impossible, or nothing.
    std::vector<std::string> problems_;
    /// What the automatic fields follow, and the grid that results.
    std::optional<Grid> wantedGrid_;
    Grid grid_;
    std::optional<Journal> journal_;
    std::size_t resumed_ = 0;
};

} // namespace cw::sweep
