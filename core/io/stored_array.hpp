#pragma once

#include "core/io/hdf5.hpp"
#include "core/io/sample_file.hpp"

namespace cw {

/// From each index to the next, in values.
hdf5::Shape stridesOf(const hdf5::Shape& shape);

/// Stored values whose last index runs fastest. Any thread may read them. Faults throw InputError.
class StoredArray {
public:
    StoredArray(const SampleFormat& format, hdf5::Shape shape)
        : format_(format), shape_(std::move(shape)) {}
    virtual ~StoredArray() = default;

    [[nodiscard]] const SampleFormat& format() const { return format_; }
    [[nodiscard]] const hdf5::Shape& shape() const { return shape_; }
    [[nodiscard]] std::size_t bytesOf(const hdf5::Slab& slab) const;
    /// Leaves no gaps between the values, and converts none.
    virtual void read(const hdf5::Slab& slab, std::span<char> bytes) const = 0;

private:
    SampleFormat format_;
    hdf5::Shape shape_;
};

/// An array in Fortran's order has its shape reversed.
std::shared_ptr<const StoredArray> arrayOf(SampleFile file);
/// The dataset must have a sample format.
std::shared_ptr<const StoredArray> arrayOf(const std::filesystem::path& file,
                                           hdf5::Dataset dataset);

/// 1, unless the samples at a few places are so large or small that their powers would leave a
/// float's range.
double safeGain(const StoredArray& array);

} // namespace cw
