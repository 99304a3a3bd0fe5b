#include "core/image/view.hpp"

#include "core/run/blocks.hpp"

#include <tbb/parallel_for.h>

namespace cw::image {
namespace {

/// A gigabyte. More would make the window slow, and no screen shows it.
constexpr double mostShownPixels = 1 << 27;
constexpr double largestSide = 2048;
constexpr std::size_t sideStep = 32;

bool isFinite(Complex value) {
    return std::isfinite(value.real()) && std::isfinite(value.imag());
}

} // namespace

RasterInfo cropped(RasterInfo info, const PixelRect& rect) {
    info.x.values = {info.x.values.at(rect.x), info.x.values.step, rect.width};
    info.y.values = {info.y.values.at(rect.y), info.y.values.step, rect.height};
    return info;
}

View::View(std::shared_ptr<const ImageFile> file, std::size_t layer, const PixelRect& crop)
    : Raster(cropped(file->contents().layers.at(layer).info, crop)), file_(std::move(file)),
      layer_(layer), crop_(crop) {}

float View::peak() const {
    return static_cast<float>(std::sqrt(survey().power));
}

void View::readStored(const PixelRect& rect, std::span<Complex> out) const {
    file_->read(layer_, {crop_.x + rect.x, crop_.y + rect.y, rect.width, rect.height}, out);
}

void View::prepare(std::span<Complex> values) const {
    constexpr std::size_t piece = 1 << 16;
    tbb::parallel_for(std::size_t{0}, values.size(), piece, [&](std::size_t first) {
        const auto some = values.subspan(first, std::min(piece, values.size() - first));
        if (layer().isPower) {
            std::ranges::transform(some, some.begin(),
                                   [](Complex power) { return std::sqrt(power.real()); });
        }
        std::ranges::replace_if(some, [](Complex value) { return !isFinite(value); }, Complex());
    });
}

void View::read(const PixelRect& rect, std::span<Complex> out) const {
    readStored(rect, out);
    prepare(out.first(rect.width * rect.height));
}

void Passage::forEach(const RunContext& context,
                      const std::function<void(const PixelRect&)>& visit) const {
    for (std::size_t done = 0; const PixelRect& block : blocks) {
        throwIfStopped(context);
        visit(block);
        if (context.onProgress) {
            context.onProgress(static_cast<double>(++done) / static_cast<double>(blocks.size()));
        }
    }
}

Passage planPassage(const View& view, std::size_t shown, std::size_t held, BlockShape shape,
                    const RunContext& context) {
    const double free = 0.5 * static_cast<double>(context.backend->freeMemory());
    const double room =
        (context.memory > 0 ? std::min(static_cast<double>(context.memory), free) : free) /
        sizeof(Complex);
    const double pixels = static_cast<double>(view.width()) * static_cast<double>(view.height());
    const double most = std::clamp(0.75 * room / static_cast<double>(shown), 1.0, mostShownPixels);
    Passage passage{static_cast<std::size_t>(std::ceil(std::sqrt(pixels / most)))};

    const auto fitting = static_cast<std::size_t>(std::clamp(
        std::sqrt(0.25 * room / static_cast<double>(held)), 1.0 * sideStep, largestSide));
    const std::size_t side = roundUp(fitting - fitting % sideStep, passage.reduction);
    // Squares would read and unpack each strip of a GeoTIFF many times.
    const std::size_t rows = side * side / view.width() / passage.reduction * passage.reduction;
    const bool inBands = shape == BlockShape::any && !view.contents().isTransposed && rows > 0;
    const std::size_t width = inBands ? view.width() : side;
    const std::size_t height = inBands ? rows : side;
    for (std::size_t y = 0; y < view.height(); y += height) {
        for (std::size_t x = 0; x < view.width(); x += width) {
            passage.blocks.push_back(
                {x, y, std::min(width, view.width() - x), std::min(height, view.height() - y)});
        }
    }
    if (view.contents().isTransposed) {
        std::ranges::sort(passage.blocks, {},
                          [](const PixelRect& r) { return std::pair(r.x, r.y); });
    }
    return passage;
}

Overview::Overview(RasterInfo info, std::size_t reduction)
    : info_(std::move(info)), reduction_(reduction) {
    const auto factor = static_cast<double>(reduction);
    for (Axis* axis : {&info_.x.values, &info_.y.values}) {
        *axis = {axis->start + axis->step * (factor - 1) / 2, axis->step * factor,
                 divideUp(axis->count, reduction)};
    }
    values_.resize(info_.x.values.count * info_.y.values.count);
}

void Overview::add(const PixelRect& block, std::span<const Complex> values) {
    const std::size_t n = reduction_;
    const bool averages = info_.isOfPhase || info_.isLinear;
    tbb::parallel_for(std::size_t{0}, block.height, n, [&](std::size_t top) {
        Complex* out = &values_[(block.y + top) / n * info_.x.values.count + block.x / n];
        if (n == 1) {
            std::ranges::copy(values.subspan(top * block.width, block.width), out);
            return;
        }
        const std::size_t rows = std::min(n, block.height - top);
        for (std::size_t left = 0; left < block.width; left += n, ++out) {
            const std::size_t columns = std::min(n, block.width - left);
            const float share = 1 / static_cast<float>(rows * columns);
            for (std::size_t y = top; y < top + rows; ++y) {
                for (const Complex value : values.subspan(y * block.width + left, columns)) {
                    if (averages) {
                        *out += share * value;
                    } else if (powerOf(value) > powerOf(*out)) {
                        *out = value;
                    }
                }
            }
        }
    });
}

std::shared_ptr<const Raster> Overview::finish() {
    return std::make_shared<HostRaster>(info_, std::move(values_));
}

} // namespace cw::image
