#include "core/base/stop.hpp"
#include "core/scatter/mesh/files/gltf_primitives.hpp"
#include "core/scatter/mesh/files/readers.hpp"
#include "core/scatter/mesh/files/text_lines.hpp"

#include <Eigen/Geometry>
#include <fmt/format.h>

#include <algorithm>
#include <cstring>

namespace cw::scatter {
namespace {

using Json = nlohmann::json;

constexpr std::size_t deepest = 200;
/// A value of JSON takes up to a hundred bytes once it is parsed, and a primitive some thousands.
constexpr std::ptrdiff_t mostValues = 10'000'000;
constexpr std::size_t mostPrimitives = 250'000;

/// An array that may be absent.
std::span<const Json> listIn(const Json& object, const char* key) {
    return object.contains(key) ? object[key].get_ref<const Json::array_t&>()
                                : std::span<const Json>();
}

std::string_view nameOf(const Json& object) {
    return object.contains("name") ? object["name"].get_ref<const std::string&>()
                                   : std::string_view();
}

template <std::size_t Count>
std::array<double, Count> numbersIn(const Json& node, const char* key,
                                    std::array<double, Count> values) {
    for (std::size_t i = 0; node.contains(key) && i < Count; ++i) {
        values[i] = node[key].at(i).get<double>();
    }
    return values;
}

Eigen::Affine3d transformOf(const Json& node) {
    if (node.contains("matrix")) {
        return Eigen::Affine3d(Eigen::Matrix4d(numbersIn<16>(node, "matrix", {}).data()));
    }
    return Eigen::Affine3d().fromPositionOrientationScale(
        Eigen::Vector3d(numbersIn<3>(node, "translation", {}).data()),
        Eigen::Quaterniond(numbersIn<4>(node, "rotation", {0, 0, 0, 1}).data()).normalized(),
        Eigen::Vector3d(numbersIn<3>(node, "scale", {1, 1, 1}).data()));
}

void requireReadable(const Json& gltf) {
    if (!gltf.at("asset").at("version").get<std::string>().starts_with('2')) {
        throw InputError("is not of version 2 of glTF; export the model as glTF 2.0");
    }
    for (const Json& name : listIn(gltf, "extensionsUsed")) {
        if (name == "KHR_mesh_quantization" || name == "KHR_draco_mesh_compression" ||
            name == "EXT_meshopt_compression" || name == "EXT_mesh_gpu_instancing") {
            throw InputError(
                fmt::format("uses {}; export the model without it", name.get<std::string>()));
        }
    }
}

/// The trees of nodes, and which of them the scene shows.
class Nodes {
public:
    explicit Nodes(const Json& gltf)
        : nodes_(listIn(gltf, "nodes")), parents_(nodes_.size(), none),
          isInScene_(nodes_.size(), listIn(gltf, "scenes").empty()) {
        for (std::size_t node = 0; node < nodes_.size(); ++node) {
            for (const Json& child : listIn(nodes_[node], "children")) {
                if (std::exchange(parents_.at(wholeOf(child)), node) != none) {
                    throw InputError(
                        fmt::format("node {} has two parents; {}", child.dump(), exportAgain));
                }
            }
        }
        if (!listIn(gltf, "scenes").empty()) {
            const std::size_t scene = gltf.contains("scene") ? wholeOf(gltf["scene"]) : 0;
            for (const Json& root : listIn(gltf["scenes"].at(scene), "nodes")) {
                isInScene_.at(wholeOf(root)) = true;
            }
        }
    }

    /// The node and those above it, or none if the scene does not show it.
    [[nodiscard]] std::vector<const Json*> lineOf(std::size_t node) const {
        std::vector<const Json*> line;
        bool isShown = false;
        for (std::size_t above = node; above != none; above = parents_[above]) {
            if (line.size() == deepest) {
                throw InputError(fmt::format("node {} lies over {} deep; flatten the model's tree",
                                             node, deepest));
            }
            line.push_back(&nodes_[above]);
            isShown = isShown || isInScene_[above];
        }
        return isShown ? line : std::vector<const Json*>();
    }

private:
    static constexpr std::size_t none = SIZE_MAX;

