#pragma once

#include "ui/editors/constellation/flight_view.hpp"

namespace cw::ui {

class Earth;

/// The Earth with the orbits, the beams and the target.
class GlobeView : public FlightView {
public:
    explicit GlobeView(Document& document);

    [[nodiscard]] QStringList presets() const override { return {"Earth", "Pass", "Beams"}; }
    [[nodiscard]] Camera camera() const override;
    [[nodiscard]] std::optional<QPointF> pixelOf(std::size_t satellite) const override;

protected:
    void paint(Sketch& sketch) override;
    void applyPreset(int preset) override;
    void follow(std::optional<int> preset) override;
    void zoom(QPointF at, double factor) override;
    Drag dragView(bool other) override;
    Drag dragHandle(const Handle& handle, Qt::KeyboardModifiers modifiers) override;
    [[nodiscard]] Handle handleAt(QPointF pixel) const override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    struct Pose {
        /// The ground in the middle of the view.
        Geodetic centre;
        /// The metres across the view's shorter side.
        double span = 0;
        double heading = 0;
        double tilt = 0;
    };

    /// The tilt fades as the whole Earth comes into view, which keeps that in the middle.
    [[nodiscard]] double tilt() const;
    /// Moves the ground by this many pixels.
    void pan(QPointF travel);
    void placeTarget(QPointF pixel);
    [[nodiscard]] std::optional<QPointF> targetPixel() const;
    [[nodiscard]] bool canMoveFormation() const;
    [[nodiscard]] double degreesPerPixel() const;

    void paintPaths(Sketch& sketch, const Earth& earth) const;
    /// Without the beams that another one covers, as in a close formation.
    [[nodiscard]] std::vector<std::size_t> distinctBeams(const Camera& eye) const;
    /// `share` thins it, so that beams which overlap are no denser than one.
    void paintBeam(Sketch& sketch, const Earth& earth, std::size_t satellite, double share) const;
    void paintTarget(Sketch& sketch) const;
    void paintCaptions(Sketch& sketch, const Earth& earth) const;

    Pose pose_;
    /// Where the target was when the view last followed it.
    Vec3 followed_;
    std::optional<bool> wasInOrbit_;
};

} // namespace cw::ui
