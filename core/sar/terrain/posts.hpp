#pragma once

#include "core/base/raster.hpp"
#include "core/io/maps.hpp"

#include <atomic>
#include <mutex>

namespace cw::sar {

/// A grid of heights that is read in tiles when they are first needed, with its voids filled.
/// Many threads may use one at once.
class Posts {
public:
    /// Gives NaN for a void. Calls to it never overlap.
    using Read = std::function<void(const PixelRect&, std::span<double>)>;

    /// Columns repeat after `period`, unless that is 0. `name` is for messages.
    Posts(std::string name, std::size_t width, std::size_t height, std::size_t period, Read read);

    /// Points are columns and rows. Both take the nearest edge for a place beyond it. Cubic is
    /// Catmull and Rom's.
    void linear(std::span<const maps::Point> points, std::span<double> heights) const;
    void cubic(std::span<const maps::Point> points, std::span<double> heights) const;
    /// Whether the nearest post lies in the grid, and was no void.
    [[nodiscard]] bool isMeasured(double column, double row) const;

private:
    static constexpr std::size_t side = 256;

    struct Tile {
        std::vector<float> heights;
        std::vector<bool> measured;
    };

    /// `weights` gives those of N posts along an axis, from the way between the middle two.
    template <int N, class Weights>
    void interpolate(std::span<const maps::Point> points, std::span<double> heights,
                     Weights weights) const;
    /// Copies a square of posts, row by row.
    void gather(std::ptrdiff_t left, std::ptrdiff_t bottom, std::size_t size, double* posts) const;
    [[nodiscard]] double bounded(double column) const;
    [[nodiscard]] std::size_t columnAt(std::ptrdiff_t column) const;
    [[nodiscard]] const Tile& tileOf(std::size_t column, std::size_t row) const;
    [[nodiscard]] const Tile& load(std::size_t index) const;

    std::string name_;
    std::size_t width_;
    std::size_t height_;
    std::size_t period_;
    std::size_t across_;
    Read read_;
    mutable std::vector<std::atomic<const Tile*>> index_;
    mutable std::mutex mutex_;
    mutable std::vector<std::unique_ptr<Tile>> tiles_;
};

} // namespace cw::sar
