#pragma once

#include <tbb/task_arena.h>

#include <functional>
#include <memory>

namespace cw::cpu {

/// Shares tasks among an arena's threads, each of which has scratch memory of its own.
class Workers {
public:
    /// The scratch starts on a cache line, and holds whatever the thread's last task left.
    using Task = std::function<void(std::ptrdiff_t index, float* scratch)>;

    Workers(tbb::task_arena& arena, std::size_t scratchFloats);
    ~Workers();

    [[nodiscard]] int threads() const { return arena_->max_concurrency(); }

    /// `cycles` is a rough cost of one task, so that little work wakes no other thread. Tasks take
    /// denormal numbers as zero, since some processors are a hundred times slower with them.
    void run(std::ptrdiff_t count, double cycles, const Task& task);

private:
    struct Scratch;

    tbb::task_arena* arena_;
    std::unique_ptr<Scratch> scratch_;
};

} // namespace cw::cpu
