#include "core/io/signature.hpp"

#include <fstream>

namespace cw {

std::string firstBytes(const std::filesystem::path& path, std::size_t count) {
    if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) {
        return {};
    }
    std::string start(count, '\0');
    start.resize(
        std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start)).gcount());
    return start;
}

bool fileStartsWith(const std::filesystem::path& path, std::string_view signature) {
    return firstBytes(path, signature.size()) == signature;
}

} // namespace cw
