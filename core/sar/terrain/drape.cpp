#include "core/sar/terrain/drape.hpp"

#include <Eigen/Core>
#include <tbb/parallel_invoke.h>

namespace cw::sar {
namespace {

constexpr double tolerance = 3e-5;
constexpr int mostRounds = 20;
/// A patch takes as long to set up as this many exact pixels.
constexpr std::size_t fewestInPatch = 12;
constexpr std::size_t mostInPatch = 1 << 14;

/// How far a line moves sideways for each metre that it rises.
double leanOf(Vec3 rise) {
    return std::sqrt(std::max(dot(rise, rise) - 1, 0.0));
}

/// Some pixels' lines about one height. All of a line but the ground's height is smooth, and so
/// follows parabolas through 3 x 3 exact ones.
class Patch {
public:
    Patch(const Drape& drape, const Axis& x, const Axis& y)
        : chart_(&drape.chart()), elevation_(&drape.elevation()), x_(x), y_(y),
          level_(drape.exactlyAt(along(x, 0), along(y, 0)).place.height) {
        for (std::size_t i = 0; i < nodes_.size(); ++i) {
            const auto [row, column] = std::div(static_cast<int>(i), 3);
            nodes_[i] = exact(column - 1, row - 1);
            lean_ = std::max(lean_, leanOf(vectorAt(nodes_[i], rise)));
        }
    }

    /// Looks where a parabola errs most. A pole or a map's seam fails it too.
    [[nodiscard]] bool fits() const {
        constexpr double worst = std::numbers::inv_sqrt3;
        return std::ranges::all_of(std::array{-worst, worst}, [&](double u) {
            const Line truth = exact(u, worst);
            const Line line = parabolaAt(worst).at(u);
            return length(vectorAt(line - truth, position)) < tolerance &&
                   std::hypot(line[post] - truth[post], line[post + 1] - truth[post + 1]) < 1e-4 &&
                   std::abs(climbAt(line, 0) - climbAt(truth, 0)) < tolerance;
        });
    }

    /// Calls put(column, row, position, height). False if the ground strays so far from the patch's
    /// height that the body's curve matters.
    template <class Put>
    [[nodiscard]] bool fill(const Put& put) const {
        const double perColumn = 2 / static_cast<double>(std::max<std::size_t>(x_.count - 1, 1));
        const double perRow = 2 / static_cast<double>(std::max<std::size_t>(y_.count - 1, 1));
        double farthest = 0;
        // Each row foretells the next, so that a pixel seldom needs a second look at the ground.
        std::vector<double> climbs(x_.count);
        std::vector<double> slopes(x_.count);
        for (std::size_t row = 0; row < y_.count; ++row) {
            const Parabola lines = parabolaAt(static_cast<double>(row) * perRow - 1);
            for (std::size_t column = 0; column < x_.count; ++column) {
                const Line line = lines.at(static_cast<double>(column) * perColumn - 1);
                const double climb = solve(line, climbs[column] + slopes[column]);
                slopes[column] = row > 0 ? climb - climbs[column] : 0;
                climbs[column] = climb;
                farthest = std::max(farthest, std::abs(climb));
                put(column, row, vectorAt(line, position) + climb * vectorAt(line, rise),
                    level_ + climb);
            }
        }
        return farthest * farthest * lean_ <= tolerance * bodyOf(chart_->frame()).polar;
    }

private:
    /// A position and its place in the elevation model, and the change of each with height.
    using Line = Eigen::Array<double, 10, 1>;
    static constexpr Eigen::Index position = 0;
    static constexpr Eigen::Index rise = 3;
    static constexpr Eigen::Index post = 6;
    static constexpr Eigen::Index drift = 8;

    struct Parabola {
        /// Through these at -1, 0 and 1.
        Parabola(const Line& low, const Line& middle, const Line& high)
            : constant(middle), slope(0.5 * (high - low)),
              curve(0.5 * ((high - middle) + (low - middle))) {}

        [[nodiscard]] Line at(double t) const { return constant + t * (slope + t * curve); }

        Line constant;
        Line slope;
        Line curve;
    };

    static Vec3 vectorAt(const Line& line, Eigen::Index first) {
        return {line[first], line[first + 1], line[first + 2]};
    }

    /// From the first pixel at -1 to the last at 1.
    static double along(const Axis& axis, double t) {
        return std::lerp(axis.start, axis.last(), (t + 1) / 2);
    }

