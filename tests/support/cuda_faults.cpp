#include "tests/support/cuda_faults.hpp"

#include <dlfcn.h>

#include <cstdint>
#include <stdexcept>
#include <vector>

namespace cw::test {
namespace {

/// Calls a function of the driver, and gives whether it succeeded.
template <class... Arguments>
bool driver(const char* name, Arguments... arguments) {
    static void* const library = dlopen("libcuda.so.1", RTLD_LAZY);
    void* function = library != nullptr ? dlsym(library, name) : nullptr;
    return function != nullptr &&
           reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
}

void enterContext() {
    void* context = nullptr;
    if (!driver("cuInit", 0U) || !driver("cuDevicePrimaryCtxRetain", &context, 0) ||
        !driver("cuCtxSetCurrent", context)) {
        throw std::runtime_error("there is no CUDA device");
    }
}

} // namespace

std::shared_ptr<void> takeDeviceMemory() {
    enterContext();
    // The back end's pool holds memory that it could otherwise use again.
    void* pool = nullptr;
    driver("cuCtxSynchronize");
    driver("cuDeviceGetDefaultMemPool", &pool, 0);
    driver("cuMemPoolTrimTo", pool, std::size_t{0});
    std::vector<std::uint64_t> blocks;
    for (std::size_t bytes = std::size_t{1} << 36; bytes >= 1 << 20; bytes /= 2) {
        for (std::uint64_t block = 0; driver("cuMemAlloc_v2", &block, bytes);) {
            blocks.push_back(block);
        }
    }
    return {nullptr, [blocks](void* /*nothing*/) {
                for (const std::uint64_t block : blocks) {
                    driver("cuMemFree_v2", block);
                }
            }};
}

void breakDevice() {
    enterContext();
    constexpr const char* code = ".version 7.0\n.target sm_75\n.address_size 64\n"
                                 ".visible .entry fall() { trap; }\n";
    void* module = nullptr;
    void* kernel = nullptr;
    if (!driver("cuModuleLoadData", &module, code) ||
        !driver("cuModuleGetFunction", &kernel, module, "fall") ||
        !driver("cuLaunchKernel", kernel, 1U, 1U, 1U, 1U, 1U, 1U, 0U, nullptr, nullptr, nullptr) ||
        driver("cuCtxSynchronize")) {
        throw std::runtime_error("the device did not break");
    }
}

} // namespace cw::test
