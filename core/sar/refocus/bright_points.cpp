#include "core/sar/refocus/bright_points.hpp"

#include "core/run/blocks.hpp"

#include <tbb/parallel_for.h>

#include <numeric>

namespace cw::sar {
namespace {

constexpr double mostSquares = 1 << 15;
constexpr std::ptrdiff_t mostAtOneRange = 3;
/// Of the brightest point's power. Below it lie only sidelobes and rounding.
constexpr double faintest = 1e-5;

/// In pixels, by a parabola through the amplitudes of a pixel and its neighbours.
double peakOffset(const Complex* pixel, std::size_t stride) {
    const double before = std::abs(*(pixel - stride));
    const double after = std::abs(pixel[stride]);
    const double bend = 2 * std::abs(*pixel) - before - after;
    return bend > 0 ? std::clamp((after - before) / (2 * bend), -0.5, 0.5) : 0;
}

/// Some whole rows of an image, with one more on each side where there is one.
struct Band {
    Band(const Raster& image, std::size_t top, std::size_t end)
        : info(&image.info()), rect{0, top - std::min<std::size_t>(top, 1), image.width(), 0} {
        rect.height = std::min(end + 1, image.height()) - rect.y;
        values.resize(rect.width * rect.height);
        image.read(rect, values);
    }

    [[nodiscard]] const Complex* pixel(std::size_t x, std::size_t y) const {
        return &values[(y - rect.y) * rect.width + x];
    }

    [[nodiscard]] Marker::Place placeOf(std::size_t x, std::size_t y) const {
        const double right = x > 0 && x + 1 < rect.width ? peakOffset(pixel(x, y), 1) : 0;
        const double up =
            y > rect.y && y + 1 < rect.y + rect.height ? peakOffset(pixel(x, y), rect.width) : 0;
        return {info->x.values.at(x) + right * info->x.values.step,
                info->y.values.at(y) + up * info->y.values.step};
    }

    const RasterInfo* info;
    PixelRect rect;
    std::vector<Complex> values;
};

} // namespace

ImageSurvey::ImageSurvey(const Raster& image, const RunContext& context) {
    const auto pixels = static_cast<double>(image.width() * image.height());
    const auto side = static_cast<std::size_t>(std::max(4.0, std::sqrt(pixels / mostSquares)));
    const std::size_t across = divideUp(image.width(), side);
    std::vector<double> sums(divideUp(image.height(), side));
    peaks_.resize(across * sums.size());
    tbb::parallel_for(std::size_t{0}, sums.size(), [&](std::size_t row) {
        throwIfStopped(context);
        const std::size_t end = std::min((row + 1) * side, image.height());
        const Band band(image, row * side, end);
        double sum = 0;
        for (std::size_t column = 0; column < across; ++column) {
            Survey best{column * side, row * side};
            for (std::size_t y = row * side; y < end; ++y) {
                for (std::size_t x = column * side;
                     x < std::min((column + 1) * side, image.width()); ++x) {
                    const double power = powerOf(*band.pixel(x, y));
                    sum += power * power;
                    best = power > best.power ? Survey{x, y, power} : best;
                }
            }
            peaks_[row * across + column] = {best.power, band.placeOf(best.x, best.y)};
        }
        sums[row] = sum;
    });
    sharpness_ = std::reduce(sums.begin(), sums.end());
    std::ranges::sort(peaks_, std::greater(), &Peak::power);
}

std::vector<Marker::Place> ImageSurvey::brightPoints(std::size_t most,
                                                     const Separation& separation) const {
    std::vector<Marker::Place> points;
    for (const Peak& peak : peaks_) {
        if (points.size() == most || peak.power <= faintest * peaks_.front().power) {
            break;
        }
        bool isApart = true;
        std::ptrdiff_t atThisRange = 0;
        for (const Marker::Place& other : points) {
            const double x = other.x - peak.place.x;
            const double y = other.y - peak.place.y;
            isApart = isApart && x * x + y * y >= separation.least * separation.least;
            atThisRange +=
                std::abs(x * separation.rangeCellsX + y * separation.rangeCellsY) < 1.5 ? 1 : 0;
        }
        if (isApart && atThisRange < mostAtOneRange) {
            points.push_back(peak.place);
        }
    }
    return points;
}

} // namespace cw::sar
