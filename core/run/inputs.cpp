#include "core/run/inputs.hpp"

#include "core/base/stop.hpp"
#include "core/run/output_check.hpp"
#include "core/scatter/mesh/files/gltf_buffers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

namespace cw {

void Inputs::add(const Scenario& scenario) {
    for (const std::string& name : filesNamedBy(scenario)) {
        if (name.empty() || stamps_.contains(name)) {
            continue;
        }
        for (const std::filesystem::path& file : filesReadFor(name)) {
            stamps_[name].emplace_back(file);
        }
        for (const std::filesystem::path& file : scatter::buffersOfGltf(name)) {
            stamps_[name].emplace_back(file);
        }
    }
}

bool Inputs::anyChanged() const {
    const auto changed = [](const FileStamp& stamp) { return stamp != FileStamp(stamp.file); };
    return std::ranges::any_of(
        stamps_, [&](const auto& named) { return std::ranges::any_of(named.second, changed); });
}

std::vector<std::string> Inputs::files() const {
    std::vector<std::string> names;
    for (const auto& [name, stamps] : stamps_) {
        std::ranges::transform(stamps, std::back_inserter(names), &FileStamp::file);
    }
    return names;
}

std::uint64_t Inputs::key(std::string_view text, const std::stop_token& stop) const {
    constexpr std::uintmax_t largestRead = 256 << 20;
    const std::hash<std::string_view> hash;
    std::string digests = fmt::to_string(hash(text));
    std::vector<std::string> names = files();
    // Two builds can share a version number and differ in their results.
    names.emplace_back("/proc/self/exe");
    std::string piece(std::size_t{1} << 20, '\0');
    for (const std::string& name : names) {
        digests += '/';
        std::error_code ignored;
        if (!std::filesystem::is_regular_file(name, ignored)) {
            continue;
        }
        // Reading all of a long recording would outlast a run over a part of it.
        if (const FileStamp stamp(name); stamp.size > largestRead) {
            digests += fmt::format("{} {}", stamp.size, stamp.written.time_since_epoch().count());
            continue;
        }
        for (std::ifstream file(name, std::ios::binary); file;) {
            throwIfStopped(stop);
            const auto size = file.read(piece.data(), std::ssize(piece)).gcount();
            digests += fmt::format(" {}", hash({piece.data(), static_cast<std::size_t>(size)}));
        }
    }
    return hash(digests);
}

void Inputs::requireUnchanged(const Scenario& scenario) const {
    for (const std::string& name : filesNamedBy(scenario)) {
        const auto found = stamps_.find(name);
        if (found == stamps_.end()) {
            continue;
        }
        for (const FileStamp& stamp : found->second) {
            if (stamp != FileStamp(stamp.file)) {
                throw std::runtime_error(stamp.file.string() +
                                         ": changed during the run; start it again");
            }
        }
    }
}

} // namespace cw
