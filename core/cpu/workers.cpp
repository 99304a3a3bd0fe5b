#include "core/cpu/workers.hpp"

#include "core/signal/fft.hpp"

#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#if defined(__SSE__)
#include <pmmintrin.h>
#endif

namespace cw::cpu {
namespace {

class NoDenormals {
#if defined(__SSE__)
public:
    NoDenormals() { _mm_setcsr(former_ | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON); }
    ~NoDenormals() { _mm_setcsr(former_); }

private:
    unsigned former_ = _mm_getcsr();
#endif
};

} // namespace

struct Workers::Scratch {
    std::size_t floats = 0;
    tbb::enumerable_thread_specific<AlignedVector<float>> memory;
};

Workers::Workers(tbb::task_arena& arena, std::size_t scratchFloats)
    : arena_(&arena), scratch_(std::make_unique<Scratch>()) {
    scratch_->floats = scratchFloats;
}

Workers::~Workers() = default;

void Workers::run(std::ptrdiff_t count, double cycles, const Task& task) {
    using Range = tbb::blocked_range<std::ptrdiff_t>;
    const auto runRange = [&](const Range& range) {
        [[maybe_unused]] const NoDenormals guard;
        AlignedVector<float>& scratch = scratch_->memory.local();
        scratch.resize(scratch_->floats);
        for (std::ptrdiff_t index = range.begin(); index < range.end(); ++index) {
            task(index, scratch.data());
        }
    };
    constexpr double worthSharing = 1e5;
    const Range all(0, count, static_cast<std::size_t>(std::ceil(worthSharing / cycles)));
    if (threads() > 1 && all.is_divisible()) {
        arena_->execute([&] { tbb::parallel_for(all, runRange); });
    } else {
        runRange(all);
    }
}

} // namespace cw::cpu
