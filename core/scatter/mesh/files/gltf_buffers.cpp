#include "core/scatter/mesh/files/gltf_buffers.hpp"

#include "core/scenario/words.hpp"

#include <libxml/globals.h>
#include <libxml/uri.h>
#include <nlohmann/json.hpp>

#include <fstream>

namespace cw::scatter {

std::string fileOfUri(const std::string& uri) {
    const std::unique_ptr<char, xmlFreeFunc> plain(xmlURIUnescapeString(uri.c_str(), 0, nullptr),
                                                   xmlFree);
    return plain.get();
}

std::vector<std::filesystem::path> buffersOfGltf(const std::filesystem::path& file) {
    if (lowerCase(file.extension().string()) != ".gltf") {
        return {};
    }
    std::vector<std::filesystem::path> files;
    try {
        const nlohmann::json gltf = nlohmann::json::parse(std::ifstream(file));
        for (const nlohmann::json& buffer : gltf.at("buffers")) {
            if (const std::string uri = buffer.at("uri"); !uri.starts_with("data:")) {
                files.push_back(file.parent_path() / fileOfUri(uri));
            }
        }
    } catch (const nlohmann::json::exception&) {
        return {}; // its reader will name the fault
    }
    return files;
}

} // namespace cw::scatter
