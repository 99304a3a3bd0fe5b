#include "core/sar/fields/scene.hpp"

#include "core/scenario/section_builder.hpp"

namespace cw::sar {
namespace {

void declare(SceneFields& f, SectionBuilder s) {
    s.choice(f.pattern, "pattern", "Pattern",
             {"harbour", "picture", "checkerboard", "rings", "random", "points"},
             "What covers the ground. With points, only the listed points, or one at the centre.");
    s.add(f.picture, "picture", "Picture", FieldType::path, std::string(),
          "An image file, whose brightness becomes amplitude.")
        .when = {&f.pattern, {"picture"}};
    s.quantity(f.latitude, "latitude", "Latitude", Unit::degree, 45, {-90, 90},
               "The scene's centre on WGS84, north positive.");
    s.quantity(f.longitude, "longitude", "Longitude", Unit::degree, 10, {-180, 360},
               "The scene's centre on WGS84, east positive.");
    s.quantity(f.size, "size", "Size", Unit::metre, 500, {1e-3, 500e3},
               "The pattern's longer side.");
    s.integer(f.repeats, "repeats", "Repeats", 8, {1, 4096}, "The squares or rings along a side.")
        .when = {&f.pattern, {"checkerboard", "rings"}};
    s.quantity(f.backscatter, "backscatter", "Backscatter", Unit::decibel, -5, {-100, 60},
               "Sigma zero, the cross-section per area, at full brightness.");
    s.flag(f.randomPhase, "random_phase", "Random phase", true,
           "Gives each patch a random phase, as rough ground has, and so speckle.")
        .when = {&f.pattern, {"harbour", "picture", "checkerboard", "rings"}};
    s.integer(f.patches, "patches", "Patches", {}, {1, 1 << 24},
              "The scatterers that make up the pattern. Auto follows the oversampling.");
    s.quantity(f.oversampling, "oversampling", "Oversampling", Unit::none, 1.25, {0.1, 16},
               "The patches to a resolution cell along each axis.")
        .when = {&f.patches, {"auto"}};
    f.size.when = f.backscatter.when =
        f.patches.when = {&f.pattern, {"harbour", "picture", "checkerboard", "rings", "random"}};
}

void declare(PointFields& f, SectionBuilder s) {
    s.quantity(f.x, "x", "x", Unit::metre, 0, {-250e3, 250e3}, "Away from the radars.");
    s.quantity(f.y, "y", "y", Unit::metre, 0, {-250e3, 250e3}, "To the left of x.");
    s.quantity(f.height, "height", "Height", Unit::metre, 0, {-10e3, 10e3}, "Above the ground.");
    s.quantity(f.rcs, "rcs", "Cross-section", Unit::squareMetre, 1, {0, 1e12},
               "The radar cross-section.");
    s.quantity(f.phase, "phase", "Phase", Unit::degree, 0, {-360, 360},
               "The phase of its reflection.");
}

} // namespace

void declareScene(SceneFields& scene, PointFields& point, Schema& schema,
                  const Condition& simulated) {
    declare(scene, {schema, "scene", "Scene", simulated});
    declare(point, {schema, pointSection, "Point", simulated, 0, 1024});
}

} // namespace cw::sar
