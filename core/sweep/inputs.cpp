#include "core/sweep/inputs.hpp"

#include "core/run/output_check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>

namespace cw::sweep {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> filesReadBy(const Scenario& scenario) {
    std::vector<std::string> files;
    for (const fs::path file : filesNamedBy(scenario)) {
        if (file.extension().string().starts_with(".sigmf-")) {
            files.push_back(fs::path(file).replace_extension(".sigmf-meta"));
            files.push_back(fs::path(file).replace_extension(".sigmf-data"));
        } else if (!file.empty()) {
            files.push_back(file);
        }
    }
    return files;
}

fs::file_time_type lastWritten(const std::string& file) {
    std::error_code missing;
    return fs::last_write_time(file, missing);
}

} // namespace

void Inputs::add(const Scenario& scenario) {
    for (const std::string& file : filesReadBy(scenario)) {
        if (!written_.contains(file)) {
            written_[file] = lastWritten(file);
        }
    }
}

bool Inputs::anyChanged() const {
    return std::ranges::any_of(
        written_, [](const auto& known) { return known.second != lastWritten(known.first); });
}

std::vector<std::string> Inputs::files() const {
    std::vector<std::string> names;
    names.reserve(written_.size());
    for (const auto& [name, time] : written_) {
        names.push_back(name);
    }
    return names;
}

std::uint64_t Inputs::key(std::string_view text, const std::stop_token& stop) const {
    const std::hash<std::string_view> hash;
    std::string digests = fmt::to_string(hash(text));
    std::vector<std::string> names = files();
    // Two builds can share a version number and differ in their results.
    names.emplace_back("/proc/self/exe");
    std::string piece(std::size_t{1} << 20, '\0');
    for (const std::string& name : names) {
        digests += '/';
        std::error_code ignored;
        if (!fs::is_regular_file(name, ignored)) {
            continue;
        }
        for (std::ifstream file(name, std::ios::binary); file;) {
            if (stop.stop_requested()) {
                throw Cancelled();
            }
            const auto size = file.read(piece.data(), std::ssize(piece)).gcount();
            digests += fmt::format(" {}", hash({piece.data(), static_cast<std::size_t>(size)}));
        }
    }
    return hash(digests);
}

void Inputs::requireUnchanged(const Scenario& scenario) const {
    for (const std::string& file : filesReadBy(scenario)) {
        if (const auto found = written_.find(file);
            found != written_.end() && found->second != lastWritten(file)) {
            throw std::runtime_error(file + ": changed during the sweep; start the sweep again");
        }
    }
}

} // namespace cw::sweep
