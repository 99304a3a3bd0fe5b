#include "core/sar/sicd/pixels.hpp"

#include <endian.h>
#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>

#include <bit>
#include <cstring>

namespace cw::sar::sicd {
namespace {

constexpr std::ptrdiff_t taps = 24;
constexpr std::ptrdiff_t fractions = 1024;
/// Beside the taps, room for the bend of the shift between the places where it is looked at.
constexpr std::ptrdiff_t margin = taps / 2 + 2;

/// A sinc under a window that is as steep as the room between the band and its alias allows.
std::vector<float> kernelFor(const Direction& direction) {
    const double room = 1 - direction.extent * direction.imageSpacing();
    const double shape = std::clamp(0.45 * pi * taps * room, 2.0, 10.0);
    std::vector<float> kernel;
    for (std::ptrdiff_t fraction = 0; fraction < fractions; ++fraction) {
        for (std::ptrdiff_t tap = 1 - taps / 2; tap <= taps / 2; ++tap) {
            const double x = static_cast<double>(tap) - static_cast<double>(fraction) / fractions;
            const double window = std::exp(shape * (std::sqrt(1 - std::pow(2 * x / taps, 2)) - 1));
            kernel.insert(kernel.end(), 2, static_cast<float>(sinc(x) * window));
        }
    }
    return kernel;
}

/// The value at a fractional index of a line, which has `margin` more on either side.
Complex interpolate(const std::vector<float>& kernel, std::span<const Complex> line, double index) {
    const std::ptrdiff_t steps =
        std::clamp(static_cast<std::ptrdiff_t>((index + 0.5 / fractions) * fractions),
                   taps / 2 * fractions, (std::ssize(line) - taps / 2) * fractions - 1);
    const float* weights = &kernel[steps % fractions * 2 * taps];
    const auto* parts = reinterpret_cast<const float*>(&line[steps / fractions + 1 - taps / 2]);
    // Separate sums become one vector.
    std::array<float, 4> sums{};
#pragma GCC unroll 12
    for (std::ptrdiff_t i = 0; i < 2 * taps; i += 4) {
        for (std::ptrdiff_t lane = 0; lane < 4; ++lane) {
            sums[lane] += weights[i + lane] * parts[i + lane];
        }
    }
    return {sums[0] + sums[2], sums[1] + sums[3]};
}

Complex phasor(double turns) {
    const double part = turns - static_cast<double>(static_cast<std::int64_t>(turns));
    return std::polar(1.0F, static_cast<float>(twoPi * part));
}

std::vector<Complex> phasors(double first, double step, std::size_t count) {
    std::vector<Complex> all(count);
    for (std::size_t i = 0; i < count; ++i) {
        all[i] = phasor(first + step * static_cast<double>(i));
    }
    return all;
}

void storeBigEndian(Complex value, Complex& to) {
    const std::array parts{htobe32(std::bit_cast<std::uint32_t>(value.real())),
                           htobe32(std::bit_cast<std::uint32_t>(value.imag()))};
    std::memcpy(static_cast<void*>(&to), parts.data(), sizeof parts);
}

Axis partOf(const Axis& axis, std::size_t first, std::size_t most) {
    return {axis.at(first), axis.step, std::min(most, axis.count - first)};
}

/// The image's pixels that some places need, along one direction and from the image's centre.
struct Reach {
    Reach(const Direction& direction, Vec3 unitStep, const Axis& rows, const Axis& columns) {
        constexpr int looks = 8;
        double least = HUGE_VAL;
        double most = -HUGE_VAL;
        for (const double xrow : {rows.start, rows.last()}) {
            for (int i = 0; i <= looks; ++i) {
                const double ycol = std::lerp(columns.start, columns.last(), 1.0 * i / looks);
                const double place = dot({xrow, ycol, 0}, unitStep) + direction.shift(xrow, ycol);
                least = std::min(least, place);
                most = std::max(most, place);
            }
        }
        first = std::lround(least / direction.imageSpacing()) - margin;
        count = std::lround(most / direction.imageSpacing()) + margin + 1 - first;
    }

    std::ptrdiff_t first = 0;
    std::ptrdiff_t count = 0;
};

} // namespace

/// Some rows and columns of the SICD.
class PixelMaker::Tile {
public:
    /// `out` is the first of its pixels, among whole rows.
    Tile(const PixelMaker& maker, const Axis& rows, const Axis& columns, Complex* out)
        : maker_(&maker), row_(&maker.plan_->row), column_(&maker.plan_->column), rows_(rows),
          columns_(columns), out_(out) {}

    void copy() const {
        const auto carrierOf = [](const Direction& direction, const Axis& part) {
            return phasors(-direction.carrier * part.start, -direction.carrier * part.step,
                           part.count);
        };
        const std::vector<Complex> down = carrierOf(*row_, rows_);
        const std::vector<Complex> across = carrierOf(*column_, columns_);
        const std::ptrdiff_t firstV = std::lround(columns_.start / column_->imageSpacing());
        for (std::size_t i = 0; i < rows_.count; ++i) {
            const std::ptrdiff_t u = std::lround(rows_.at(i) / row_->imageSpacing());
            for (std::size_t j = 0; j < columns_.count; ++j) {
                const auto v = firstV + static_cast<std::ptrdiff_t>(j * column_->stride);
                storeBigEndian(maker_->at(u, v) * down[i] * across[j],
                               out_[i * column_->values.count + j]);
            }
        }
    }

