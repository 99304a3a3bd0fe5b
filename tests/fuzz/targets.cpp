#include "tests/fuzz/targets.hpp"

#include "core/base/error.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace cw::test {
namespace {

namespace fs = std::filesystem;

auto& makers() {
    static std::vector<std::vector<FuzzTarget> (*)()> all;
    return all;
}

struct Folder {
    fs::path path = fs::temp_directory_path() / ("chirpwright-fuzz-" + std::to_string(getpid()));

    Folder() { fs::create_directory(path); }
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;
    ~Folder() {
        std::error_code ignored;
        fs::remove_all(path, ignored);
    }
};

} // namespace

bool addFuzzTargets(std::vector<FuzzTarget> (*make)()) {
    makers().push_back(make);
    return true;
}

std::vector<FuzzTarget> fuzzTargets() {
    std::vector<FuzzTarget> targets;
    for (const auto& make : makers()) {
        std::ranges::move(make(), std::back_inserter(targets));
    }
    return targets;
}

void require(bool holds, const char* what) {
    if (!holds) {
        throw std::logic_error(what);
    }
}

const fs::path& fuzzFolder() {
    static const Folder folder;
    return folder.path;
}

bool asFile(Bytes bytes, const std::string& extension,
            const std::function<bool(const std::string&)>& use) {
    // Readers keep what they read from a name, so no name is used twice.
    static std::size_t count = 0;
    const fs::path file = fuzzFolder() / ("input-" + std::to_string(++count) + extension);
    require(static_cast<bool>(std::ofstream(file) << textOf(bytes) << std::flush),
            "the input can be written");
    bool ofUse = false;
    try {
        ofUse = use(file);
    } catch (const InputError& refusal) {
        require(*refusal.what() != '\0', "a refusal says why");
    }
    fs::remove(file);
    return ofUse;
}

} // namespace cw::test
