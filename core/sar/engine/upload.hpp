#pragma once

#include "core/base/backend.hpp"

namespace cw::sar {

/// A copy of host values in device memory.
template <class T>
Buffer<T> upload(std::span<const T> values, Backend& backend) {
    Buffer<T> copy = backend.allocate<T>(values.size());
    backend.copy(copy.data(), values.data(), values.size());
    return copy;
}

} // namespace cw::sar
