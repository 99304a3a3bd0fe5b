#pragma once

#include <cstdint>
#include <vector>

namespace cw::burst {

/// A row of values for each of the latest segments.
template <class T>
class SegmentRing {
public:
    SegmentRing(int segments, std::size_t width)
        : segments_(segments), width_(width), values_(segments * width) {}

    [[nodiscard]] T* operator[](std::int64_t segment) { return &values_[startOf(segment)]; }
    [[nodiscard]] const T* operator[](std::int64_t segment) const {
        return &values_[startOf(segment)];
    }

private:
    [[nodiscard]] std::size_t startOf(std::int64_t segment) const {
        return static_cast<std::size_t>(segment % segments_) * width_;
    }

    int segments_;
    std::size_t width_;
    std::vector<T> values_;
};

} // namespace cw::burst
