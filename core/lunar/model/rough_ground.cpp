#include "core/lunar/model/rough_ground.hpp"

#include "core/lunar/model/moon.hpp"
#include "core/sar/terrain/elevation.hpp"
#include "core/signal/chirp_z.hpp"

namespace cw::lunar {
namespace {

enum class Pattern { cratered, uniform, blank };
enum class Bounce { odd, even, depolarised };

/// Patches are this much longer across the track than along it, as resolution cells are.
constexpr double patchAspect = 10;
/// A crater's ejecta reach this many radii.
constexpr double ejectaReach = 2.5;
/// What ground that is all rocks has: times the plains' backscatter, and as its polarisation ratio.
constexpr double rockBrightness = 3;
constexpr double rockRatio = 1.1;

std::uint64_t cellNumber(double along, double across) {
    const auto part = [](double index) {
        return static_cast<std::uint64_t>(std::llround(index) + (1 << 23));
    };
    return part(along) << 24U | part(across);
}

double smoothStep(double x) {
    const double t = std::clamp(x, 0.0, 1.0);
    return t * t * (3 - 2 * t);
}

Jones responseOf(const Scenario& scenario, const CollectFields& f, std::size_t item) {
    const auto amplitude = static_cast<float>(std::sqrt(scenario.quantity(f.point.rcs, item))) *
                           phasor(scenario.quantity(f.point.phase, item) / 360);
    switch (chosen<Bounce>(scenario, f.point.bounce, item)) {
    case Bounce::odd:
        return Jones::ofCircular(amplitude, {});
    case Bounce::even:
        return Jones::ofCircular({}, amplitude);
    default:
        return Jones::ofCircular(Complex(0.5F, 0.5F) * amplitude, Complex(0.5F, -0.5F) * amplitude);
    }
}

/// Heights over one tile. A map's projection is too slow to use for every patch.
class Lattice {
public:
    struct Facet {
        double height;
        TrackPlace slope;
    };

    /// `heightAt` takes shares of the tile's sides, as `at` does.
    explicit Lattice(const auto& heightAt) {
        for (int i = 0; i <= cells; ++i) {
            for (int j = 0; j <= cells; ++j) {
                heights_[i][j] = heightAt(1.0 * i / cells, 1.0 * j / cells);
            }
        }
    }

