#include "core/io/module.hpp"

#include <dlfcn.h>

namespace cw {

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
                             " is found");
}

void* Module::load(const char* symbol) const {
    void* module = dlopen(path_.c_str(), RTLD_NOW);
    void* entry = module != nullptr ? dlsym(module, symbol) : nullptr;
    if (entry == nullptr) {
        // NOLINTNEXTLINE(concurrency-mt-unsafe): glibc keeps this message for each thread
        throw std::runtime_error(title_ + " does not load: " + dlerror());
    }
    return entry;
}

} // namespace cw
