#pragma once

#include "ui/editors/constellation/camera.hpp"

#include <QColor>
#include <QPolygonF>
#include <QString>

#include <span>
#include <vector>

namespace cw::ui {

class Sketch;

/// The WGS84 ellipsoid as a camera sees it.
class Earth {
public:
    explicit Earth(const Camera& camera);

    [[nodiscard]] const Camera& camera() const { return camera_; }
    [[nodiscard]] bool hides(Vec3 point) const;
    [[nodiscard]] std::optional<Geodetic> placeAt(QPointF pixel) const;

    /// Sea, land, shading and graticule.
    void paint(Sketch& sketch) const;
    void labelGraticule(Sketch& sketch) const;
    /// The parts of a line that are in sight, with the sketch's pen.
    void drawLine(Sketch& sketch, std::span<const Vec3> points) const;
    /// A ring on the ground, cut off at the limb. It must lie within a hemisphere.
    [[nodiscard]] QPolygonF outline(std::span<const Vec3> ring) const;

private:
    /// Multiples of a step, in degrees.
    struct Lines {
        double step;
        double low;
        double high;

        [[nodiscard]] std::vector<double> values() const;
    };

    struct GridLine {
        bool parallel;
        QString name;
        std::vector<Vec3> points{};
    };

    [[nodiscard]] std::vector<GridLine> graticule(int points) const;
    [[nodiscard]] std::pair<Lines, Lines> parallelsAndMeridians() const;
    [[nodiscard]] QPolygonF limb() const;
    [[nodiscard]] QPointF onLimb(Vec3 direction) const;
    void paintLand(Sketch& sketch, const QColor& colour) const;

    Camera camera_;
    /// The direction to the viewer, once the Earth is scaled to a unit sphere.
    Vec3 facing_;
    /// The metres across the view's shorter side.
    double span_;
};

/// Such as "45.25° N", with the decimals that tell `step`s apart.
QString latitudeText(double degrees, double step);
QString longitudeText(double degrees, double step);

} // namespace cw::ui
