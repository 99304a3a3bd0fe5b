#pragma once

#include "core/base/backend.hpp"
#include "core/base/numbers.hpp"

#include <cuda_runtime.h>
#include <cufft.h>

#include <map>

namespace cw::gpu {

inline constexpr int warpLanes = 32;

/// Throws std::runtime_error, naming the action, unless the call succeeded.
void check(cudaError_t status, const char* action);

/// The card, with a stream for a run's work and one for readers of its frames.
class Device : public std::enable_shared_from_this<Device> {
public:
    Device();
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;

    [[nodiscard]] const cudaDeviceProp& properties() const { return properties_; }
    [[nodiscard]] cudaStream_t stream() const { return work_.get(); }
    [[nodiscard]] cudaStream_t displayStream() const { return display_.get(); }
    [[nodiscard]] std::size_t freeMemory() const;

    /// From a pool, in the order of the work stream, so that it costs microseconds.
    std::shared_ptr<void> allocateBytes(std::size_t bytes);
    void finish() const;
    /// After the work so far, between any two memories. It returns when the copy is complete.
    void copy(void* to, const void* from, std::size_t bytes) const;

    template <class T>
    Buffer<T> allocate(std::size_t count) {
        return {allocateBytes(count * sizeof(T)), count};
    }

    /// The values must be in pageable memory, which CUDA has read by the time this returns.
    template <class Range>
    auto upload(const Range& values) {
        auto buffer = allocate<std::remove_cv_t<typename Range::value_type>>(values.size());
        check(cudaMemcpyAsync(buffer.data(), values.data(), values.size() * sizeof(values[0]),
                              cudaMemcpyHostToDevice, stream()),
              "upload");
        return buffer;
    }

    template <class T>
    void clear(T* values, std::size_t count) const {
        check(cudaMemsetAsync(values, 0, count * sizeof(T), stream()), "clear");
    }

    template <class... Parameters, class... Arguments>
    void launch(const char* name, void (*kernel)(Parameters...), dim3 blocks, int threads,
                std::size_t sharedBytes, Arguments... arguments) const {
        kernel<<<blocks, threads, sharedBytes, stream()>>>(arguments...);
        check(cudaGetLastError(), name);
    }

    /// Transforms `batch` consecutive rows in place. `direction` is CUFFT_FORWARD or CUFFT_INVERSE.
    void transform(Complex* rows, int size, int batch, int direction);

private:
    struct FftPlan;
    using Stream = std::unique_ptr<CUstream_st, decltype(&cudaStreamDestroy)>;

    cudaDeviceProp properties_{};
    cudaMemPool_t pool_{};
    Stream work_{nullptr, cudaStreamDestroy};
    Stream display_{nullptr, cudaStreamDestroy};
    /// Kept from run to run, since planning can take longer than a whole run.
    std::map<std::pair<int, int>, std::shared_ptr<FftPlan>> fftPlans_;
};

inline unsigned blocksFor(std::size_t items, int perBlock) {
    return static_cast<unsigned>(divideUp<std::size_t>(items, perBlock));
}

/// Every lane of a whole warp calls it, and gets the sum.
__device__ inline float warpSum(float value) {
#pragma unroll
    for (int distance = warpLanes / 2; distance > 0; distance /= 2) {
        value += __shfl_xor_sync(~0U, value, distance);
    }
    return value;
}

inline float2* asFloat2(Complex* values) {
    return reinterpret_cast<float2*>(values);
}
inline const float2* asFloat2(const Complex* values) {
    return reinterpret_cast<const float2*>(values);
}

} // namespace cw::gpu
