#pragma once

#include "core/run/sweep_support.hpp"

namespace cw::sweep {

/// What a sweep keeps of one run.
struct Point {
    std::size_t index = 0;
    /// Why it is impossible; empty if it ran.
    std::string problem{};
    /// The run's own, then its targets', with keys such as "target.1.snr".
    std::vector<Figure> figures{};
    std::vector<std::string> warnings{};
    std::shared_ptr<const Raster> thumbnail{};
};

struct SampleGrid {
    RasterAxis x;
    RasterAxis y;
};

/// A point with what a dataset holds of it.
struct Sample {
    Point point;
    SampleGrid grid{};
    std::shared_ptr<const Raster> image{};
    std::optional<Truth> truth{};
};

/// Bytes that only the same program can read back.
std::string pack(const Sample& sample);
Sample unpack(std::string_view bytes);

} // namespace cw::sweep
