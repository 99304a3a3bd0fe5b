#include "core/scatter/mesh/files/gltf_primitives.hpp"

#include "core/base/error.hpp"
#include "core/scatter/mesh/files/gltf_buffers.hpp"
#include "core/scatter/mesh/files/text_lines.hpp"
#include "core/scenario/words.hpp"

#include <assimp/DefaultIOSystem.h>
#include <assimp/Importer.hpp>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/scene.h>
#include <fmt/format.h>

#include <algorithm>
#include <bit>

namespace cw::scatter {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

constexpr std::size_t mostMiBOfBuffers = 2048;

/// All the files that Assimp sees: the mesh itself, from memory, and its buffers.
class Files : public Assimp::DefaultIOSystem {
public:
    Files(std::string name, std::string content, std::map<std::string, fs::path> buffers)
        : name_(std::move(name)), content_(std::move(content)), buffers_(std::move(buffers)) {}

    bool Exists(const char* name) const override {
        return name == name_ || buffers_.contains(name);
    }

    Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
        if (name == name_) {
            return new Assimp::MemoryIOStream(
                reinterpret_cast<const std::uint8_t*>(content_.data()), content_.size());
        }
        return Exists(name) ? DefaultIOSystem::Open(buffers_.at(name).c_str(), "rb") : nullptr;
    }

private:
    std::string name_;
    std::string content_;
    std::map<std::string, fs::path> buffers_;
};

std::size_t wholeIn(const Json& object, const char* key, std::size_t usual) {
    return object.contains(key) ? wholeOf(object[key]) : usual;
}

std::size_t bytesOfIndex(const Json& accessor) {
    const std::map<std::size_t, std::size_t> bytes{{5121, 1}, {5123, 2}, {5125, 4}};
    const auto found = bytes.find(wholeOf(accessor.at("componentType")));
    if (found == bytes.end() || accessor.at("type") != "SCALAR") {
        throw InputError(fmt::format("has indices that are not whole numbers; {}", exportAgain));
    }
    return found->second;
}

std::string embedded(std::string_view uri, std::size_t bytes) {
    constexpr std::string_view mark = ";base64,";
    const std::size_t start = uri.find(mark);
    const std::string_view digits =
        start == std::string_view::npos ? "" : uri.substr(start + mark.size());
    const std::string_view filled = digits.substr(0, digits.find_last_not_of('=') + 1);
    const auto isDigit = [](unsigned char c) {
        return (c < 128 && std::isalnum(c) != 0) || c == '+' || c == '/';
    };
    if (digits.size() != (bytes + 2) / 3 * 4 || filled.size() * 3 / 4 != bytes ||
        !std::ranges::all_of(filled, isDigit)) {
        throw InputError(
            fmt::format("has a buffer that is not {} bytes in base 64; {}", bytes, exportAgain));
    }
    return fmt::format("data:application/octet-stream{}{}", mark, digits);
}

std::string glbOf(std::string json, std::string_view binary) {
    const auto word = [](std::size_t value) {
        const auto bytes = std::bit_cast<std::array<char, 4>>(static_cast<std::uint32_t>(value));
        return std::string(bytes.begin(), bytes.end());
    };
    json.resize((json.size() + 3) / 4 * 4, ' ');
    return fmt::format("glTF{}{}{}JSON{}{}BIN{}{}", word(2), word(28 + json.size() + binary.size()),
                       word(json.size()), json, word(binary.size()), '\0', binary);
}

Mesh meshOf(const aiMesh& source, std::size_t triangles) {
    // Assimp drops such faces without a word.
    if (source.mNumFaces != triangles) {
        throw InputError(fmt::format("has faces on vertices that it lacks; {}", exportAgain));
    }
    Mesh mesh;
    for (const aiVector3D& vertex : std::span(source.mVertices, source.mNumVertices)) {
        mesh.vertices.push_back({vertex.x, vertex.y, vertex.z});
    }
    for (const aiFace& face : std::span(source.mFaces, source.mNumFaces)) {
        mesh.triangles.push_back({{face.mIndices[0], face.mIndices[1], face.mIndices[2]}});
    }
    return mesh;
}

} // namespace

std::size_t wholeOf(const Json& value) {
    if (!value.is_number_unsigned() || value.get<std::uint64_t>() > UINT32_MAX) {
        throw InputError(fmt::format("has {:.40} for a count or an index; {}",
                                     value.is_number() ? value.dump() : value.type_name(),
                                     exportAgain));
    }
    return value.get<std::size_t>();
}

GltfPrimitives::GltfPrimitives(const Json& gltf, std::string_view binary, const fs::path& folder)
    : gltf_(&gltf), binary_(binary), folder_(fs::canonical(folder)),
      checked_(Json::parse(R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
          "nodes": [{"mesh": 0}], "meshes": [{"primitives": []}], "buffers": []})")) {}

