#pragma once

#include "core/scatter/mesh/mesh.hpp"

#include <nlohmann/json.hpp>

#include <filesystem>
#include <map>

namespace cw::scatter {

/// A count, an offset or an index of a glTF. Throws InputError for any other value.
std::size_t wholeOf(const nlohmann::json& value);

/// Has Assimp decode the triangles of a glTF. Assimp trusts what it reads, so it never sees the
/// user's JSON, but one that is written here from values that have been checked.
class GltfPrimitives {
public:
    struct Counts {
        std::size_t vertices = 0;
        std::size_t triangles = 0;
    };

    /// `binary` is the second chunk of a GLB. It and the JSON must outlive this.
    GltfPrimitives(const nlohmann::json& gltf, std::string_view binary,
                   const std::filesystem::path& folder);

    /// Points and lines are left out. Throws InputError, or the exceptions of JSON.
    void add(const nlohmann::json& primitive);
    /// Of each that was added.
    [[nodiscard]] std::span<const Counts> counts() const { return counts_; }
    /// Each of them, without parts. Throws InputError.
    [[nodiscard]] std::vector<Mesh> decode() const;

private:
    /// Returns its number in the new JSON.
    std::size_t addAccessor(const nlohmann::json& accessor, std::size_t elementBytes);
    /// Returns its bytes.
    std::size_t addBuffer(std::size_t number);
    [[nodiscard]] std::string bufferName(const std::string& uri, std::size_t bytes);

    const nlohmann::json* gltf_;
    std::string_view binary_;
    std::filesystem::path folder_;
    nlohmann::json checked_;
    std::vector<Counts> counts_;
    /// By the names that Assimp knows them by.
    std::map<std::string, std::filesystem::path> files_;
    std::size_t bufferBytes_ = 0;
};

} // namespace cw::scatter
