#include "gpu/device.cuh"

#include <stdexcept>

namespace cw::gpu {
namespace {

constexpr std::size_t mostFftPlans = 32;

[[noreturn]] void fail(const std::string& what, bool lacksMemory) {
    throw std::runtime_error(what + (lacksMemory ? "; close other programs on the GPU, give a "
                                                   "smaller --memory, or use --backend cpu"
                                                 : "; start again, or use --backend cpu"));
}

void check(cufftResult status, const char* action) {
    // A full card makes cuFFT fail in other ways too, as it loads its kernels.
    std::size_t free = 0;
    std::size_t total = 0;
    if (status != CUFFT_SUCCESS) {
        const bool full = cudaMemGetInfo(&free, &total) == cudaSuccess && free < (64U << 20);
        fail(std::string("cuFFT failed to ") + action + " (error " + std::to_string(status) + ")",
             full || status == CUFFT_ALLOC_FAILED);
    }
}

} // namespace

void check(cudaError_t status, const char* action) {
    if (status != cudaSuccess) {
        cudaGetLastError(); // or the next launch would be blamed
        fail(std::string("CUDA, ") + action + ": " + cudaGetErrorString(status),
             status == cudaErrorMemoryAllocation);
    }
}

struct Device::FftPlan {
    FftPlan() { check(cufftCreate(&handle), "start"); }
    FftPlan(const FftPlan&) = delete;
    ~FftPlan() { cufftDestroy(handle); }

    cufftHandle handle{};
    std::size_t workBytes = 0;
};

Device::Device() {
    check(cudaSetDevice(0), "opening the device");
    check(cudaGetDeviceProperties(&properties_, 0), "opening the device");
    int lowest = 0;
    int highest = 0;
    check(cudaDeviceGetStreamPriorityRange(&lowest, &highest), "making streams");
    for (auto [stream, priority] : {std::pair(&work_, lowest), std::pair(&display_, highest)}) {
        cudaStream_t made = nullptr;
        check(cudaStreamCreateWithPriority(&made, cudaStreamNonBlocking, priority),
              "making streams");
        stream->reset(made);
    }
    check(cudaDeviceGetDefaultMemPool(&pool_, 0), "finding the memory pool");
    std::uint64_t kept = properties_.totalGlobalMem / 4;
    check(cudaMemPoolSetAttribute(pool_, cudaMemPoolAttrReleaseThreshold, &kept),
          "setting up the memory pool");
}

std::size_t Device::freeMemory() const {
    std::size_t free = 0;
    std::size_t total = 0;
    std::uint64_t reserved = 0;
    std::uint64_t used = 0;
    check(cudaMemGetInfo(&free, &total), "measuring memory");
    check(cudaMemPoolGetAttribute(pool_, cudaMemPoolAttrReservedMemCurrent, &reserved),
          "measuring memory");
    check(cudaMemPoolGetAttribute(pool_, cudaMemPoolAttrUsedMemCurrent, &used), "measuring memory");
    return free + reserved - used;
}

std::shared_ptr<void> Device::allocateBytes(std::size_t bytes) {
    void* memory = nullptr;
    check(cudaMallocAsync(&memory, std::max<std::size_t>(bytes, 1), stream()),
          "allocating device memory");
    return {memory,
            [self = shared_from_this()](void* unused) { cudaFreeAsync(unused, self->stream()); }};
}

void Device::finish() const {
    check(cudaStreamSynchronize(stream()), "running kernels");
}

void Device::copy(void* to, const void* from, std::size_t bytes) const {
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream()), "copying");
    finish();
}

void Device::transform(Complex* rows, int size, int batch, int direction) {
    if (!fftPlans_.contains({size, batch})) {
        if (fftPlans_.size() == mostFftPlans) {
            finish();
            fftPlans_.clear();
        }
        auto made = std::make_shared<FftPlan>();
        check(cufftSetAutoAllocation(made->handle, 0), "plan");
        check(cufftMakePlan1d(made->handle, size, CUFFT_C2C, batch, &made->workBytes), "plan");
        check(cufftSetStream(made->handle, stream()), "plan");
        fftPlans_[{size, batch}] = made;
    }
    const FftPlan& plan = *fftPlans_[{size, batch}];
    const std::shared_ptr<void> work = allocateBytes(plan.workBytes);
    check(cufftSetWorkArea(plan.handle, work.get()), "take its work area");
    check(cufftExecC2C(plan.handle, asFloat2(rows), asFloat2(rows), direction), "transform");
}

} // namespace cw::gpu
