#include "core/io/module.hpp"

#include <dlfcn.h>

#include <array>

namespace cw {
namespace {

/// The packages only suggest these libraries.
std::string mendFor(std::string_view loaderError) {
    using Mend = std::pair<std::string_view, std::string_view>;
    constexpr std::array mends{
        Mend{"libcufft", "; install NVIDIA's cuFFT, or add its folder to LD_LIBRARY_PATH"},
        Mend{"libmpi", "; install Open MPI (the package openmpi-bin)"},
        Mend{"librte_", "; install DPDK (the package dpdk)"}};
    for (const auto& [library, mend] : mends) {
        if (loaderError.starts_with(library)) {
            return std::string(mend);
        }
    }
    return {};
}

} // namespace

Module::Module(const std::string& name, std::string title, const std::string& needs)
    : title_(std::move(title)) {
    const std::filesystem::path beside =
        std::filesystem::read_symlink("/proc/self/exe").parent_path();
    for (const auto& folder : {beside, beside / CHIRPWRIGHT_MODULE_FOLDER}) {
        if (path_ = folder / ("chirpwright-" + name + ".so"); std::filesystem::exists(path_)) {
            return;
        }
    }
    throw std::runtime_error(title_ + " is not installed; it is built where " + needs +
                             " is found" +
                             (name == "cuda" ? ", and packaged as chirpwright-cuda" : ""));
}

void* Module::load(const char* symbol) const {
    void* module = dlopen(path_.c_str(), RTLD_NOW);
    void* entry = module != nullptr ? dlsym(module, symbol) : nullptr;
    if (entry == nullptr) {
        // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps this message for each thread
        const std::string error = dlerror();
        throw std::runtime_error(title_ + " does not load: " + error + mendFor(error));
    }
    return entry;
}

} // namespace cw
