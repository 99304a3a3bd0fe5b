#include "ui/editors/traffic/label_placer.hpp"

#include "core/base/numbers.hpp"

#include <QtMath>

#include <algorithm>

namespace cw::ui {
namespace {

constexpr int directions = 8;
constexpr int rings = 3;

} // namespace

LabelPlacer::LabelPlacer(const QRectF& area, double gap)
    : area_(area), gap_(gap), cell_(std::max(2.0, gap / 4)),
      grid_(0, 0, qCeil(area.width() / cell_) + 1, qCeil(area.height() / cell_) + 1),
      taken_(static_cast<std::size_t>(grid_.width()) * grid_.height()) {}

QRect LabelPlacer::cellsOf(const QRectF& box) const {
    const QRectF part = (box & area_).translated(-area_.topLeft());
    return QRectF(part.topLeft() / cell_, part.size() / cell_).toAlignedRect() & grid_;
}

void LabelPlacer::reserve(const QRectF& box) {
    const QRect cells = cellsOf(box);
    for (std::ptrdiff_t y = cells.top(); y <= cells.bottom(); ++y) {
        std::fill_n(taken_.begin() + y * grid_.width() + cells.left(), cells.width(), 1);
    }
}

bool LabelPlacer::isFree(const QRectF& box) const {
    const QRect cells = cellsOf(box);
    for (std::ptrdiff_t y = cells.top(); y <= cells.bottom(); ++y) {
        const auto row = taken_.begin() + y * grid_.width() + cells.left();
        if (std::find(row, row + cells.width(), 1) != row + cells.width()) {
            return false;
        }
    }
    return area_.contains(box);
}

int LabelPlacer::sideTowards(double degrees) {
    return wrap(qRound(degrees / 360 * directions), directions);
}

std::optional<LabelPlacer::Spot> LabelPlacer::place(QPointF point, QSizeF size, int side) {
    // A label that was driven out returns to the inner ring as soon as it can.
    for (int attempt = 0; attempt < rings * directions; ++attempt) {
        const int ring = attempt / directions;
        const int step = attempt % directions;
        const int direction = wrap(side + (step % 2 == 0 ? -step : step + 1) / 2, directions);
        const double angle = twoPi * direction / directions;
        const QPointF way(std::round(std::sin(angle)), -std::round(std::cos(angle)));
        const double gap = gap_ * (1 + 1.3 * ring);
        QRectF box({}, size);
        box.moveCenter(point + QPointF(way.x() * (gap + size.width() / 2),
                                       way.y() * (gap + size.height() / 2)));
        if (isFree(box)) {
            reserve(box);
            return Spot{box, direction};
        }
    }
    return std::nullopt;
}

} // namespace cw::ui