    std::span<const Json> nodes_;
    std::vector<std::size_t> parents_;
    std::vector<bool> isInScene_;
};

/// The primitives of one of the file's meshes.
struct Shape {
    std::size_t first = 0;
    /// The name of each one's material.
    std::vector<std::string_view> materials{};
};

Shape addShape(const Json& gltf, const Json& mesh, GltfPrimitives& primitives) {
    Shape shape{primitives.counts().size()};
    for (const Json& primitive : listIn(mesh, "primitives")) {
        primitives.add(primitive);
        shape.materials.resize(primitives.counts().size() - shape.first,
                               primitive.contains("material")
                                   ? nameOf(gltf.at("materials").at(wholeOf(primitive["material"])))
                                   : "");
        if (primitives.counts().size() > mostPrimitives) {
            throw InputError(
                fmt::format("has over {} primitives; join some parts", mostPrimitives));
        }
    }
    return shape;
}

void place(const Mesh& primitive, const Eigen::Affine3d& transform, MeshBuilder& mesh) {
    const auto first = static_cast<std::uint32_t>(mesh.vertices());
    for (const Vec3& vertex : primitive.vertices) {
        const Eigen::Vector3d p = transform * Eigen::Vector3d(vertex.x, vertex.y, vertex.z);
        mesh.addVertex({p.x(), p.y(), p.z()});
    }
    for (const Triangle& triangle : primitive.triangles) {
        const auto [a, b, c] = triangle.corners;
        std::array corners{first + a, first + b, first + c};
        mesh.addFace(corners);
    }
}

void readScene(const Json& gltf, GltfPrimitives primitives, MeshBuilder& mesh) {
    const Nodes nodes(gltf);
    std::map<std::size_t, Shape> shapes;
    std::vector<std::pair<std::size_t, std::size_t>> instances; // a node and its mesh
    GltfPrimitives::Counts all;
    for (std::size_t node = 0; node < listIn(gltf, "nodes").size(); ++node) {
        if (!gltf["nodes"][node].contains("mesh") || nodes.lineOf(node).empty()) {
            continue;
        }
        const std::size_t number = wholeOf(gltf["nodes"][node]["mesh"]);
        if (!shapes.contains(number)) {
            shapes[number] = addShape(gltf, gltf.at("meshes").at(number), primitives);
        }
        const Shape& shape = shapes[number];
        for (const auto& own : primitives.counts().subspan(shape.first, shape.materials.size())) {
            mesh.expect(all.vertices += own.vertices, all.triangles += own.triangles);
        }
        instances.emplace_back(node, number);
    }
    const std::vector<Mesh> decoded = primitives.decode();
    mesh.reserve(all.vertices, all.triangles);
    for (const auto& [node, number] : instances) {
        throwIfStopped(mesh.stop());
        Eigen::Affine3d transform = Eigen::Affine3d::Identity();
        std::vector<std::string_view> names;
        for (const Json* above : nodes.lineOf(node)) {
            transform = transformOf(*above) * transform;
            names.push_back(nameOf(*above));
        }
        names.insert(names.end(), {nameOf(gltf["meshes"][number]), {}});
        for (std::size_t primitive = shapes[number].first;
             const std::string_view material : shapes[number].materials) {
            names.back() = material;
            mesh.startPart(names);
            place(decoded[primitive++], transform, mesh);
        }
    }
}

void readJson(std::string_view text, std::string_view binary, const std::filesystem::path& folder,
              MeshBuilder& mesh) {
    requireText(text);
    if (std::ranges::count_if(text, [](char c) { return c == ',' || c == '[' || c == '{'; }) >
        mostValues) {
        throw InputError(
            fmt::format("has over {} values in its JSON; join some parts", mostValues));
    }
    try {
        const Json gltf = Json::parse(text);
        requireReadable(gltf);
        readScene(gltf, {gltf, binary, folder}, mesh);
    } catch (const Json::exception& error) {
        const std::string_view what = error.what();
        throw InputError(fmt::format("is not sound glTF ({:.160}); {}",
                                     what.substr(what.find(' ') + 1), exportAgain));
    } catch (const std::out_of_range&) {
        throw InputError(fmt::format("refers to a node that it lacks; {}", exportAgain));
    }
}

/// Removes its length, its type and itself from the start of `rest`.
std::string_view takeChunk(std::string_view& rest) {
    constexpr std::size_t headerBytes = 8;
    std::uint32_t bytes = 0;
    std::memcpy(&bytes, rest.data(), std::min(sizeof bytes, rest.size()));
    if (rest.size() < headerBytes + bytes) {
        throw InputError(fmt::format("is cut off, {} bytes into a chunk of {}; {}", rest.size(),
                                     headerBytes + bytes, exportAgain));
    }
    const std::string_view chunk = rest.substr(headerBytes, bytes);
    rest.remove_prefix(headerBytes + bytes);
    return chunk;
}

} // namespace

void readGltf(std::string_view content, const std::filesystem::path& folder, MeshBuilder& mesh) {
    readJson(content, {}, folder, mesh);
}

void readGlb(std::string_view content, const std::filesystem::path& folder, MeshBuilder& mesh) {
    // The magic, the version and the length of the file.
    constexpr std::size_t headerBytes = 12;
    std::uint32_t bytes = 0;
    if (content.size() < headerBytes || !content.starts_with("glTF")) {
        throw InputError("does not start as a GLB does; is this the right file?");
    }
    std::memcpy(&bytes, &content[headerBytes - sizeof bytes], sizeof bytes);
    if (content.size() < bytes) {
        throw InputError(
            fmt::format("is cut off after {} of {} bytes; {}", content.size(), bytes, exportAgain));
    }
    std::string_view rest = content.substr(headerBytes, bytes - headerBytes);
    const std::string_view json = takeChunk(rest);
    readJson(json, rest.empty() ? rest : takeChunk(rest), folder, mesh);
}

} // namespace cw::scatter
