#pragma once

#include "core/base/numbers.hpp"

#include <cstddef>
#include <memory>
#include <new>
#include <vector>

struct fftwf_plan_s;

namespace cw {

template <class T>
struct CacheLineAllocator {
    using value_type = T; // NOLINT(readability-identifier-naming): the standard's name
    static constexpr std::align_val_t alignment{64};

    CacheLineAllocator() = default;
    template <class U>
    explicit CacheLineAllocator(const CacheLineAllocator<U>& /*other*/) {}

    T* allocate(std::size_t count) {
        return static_cast<T*>(operator new(count * sizeof(T), alignment));
    }
    void deallocate(T* memory, std::size_t /*count*/) { operator delete(memory, alignment); }
    bool operator==(const CacheLineAllocator&) const = default;
};

template <class T>
using AlignedVector = std::vector<T, CacheLineAllocator<T>>;

enum class FftSign { forward = -1, inverse = 1 };

/// An unnormalised transform, out[k] = sum of in[t] exp(sign j 2 pi k t / size). Threads may share
/// one.
class Fft {
public:
    Fft(std::size_t size, FftSign sign);

    /// The vectors are distinct and hold at least the transform's size; `in` is left as it was.
    void operator()(const AlignedVector<Complex>& in, AlignedVector<Complex>& out) const;
    /// The same for arrays that start on cache lines.
    void operator()(const Complex* in, Complex* out) const;

private:
    std::shared_ptr<fftwf_plan_s> plan_;
};

/// The smallest size, at least `minimum`, that FFTW and cuFFT both transform quickly.
std::size_t fastFftSize(std::size_t minimum);

} // namespace cw
