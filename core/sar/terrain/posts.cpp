#include "core/sar/terrain/posts.hpp"

#include "core/base/error.hpp"

#include <Eigen/Core>

namespace cw::sar {
namespace {

/// 4 GiB of heights.
constexpr std::size_t mostLoadedTiles = 1 << 14;
constexpr std::size_t mostTiles = 1 << 24;
/// Voids are filled from this far around a tile too, so that neighbours nearly agree.
constexpr std::size_t apron = 32;

/// Gives each void the value of a copy at half the resolution, whose own voids are filled first.
/// With no value at all, the ground is at 0, as the sea is in models that leave it out.
// NOLINTNEXTLINE(misc-no-recursion): each call halves the sides
void fillVoids(std::vector<double>& values, std::size_t width, std::size_t height) {
    const auto isVoid = [](double value) { return std::isnan(value); };
    if (std::ranges::none_of(values, isVoid) || values.size() == 1) {
        std::ranges::replace_if(values, isVoid, 0);
        return;
    }
    const std::size_t columns = (width + 1) / 2;
    const std::size_t rows = (height + 1) / 2;
    std::vector<double> half(columns * rows);
    std::vector<double> counts(half.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (!isVoid(values[i])) {
            const std::size_t cell = i / width / 2 * columns + i % width / 2;
            half[cell] += values[i];
            ++counts[cell];
        }
    }
    std::ranges::transform(half, counts, half.begin(), std::divides{});
    fillVoids(half, columns, rows);
    const auto beside = [](std::size_t i, std::size_t count) {
        return i % 2 == 0 ? std::max<std::size_t>(i / 2, 1) - 1 : std::min(i / 2 + 1, count - 1);
    };
    for (std::size_t i = 0; i < values.size(); ++i) {
        const auto along = [&, x = i % width](std::size_t row) {
            return std::lerp(half[row * columns + x / 2], half[row * columns + beside(x, columns)],
                             0.25);
        };
        if (isVoid(values[i])) {
            values[i] = std::lerp(along(i / width / 2), along(beside(i / width, rows)), 0.25);
        }
    }
}

/// Takes NaN as 0.
double within(double value, std::size_t count) {
    return value > 0 ? std::min(value, static_cast<double>(count - 1)) : 0;
}

std::size_t within(std::ptrdiff_t index, std::size_t count) {
    return std::min(static_cast<std::size_t>(std::max<std::ptrdiff_t>(index, 0)), count - 1);
}

} // namespace

Posts::Posts(std::string name, std::size_t width, std::size_t height, std::size_t period, Read read)
    : name_(std::move(name)), width_(width), height_(height), period_(period),
      across_(divideUp(width, side)), read_(std::move(read)) {
    const std::size_t tiles = across_ * divideUp(height, side);
    if (tiles > mostTiles) {
        throw InputError(name_ + ": has more than 2^40 heights; cut out a part with gdalwarp");
    }
    index_ = std::vector<std::atomic<const Tile*>>(tiles);
}

double Posts::bounded(double column) const {
    const auto period = static_cast<double>(period_);
    return period_ > 0 ? within(column - period * std::floor(column / period), period_ + 1)
                       : within(column, width_);
}

std::size_t Posts::columnAt(std::ptrdiff_t column) const {
    return within(period_ > 0 ? wrap(column, static_cast<std::ptrdiff_t>(period_)) : column,
                  width_);
}

const Posts::Tile& Posts::tileOf(std::size_t column, std::size_t row) const {
    const std::size_t index = row / side * across_ + column / side;
    const Tile* tile = index_[index].load(std::memory_order_acquire);
    return tile != nullptr ? *tile : load(index);
}

const Posts::Tile& Posts::load(std::size_t index) const {
    const std::scoped_lock lock(mutex_);
    if (const Tile* loaded = index_[index].load()) {
        return *loaded;
    }
    if (tiles_.size() == mostLoadedTiles) {
        throw InputError(name_ + ": more than 2^30 of its heights lie under the image; resample it "
                                 "with gdalwarp, or make the image smaller");
    }
    const std::size_t left = index % across_ * side;
    const std::size_t bottom = index / across_ * side;
    PixelRect rect{left - std::min(left, apron), bottom - std::min(bottom, apron)};
    rect.width = std::min(left + side + apron, width_) - rect.x;
    rect.height = std::min(bottom + side + apron, height_) - rect.y;
    std::vector<double> raw(rect.width * rect.height);
    read_(rect, raw);
    std::vector<double> filled = raw;
    fillVoids(filled, rect.width, rect.height);

    auto tile = std::make_unique<Tile>(
        Tile{std::vector<float>(side * side), std::vector<bool>(side * side)});
    for (std::size_t y = 0; y < std::min(side, height_ - bottom); ++y) {
        for (std::size_t x = 0; x < std::min(side, width_ - left); ++x) {
            const std::size_t from = (bottom + y - rect.y) * rect.width + left + x - rect.x;
            tile->heights[y * side + x] = static_cast<float>(filled[from]);
            tile->measured[y * side + x] = !std::isnan(raw[from]);
        }
    }
    index_[index].store(tile.get(), std::memory_order_release);
    return *tiles_.emplace_back(std::move(tile));
}

void Posts::gather(std::ptrdiff_t left, std::ptrdiff_t bottom, std::size_t size,
                   double* posts) const {
    const auto x = static_cast<std::size_t>(left);
    const auto y = static_cast<std::size_t>(bottom);
    if (x % side + size <= side && y % side + size <= side && x < width_ && y < height_ &&
        x + size <= width_ && y + size <= height_) {
        const float* first = &tileOf(x, y).heights[y % side * side + x % side];
        for (std::size_t j = 0; j < size; ++j) {
            posts = std::copy_n(first + j * side, size, posts);
        }
        return;
    }
    for (std::size_t i = 0; i < size * size; ++i) {
        const std::size_t c = columnAt(left + static_cast<std::ptrdiff_t>(i % size));
        const std::size_t r = within(bottom + static_cast<std::ptrdiff_t>(i / size), height_);
        posts[i] = tileOf(c, r).heights[r % side * side + c % side];
    }
}

// Pixels are mostly closer than posts, so those around one serve the next too.
template <int N, class Weights>
void Posts::interpolate(std::span<const maps::Point> points, std::span<double> heights,
                        Weights weights) const {
    constexpr std::ptrdiff_t before = N / 2 - 1;
    // Moved by a period, columns before the seam are positive too.
    const auto shift = static_cast<double>(period_);
    const auto right = static_cast<double>(width_ - 1 + 2 * period_);
    const auto top = static_cast<double>(height_ - 1);
    Eigen::Matrix<double, N, N> posts;
    maps::Point corner{-2, -2};
    for (std::size_t i = 0; i < points.size(); ++i) {
        // In this order, NaN becomes 0.
        const double x = std::min(std::max(0.0, points[i].x + shift), right);
        const double y = std::min(std::max(0.0, points[i].y), top);
        if (x < corner.x || x > corner.x + 1 || y < corner.y || y > corner.y + 1) {
            const auto column = static_cast<std::ptrdiff_t>(x);
            const auto row = static_cast<std::ptrdiff_t>(y);
            corner = {static_cast<double>(column), static_cast<double>(row)};
            gather(column - static_cast<std::ptrdiff_t>(period_) - before, row - before, N,
                   posts.data());
        }
        heights[i] = weights(x - corner.x).dot(posts * weights(y - corner.y));
    }
}

void Posts::linear(std::span<const maps::Point> points, std::span<double> heights) const {
    interpolate<2>(points, heights, [](double t) { return Eigen::Vector2d(1 - t, t); });
}

void Posts::cubic(std::span<const maps::Point> points, std::span<double> heights) const {
    interpolate<4>(points, heights, [](double t) {
        const double s = 1 - t;
        const double half = 0.5 * s * t;
        return Eigen::Vector4d(-half * s, s + half * (3 * s - 1), t + half * (3 * t - 1),
                               -half * t);
    });
}

bool Posts::isMeasured(double column, double row) const {
    constexpr double reach = 0.5 + 1e-6;
    const double x = bounded(column);
    const double y = within(row, height_);
    const bool inside = std::abs(y - row) < reach && (period_ > 0 || std::abs(x - column) < reach);
    if (!inside) {
        return false;
    }
    const std::size_t c = columnAt(std::lround(x));
    const auto r = static_cast<std::size_t>(std::lround(y));
    return tileOf(c, r).measured[r % side * side + c % side];
}

} // namespace cw::sar
