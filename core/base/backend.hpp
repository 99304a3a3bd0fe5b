#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string>

namespace cw {

namespace burst {
class Kernels;
}
namespace radar {
class Kernels;
}
namespace sar {
class Kernels;
}
namespace scatter {
class Kernels;
}
namespace transponder {
class Kernels;
}

/// Memory that a back end allocated. Only that back end may look inside, unless it is host memory.
template <class T>
class Buffer {
public:
    Buffer() = default;
    Buffer(std::shared_ptr<void> memory, std::size_t size)
        : memory_(std::move(memory)), size_(size) {}

    [[nodiscard]] T* data() const { return static_cast<T*>(memory_.get()); }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::span<T> first(std::size_t count) const { return {data(), count}; }

private:
    std::shared_ptr<void> memory_;
    std::size_t size_ = 0;
};

enum class Memory {
    device, ///< where kernels work
    host    ///< where files are read and written; pinned when there is a device to copy to
};

/// A processor and its memory. It serves one run at a time; work is done in the order asked for.
class Backend {
public:
    virtual ~Backend() = default;

    /// "cpu" or "cuda".
    [[nodiscard]] virtual std::string name() const = 0;
    /// The processor, in words.
    [[nodiscard]] virtual std::string device() const = 0;

    /// Roughly how many processor cores it is worth. This sets the size of blocks.
    [[nodiscard]] virtual double cores() const = 0;
    /// Whether device memory is host memory, so that nothing needs copying between them.
    [[nodiscard]] virtual bool sharesHostMemory() const = 0;
    /// Bytes of device memory that can still be allocated.
    [[nodiscard]] virtual std::size_t freeMemory() const = 0;
    virtual std::shared_ptr<void> allocateBytes(std::size_t bytes, Memory where) = 0;
    /// Copies between any two memories, and returns when the copy is complete.
    virtual void copyBytes(void* to, const void* from, std::size_t bytes) = 0;
    /// Waits for the work asked for so far.
    virtual void finish() = 0;

    virtual sar::Kernels& sarKernels() = 0;
    virtual radar::Kernels& radarKernels() = 0;
    virtual burst::Kernels& burstKernels() = 0;
    virtual scatter::Kernels& scatterKernels() = 0;
    virtual transponder::Kernels& transponderKernels() = 0;

    template <class T>
    Buffer<T> allocate(std::size_t count, Memory where = Memory::device) {
        return {allocateBytes(count * sizeof(T), where), count};
    }

    template <class T>
    void copy(T* to, const T* from, std::size_t count) {
        copyBytes(to, from, count * sizeof(T));
    }
};

} // namespace cw
