#pragma once

#include "core/run/kind.hpp"
#include "core/sar/analysis/point_analysis.hpp"
#include "core/sar/focus_settings.hpp"
#include "core/sar/model/constellation.hpp"
#include "core/sar/model/radar.hpp"
#include "core/sar/model/scene.hpp"
#include "core/sar/terrain/lighting.hpp"
#include "core/sar/terrain/setting.hpp"

namespace cw::sar {

class SceneBodies;
struct JobSize;

/// A scenario to simulate. Making one is quick, since it flies only a sample of the pulses.
class Study {
public:
    /// Throws FieldError for an impossible combination.
    Study(Scenario scenario, const PictureReader& readPicture);

    [[nodiscard]] const Constellation& constellation() const { return constellation_; }
    /// A sample of the pulses, which is enough for focus().
    [[nodiscard]] const Collection& sketch() const { return sketch_.collection; }
    /// Predicted figures, and warnings.
    [[nodiscard]] Report report() const;
    [[nodiscard]] JobSize size(const ImageGrid& grid) const;
    /// Of tracing the bodies, which report() leaves out.
    [[nodiscard]] Cost tracingCost() const;
    /// Without the bodies.
    [[nodiscard]] Simulation simulation() const;
    /// Adds them to simulation(), as SceneBodies::addTo does.
    Cost addBodies(Simulation& simulation, const RunContext& context,
                   std::function<void()> beforeTracing = {}) const;
    /// For the collection of simulation().
    [[nodiscard]] FocusSettings focus(const Collection& collection) const;
    /// Where the image shows a point, in its own coordinates: at the point's range and Doppler
    /// shift.
    [[nodiscard]] Vec3 apparentPlace(const PointTarget& point) const;
    /// Where the image has the ground below a place of the scene. Only a map moves it.
    [[nodiscard]] Vec3 inImage(Vec3 place) const;
    /// SceneLayout::sigmaZero on the image's cells.
    [[nodiscard]] std::vector<float> sigmaZero(const Axis& x, const Axis& y) const;
    [[nodiscard]] const SceneLayout& scene() const { return scene_; }
    [[nodiscard]] SceneTruth truth() const;

private:
    [[nodiscard]] Vec3 positionOf(const PointTarget& point) const;
    [[nodiscard]] Vec3 groundBelow(Vec3 place) const;
    /// Over terrain only.
    [[nodiscard]] Lighting lighting() const;
    void shade(Scene& scene) const;
    /// Around where the scene appears on level ground.
    [[nodiscard]] Bounds levelBounds() const;
    /// Grown to hold the movers from the first pulse to the last.
    [[nodiscard]] Bounds withPaths(Bounds bounds) const;
    /// Around where the scene appears, movers included, in the image's coordinates.
    [[nodiscard]] Bounds shownBounds() const;
    [[nodiscard]] double imageNoise(const FocusSettings& settings) const;
    [[nodiscard]] double range() const;
    /// The span of the scene's delays, as if centred on the reference delay.
    [[nodiscard]] double delaySpread() const;
    /// The largest difference in Doppler shift across the scene.
    [[nodiscard]] double dopplerSpread() const;
    /// The two-way amplitude at each sampled pulse, as a mean over the pairs.
    [[nodiscard]] std::vector<double> illumination(Vec3 target) const;
    [[nodiscard]] std::vector<Figure> geometryFigures() const;
    [[nodiscard]] std::vector<Figure> qualityFigures(const FocusSettings& settings) const;
    [[nodiscard]] std::vector<std::string> warnings(const ImageGrid& grid,
                                                    double azimuthAmbiguity) const;
    /// What sets the density of patches. Edits to satellites and waveforms seldom change it, so
    /// that runs which differ in those see the same ground, speckle and all.
    [[nodiscard]] Lengths groundResolution() const;
    /// That of one radar at the formation's centre, with a flat spectrum over the whole band.
    [[nodiscard]] Lengths centreResolution() const;
    [[nodiscard]] Lengths resolution(Taper rangeWindow, Taper azimuthWindow) const;

    Scenario scenario_;
    std::size_t pulses_;
    Constellation constellation_;
    SceneLayout scene_;
    /// The sampled pulses on a coarse frequency axis, without a scene.
    Simulation sketch_;
    Surface surface_;
    /// In the coordinates of `surface_`. Null for level ground.
    std::shared_ptr<const Drape> terrain_;
    Setting image_;
    Bounds bounds_;
    Radar radar_;
    /// Null without any.
    std::shared_ptr<const SceneBodies> bodies_;
};

/// The sizes of a recorded cube and its image, and the resolution to expect.
Report reportRecorded(const Collection& collection, const FocusSettings& settings);

} // namespace cw::sar
