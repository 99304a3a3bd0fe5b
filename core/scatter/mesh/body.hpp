#pragma once

#include "core/io/file_cache.hpp"
#include "core/scatter/mesh/body_fields.hpp"
#include "core/scatter/mesh/materials.hpp"
#include "core/scatter/mesh/mesh.hpp"

#include <stop_token>

namespace cw::scatter {

/// All that decides a mesh. What does not apply to the shape is zero.
struct MeshSource {
    Shape shape = Shape::plate;
    std::optional<FileStamp> file{};
    double length = 0;
    double width = 0;
    double height = 0;
    double radius = 0;
    double thickness = 0;
    double frequency = 0;

    bool operator==(const MeshSource&) const = default;
};

/// An item of the scenario's list.
struct Body {
    std::size_t item = 0;
    MeshSource source;
    Placement placement;
    Material material;
    std::string partMaterials;

    bool operator==(const Body&) const = default;
};

/// What a mesh or a world weighs among those that are kept. Even the least has to be searched past.
template <class Content>
std::size_t weightOf(const Content& content) {
    return std::max<std::size_t>(content.triangles.size(), 2000);
}

/// As `readMesh`, but a file is read and cleaned once, however many bodies use it.
std::shared_ptr<const Mesh> meshIn(const FileStamp& stamp, std::size_t memory = 0,
                                   const std::stop_token& stop = {});

/// All three throw FieldError.
Body bodyAt(const Scenario& scenario, const BodyFields& fields, std::size_t item, double highest);

std::shared_ptr<const Mesh> meshOf(const Scenario& scenario, const BodyFields& fields,
                                   const Body& body);

/// One for each part of the mesh.
std::vector<Material> materialsOf(const Scenario& scenario, const BodyFields& fields,
                                  const Body& body, const Mesh& mesh);

/// For the fields of a body, or of a ground that is there.
template <class Fields>
Material chosenMaterial(const Scenario& scenario, const Fields& fields, std::size_t item = 0) {
    return materialNamed(scenario.word(fields.material, item))
        .value_or(dielectric(scenario.quantity(fields.permittivity, item),
                             scenario.quantity(fields.conductivity, item)));
}

} // namespace cw::scatter
