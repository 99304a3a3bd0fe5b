#include "ui/plot/reduction.hpp"

#include <QLine>

#include <array>
#include <cmath>

namespace cw::ui {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

/// An infinite level, such as that of a perfect null, leaves the area at a steep angle.
QPointF pixelOf(const Viewport& viewport, double x, double y) {
    const QPointF pixel = viewport.toPixel({x, y});
    return {pixel.x(), std::isinf(y) ? std::copysign(1e7, pixel.y()) : pixel.y()};
}

/// Values that follow each other within one column.
struct Bucket {
    /// The column's edges in x.
    double left = infinity;
    double right = -infinity;
    /// One column stands for all that lies to each side of the area.
    bool outside = false;
    std::size_t first = 0;
    std::size_t last = 0;
    std::size_t lowest = 0;
    std::size_t highest = 0;
};

Bucket bucketAt(std::size_t index, double x, const QRectF& seen, double width) {
    const bool outside = x < seen.left() || x > seen.right();
    Bucket bucket{-infinity, infinity, outside, index, index, index, index};
    if (x < seen.left()) {
        bucket.right = seen.left();
    } else if (x > seen.right()) {
        bucket.left = std::nextafter(seen.right(), infinity);
    } else {
        bucket.left = seen.left() + width * std::floor((x - seen.left()) / width);
        bucket.right = bucket.left + width;
    }
    return bucket;
}

/// The buckets of each unbroken stretch, with the lowest of `lows` and the highest of `highs`. A
/// gap within one column does not show, and breaks nothing.
std::vector<std::vector<Bucket>> bucketsOf(const std::vector<double>& xs, const double* lows,
                                           const double* highs, const Viewport& viewport,
                                           double column) {
    const QRectF seen = viewport.toRegion(viewport.area);
    std::vector<std::vector<Bucket>> stretches;
    Bucket bucket;
    double low = 0;
    double high = 0;
    const double* x = xs.data();
    for (std::size_t i = 0, count = xs.size(); i < count; ++i) {
        if (std::isunordered(lows[i], highs[i]) || !std::isfinite(x[i])) {
            continue;
        }
        if (x[i] < bucket.left || x[i] >= bucket.right) {
            if (!stretches.empty()) {
                stretches.back().push_back(bucket);
            }
            if (stretches.empty() || bucket.last + 1 != i) {
                stretches.emplace_back();
            }
            bucket = bucketAt(i, x[i], seen, column / viewport.scale);
            low = lows[i];
            high = highs[i];
        }
        bucket.last = i;
        if (lows[i] < low) {
            low = lows[i];
            bucket.lowest = i;
        }
        if (highs[i] > high) {
            high = highs[i];
            bucket.highest = i;
        }
    }
    if (!stretches.empty()) {
        stretches.back().push_back(bucket);
    }
    return stretches;
}

/// How far a point lies within each edge of the area.
std::array<double, 4> depthsOf(QPointF point, const QRectF& area) {
    return {point.x() - area.left(), area.right() - point.x(), point.y() - area.top(),
            area.bottom() - point.y()};
}

/// Liang and Barsky's clipping, segment by segment.
void addClipped(const QPolygonF& line, const QRectF& area, std::vector<QPolygonF>& parts) {
    if (line.size() == 1 && area.contains(line.front())) {
        parts.push_back(line);
    }
    bool joined = false;
    for (qsizetype i = 1; i < line.size(); ++i) {
        const std::array from = depthsOf(line[i - 1], area);
        const std::array to = depthsOf(line[i], area);
        double enters = 0;
        double leaves = 1;
        for (std::size_t edge = 0; edge < from.size(); ++edge) {
            const double crossing = from[edge] / (from[edge] - to[edge]);
            if (from[edge] < 0) {
                enters = std::max(enters, to[edge] < 0 ? infinity : crossing);
            } else if (to[edge] < 0) {
                leaves = std::min(leaves, crossing);
            }
        }
        if (enters <= leaves) {
            const QLineF segment(line[i - 1], line[i]);
            if (!joined) {
                parts.emplace_back().append(segment.pointAt(enters));
            }
            parts.back().append(segment.pointAt(leaves));
        }
        joined = enters <= leaves && leaves == 1;
    }
}

/// Sutherland and Hodgman's clipping, edge by edge.
QPolygonF clipped(QPolygonF outline, const QRectF& area) {
    for (std::size_t edge = 0; edge < 4; ++edge) {
        QPolygonF kept;
        for (qsizetype i = 0; i < outline.size(); ++i) {
            const QLineF side(outline[i], outline[(i + 1) % outline.size()]);
            const double from = depthsOf(side.p1(), area)[edge];
            const double to = depthsOf(side.p2(), area)[edge];
            if (from >= 0) {
                kept.append(side.p1());
            }
            if ((from < 0) != (to < 0)) {
                kept.append(side.pointAt(from / (from - to)));
            }
        }
        outline = kept;
    }
    return outline;
}

} // namespace

std::vector<QPolygonF> reducedLines(const Curve& curve, const Viewport& viewport, double column) {
    std::vector<QPolygonF> parts;
    for (const auto& stretch :
         bucketsOf(curve.x, curve.y.data(), curve.y.data(), viewport, column)) {
        QPolygonF line;
        for (const Bucket& bucket : stretch) {
            const auto [early, late] = bucket.outside ? std::minmax(bucket.first, bucket.last)
                                                      : std::minmax(bucket.lowest, bucket.highest);
            line.append(pixelOf(viewport, curve.x[early], curve.y[early]));
            if (late != early) {
                line.append(pixelOf(viewport, curve.x[late], curve.y[late]));
            }
        }
        addClipped(line, viewport.area, parts);
    }
    return parts;
}

std::vector<QPolygonF> reducedAreas(const Curve& curve, const Viewport& viewport, double column) {
    std::vector<QPolygonF> areas;
    for (const auto& stretch :
         bucketsOf(curve.x, curve.y.data(), curve.upper.data(), viewport, column)) {
        QPolygonF lower;
        QPolygonF upper;
        const auto add = [&](std::size_t low, std::size_t high) {
            lower.append(pixelOf(viewport, curve.x[low], curve.y[low]));
            upper.prepend(pixelOf(viewport, curve.x[high], curve.upper[high]));
        };
        for (const Bucket& bucket : stretch) {
            if (bucket.outside) {
                add(bucket.first, bucket.first);
                add(bucket.last, bucket.last);
            } else {
                add(bucket.lowest, bucket.highest);
            }
        }
        if (QPolygonF area = clipped(lower + upper, viewport.area); area.size() > 2) {
            areas.push_back(std::move(area));
        }
    }
    return areas;
}

QPolygonF reducedDots(const Curve& curve, const Viewport& viewport, double cell) {
    const QRectF& area = viewport.area;
    const auto columns = static_cast<std::size_t>(area.width() / cell) + 2;
    std::vector<bool> taken(columns * (static_cast<std::size_t>(area.height() / cell) + 2));
    QPolygonF dots;
    for (std::size_t i = 0; i < curve.x.size(); ++i) {
        const QPointF pixel = viewport.toPixel({curve.x[i], curve.y[i]});
        const QPointF within = pixel - area.topLeft();
        // Written so that NaN fails.
        if (within.x() >= 0 && within.x() <= area.width() && within.y() >= 0 &&
            within.y() <= area.height()) {
            const std::size_t square = static_cast<std::size_t>(within.y() / cell) * columns +
                                       static_cast<std::size_t>(within.x() / cell);
            if (!taken[square]) {
                taken[square] = true;
                dots.append(pixel);
            }
        }
    }
    return dots;
}

} // namespace cw::ui
