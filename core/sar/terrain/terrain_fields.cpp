#include "core/sar/terrain/terrain_fields.hpp"

namespace cw::sar {
namespace {

GroundFields& storage() {
    static GroundFields all;
    return all;
}

} // namespace

void declare(TerrainFields& f, SectionBuilder s) {
    s.add(f.file, "file", "Elevation model", FieldType::path, std::string(),
          "A GeoTIFF or another raster of heights, or one of LOLA's global LDEM files.");
    s.quantity(f.height, "height", "Height", Unit::metre, {}, {-20e3, 20e3},
               "Of level ground, above the ellipsoid. Auto is what the data say, or 0.")
        .when = {&f.file, {""}};
    s.quantity(f.offset, "offset", "Offset", Unit::metre, 0, {-2e6, 2e6},
               "Added to every height of the elevation model.");
    s.choice(f.datum, "datum", "Heights above", {"auto", "ellipsoid", "geoid"},
             "What a model of the Earth counts from. Auto is what its file says, or else the "
             "ellipsoid. The geoid is EGM96.");
    s.choice(f.interpolation, "interpolation", "Interpolation", {"linear", "cubic"},
             "Between the model's heights. Cubic has no creases, but can overshoot them.");
}

const GroundFields& groundFields() {
    return storage();
}

void declareTerrain(Schema& schema, const Field& inputFiles) {
    GroundFields& f = storage();
    SectionBuilder terrain(schema, "terrain", "Terrain", {});
    declare(f.terrain, terrain);
    terrain
        .choice(f.shape, "shape", "Shape", {"level", "mountain"},
                "What a simulation without an elevation model lies on. The seed shapes the "
                "mountain's ridges.")
        .when = {&inputFiles, {""}};
    terrain
        .quantity(f.relief, "relief", "Mountain's height", Unit::metre, 120, {0, 10e3},
                  "Above the level ground around it.")
        .when = {&f.shape, {"mountain"}};
    terrain
        .quantity(f.width, "width", "Mountain's width", Unit::metre, 400, {1e-3, 500e3},
                  "Across its foot.")
        .when = f.relief.when;
    terrain.choice(f.focusOn, "focus_on", "Focus onto", {"terrain", "level"},
                   "Level ground, at the height of the scene's centre, shows foreshortening and "
                   "layover.");

    SectionBuilder map(schema, "map", "Map", {});
    map.add(f.crs, "crs", "Projection", FieldType::text, std::string(),
            "The map that the pixels follow: utm, a code such as EPSG:32611, a PROJ string or "
            "WKT. Without one they follow the radar's look, and a GeoTIFF places high ground a "
            "little too far from the centre.");
    map.choice(f.samples, "samples", "GeoTIFF samples", {"complex", "amplitude", "decibels"},
               "Complex samples keep the phase. The others are ready to look at in a GIS.");
}

} // namespace cw::sar
