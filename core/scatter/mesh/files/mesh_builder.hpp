#pragma once

#include "core/scatter/mesh/mesh.hpp"

#include <stop_token>

namespace cw::scatter {

/// Gathers what a reader finds, and throws InputError as soon as that passes a limit.
class MeshBuilder {
public:
    /// The mesh must fit `memory`, unless that is 0.
    MeshBuilder(std::size_t memory, std::stop_token stop);

    [[nodiscard]] const std::stop_token& stop() const { return stop_; }
    [[nodiscard]] std::size_t vertices() const { return mesh_.vertices.size(); }
    [[nodiscard]] std::size_t triangles() const { return mesh_.triangles.size(); }

    /// Refuses counts that are too large. Nothing is allocated, since a header may lie.
    void expect(std::uint64_t vertices, std::uint64_t triangles) const;
    /// The same, for counts that the file is known to hold.
    void reserve(std::uint64_t vertices, std::uint64_t triangles);

    void addVertex(Vec3 vertex);
    /// A face may be concave. Points and lines give nothing. The corners may be reordered.
    void addFace(std::span<std::uint32_t> corners);
    /// Of the faces that follow. Empty and repeated names are left out.
    void startPart(std::span<const std::string_view> names);

    /// Not yet cleaned. A part without a name gets this one.
    Mesh finish(const std::string& name) &&;

private:
    std::size_t memory_;
    std::stop_token stop_;
    Mesh mesh_{{}, {}, {{}}};
    std::size_t bytesOfNames_ = 0;
    /// Spent on cutting polygons.
    std::uint64_t steps_ = 0;
};

} // namespace cw::scatter