    [[nodiscard]] Line exact(double u, double v) const {
        const Chart::Spot spot = chart_->at(along(x_, u), along(y_, v), level_);
        const maps::Point here = elevation_->locate(spot.place);
        const maps::Point above =
            chart_->map() != nullptr
                ? here
                : elevation_->locate(chart_->at(along(x_, u), along(y_, v), level_ + 1).place);
        return {spot.position.x,  spot.position.y, spot.position.z, spot.rise.x,
                spot.rise.y,      spot.rise.z,     here.x,          here.y,
                above.x - here.x, above.y - here.y};
    }

    [[nodiscard]] Parabola parabolaAt(double v) const {
        const auto column = [&](std::size_t i) {
            return Parabola(nodes_[i], nodes_[i + 3], nodes_[i + 6]).at(v);
        };
        return {column(0), column(1), column(2)};
    }

    /// The ground's height over the patch's, below the line's point at `climb` over it.
    [[nodiscard]] double climbAt(const Line& line, double climb) const {
        return elevation_->heightAt(
                   {line[post] + climb * line[drift], line[post + 1] + climb * line[drift + 1]}) -
               level_;
    }

    [[nodiscard]] double solve(const Line& line, double climb) const {
        for (int round = 0; round < mostRounds; ++round) {
            const double before = std::exchange(climb, climbAt(line, climb));
            if (std::abs(climb - before) * lean_ < tolerance) {
                break;
            }
        }
        return climb;
    }

    const Chart* chart_;
    const Elevation* elevation_;
    Axis x_;
    Axis y_;
    double level_;
    std::array<Line, 9> nodes_;
    double lean_ = 0;
};

} // namespace

Chart::Spot Drape::exactlyAt(double x, double y) const {
    Chart::Spot spot = chart_.at(x, y, 0);
    for (int round = 0; round < mostRounds; ++round) {
        const double height = elevation_->height(spot.place.latitude, spot.place.longitude);
        const double climb = height - spot.place.height;
        if (!(std::abs(climb) * leanOf(spot.rise) > 0.1 * tolerance)) {
            spot.position = spot.position + climb * spot.rise;
            spot.place.height = height;
            break;
        }
        spot = chart_.at(x, y, height);
    }
    return spot;
}

template <class Put>
// NOLINTNEXTLINE(misc-no-recursion): each call halves the part
void Drape::cover(const Axis& x, const Axis& y, const PixelRect& part, const Put& put) const {
    const std::size_t pixels = part.width * part.height;
    const auto putInPart = [&](std::size_t column, std::size_t row, Vec3 position, double height) {
        put((part.y + row) * x.count + part.x + column, position, height);
    };
    if (pixels < fewestInPatch) {
        for (std::size_t i = 0; i < pixels; ++i) {
            const std::size_t column = i % part.width;
            const std::size_t row = i / part.width;
            const Chart::Spot spot = exactlyAt(x.at(part.x + column), y.at(part.y + row));
            putInPart(column, row, std::isfinite(spot.position.x) ? spot.position : fallback_,
                      spot.place.height);
        }
        return;
    }
    if (pixels <= mostInPatch) {
        const Patch patch(*this, {x.at(part.x), x.step, part.width},
                          {y.at(part.y), y.step, part.height});
        if (patch.fits() && patch.fill(putInPart)) {
            return;
        }
    }
    PixelRect low = part;
    PixelRect high = part;
    if (part.width > part.height) {
        high.x += low.width /= 2;
        high.width -= low.width;
    } else {
        high.y += low.height /= 2;
        high.height -= low.height;
    }
    if (pixels > mostInPatch) {
        tbb::parallel_invoke([&] { cover(x, y, low, put); }, [&] { cover(x, y, high, put); });
    } else {
        cover(x, y, low, put);
        cover(x, y, high, put);
    }
}

void Drape::place(const Axis& x, const Axis& y, std::span<Vec3> positions) const {
    cover(x, y, {0, 0, x.count, y.count},
          [&](std::size_t i, Vec3 position, double /*height*/) { positions[i] = position; });
}

void Drape::heights(const Axis& x, const Axis& y, std::span<float> values) const {
    cover(x, y, {0, 0, x.count, y.count}, [&](std::size_t i, Vec3 /*position*/, double height) {
        values[i] = static_cast<float>(height);
    });
}

} // namespace cw::sar
