#include "core/cluster/launch.hpp"

#include "core/io/module.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <cstdlib>
#include <ranges>

// NOLINTBEGIN(concurrency-mt-unsafe): no other thread has started

namespace cw::cluster {
namespace {

std::string_view variable(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

/// "0,1,2" for three cards. CUDA cannot be asked, as it reads CUDA_VISIBLE_DEVICES only once.
std::string allDevices() {
    void* nvml = dlopen("libnvidia-ml.so.1", RTLD_LAZY);
    if (nvml == nullptr) {
        return {};
    }
    unsigned count = 0;
    if (reinterpret_cast<int (*)()>(dlsym(nvml, "nvmlInit_v2"))() == 0) {
        reinterpret_cast<int (*)(unsigned*)>(dlsym(nvml, "nvmlDeviceGetCount_v2"))(&count);
        reinterpret_cast<int (*)()>(dlsym(nvml, "nvmlShutdown"))();
    }
    return fmt::format("{}", fmt::join(std::views::iota(0U, count), ","));
}

/// Hiding the others serves every thread, where CUDA's own choice holds for one.
void chooseDevice(int localRank) {
    const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
    const std::string devices = visible != nullptr ? visible : allDevices();
    if (!devices.empty()) {
        setenv("CUDA_VISIBLE_DEVICES", deviceFor(localRank, devices).c_str(), 1);
    }
}

} // namespace

std::string deviceFor(int localRank, std::string_view devices) {
    std::vector<std::string> names;
    for (const auto name : std::views::split(devices, ',')) {
        names.emplace_back(name.begin(), name.end());
    }
    return names.at(static_cast<std::size_t>(localRank) % names.size());
}

std::shared_ptr<Member> joinLaunchedJob() {
    // Open MPI's mpirun gives the first, and MPICH's the second. Slurm's PMIx gives no size.
    std::string_view size = variable("OMPI_COMM_WORLD_SIZE");
    size = size.empty() ? variable("PMI_SIZE") : size;
    if (variable("CHIRPWRIGHT_MPI") == "off" || size == "1" ||
        (size.empty() && variable("PMIX_RANK").empty())) {
        return nullptr;
    }
    const std::string announced(size);
    std::unique_ptr<Link> link;
    reinterpret_cast<decltype(&chirpwrightOpenMpi)>(
        Module("mpi", "the MPI module", "MPI").load("chirpwrightOpenMpi"))(CHIRPWRIGHT_VERSION,
                                                                           link);
    if (link->seat().size == 1) {
        link->close();
        if (!announced.empty()) {
            throw std::runtime_error("the launcher started " + announced +
                                     " processes, but MPI sees one; use the mpirun of the MPI "
                                     "that Chirpwright was built with");
        }
        return nullptr;
    }
    chooseDevice(link->seat().localRank);
    return memberOn(std::move(link));
}

} // namespace cw::cluster

// NOLINTEND(concurrency-mt-unsafe)