    /// Takes out the carrier that the image has here, interpolates along the rows' direction and
    /// then along the columns', and puts back what SICD keeps of the phase.
    void resample() const {
        const Reach us(*row_, {1, 0, 0}, rows_, columns_);
        const Reach vs(*column_, {0, 1, 0}, rows_, columns_);
        const double uStep = row_->imageSpacing();
        const double vStep = column_->imageSpacing();
        const double uTurns = row_->imageCarrier(rows_.middle(), columns_.middle()) * uStep;
        const double vTurns = column_->imageCarrier(rows_.middle(), columns_.middle()) * vStep;
        const std::vector<Complex> patch = baseband(us, vs, uTurns, vTurns);
        std::vector<Complex> line(vs.count);
        for (std::size_t i = 0; i < rows_.count; ++i) {
            const double xrow = rows_.at(i);
            const std::vector<double> uShift = atFirst(row_->shift, xrow);
            const std::vector<double> vShift = atFirst(column_->shift, xrow);
            const auto uAt = [&](double ycol) {
                return (xrow + evaluate(uShift, ycol)) / uStep - static_cast<double>(us.first);
            };
            const double back = evaluate(vShift, columns_.middle());
            for (std::ptrdiff_t v = 0; v < vs.count; ++v) {
                line[v] = interpolate(maker_->kernels_[0],
                                      std::span(patch).subspan(v * us.count, us.count),
                                      uAt(static_cast<double>(vs.first + v) * vStep - back));
            }
            for (std::size_t j = 0; j < columns_.count; ++j) {
                const double ycol = columns_.at(j);
                const double v =
                    (ycol + evaluate(vShift, ycol)) / vStep - static_cast<double>(vs.first);
                const double turns = uTurns * uAt(ycol) + vTurns * v - row_->carrier * xrow -
                                     column_->carrier * ycol;
                storeBigEndian(interpolate(maker_->kernels_[1], line, v) * phasor(turns),
                               out_[i * column_->values.count + j]);
            }
        }
    }

private:
    /// [v][u], less a carrier of some turns a pixel.
    [[nodiscard]] std::vector<Complex> baseband(const Reach& us, const Reach& vs, double uTurns,
                                                double vTurns) const {
        const std::vector<Complex> down = phasors(0, -uTurns, us.count);
        const std::vector<Complex> across = phasors(0, -vTurns, vs.count);
        std::vector<Complex> patch(us.count * vs.count);
        for (std::ptrdiff_t v = 0; v < vs.count; ++v) {
            for (std::ptrdiff_t u = 0; u < us.count; ++u) {
                patch[v * us.count + u] =
                    maker_->at(us.first + u, vs.first + v) * down[u] * across[v];
            }
        }
        return patch;
    }

    const PixelMaker* maker_;
    const Direction* row_;
    const Direction* column_;
    Axis rows_;
    Axis columns_;
    Complex* out_;
};

PixelMaker::PixelMaker(const Plan& plan, const Raster& image) : plan_(&plan), image_(&image) {
    if (plan.resamples) {
        kernels_ = {kernelFor(plan.row), kernelFor(plan.column)};
    }
}

void PixelMaker::readBand(std::ptrdiff_t least, std::ptrdiff_t most) {
    const bool alongX = plan_->cosine != 0;
    const auto size = static_cast<std::ptrdiff_t>(alongX ? image_->width() : image_->height());
    const int sense = plan_->cosine + plan_->sine;
    const auto [low, high] = std::minmax({size / 2 + sense * least, size / 2 + sense * most});
    const auto first = static_cast<std::size_t>(std::clamp<std::ptrdiff_t>(low, 0, size - 1));
    const auto count =
        static_cast<std::size_t>(std::clamp<std::ptrdiff_t>(high, 0, size - 1)) + 1 - first;
    rect_ = alongX ? PixelRect{first, 0, count, image_->height()}
                   : PixelRect{0, first, image_->width(), count};
    band_.resize(rect_.width * rect_.height);
    image_->read(rect_, band_);
}

inline Complex PixelMaker::at(std::ptrdiff_t u, std::ptrdiff_t v) const {
    // What lies before the band wraps around to beyond it.
    const std::size_t x = image_->width() / 2 - rect_.x +
                          static_cast<std::size_t>(plan_->cosine * u - plan_->sine * v);
    const std::size_t y = image_->height() / 2 - rect_.y +
                          static_cast<std::size_t>(plan_->sine * u + plan_->cosine * v);
    return x < rect_.width && y < rect_.height ? band_[y * rect_.width + x] : Complex();
}

void PixelMaker::makeRows(std::size_t firstRow, std::span<Complex> out) {
    const Axis& columns = plan_->column.values;
    const Axis rows = partOf(plan_->row.values, firstRow, out.size() / columns.count);
    const Reach reach(plan_->row, {1, 0, 0}, rows, columns);
    const std::ptrdiff_t spare = plan_->resamples ? 0 : margin;
    readBand(reach.first + spare, reach.first + reach.count - 1 - spare);

    const std::size_t across = divideUp(columns.count, tileSide);
    tbb::parallel_for(std::size_t{0}, across * divideUp(rows.count, tileSide), [&](std::size_t n) {
        const std::size_t i = n / across * tileSide;
        const std::size_t j = n % across * tileSide;
        const Tile tile(*this, partOf(rows, i, tileSide), partOf(columns, j, tileSide),
                        &out[i * columns.count + j]);
        if (plan_->resamples) {
            tile.resample();
        } else {
            tile.copy();
        }
    });
}

} // namespace cw::sar::sicd
