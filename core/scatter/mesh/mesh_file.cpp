#include "core/scatter/mesh/mesh_file.hpp"

#include "core/io/read_file.hpp"
#include "core/scatter/mesh/bodies.hpp"
#include "core/scatter/mesh/files/readers.hpp"
#include "core/scatter/mesh/files/text_lines.hpp"
#include "core/scatter/mesh/part_materials.hpp"
#include "core/scenario/units.hpp"
#include "core/scenario/words.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cw::scatter {
namespace {

constexpr std::size_t largestMiB = 2048;

std::string extensionOf(const std::filesystem::path& file) {
    return lowerCase(file.extension().string());
}

/// Returns the name of the format.
const char* parse(std::string_view content, const std::filesystem::path& file, MeshBuilder& mesh) {
    const std::string extension = extensionOf(file);
    const std::filesystem::path folder = std::filesystem::absolute(file).parent_path();
    if (content.empty()) {
        throw InputError(fmt::format("is empty; {}", exportAgain));
    }
    if (content.starts_with("version https://git-lfs")) {
        throw InputError("only points to a file in Git LFS; fetch that with git lfs pull");
    }
    if (extension == ".inp") {
        readAustinMesh(content, mesh);
        return "Austin benchmark mesh";
    }
    if (extension == ".ply") {
        readPly(content, mesh);
        return "PLY";
    }
    if (extension == ".obj") {
        readObj(content, mesh);
        return "OBJ";
    }
    if (extension == ".gltf") {
        readGltf(content, folder, mesh);
        return "glTF";
    }
    if (extension == ".glb") {
        readGlb(content, folder, mesh);
        return "binary glTF";
    }
    if (isBinaryStl(content)) {
        readBinaryStl(content, mesh);
        return "binary STL";
    }
    readTextStl(content, mesh);
    return "text STL";
}

MeshFile cleanedMesh(std::string content, const std::filesystem::path& file, std::size_t memory,
                     const std::stop_token& stop) {
    MeshBuilder builder(memory, stop);
    const char* format = parse(content, file, builder);
    std::string().swap(content);
    MeshFile read{std::move(builder).finish(file.stem().string()), format};
    if (read.mesh.triangles.empty()) {
        throw InputError(fmt::format("has no faces as {}; check that it is the right file, and "
                                     "that it holds surfaces and not only points or lines",
                                     format));
    }
    read.repairs = clean(read.mesh, stop);
    if (read.mesh.triangles.empty()) {
        throw InputError("has no face with an area; export the model's surfaces, and not only its "
                         "points or lines");
    }
    return read;
}

} // namespace

bool isMeshFile(const std::filesystem::path& file) {
    constexpr std::array extensions{".obj", ".stl", ".ply", ".gltf", ".glb", ".inp"};
    return std::ranges::count(extensions, extensionOf(file)) > 0;
}

UpAxis usualUpAxis(const std::filesystem::path& file) {
    return extensionOf(file).starts_with(".gl") ? UpAxis::y : UpAxis::z;
}

void requireMemory(double bytes, std::size_t memory) {
    if (memory > 0 && bytes > static_cast<double>(memory)) {
        throw InputError(fmt::format("needs {} of memory or more, and --memory allows {}; raise "
                                     "it, or export the model more coarsely",
                                     formatFigure(bytes, "B"),
                                     formatFigure(static_cast<double>(memory), "B")));
    }
}

MeshFile readMesh(const std::filesystem::path& file, std::size_t memory,
                  const std::stop_token& stop) {
    if (!isMeshFile(file)) {
        throw InputError(file.string() + ": is not named as a mesh; export the model as .obj, "
                                         ".stl, .ply, .gltf or .glb");
    }
    const auto named = [&](const auto& step) {
        try {
            return step();
        } catch (const InputError& error) {
            throw InputError(fmt::format("{}: {}", file.string(), error.what()));
        }
    };
    std::error_code sizeless;
    if (const auto size = std::filesystem::file_size(file, sizeless); !sizeless) {
        // The file, and its geometry beside it.
        named([&] { requireMemory(2 * static_cast<double>(size), memory); });
    }
    std::string content = readFile(file, largestMiB, "a mesh");
    return named([&] { return cleanedMesh(std::move(content), file, memory, stop); });
}

std::optional<Description> describeMesh(const std::filesystem::path& file) {
    if (!isMeshFile(file)) {
        return std::nullopt;
    }
    const auto [mesh, format, repairs] = readMesh(file);
    const Vec3 size = mesh.bounds.size();
    const Vec3 center = mesh.bounds.center();
    const auto closed =
        static_cast<std::size_t>(std::ranges::count(mesh.triangles, true, &Triangle::isClosed));
    std::string surface = closed == 0 ? "open" : "closed";
    if (closed > 0 && closed < mesh.triangles.size()) {
        surface = fmt::format("{} triangles bound solids, and the rest are open", closed);
    }
    Description lines{
        {"Format", format},
        {"Triangles", fmt::to_string(mesh.triangles.size())},
        {"Vertices", fmt::to_string(mesh.vertices.size())},
        {"Size", fmt::format("{:.5g} × {:.5g} × {:.5g} {}", size.x, size.y, size.z,
                             usualUpAxis(file) == UpAxis::y ? "m, with y up" : "units")},
        {"Centre", fmt::format("{:.10g}, {:.10g}, {:.10g}", center.x, center.y, center.z)},
        {"Surface", surface},
        {"Parts", listOfNames(mesh)}};
    if (repairs.degenerate + repairs.repeated > 0) {
        lines.emplace_back("Dropped", fmt::format("{} degenerate and {} repeated triangles",
                                                  repairs.degenerate, repairs.repeated));
    }
    return lines;
}

} // namespace cw::scatter