    [[nodiscard]] Facet at(double along, double across) const {
        const int i = std::min(static_cast<int>(along * cells), cells - 1);
        const int j = std::min(static_cast<int>(across * cells), cells - 1);
        const double u = along * cells - i;
        const double v = across * cells - j;
        const double back = std::lerp(heights_[i][j], heights_[i][j + 1], v);
        const double front = std::lerp(heights_[i + 1][j], heights_[i + 1][j + 1], v);
        const double rise = std::lerp(heights_[i][j + 1] - heights_[i][j],
                                      heights_[i + 1][j + 1] - heights_[i + 1][j], u);
        constexpr double step = RoughGround::tileSide / cells;
        return {std::lerp(back, front, u), {(front - back) / step, rise / step}};
    }

private:
    static constexpr int cells = 16;
    std::array<std::array<double, cells + 1>, cells + 1> heights_{};
};

} // namespace

struct RoughGround::Crater {
    TrackPlace center;
    double radius;
    /// From 0 for a worn crater to 1 for one with steep walls and rocky ejecta.
    double freshness;
};

struct RoughGround::Texture {
    TrackPlace slope;
    /// From 0 on the plains to 1.
    double rocks = 0;
};

RoughGround::RoughGround(const Scenario& scenario, const CollectFields& f, const Geometry& geometry,
                         const sar::Elevation* elevation)
    : geometry_(&geometry), elevation_(elevation), seed_(countOf(scenario, f.seed)),
      rocks_(seed_, "rocky fields"), ratio_(scenario.quantity(f.scene.ratio)),
      craterShare_(scenario.quantity(f.scene.craters)) {
    const double middle = geometry.header().duration() / 2;
    const Vec3 receiver = geometry.receiver(middle);
    const Vec3 turning = cross(receiver, geometry.velocity(middle));
    const Vec3 origin = compassAt({scenario.quantity(f.collect.latitude) * degree,
                                   scenario.quantity(f.collect.longitude) * degree})
                            .up;
    pole_ = unit(turning);
    meridian_ = unit(perpendicular(origin, pole_));
    parallel_ = std::asin(dot(origin, pole_));
    trackSpeed_ = length(turning) / dot(receiver, receiver) * moonRadius * std::cos(parallel_);

    const auto pattern = chosen<Pattern>(scenario, f.scene.surface);
    textured_ = pattern == Pattern::cratered;
    if (pattern != Pattern::blank) {
        backscatter_ = fromDecibels(scenario.quantity(f.scene.backscatter));
    }
    const double patches = tileSide * tileSide / scenario.quantity(f.scene.patchArea);
    rows_ = static_cast<int>(std::max(1L, std::lround(std::sqrt(patches / patchAspect))));
    columns_ = static_cast<int>(std::max(1L, std::lround(patches / rows_)));

    for (std::size_t item = 0; item < scenario.items(pointSection); ++item) {
        const TrackPlace place{scenario.quantity(f.point.along, item),
                               scenario.quantity(f.point.across, item)};
        const double height = heightAt(place) + scenario.quantity(f.point.height, item);
        targets_.push_back({(moonRadius + height) * upAt(place), responseOf(scenario, f, item)});
    }
}

Vec3 RoughGround::upAt(TrackPlace place) const {
    const double latitude = parallel_ + place.across / moonRadius;
    const double longitude = place.along / (moonRadius * std::cos(parallel_));
    return std::cos(latitude) * rotate(meridian_, pole_, longitude) + std::sin(latitude) * pole_;
}

double RoughGround::heightAt(TrackPlace place) const {
    if (elevation_ == nullptr) {
        return 0;
    }
    const Vec3 up = upAt(place);
    return elevation_->height(std::atan2(up.z, std::hypot(up.x, up.y)), std::atan2(up.y, up.x));
}

TrackPlace RoughGround::placeOf(Vec3 position) const {
    const Vec3 up = unit(position);
    const double longitude = std::atan2(dot(up, cross(pole_, meridian_)), dot(up, meridian_));
    return {longitude * moonRadius * std::cos(parallel_),
            (std::asin(dot(up, pole_)) - parallel_) * moonRadius};
}

std::vector<RoughGround::TileIndex> RoughGround::tilesAround(std::span<const Vec3> places) const {
    std::vector<TileIndex> tiles;
    if (backscatter_ == 0) {
        return tiles;
    }
    std::vector<int> along;
    std::vector<int> across;
    for (const Vec3 position : places) {
        const TrackPlace place = placeOf(position);
        along.push_back(static_cast<int>(std::floor(place.along / tileSide)));
        across.push_back(static_cast<int>(std::floor(place.across / tileSide)));
    }
    const auto [back, front] = std::ranges::minmax(along);
    const auto [right, left] = std::ranges::minmax(across);
    for (int i = back; i <= front; ++i) {
        for (int j = right; j <= left; ++j) {
            tiles.emplace_back(i, j);
        }
    }
    return tiles;
}

// Each size of crater has a grid of its own, with at most one to a cell.
std::vector<RoughGround::Crater> RoughGround::cratersNear(TrackPlace middle) const {
    std::vector<Crater> craters;
    for (std::uint32_t size = 0; size < 3; ++size) {
        const Random random(seed_, "craters", size);
        const double cell = 2 * tileSide * std::pow(2.5, size);
        for (int neighbour = 0; neighbour < 9; ++neighbour) {
            const auto [row, column] = std::div(neighbour, 3);
            const double i = std::floor(middle.along / cell) + row - 1;
            const double j = std::floor(middle.across / cell) + column - 1;
            const auto draw = [&](int n) { return random.uniform(cellNumber(i, j) * 8 + n); };
            const Crater crater{{(i + draw(0)) * cell, (j + draw(1)) * cell},
                                cell * std::lerp(0.08, 0.22, draw(2)),
                                draw(3)};
            const double away = std::hypot(crater.center.along - middle.along,
                                           crater.center.across - middle.across);
            if (draw(4) < craterShare_ && away < ejectaReach * crater.radius + tileSide) {
                craters.push_back(crater);
            }
        }
    }
    return craters;
}

// The peaks of smooth noise.
double RoughGround::rockiness(TrackPlace place) const {
    constexpr double cell = 4000;
    const double i = std::floor(place.along / cell);
    const double j = std::floor(place.across / cell);
    const auto edge = [&](double row) {
        return std::lerp(rocks_.uniform(cellNumber(row, j)), rocks_.uniform(cellNumber(row, j + 1)),
                         smoothStep(place.across / cell - j));
    };
    const double noise = std::lerp(edge(i), edge(i + 1), smoothStep(place.along / cell - i));
    return 0.6 * smoothStep((noise - 0.65) / 0.2);
}

// A bowl's wall steepens towards the rim, and the ground then falls away.
RoughGround::Texture RoughGround::textureAt(TrackPlace place,
                                            std::span<const Crater> craters) const {
    Texture texture{{}, rockiness(place)};
    for (const Crater& crater : craters) {
        const double x = (place.along - crater.center.along) / crater.radius;
        const double y = (place.across - crater.center.across) / crater.radius;
        const double r = std::sqrt(x * x + y * y);
        const double outside = 1 - smoothStep((r - 1) / (ejectaReach - 1));
        const double steepness = std::lerp(0.2, 0.6, crater.freshness);
        const double slope = r < 1 ? steepness : -0.4 * steepness * outside / (r * r * r);
        texture.slope.along += slope * x;
        texture.slope.across += slope * y;
        const double strewn = r < 1 ? std::lerp(0.4, 1.0, r * r) : outside * outside;
        texture.rocks = std::max(texture.rocks, crater.freshness * strewn);
    }
    return texture;
}

Scatterers RoughGround::tile(TileIndex index) const {
    const auto placeAt = [&](double along, double across) {
        return TrackPlace{(index.first + along) * tileSide, (index.second + across) * tileSide};
    };
    const Lattice lattice([&](double u, double v) { return heightAt(placeAt(u, v)); });
    const TrackPlace middle = placeAt(0.5, 0.5);
    const std::vector<Crater> craters = textured_ ? cratersNear(middle) : std::vector<Crater>();
    const Vec3 up = upAt(middle);
    const Vec3 forward = unit(cross(pole_, up));
    const Vec3 left = cross(up, forward);
    Scatterers patches{{}, {}, (moonRadius + lattice.at(0.5, 0.5).height) * up};

    // Lambert's law, for the directions to both ends as the beam passes, against level ground.
    const double duration = geometry_->header().duration();
    const Sight sight =
        geometry_->echo(std::clamp(duration / 2 + middle.along / trackSpeed_, 0.0, duration)).sight;
    const auto facing = [&](Vec3 end, TrackPlace slope) {
        const Vec3 ray = end - patches.center;
        const double tilt = slope.along * dot(ray, forward) + slope.across * dot(ray, left);
        return dot(ray, up) > 0 ? std::clamp(1 - tilt / dot(ray, up), 0.0, 3.0) : 0;
    };

    const Random random(seed_ ^ cellNumber(index.first, index.second) << 16U, "patches");
    for (int patch = 0; patch < columns_ * rows_; ++patch) {
        const auto draw = [&](int n) { return random.uniform(std::uint64_t{4} * patch + n); };
        const auto [column, row] = std::div(patch, rows_);
        const double u = (column + draw(0)) / columns_;
        const double v = (row + draw(1)) / rows_;
        const Lattice::Facet facet = lattice.at(u, v);
        const Texture texture = textured_ ? textureAt(placeAt(u, v), craters) : Texture();
        const TrackPlace slope{facet.slope.along + texture.slope.along,
                               facet.slope.across + texture.slope.across};
        const double rcs = backscatter_ * tileSide * tileSide / patchesInTile() *
                           std::lerp(1.0, rockBrightness, texture.rocks) * facing(sight.tx, slope) *
                           facing(sight.rx, slope);
        const double ratio = std::lerp(ratio_, rockRatio, texture.rocks);
        const auto part = [&](double share, int n) {
            return static_cast<float>(std::sqrt(rcs * share / (1 + ratio))) * phasor(draw(n));
        };
        const Vec3 level = (u - 0.5) * forward + (v - 0.5) * left;
        patches.position.push_back((moonRadius + facet.height) *
                                   unit(up + tileSide / moonRadius * level));
        patches.response.push_back(Jones::ofCircular(part(1, 2), part(ratio, 3)));
        patches.radius =
            std::max(patches.radius, distance(patches.position.back(), patches.center));
    }
    return patches;
}

} // namespace cw::lunar
