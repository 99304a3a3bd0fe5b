#include "core/run/backends.hpp"

#include "core/base/cuda_module.hpp"
#include "core/cpu/cpu_backend.hpp"
#include "core/io/module.hpp"

#include <dlfcn.h>

namespace cw {
namespace {

std::shared_ptr<Backend> openCuda() {
    // The module brings in cuFFT, which is slow to load and useless without a driver.
    if (dlopen("libcuda.so.1", RTLD_LAZY) == nullptr) {
        throw std::runtime_error("no NVIDIA driver is installed");
    }
    const Module module("cuda", "the CUDA module", "nvcc");
    std::shared_ptr<Backend> backend;
    reinterpret_cast<decltype(&chirpwrightOpenCuda)>(module.load("chirpwrightOpenCuda"))(
        CHIRPWRIGHT_VERSION, backend);
    return backend;
}

} // namespace

OpenedBackend openBackend(BackendChoice choice, int threads) {
    if (choice == BackendChoice::cpu) {
        return {cpu::open(threads), {}};
    }
    try {
        return {openCuda(), {}};
    } catch (const std::runtime_error& error) {
        // The device's own errors end with a mend, which is the CPU.
        std::string reason = error.what();
        if (reason.ends_with("--backend cpu")) {
            reason.erase(reason.rfind(';'));
        }
        if (choice == BackendChoice::cuda) {
            throw std::runtime_error("CUDA is not available: " + reason + "; use --backend cpu");
        }
        return {cpu::open(threads), reason};
    }
}

} // namespace cw
