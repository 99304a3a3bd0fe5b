#pragma once

#include "core/base/random.hpp"
#include "core/lunar/model/collect_fields.hpp"
#include "core/lunar/model/geometry.hpp"
#include "core/lunar/model/polarisation.hpp"
#include "core/scenario/scenario.hpp"

namespace cw::sar {
class Elevation;
}

namespace cw::lunar {

/// Metres along the boresight's track and to its left, from the middle of the collect.
struct TrackPlace {
    double along = 0;
    double across = 0;
};

/// Scatterers, with a ball that holds them.
struct Scatterers {
    std::vector<Vec3> position;
    std::vector<Jones> response;
    Vec3 center;
    double radius = 0;
};

/// The ground of a simulation, in square tiles that depend on nothing but the scenario.
class RoughGround {
public:
    static constexpr double tileSide = 1000;
    using TileIndex = std::pair<int, int>;

    /// `elevation` may be null. It and the geometry outlive the ground.
    RoughGround(const Scenario& scenario, const CollectFields& f, const Geometry& geometry,
                const sar::Elevation* elevation);

    [[nodiscard]] const std::vector<Target>& targets() const { return targets_; }
    /// Of the plains; 0 for blank ground.
    [[nodiscard]] double backscatter() const { return backscatter_; }
    [[nodiscard]] double patchesInTile() const { return columns_ * rows_; }

    /// Those within the extent of some places along and across the track.
    [[nodiscard]] std::vector<TileIndex> tilesAround(std::span<const Vec3> places) const;
    [[nodiscard]] Scatterers tile(TileIndex index) const;

private:
    struct Crater;
    struct Texture;

    [[nodiscard]] Vec3 upAt(TrackPlace place) const;
    [[nodiscard]] double heightAt(TrackPlace place) const;
    [[nodiscard]] TrackPlace placeOf(Vec3 position) const;
    [[nodiscard]] std::vector<Crater> cratersNear(TrackPlace middle) const;
    [[nodiscard]] double rockiness(TrackPlace place) const;
    [[nodiscard]] Texture textureAt(TrackPlace place, std::span<const Crater> craters) const;

    const Geometry* geometry_;
    const sar::Elevation* elevation_;
    std::uint64_t seed_;
    Random rocks_;
    /// The track is a parallel about the orbit's pole, with the collect's middle on `meridian_`.
    Vec3 pole_;
    Vec3 meridian_;
    double parallel_ = 0;
    double trackSpeed_ = 0;
    double backscatter_ = 0;
    double ratio_;
    bool textured_ = false;
    double craterShare_;
    /// A tile's patches along and across the track.
    int columns_ = 1;
    int rows_ = 1;
    std::vector<Target> targets_;
};

} // namespace cw::lunar
