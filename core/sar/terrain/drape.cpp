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
                   std::abs(heightUnder(line) - heightUnder(truth)) < tolerance;
        });
    }

    /// Calls put(column, row, position, height). False if the ground strays so far from the patch's
    /// height that the body's curve matters.
    template <class Put>
    [[nodiscard]] bool fill(const Put& put) const {
        const Axis across{-1, stepOver(x_), x_.count};
        const Axis down{-1, stepOver(y_), y_.count};
        Row row(x_.count);
        double farthest = 0;
        for (std::size_t j = 0; j < y_.count; ++j) {
            const Parabola lines = parabolaAt(down.at(j));
            solve(lines, across, row);
            for (std::size_t i = 0; i < x_.count; ++i) {
                const double climb = row.heights[i] - level_;
                row.guesses[i] = j > 0 ? 2 * climb - row.climbs[i] : climb;
                row.climbs[i] = climb;
                farthest = std::max(farthest, std::abs(climb));
                const Eigen::Array<double, 6, 1> line = lines.partAt<position, 6>(across.at(i));
                put(i, j, Vec3{line[0], line[1], line[2]} + climb * Vec3{line[3], line[4], line[5]},
                    row.heights[i]);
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

    struct Parabola {
        /// Through these at -1, 0 and 1.
        Parabola(const Line& low, const Line& middle, const Line& high)
            : constant(middle), slope(0.5 * (high - low)),
              curve(0.5 * ((high - middle) + (low - middle))) {}

        [[nodiscard]] Line at(double t) const { return constant + t * (slope + t * curve); }

        template <Eigen::Index First, int Count>
        [[nodiscard]] Eigen::Array<double, Count, 1> partAt(double t) const {
            return constant.segment<Count>(First) +
                   t * (slope.segment<Count>(First) + t * curve.segment<Count>(First));
        }

        Line constant;
        Line slope;
        Line curve;
    };

    /// Each row foretells the next one's climbs, so that it seldom needs a second look.
    struct Row {
        explicit Row(std::size_t size) : points(size), heights(size), climbs(size), guesses(size) {}

        std::vector<maps::Point> points;
        std::vector<double> heights;
        std::vector<double> climbs;
        std::vector<double> guesses;
    };

    static double stepOver(const Axis& axis) {
        return 2 / static_cast<double>(std::max<std::size_t>(axis.count - 1, 1));
    }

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

    [[nodiscard]] double heightUnder(const Line& line) const {
        return elevation_->heightAt({line[post], line[post + 1]});
    }

    /// Finds the heights at which a row's lines meet the ground, starting from its guesses.
    void solve(const Parabola& lines, const Axis& across, Row& row) const {
        for (int round = 0; round < mostRounds; ++round) {
            for (std::size_t i = 0; i < across.count; ++i) {
                const Eigen::Array4d line = lines.partAt<post, 4>(across.at(i));
                row.points[i] = {line[0] + row.guesses[i] * line[2],
                                 line[1] + row.guesses[i] * line[3]};
            }
            elevation_->heightsAt(row.points, row.heights);
            double change = 0;
            for (std::size_t i = 0; i < across.count; ++i) {
                const double climb = row.heights[i] - level_;
                change = std::max(change, std::abs(climb - std::exchange(row.guesses[i], climb)));
            }
            if (change * lean_ < tolerance) {
                break;
            }
        }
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
