#pragma once

// Where a SICD's pixels lie, as volume 3 of the standard has it. A place in the image is a range
// and a rate of range at one moment, and so a contour in space, which meets the ground somewhere.

#include "core/sar/sicd/polynomials.hpp"

#include <variant>

namespace cw::sar::sicd {

/// Where an antenna is and how it moves.
struct Platform {
    double time = 0;
    Vec3 position;
    Vec3 velocity;
};

/// Positions as polynomials in the seconds since the collection's start.
struct Paths {
    /// The aperture reference point.
    std::vector<Vec3> reference;
    /// All three are empty for a monostatic collection.
    std::vector<Vec3> transmitter{};
    std::vector<Vec3> receiver{};
    std::vector<Vec3> ground{};

    [[nodiscard]] bool isBistatic() const { return !transmitter.empty(); }
    [[nodiscard]] Platform referenceAt(double time) const;
    /// The transmitter and the receiver of the pulse that meets the ground at this time.
    [[nodiscard]] std::array<Platform, 2> endsAt(double time) const;
};

/// Coordinates are `xrow` and `ycol`: metres from the scene's centre along rows and columns.
struct Projection {
    /// The grids PLANE, XRGYCR and XCTYAT.
    struct Plane {};
    struct PolarFormat {
        std::vector<double> angle;
        std::vector<double> scale;
    };
    struct RangeDoppler {
        double azimuthScale = 0;
    };
    struct ZeroDoppler {
        std::vector<double> closestTime;
        double closestRange = 0;
        Polynomial2 rateScale;
    };

    Vec3 center;
    Vec3 rowAxis;
    Vec3 columnAxis;
    /// Of the centre of each place's aperture.
    Polynomial2 time;
    Paths paths;
    std::variant<Plane, PolarFormat, RangeDoppler, ZeroDoppler> grid{};

    [[nodiscard]] Vec3 onPlane(double xrow, double ycol) const {
        return center + xrow * rowAxis + ycol * columnAxis;
    }
    /// The level ground at the centre's height.
    [[nodiscard]] Surface ground() const;
    /// The coordinates on a surface of what a place shows, with z = 0. Nothing if its contour
    /// misses the surface.
    [[nodiscard]] std::optional<Vec3> meet(const Surface& surface, double xrow, double ycol) const;
};

/// From a SICD's root. Throws InputError.
Projection readProjection(XmlElement sicd);

} // namespace cw::sar::sicd
