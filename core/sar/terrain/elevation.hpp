#pragma once

#include "core/geometry/geodetic.hpp"
#include "core/io/maps.hpp"
#include "core/sar/terrain/terrain_fields.hpp"
#include "core/scenario/scenario.hpp"

namespace cw::sar {

/// The height of the ground, in metres above the ellipsoid or sphere. It is finite and continuous
/// everywhere: voids are filled, and the heights at a model's edge go on beyond it. A file is read
/// in tiles as they are needed, which may throw InputError. Many threads may use one at once.
class Elevation {
public:
    virtual ~Elevation() = default;

    /// In radians, with any longitude. In the local frame they stand for y and x, in metres.
    [[nodiscard]] double height(double latitude, double longitude) const {
        return heightAt(locate({latitude, longitude}));
    }

    /// The two halves of height(). The first is smooth, and so can be interpolated.
    [[nodiscard]] virtual maps::Point locate(Geodetic place) const = 0;
    [[nodiscard]] virtual double heightAt(maps::Point point) const = 0;
    /// The same for many points, and faster where each lies near the last.
    virtual void heightsAt(std::span<const maps::Point> points, std::span<double> heights) const {
        std::ranges::transform(points, heights.begin(),
                               [this](maps::Point point) { return heightAt(point); });
    }

    /// Whether the height is the model's own there, and not filled in.
    [[nodiscard]] virtual bool covers(Geodetic /*place*/) const { return true; }
    /// The height of ground that has only one.
    [[nodiscard]] virtual std::optional<double> level() const { return std::nullopt; }
    /// Nothing for ground without edges.
    [[nodiscard]] virtual std::optional<Geodetic> middle() const { return std::nullopt; }
    /// What had to be assumed about the heights.
    [[nodiscard]] virtual std::vector<std::string> warnings() const { return {}; }
};

std::shared_ptr<const Elevation> levelGround(double height);

/// The model that terrain.file names, or else level ground at terrain.height; null if the scenario
/// sets neither. It is quick enough for a check. Throws InputError.
std::shared_ptr<const Elevation> openElevation(const Scenario& scenario, const TerrainFields& f,
                                               Frame frame);

/// The model's warnings, and one if it lacks some of `places`, a sample of the ground to be used.
/// Throws FieldError if it has none of them.
std::vector<std::string> checkCoverage(const Scenario& scenario, const TerrainFields& f,
                                       const Elevation& elevation,
                                       std::span<const Geodetic> places);

} // namespace cw::sar
