#include "core/scatter/mesh/bodies.hpp"

#include "core/base/recent.hpp"
#include "core/scatter/mesh/body.hpp"
#include "core/scatter/mesh/mesh_file.hpp"
#include "core/scenario/keys.hpp"

#include <fmt/format.h>

namespace cw::scatter {
namespace {

struct Layout {
    std::vector<Body> bodies;
    /// The ground's height and material.
    std::optional<std::pair<double, Material>> ground;

    bool operator==(const Layout&) const = default;
};

using Worlds = Recent<World, Layout>;

World makeWorld(const Scenario& scenario, const BodyFields& fields,
                const std::vector<Body>& bodies) {
    std::vector<std::shared_ptr<const Mesh>> meshes;
    std::size_t vertices = 0;
    std::size_t triangles = 0;
    for (const Body& body : bodies) {
        meshes.push_back(meshOf(scenario, fields, body));
        vertices += meshes.back()->vertices.size();
        triangles += meshes.back()->triangles.size();
        if (triangles > mostTriangles) {
            scenario.reject(fields.shape,
                            fmt::format("brings the bodies to over {} triangles; use fewer bodies "
                                        "or coarser meshes",
                                        mostTriangles),
                            body.item);
        }
    }
    World world;
    world.vertices.reserve(vertices);
    world.triangles.reserve(triangles);
    for (std::size_t index = 0; index < bodies.size(); ++index) {
        const Body& body = bodies[index];
        addBody(world, *meshes[index], body.placement,
                materialsOf(scenario, fields, body, *meshes[index]), body.item);
    }
    return world;
}

std::shared_ptr<const World> keptWorld(Worlds& worlds, std::size_t leastWeight,
                                       const Scenario& scenario, const BodyFields& fields,
                                       std::vector<Body> bodies,
                                       const std::optional<Ground>& ground) {
    Layout layout{std::move(bodies), {}};
    if (ground) {
        layout.ground = {ground->height, ground->material};
    }
    const auto make = [&] {
        World world = makeWorld(scenario, fields, layout.bodies);
        world.ground = ground;
        return world;
    };
    return worlds.get(layout, make,
                      [&](const World& world) { return std::max(weightOf(world), leastWeight); });
}

} // namespace

std::shared_ptr<const World> worldOf(const Scenario& scenario, const BodyFields& bodies,
                                     const std::optional<Ground>& ground, double highest) {
    static Worlds worlds(mostTriangles / 4);
    constexpr std::size_t mostWorlds = 8;
    std::vector<Body> all;
    for (std::size_t item = 0; item < scenario.items(bodySection); ++item) {
        Placement& placement = all.emplace_back(bodyAt(scenario, bodies, item, highest)).placement;
        if (placement.stands && ground) {
            placement.position.z += ground->height;
        }
    }
    return keptWorld(worlds, worlds.capacity() / mostWorlds, scenario, bodies, std::move(all),
                     ground);
}

std::shared_ptr<const World> bodyOf(const Scenario& scenario, const BodyFields& bodies,
                                    std::size_t item, const std::optional<Ground>& ground,
                                    double highest) {
    static Worlds worlds(mostTriangles / 2);
    Body body = bodyAt(scenario, bodies, item, highest);
    body.placement.position = {};
    return keptWorld(worlds, 0, scenario, bodies, {body}, ground);
}

void readMeshFiles(const Scenario& scenario, std::size_t memory, const std::stop_token& stop) {
    const Field* file = findField(scenario.schema(), fmt::format("{}.file", bodySection));
    double bytes = 0;
    for (std::size_t item = 0; file != nullptr && item < scenario.items(bodySection); ++item) {
        if (!scenario.applies(*file, item) || scenario.word(*file, item).empty()) {
            continue;
        }
        try {
            const auto mesh = meshIn(FileStamp(scenario.word(*file, item)), memory, stop);
            bytes += bytesOfMesh(mesh->vertices.size(), mesh->triangles.size());
            requireMemory(bytes, memory);
        } catch (const InputError& error) {
            scenario.reject(*file, error.what(), item);
        }
    }
}

std::optional<Ground> groundOf(const Scenario& scenario, const GroundFields& fields) {
    if (scenario.word(fields.material) == "none") {
        return std::nullopt;
    }
    return Ground{scenario.quantity(fields.height), chosenMaterial(scenario, fields)};
}

} // namespace cw::scatter
