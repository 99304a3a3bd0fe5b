#pragma once

#include "core/lunar/focus/strip.hpp"
#include "core/lunar/products/layers.hpp"

namespace cw::lunar {

/// The maps, for windows and figures. Where they would take too much memory, it averages their
/// cells further. Once it is full, threads may share it.
class Overview {
public:
    /// Takes an eighth of `memory` at most, with the rasters in use; 0 sets no limit.
    Overview(const TrackGrid& grid, const Collect& collect, std::size_t memory);

    [[nodiscard]] std::size_t bytes() const;
    void add(const Strip& strip);

    /// Zero where there are no data.
    [[nodiscard]] std::shared_ptr<const Raster> raster(const Layer& layer) const;
    /// Of all cells with data.
    [[nodiscard]] std::vector<Figure> figures() const;
    [[nodiscard]] bool hasData() const { return cellsWithData_ > 0; }
    /// The cell at a place.
    [[nodiscard]] Measurement measure(double x, double y) const;

private:
    TrackGrid grid_;
    /// Cells of the maps along each side of one here.
    std::size_t merged_;
    RasterInfo info_;
    std::vector<Average> cells_;
    std::array<double, 2> senseSums_{};
    double cellsWithData_ = 0;
};

} // namespace cw::lunar
