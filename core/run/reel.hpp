#pragma once

#include "core/run/kind.hpp"

namespace cw {

/// A choice between the rasters of one frame, such as of the beam.
struct Selector {
    std::string label;
    /// At least two. The first is the default.
    std::vector<std::string> options;
};

/// Which picture of a reel is wanted.
struct Cue {
    std::size_t frame = 0;
    /// An option for each selector. One that is missing or out of range means the first.
    std::vector<std::size_t> choices{};
    /// Where the cuts cross, on the raster's axes. Without it they follow the strongest find.
    std::optional<Marker::Place> cursor{};
};

struct Still {
    /// With its markers.
    std::shared_ptr<const Raster> raster;
    Marker::Place cursor;
    /// Along x and along y through the cursor, with the threshold as a dashed curve.
    std::vector<Plot> cuts;
    /// What was found in this frame, and where each row lies on the raster.
    Listing found;
    std::vector<Marker::Place> places;
    /// Where the cue's choices leave the reel some freedom: choices that give this raster only.
    std::vector<std::size_t> choices{};
};

/// A study that unfolds in time, whose frames can be made in any order. Any thread may use it.
class Reel {
public:
    virtual ~Reel() = default;

    /// When each frame begins, in seconds. The step is also the pace of playing in real time.
    [[nodiscard]] virtual Axis times() const = 0;
    [[nodiscard]] virtual std::vector<Selector> selectors() const = 0;
    /// The frame of its run's main raster, which stands for all in a single picture.
    [[nodiscard]] virtual std::size_t bestFrame() const { return 0; }
    /// Uses the context as a run does, but writes no files. It keeps its plans for as long as the
    /// back end stays the same.
    [[nodiscard]] virtual Still show(const Cue& cue, const RunContext& context) const = 0;
};

} // namespace cw
