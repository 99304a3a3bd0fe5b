#include "core/run/machine_memory.hpp"

#include <unistd.h>

#include <algorithm>
#include <fstream>

namespace cw {

std::size_t machineMemory(const std::filesystem::path& root) {
    // The kernel's count of free pages leaves out the file cache, which it would give up.
    std::size_t bytes = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES)) *
                        static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    // A line is ID:CONTROLLERS:/GROUP, with no controllers in version 2. Parents' limits hold too.
    std::ifstream groups(root / "proc/self/cgroup");
    for (std::string id, controllers, group; std::getline(groups, id, ':') &&
                                             std::getline(groups, controllers, ':') &&
                                             std::getline(groups, group);) {
        const char* name = controllers.empty() ? "memory.max" : "memory.limit_in_bytes";
        std::filesystem::path folder = root / "sys/fs/cgroup" / controllers;
        for (const std::filesystem::path& step : std::filesystem::path(group)) {
            folder /= step.relative_path();
            if (std::size_t limit = 0; std::ifstream(folder / name) >> limit) {
                bytes = std::min(bytes, limit);
            }
        }
    }
    return bytes;
}

} // namespace cw
