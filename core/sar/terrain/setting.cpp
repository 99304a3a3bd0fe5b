#include "core/sar/terrain/setting.hpp"

#include "core/io/last_made.hpp"
#include "core/sar/fields.hpp"
#include "core/sar/terrain/mountain.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>

namespace cw::sar {
namespace {

constexpr Geodetic usualScene{45 * degree, 10 * degree};

/// The zone of `place`, by the plain rule of six degrees. Near the poles it is UPS.
std::string utmAt(Geodetic place, Frame frame) {
    const bool south = place.latitude < 0;
    const bool polar = place.latitude < -80 * degree || place.latitude > 84 * degree;
    const int zone = wrap(static_cast<int>(std::floor(place.longitude / degree / 6)) + 30, 60) + 1;
    if (frame == Frame::earth) {
        return fmt::format("EPSG:32{}{:02}", south ? 7 : 6, polar ? 61 : zone);
    }
    // PROJ takes no sphere for UTM, nor for a transverse Mercator with its scale.
    const std::string projection =
        polar ? fmt::format("stere +lat_0={} +k=0.994 +x_0=2e6 +y_0=2e6", south ? -90 : 90)
              : fmt::format("tmerc +lon_0={} +x_0=5e5 +y_0={}", 6 * zone - 183, south ? 1e7 : 0);
    return fmt::format("+proj={} +R={}", projection, lunarSphere.equatorial);
}

/// Null if the scenario names none.
std::shared_ptr<const maps::Projection> mapOf(const Scenario& scenario, Frame frame,
                                              Geodetic centre) {
    const Field& field = groundFields().crs;
    std::string crs(trimmed(scenario.word(field)));
    if (crs.empty()) {
        return nullptr;
    }
    if (frame == Frame::local) {
        scenario.reject(field, "needs positions on the Earth or the Moon, and these data are in a "
                               "local frame; leave it out");
    }
    if (lowerCase(crs) == "utm") {
        crs = utmAt(centre, frame);
    } else if (parseWhole(crs)) {
        crs = "EPSG:" + crs;
    }
    std::shared_ptr<const maps::Projection> map;
    try {
        static LastMade<std::pair<std::string, Frame>, maps::Projection> last;
        map = last.get({crs, frame}, [&] { return maps::openProjection(crs, frame); });
    } catch (const InputError& error) {
        scenario.reject(field, error.what());
    }
    const Geodetic back = map->toBody(map->toMap(centre));
    if (!(angleBetween(compassAt(back).up, compassAt(centre).up) < 1e-7)) {
        scenario.reject(field, "cannot show the scene's centre; choose another map, such as utm");
    }
    return map;
}

double heightUnder(const Scenario& scenario, const Elevation& relief, Geodetic place) {
    const TerrainFields& f = groundFields().terrain;
    if (const auto middle = relief.middle(); middle && !relief.covers(place)) {
        const auto named = [](Geodetic p) {
            return fmt::format("{:.4f}, {:.4f}", p.latitude / degree, p.longitude / degree);
        };
        scenario.reject(f.file, fmt::format("has no height at the scene's centre, {} deg; its own "
                                            "middle is at {} deg. Move the scene, or choose "
                                            "another model",
                                            named(place), named(*middle)));
    }
    return relief.height(place.latitude, place.longitude);
}

} // namespace

Geodetic scenePlace(const Scenario& scenario) {
    const SceneFields& f = fields().scene;
    const Geodetic middle = [&] {
        try {
            const auto ground = openElevation(scenario, groundFields().terrain, Frame::earth);
            return ground ? ground->middle().value_or(usualScene) : usualScene;
        } catch (const std::runtime_error&) {
            return usualScene;
        }
    }();
    const auto angle = [&](const Field& field, double automatic) {
        return scenario.isAuto(field) ? automatic : scenario.quantity(field) * degree;
    };
    return {angle(f.latitude, middle.latitude), angle(f.longitude, middle.longitude)};
}

Geodetic sceneCentre(const Scenario& scenario) {
    const auto ground = openElevation(scenario, groundFields().terrain, Frame::earth);
    Geodetic place = scenePlace(scenario);
    place.height = ground ? heightUnder(scenario, *ground, place) : 0;
    return place;
}

std::shared_ptr<const Elevation> reliefOf(const Scenario& scenario, Frame frame) {
    const GroundFields& f = groundFields();
    if (!scenario.word(f.terrain.file).empty()) {
        return openElevation(scenario, f.terrain, frame);
    }
    return scenario.applies(f.relief)
               ? mountain(sceneCentre(scenario), scenario.quantity(f.relief),
                          scenario.quantity(f.width), countOf(scenario, fields().seed))
               : nullptr;
}

Setting settingOf(const Scenario& scenario, const Collection& collection, const Surface& level) {
    const GroundFields& f = groundFields();
    const Frame frame = collection.frame;
    const Geodetic centre = placeOf(frame, collection.sceneCenter);
    const std::shared_ptr<const Elevation> relief = reliefOf(scenario, frame);
    const bool follows = relief && scenario.word(f.focusOn) == "terrain";
    const auto map = mapOf(scenario, frame, centre);

    double height = collection.groundHeight;
    if (follows) {
        height = centre.height;
    } else if (const auto ground = openElevation(scenario, f.terrain, frame)) {
        height = ground->height(centre.latitude, centre.longitude);
    }
    Surface surface = level;
    if (frame == Frame::local) {
        surface.origin.z = height;
    } else {
        surface.body = raised(bodyOf(frame), height);
    }
    Setting setting{surface, map ? Chart(frame, map, centre) : Chart(frame, surface)};
    if (follows || map) {
        setting.drape = std::make_shared<const Drape>(
            setting.chart, follows ? relief : levelGround(height), collection.sceneCenter);
        setting.followsRelief = follows;
    }
    return setting;
}

} // namespace cw::sar
