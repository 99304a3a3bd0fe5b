#include "core/scatter/mesh/body.hpp"

#include "core/base/numbers.hpp"
#include "core/base/recent.hpp"
#include "core/scatter/mesh/mesh_file.hpp"
#include "core/scatter/mesh/part_materials.hpp"
#include "core/scatter/mesh/shapes.hpp"

namespace cw::scatter {
namespace {

MeshSource sourceOf(const Scenario& scenario, const BodyFields& f, std::size_t item,
                    double highest) {
    const auto shape = chosen<Shape>(scenario, f.shape, item);
    if (shape == Shape::file) {
        const std::string& file = scenario.word(f.file, item);
        if (file.empty()) {
            scenario.reject(f.file, "is empty; name a mesh file, or choose another shape", item);
        }
        return {shape, FileStamp(file)};
    }
    // Whoever writes a file's name and no shape does not mean the default shape.
    if (!scenario.word(f.file, item).empty() && !scenario.origin(f.file, item).empty() &&
        scenario.origin(f.shape, item).empty() &&
        scenario.value(f.shape, item) == f.shape.initial) {
        scenario.reject(f.file, "is given without a shape; add shape = \"file\" to this body",
                        item);
    }
    const auto size = [&](const Field& field) {
        return scenario.holds(field.when, item) ? scenario.quantity(field, item) : 0;
    };
    const bool isCurved =
        shape == Shape::sphere || shape == Shape::cylinder || shape == Shape::almond;
    return {.shape = shape,
            .length = size(f.length),
            .width = size(f.width),
            .height = size(f.height),
            .radius = size(f.radius),
            .thickness = size(f.thickness),
            .frequency = isCurved ? facetingFrequency(highest) : 0};
}

Mesh makeMesh(const MeshSource& s) {
    switch (s.shape) {
    case Shape::sphere:
        return sphere(s.radius, s.frequency);
    case Shape::cylinder:
        return cylinder(s.radius, s.height, s.frequency);
    case Shape::box:
        return box({s.length, s.width, s.height});
    case Shape::dihedral:
        return dihedral(s.width, s.height);
    case Shape::trihedral:
        return trihedral(s.length);
    case Shape::squareTrihedral:
        return squareTrihedral(s.length);
    case Shape::almond:
        return almond(s.length, s.frequency);
    default:
        return plate(s.width, s.height, s.thickness);
    }
}

} // namespace

Body bodyAt(const Scenario& scenario, const BodyFields& fields, std::size_t item, double highest) {
    const auto value = [&](const Field& field) { return scenario.quantity(field, item); };
    Body body{item,
              sourceOf(scenario, fields, item, highest),
              {.position = {value(fields.x), value(fields.y), value(fields.z)},
               .yaw = value(fields.yaw) * degree,
               .pitch = value(fields.pitch) * degree,
               .roll = value(fields.roll) * degree,
               .stands = scenario.flag(fields.stands, item)},
              chosenMaterial(scenario, fields, item),
              {}};
    if (body.source.file) {
        // The choices are "auto", and then the axes.
        const int up = chosen<int>(scenario, fields.up, item);
        body.placement.up =
            up == 0 ? usualUpAxis(body.source.file->file) : static_cast<UpAxis>(up - 1);
        body.placement.scale = value(fields.scale);
        body.placement.isCentered = scenario.flag(fields.centered, item);
        body.partMaterials = scenario.word(fields.parts, item);
    }
    return body;
}

std::shared_ptr<const Mesh> meshIn(const FileStamp& stamp, std::size_t memory,
                                   const std::stop_token& stop) {
    static Recent<Mesh, FileStamp> files(mostTriangles);
    return files.get(
        stamp, [&] { return readMesh(stamp.file, memory, stop).mesh; }, weightOf<Mesh>);
}

std::shared_ptr<const Mesh> meshOf(const Scenario& scenario, const BodyFields& fields,
                                   const Body& body) {
    static Recent<Mesh, MeshSource> shapes(mostTriangles / 4);
    const MeshSource& source = body.source;
    std::shared_ptr<const Mesh> mesh;
    try {
        mesh = source.file ? meshIn(*source.file)
                           : shapes.get(source, [&] { return makeMesh(source); }, weightOf<Mesh>);
    } catch (const InputError& error) {
        scenario.reject(fields.file, error.what(), body.item);
    }
    if (mesh->triangles.empty()) {
        scenario.reject(fields.shape, "is too slender to have an area; check its sizes", body.item);
    }
    return mesh;
}

std::vector<Material> materialsOf(const Scenario& scenario, const BodyFields& fields,
                                  const Body& body, const Mesh& mesh) {
    try {
        return partMaterials(mesh, body.material, body.partMaterials);
    } catch (const InputError& error) {
        scenario.reject(fields.parts, error.what(), body.item);
    }
}

} // namespace cw::scatter
