#include "core/scatter/mesh/files/mesh_builder.hpp"

#include "core/base/stop.hpp"
#include "core/scatter/mesh/files/polygons.hpp"
#include "core/scatter/mesh/files/text_lines.hpp"
#include "core/scatter/mesh/mesh_file.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cw::scatter {
namespace {

constexpr std::size_t mostCorners = 10'000;
constexpr std::size_t longestName = 500;
/// Parts repeat the names of what lies above them.
constexpr std::size_t mostMiBOfNames = 256;
/// Cutting a tangled polygon takes up to the cube of its corners. These take a second or two.
constexpr std::uint64_t freeSteps = 100'000'000;
constexpr std::uint64_t stepsOfTriangle = 200;
/// Limits are looked at once for so many vertices or faces.
constexpr std::size_t lot = 1 << 16;

} // namespace

MeshBuilder::MeshBuilder(std::size_t memory, std::stop_token stop)
    : memory_(memory), stop_(std::move(stop)) {}

void MeshBuilder::expect(std::uint64_t vertices, std::uint64_t triangles) const {
    throwIfStopped(stop_);
    requireRoom(vertices, triangles);
    // Cleaning leaves a solid half as many vertices as triangles.
    requireMemory(bytesOfMesh(triangles / 2, triangles), memory_);
}

void MeshBuilder::reserve(std::uint64_t vertices, std::uint64_t triangles) {
    expect(vertices, triangles);
    mesh_.vertices.reserve(vertices);
    mesh_.triangles.reserve(triangles);
}

void MeshBuilder::addVertex(Vec3 vertex) {
    if (!(dot(vertex, vertex) <= 4 * largestCoordinate * largestCoordinate)) {
        throw InputError(fmt::format("has a vertex at ({:g}, {:g}, {:g}); {}", vertex.x, vertex.y,
                                     vertex.z, exportAgain));
    }
    mesh_.vertices.push_back(vertex);
    if (vertices() % lot == 0) {
        expect(vertices(), triangles());
    }
}

void MeshBuilder::addFace(std::span<std::uint32_t> corners) {
    if (corners.size() < 3) {
        return;
    }
    if (corners.size() > mostCorners) {
        throw InputError(fmt::format("a face has {} corners, and {} is the most; export the model "
                                     "as triangles",
                                     corners.size(), mostCorners));
    }
    if (const std::uint32_t last = std::ranges::max(corners); last >= vertices()) {
        throw InputError(fmt::format("a face uses vertex {}, but there are only {}; {}", last,
                                     vertices(), exportAgain));
    }
    const std::size_t before = triangles();
    if (corners.size() == 3) {
        mesh_.triangles.push_back({{corners[0], corners[1], corners[2]}});
    } else if (!cutPolygon(mesh_, corners, steps_, freeSteps + stepsOfTriangle * before)) {
        throw InputError("has polygons that are too large or tangled to cut; export the model as "
                         "triangles");
    }
    mesh_.parts.back().triangles += corners.size() - 2;
    if (corners.size() > 4 || before / lot != triangles() / lot) {
        expect(vertices(), triangles());
    }
}

void MeshBuilder::startPart(std::span<const std::string_view> names) {
    if (const MeshPart& last = mesh_.parts.back(); last.triangles > 0) {
        bytesOfNames_ += sizeof(MeshPart);
        for (const std::string& name : last.names) {
            bytesOfNames_ += sizeof(std::string) + name.size();
        }
        if (bytesOfNames_ > mostMiBOfNames << 20U) {
            throw InputError(fmt::format("has parts whose names take over {} MiB; join some parts",
                                         mostMiBOfNames));
        }
        mesh_.parts.push_back({{}, triangles()});
    }
    std::vector<std::string>& own = mesh_.parts.back().names;
    own.clear();
    for (const std::string_view whole : names) {
        const std::string_view name = trimmed(whole.substr(0, longestName));
        if (!name.empty() && std::ranges::find(own, name) == own.end()) {
            own.emplace_back(name);
        }
    }
}

Mesh MeshBuilder::finish(const std::string& name) && {
    expect(vertices(), triangles());
    std::erase_if(mesh_.parts, [](const MeshPart& part) { return part.triangles == 0; });
    for (MeshPart& part : mesh_.parts) {
        if (part.names.empty()) {
            part.names = {name};
        }
    }
    return std::move(mesh_);
}

} // namespace cw::scatter
