#pragma once

#include "core/io/hdf5.hpp"
#include "core/io/sample_file.hpp"
#include "core/radar/files/packing.hpp"

namespace cw::radar {

using hdf5::Shape;
using hdf5::Slab;

/// Stored values whose last index runs fastest. Any thread may read them. Faults throw InputError.
class StoredArray {
public:
    StoredArray(const SampleFormat& format, Shape shape)
        : format_(format), shape_(std::move(shape)) {}
    virtual ~StoredArray() = default;

    [[nodiscard]] const SampleFormat& format() const { return format_; }
    [[nodiscard]] const Shape& shape() const { return shape_; }
    [[nodiscard]] std::size_t bytesOf(const Slab& slab) const;
    /// Leaves no gaps between the values, and converts none.
    virtual void read(const Slab& slab, std::span<char> bytes) const = 0;

private:
    SampleFormat format_;
    Shape shape_;
};

/// An array in Fortran's order has its shape reversed.
std::shared_ptr<const StoredArray> arrayOf(SampleFile file);
/// The dataset must have a sample format.
std::shared_ptr<const StoredArray> arrayOf(const std::filesystem::path& file,
                                           hdf5::Dataset dataset);

/// What an axis counts. A part is I or Q.
enum class Role { frame, pulse, channel, sample, part };

inline constexpr std::array roleNames{"frame", "pulse", "channel", "sample", "iq"};

/// An array and the meaning of its axes. Without an axis of pulses, it is a stream.
struct SampleArray {
    std::shared_ptr<const StoredArray> stored;
    std::vector<Role> roles;
    /// A power of two that multiplies every sample.
    double gain = 1;

    [[nodiscard]] bool has(Role role) const;
    /// 1 if there is no such axis.
    [[nodiscard]] std::size_t length(Role role) const;
    [[nodiscard]] bool isComplex() const { return stored->format().isComplex || has(Role::part); }

    [[nodiscard]] Slab whole() const { return {Shape(roles.size()), stored->shape()}; }
    /// Does nothing if there is no such axis.
    void narrow(Slab& slab, Role role, std::size_t first, std::size_t count) const;
    /// Of a slab of one frame, once it has been read.
    [[nodiscard]] Packing packingOf(const Slab& slab) const;
};

/// 1, unless the samples at a few places are so large or small that their powers would leave a
/// float's range.
double safeGain(const StoredArray& array);

} // namespace cw::radar
