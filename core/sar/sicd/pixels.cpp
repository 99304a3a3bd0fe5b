#include "core/sar/sicd/pixels.hpp"

#include "core/cpu/sample_loops.hpp"
#include "core/sar/cphd/vector_maths.hpp"

#include <tbb/parallel_for.h>

namespace cw::sar::sicd {
namespace {

/// Beside the taps, room for the bend of the shift between the places where it is looked at.
constexpr std::ptrdiff_t margin = Interpolator::taps / 2 + 2;

/// The polynomial (shift(y) + constant + slope y) / step.
std::vector<double> inPixels(std::vector<double> shift, double constant, double slope,
                             double step) {
    shift.at(0) += constant;
    shift.at(1) += slope;
    std::ranges::for_each(shift, [step](double& term) { term /= step; });
    return shift;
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
        const std::ptrdiff_t firstV = std::lround(columns_.start / column_->imageSpacing());
        for (std::size_t i = 0; i < rows_.count; ++i) {
            const std::ptrdiff_t u = std::lround(rows_.at(i) / row_->imageSpacing());
            const std::span<Complex> out = rowOf(i);
            for (std::size_t j = 0; j < out.size(); ++j) {
                out[j] = maker_->at(u, firstV + static_cast<std::ptrdiff_t>(j * column_->stride));
            }
            cpu::mix(out, -row_->carrier * rows_.at(i) - column_->carrier * columns_.start,
                     -column_->carrier * columns_.step, 1, out.data());
            cphd::encode(out);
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
        const Axis uLine{static_cast<double>(us.first) * uStep, uStep,
                         static_cast<std::size_t>(us.count)};
        const Axis vLine{static_cast<double>(vs.first) * vStep, vStep,
                         static_cast<std::size_t>(vs.count)};
        std::vector<Complex> line(vLine.count);
        for (std::size_t i = 0; i < rows_.count; ++i) {
            // These are polynomials in ycol: the indices in the patch, and the turns of phase.
            const double xrow = rows_.at(i);
            const std::vector<double> vShift = atFirst(column_->shift, xrow);
            const auto u = inPixels(atFirst(row_->shift, xrow), xrow - uLine.start, 0, uStep);
            const auto v = inPixels(vShift, -vLine.start, 1, vStep);
            std::vector<double> turns(u.size());
            std::ranges::transform(u, v, turns.begin(),
                                   [&](double a, double b) { return uTurns * a + vTurns * b; });
            turns[0] -= row_->carrier * xrow;
            turns[1] -= column_->carrier;

            const double back = evaluate(vShift, columns_.middle());
            maker_->interpolators_[0](std::span(patch).first(uLine.count), us.count, u,
                                      {vLine.start - back, vStep, vLine.count}, line.data());
            const std::span<Complex> out = rowOf(i);
            maker_->interpolators_[1](line, 0, v, columns_, out.data());
            turnAlong(turns, columns_, out.data());
            cphd::encode(out);
        }
    }

private:
    [[nodiscard]] std::span<Complex> rowOf(std::size_t i) const {
        return {out_ + i * column_->values.count, columns_.count};
    }

    /// [v][u], less a carrier of some turns a pixel.
    [[nodiscard]] std::vector<Complex> baseband(const Reach& us, const Reach& vs, double uTurns,
                                                double vTurns) const {
        std::vector<Complex> patch(us.count * vs.count);
        for (std::ptrdiff_t v = 0; v < vs.count; ++v) {
            const auto line = std::span(patch).subspan(v * us.count, us.count);
            for (std::ptrdiff_t u = 0; u < us.count; ++u) {
                line[u] = maker_->at(us.first + u, vs.first + v);
            }
            cpu::mix(line, -vTurns * static_cast<double>(v), -uTurns, 1, line.data());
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
        for (const Direction* direction : {&plan.row, &plan.column}) {
            interpolators_.emplace_back(direction->extent * direction->imageSpacing());
        }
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
