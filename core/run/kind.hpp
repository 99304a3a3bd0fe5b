#pragma once

#include "core/base/backend.hpp"
#include "core/base/raster.hpp"
#include "core/io/picture.hpp"
#include "core/run/report.hpp"
#include "core/scenario/scenario.hpp"

#include <filesystem>
#include <functional>
#include <optional>
#include <stop_token>

namespace cw {

class Dossier;
class Reel;
class Team;
namespace stream {
class PacketSource;
}

/// How a run stands while its input still comes.
struct Bulletin {
    /// Such as rate, loss, ring fill and latency.
    Report report;
    /// What it has found so far, or the latest of that.
    Listing found{};
    /// Null unless the kind has more to show of those finds.
    std::shared_ptr<const Dossier> dossier{};
};

struct RunContext {
    std::shared_ptr<Backend> backend;
    PictureReader readPicture;
    /// The processes that share the run. Null if this one works alone.
    std::shared_ptr<Team> team;
    /// Bytes that the run may hold, on the host and on a device each; 0 leaves the choice to it.
    std::size_t memory = 0;
    /// Files to write, in the formats of the kind. Each appears whole or not at all.
    std::vector<std::filesystem::path> datasets;
    /// The products that datasets hold; empty means the default ones.
    std::vector<std::string> products;
    /// Looked at between blocks; the run then throws Cancelled.
    std::stop_token stop;
    /// Ends a live run as if its input had ended, so that it keeps its results and its files.
    std::stop_token finish;
    /// All are called on the thread of the run, and may be empty.
    std::function<void(double fraction)> onProgress;
    std::function<void(std::shared_ptr<const Raster>)> onFrame;
    /// The plots so far, of a run whose main result they are.
    std::function<void(std::vector<Plot>)> onPlots;
    /// A few times a second, from a run that takes a stream.
    std::function<void(Bulletin)> onBulletin;
    /// Whole lines for another program to read, as soon as they are known.
    std::function<void(std::string_view)> onLines;
};

/// A further raster of a run, which is computed only when someone wants to see it.
struct LazyRaster {
    /// Such as "Datacube" or "Pairs".
    std::string group;
    /// Names the same view in every run.
    std::string title;
    /// Uses the context as a run does, but writes no files. Any thread may call it.
    std::function<std::shared_ptr<const Raster>(const RunContext&)> make;
};

struct RunResult {
    Report report;
    /// The finished rasters, the main one first. Empty if the products asked for hold none.
    std::vector<std::shared_ptr<const Raster>> rasters{};
    std::vector<LazyRaster> views{};
    /// Measures the target nearest to a position on the main raster, within a few tens of
    /// milliseconds. It may be empty, and any thread may call it.
    std::function<Measurement(double x, double y)> measure{};
    /// What the run found. It has no columns if the kind finds nothing.
    Listing found{};
    /// The run's frames, which know all that it found. Null for a kind without frames.
    std::shared_ptr<const Reel> reel{};
    /// Null for a kind that has no more to say of its finds.
    std::shared_ptr<const Dossier> dossier{};
    /// Curves that are results in themselves, the main one first. If there are any, they are shown
    /// before the rasters.
    std::vector<Plot> plots{};
};

/// What a data file holds, as labelled lines.
using Description = std::vector<std::pair<std::string, std::string>>;

struct SweepSupport;

/// A type of file that a run writes.
struct Format {
    /// In lower case, with the dot. The first is the usual one.
    std::vector<std::string> extensions;
    /// Such as "Reports as CSV".
    std::string label;
};

/// One kind of study. The commands and the window know nothing else about it.
struct Kind {
    const Schema* schema = nullptr;
    std::vector<std::string> products;
    /// Those of them that give a run something to draw: plots or rasters.
    std::vector<std::string> rasterProducts;
    /// Derived figures and warnings, quickly. Throws FieldError for an impossible combination.
    Report (*check)(const Scenario&, const PictureReader&) = nullptr;
    RunResult (*run)(const Scenario&, const RunContext&) = nullptr;
    /// A scenario that processes these data files, or nothing if they are not this kind's.
    std::optional<Scenario> (*adopt)(const std::vector<std::filesystem::path>&) = nullptr;
    std::optional<Description> (*describe)(const std::filesystem::path&) = nullptr;
    const SweepSupport* sweeps = nullptr;
    std::vector<Format> formats{{{".h5", ".hdf5"}, "HDF5 dataset"}};
    /// The frames of a scenario that has not been run. It throws as `check` does. A kind may lack
    /// it.
    std::shared_ptr<const Reel> (*reel)(const Scenario&) = nullptr;
    /// Whether the input comes only once, as from a socket or a pipe. Only `run` may take it, and
    /// no result stands for another run's. A kind may lack it.
    bool (*isLive)(const Scenario&) = nullptr;
    /// The scenario's simulation or recording as packets, with a source for each port. It throws
    /// as `check` does. A kind may lack it.
    std::vector<std::shared_ptr<stream::PacketSource>> (*packets)(const Scenario&,
                                                                  const RunContext&) = nullptr;
    /// Whether `run` hands parts to a team. Otherwise only the team's leader calls it.
    bool sharesWork = false;
};

} // namespace cw