void GltfPrimitives::add(const Json& primitive) {
    // Points and lines come before lists of triangles, and strips and fans after them.
    constexpr std::size_t list = 4;
    constexpr std::size_t fan = 6;
    constexpr std::size_t floats = 5126;
    const std::size_t mode = wholeIn(primitive, "mode", list);
    if (mode < list) {
        return;
    }
    const Json& accessors = gltf_->at("accessors");
    const Json& positions = accessors.at(wholeOf(primitive.at("attributes").at("POSITION")));
    if (wholeOf(positions.at("componentType")) != floats || positions.at("type") != "VEC3") {
        throw InputError(fmt::format("has positions that are not three floats; {}", exportAgain));
    }
    const bool hasIndices = primitive.contains("indices");
    const Json& corners = hasIndices ? accessors.at(wholeOf(primitive["indices"])) : positions;
    const std::size_t count = wholeOf(corners.at("count"));
    if (mode > fan || (mode == list ? count % 3 != 0 : count < 3)) {
        throw InputError(fmt::format("has {} corners in mode {}, which make no whole triangles; {}",
                                     count, mode, exportAgain));
    }
    if (count == 0) {
        return;
    }
    counts_.push_back({wholeOf(positions.at("count")), mode == list ? count / 3 : count - 2});
    requireRoom(counts_.back().vertices, counts_.back().triangles);
    Json own{{"mode", mode}};
    own["attributes"]["POSITION"] = addAccessor(positions, 3 * sizeof(float));
    if (hasIndices) {
        own["indices"] = addAccessor(corners, bytesOfIndex(corners));
    }
    checked_["meshes"][0]["primitives"].push_back(std::move(own));
}

std::size_t GltfPrimitives::addAccessor(const Json& accessor, std::size_t elementBytes) {
    constexpr std::size_t widestStride = 252;
    if (accessor.contains("sparse")) {
        throw InputError("keeps its faces in a sparse accessor; export the model without it");
    }
    const Json& view = gltf_->at("bufferViews").at(wholeOf(accessor.at("bufferView")));
    const std::size_t buffer = wholeOf(view.at("buffer"));
    const std::size_t start = wholeIn(view, "byteOffset", 0);
    const std::size_t bytes = wholeOf(view.at("byteLength"));
    const std::size_t stride = std::max(wholeIn(view, "byteStride", 0), elementBytes);
    const std::size_t offset = wholeIn(accessor, "byteOffset", 0);
    const std::size_t count = wholeOf(accessor.at("count"));
    if (count == 0 || stride > widestStride ||
        offset + (count - 1) * stride + elementBytes > bytes || start + bytes > addBuffer(buffer)) {
        throw InputError(fmt::format("counts {} values that do not fit buffer {}; {}", count,
                                     buffer, exportAgain));
    }
    const std::size_t number = checked_["accessors"].size();
    checked_["bufferViews"].push_back(
        {{"buffer", buffer}, {"byteOffset", start}, {"byteLength", bytes}, {"byteStride", stride}});
    checked_["accessors"].push_back({{"bufferView", number},
                                     {"byteOffset", offset},
                                     {"count", count},
                                     {"componentType", accessor.at("componentType")},
                                     {"type", accessor.at("type")}});
    return number;
}

std::size_t GltfPrimitives::addBuffer(std::size_t number) {
    const Json& buffer = gltf_->at("buffers").at(number);
    const std::size_t bytes = wholeOf(buffer.at("byteLength"));
    Json& own = checked_["buffers"][number];
    if (!own.is_null()) {
        return bytes;
    }
    own["byteLength"] = bytes;
    if (number > 0 || binary_.empty()) {
        own["uri"] = bufferName(buffer.at("uri").get_ref<const std::string&>(), bytes);
    } else if (bytes > binary_.size()) {
        throw InputError(fmt::format("counts {} bytes of data, and has {}; {}", bytes,
                                     binary_.size(), exportAgain));
    }
    bufferBytes_ += bytes;
    if (bufferBytes_ > mostMiBOfBuffers << 20U) {
        throw InputError(fmt::format("has over {} MiB of buffers; export the model more coarsely",
                                     mostMiBOfBuffers));
    }
    return bytes;
}

std::string GltfPrimitives::bufferName(const std::string& uri, std::size_t bytes) {
    if (uri.starts_with("data:")) {
        return embedded(uri, bytes);
    }
    const std::string plain = fileOfUri(uri);
    std::error_code missing;
    const fs::path path = fs::canonical(folder_ / plain, missing);
    const std::uintmax_t size = fs::file_size(path, missing);
    if (missing || std::ranges::mismatch(folder_, path).in1 != folder_.end()) {
        throw InputError(
            fmt::format("lacks its buffer {}; keep that in or below its folder", inQuotes(plain)));
    }
    if (size < bytes) {
        throw InputError(fmt::format("its buffer {} is {} after {} of {} bytes; {}",
                                     inQuotes(plain), size == 0 ? "empty" : "cut off", size, bytes,
                                     exportAgain));
    }
    return files_.emplace(fmt::format("buffer-{}", files_.size()), path).first->first;
}

std::vector<Mesh> GltfPrimitives::decode() const {
    if (counts_.empty()) {
        return {};
    }
    const std::string name = binary_.empty() ? "mesh.gltf" : "mesh.glb";
    Assimp::Importer importer;
    importer.SetIOHandler(new Files(
        name, binary_.empty() ? checked_.dump() : glbOf(checked_.dump(), binary_), files_));
    const aiScene* scene = importer.ReadFile(name, 0);
    if (scene == nullptr || scene->mNumMeshes != counts_.size()) {
        throw InputError(
            fmt::format("cannot be read ({:.160}); {}", importer.GetErrorString(), exportAgain));
    }
    std::vector<Mesh> meshes;
    meshes.reserve(counts_.size());
    for (const Counts& counts : counts_) {
        meshes.push_back(meshOf(*scene->mMeshes[meshes.size()], counts.triangles));
    }
    return meshes;
}

} // namespace cw::scatter
