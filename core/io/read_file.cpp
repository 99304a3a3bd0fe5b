#include "core/io/read_file.hpp"

#include "core/base/error.hpp"

#include <fmt/format.h>

#include <array>
#include <fstream>

namespace cw {

std::string readFile(const std::filesystem::path& file, std::size_t largestMiB,
                     std::string_view what) {
    const auto requireRoom = [&](std::uintmax_t bytes) {
        if (bytes > largestMiB << 20U) {
            throw InputError(fmt::format("{}: {} may hold at most {} MiB; is this the right file?",
                                         file.string(), what, largestMiB));
        }
    };
    std::string text;
    std::error_code sizeless;
    if (const auto size = std::filesystem::file_size(file, sizeless); !sizeless) {
        requireRoom(size);
        text.reserve(size);
    }
    // In pieces, because a pipe does not tell its size.
    std::ifstream in(file, std::ios::binary);
    std::array<char, 65536> piece{};
    while (in) {
        in.read(piece.data(), piece.size());
        text.append(piece.data(), static_cast<std::size_t>(in.gcount()));
        requireRoom(text.size());
    }
    if (!in.eof()) {
        const std::string reason = std::generic_category().message(errno);
        throw InputError(fmt::format("{}: cannot be read ({}); check its name and permissions",
                                     file.string(), reason));
    }
    return text;
}

} // namespace cw
