#include "core/io/signature.hpp"

#include <fstream>

namespace cw {

bool fileStartsWith(const std::filesystem::path& path, std::string_view signature) {
    std::error_code ignored;
    std::string start(signature.size(), '\0');
    if (std::filesystem::is_regular_file(path, ignored)) {
        std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    }
    return start == signature;
}

} // namespace cw
