#pragma once

#include "core/base/raster.hpp"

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

    /// Both take the nearest edge for a place beyond it. Cubic is Catmull and Rom's.
    [[nodiscard]] double linear(double column, double row) const;
    [[nodiscard]] double cubic(double column, double row) const;
    /// Whether the nearest post lies in the grid, and was no void.
    [[nodiscard]] bool isMeasured(double column, double row) const;

private:
    static constexpr std::size_t side = 256;

    struct Tile {
        std::vector<float> heights;
        std::vector<bool> measured;
    };

    /// `weights` gives those of N posts along an axis, from the way between the middle two.
    template <std::size_t N, class Weights>
    [[nodiscard]] double interpolate(double column, double row, Weights weights) const;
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
