#pragma once

#include "core/io/stored_array.hpp"
#include "core/radar/files/packing.hpp"

namespace cw::radar {

using hdf5::Shape;
using hdf5::Slab;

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

} // namespace cw::radar
