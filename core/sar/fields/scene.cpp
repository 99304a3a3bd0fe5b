#include "core/sar/fields/scene.hpp"

#include "core/scenario/section_builder.hpp"

namespace cw::sar {
namespace {

void declare(SceneFields& f, SectionBuilder s) {
    s.choice(
        f.pattern, "pattern", "Pattern",
        {"harbour", "picture", "checkerboard", "rings", "random", "points", "landscape", "blank"},
        "What covers the ground. With points, only the listed points, or one at the centre. "
        "A landscape is drawn from the seed. Blank ground reflects nothing.");
    s.add(f.picture, "picture", "Picture", FieldType::path, std::string(),
          "An image file, whose brightness becomes amplitude.")
        .when = {&f.pattern, {"picture"}};
    s.quantity(f.latitude, "latitude", "Latitude", Unit::degree, {}, {-90, 90},
               "The scene's centre on WGS84, north positive. Auto is the middle of the elevation "
               "model, or 45 deg.");
    s.quantity(f.longitude, "longitude", "Longitude", Unit::degree, {}, {-180, 360},
               "The scene's centre on WGS84, east positive. Auto is the middle of the elevation "
               "model, or 10 deg.");
    s.quantity(f.size, "size", "Size", Unit::metre, 500, {1e-3, 500e3},
               "The pattern's longer side.");
    s.integer(f.repeats, "repeats", "Repeats", 8, {1, 4096}, "The squares or rings along a side.")
        .when = {&f.pattern, {"checkerboard", "rings"}};
    s.quantity(f.backscatter, "backscatter", "Backscatter", Unit::decibel, -5, {-100, 60},
               "Sigma zero, the cross-section per area, at full brightness.");
    s.flag(f.randomPhase, "random_phase", "Random phase", true,
           "Gives each patch a random phase, as rough ground has, and so speckle.")
        .when = {&f.pattern, {"harbour", "picture", "checkerboard", "rings", "landscape", "blank"}};
    s.integer(f.patches, "patches", "Patches", {}, {1, 1 << 24},
              "The scatterers that make up the pattern. Auto follows the oversampling.");
    s.quantity(f.oversampling, "oversampling", "Oversampling", Unit::none, 1.25, {0.1, 16},
               "The patches to a resolution cell along each axis.")
        .when = {&f.patches, {"auto"}};
    s.integer(f.randomPoints, "random_points", "Random points", 0, {0, 100'000},
              "Further point targets, which the seed scatters over the pattern.");
    s.quantity(f.randomRcs, "random_rcs", "Their cross-section", Unit::squareMetre, 1000, {0, 1e12},
               "The most that a random point has. They spread evenly over the 20 dB below.");
    f.backscatter.when = {&f.pattern,
                          {"harbour", "picture", "checkerboard", "rings", "random", "landscape"}};
    f.size.when = f.backscatter.when;
    f.size.when.values.emplace_back("blank");
    f.patches.when = f.randomPoints.when = f.randomRcs.when = f.size.when;
}

void declare(StrokeFields& f, SectionBuilder s) {
    s.choice(
        f.shape, "shape", "Shape",
        {"paint", "erase", "disc", "rectangle", "ring", "checkerboard", "bars", "ship", "aircraft"},
        "Paint and erase follow the path. The others are stamps, one at each of its places.");
    s.numbers(f.path, "path", "Path", Unit::metre, 2, {0, 0}, {-250e3, 250e3},
              "Places as [x, y], in the image's coordinates.");
    s.quantity(f.size, "size", "Size", Unit::metre, 20, {1e-4, 500e3},
               "The brush's diameter, or the stamp's length.");
    s.quantity(f.width, "width", "Width", Unit::metre, {}, {1e-4, 500e3}, "Auto makes a square.")
        .when = {&f.shape, {"rectangle"}};
    s.quantity(f.angle, "angle", "Angle", Unit::degree, 0, {-360, 360},
               "Turns the stamp from x towards y.")
        .when = {&f.shape, {"rectangle", "checkerboard", "bars", "ship", "aircraft"}};
    s.quantity(f.level, "level", "Level", Unit::decibel, 0, {-100, 60},
               "Sigma zero, which replaces that of the ground beneath.")
        .when = {&f.shape, f.shape.choices};
    std::erase(f.level.when.values, "erase");
}

void declare(PointFields& f, SectionBuilder s) {
    s.quantity(f.x, "x", "x", Unit::metre, 0, {-250e3, 250e3}, "Away from the radars.");
    s.quantity(f.y, "y", "y", Unit::metre, 0, {-250e3, 250e3}, "To the left of x.");
    s.quantity(f.height, "height", "Height", Unit::metre, 0, {-10e3, 10e3}, "Above the ground.");
    s.quantity(f.rcs, "rcs", "Cross-section", Unit::squareMetre, 1, {0, 1e12},
               "The radar cross-section.");
    s.quantity(f.phase, "phase", "Phase", Unit::degree, 0, {-360, 360},
               "The phase of its reflection.");
    s.quantity(f.velocityX, "velocity_x", "Velocity x", Unit::metrePerSecond, 0, {-1e3, 1e3},
               "Over the ground. The point is at its place at the middle pulse.");
    s.quantity(f.velocityY, "velocity_y", "Velocity y", Unit::metrePerSecond, 0, {-1e3, 1e3},
               "Over the ground.");
}

} // namespace

void declareScene(SceneFields& scene, PointFields& point, Schema& schema,
                  const Condition& simulated) {
    declare(scene, {schema, "scene", "Scene", simulated});
    declare(point, {schema, pointSection, "Point", simulated, 0, 1024});
    declare(scene.stroke, {schema, strokeSection, "Stroke", simulated, 0, 4096});
}

} // namespace cw::sar
