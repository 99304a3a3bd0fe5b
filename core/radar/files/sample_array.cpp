#include "core/radar/files/sample_array.hpp"

#include <algorithm>

namespace cw::radar {

bool SampleArray::has(Role role) const {
    return std::ranges::count(roles, role) > 0;
}

std::size_t SampleArray::length(Role role) const {
    return has(role) ? stored->shape()[std::ranges::find(roles, role) - roles.begin()] : 1;
}

void SampleArray::narrow(Slab& slab, Role role, std::size_t first, std::size_t count) const {
    if (has(role)) {
        const auto axis = std::ranges::find(roles, role) - roles.begin();
        slab.start[axis] = first;
        slab.count[axis] = count;
    }
}

Packing SampleArray::packingOf(const Slab& slab) const {
    Packing packing{Conversion(stored->format())};
    packing.conversion.scale *= gain;
    const Shape strides = stridesOf(slab.count);
    const std::ptrdiff_t partsPerValue = packing.conversion.toNextSample;
    for (std::size_t axis = 0; axis < roles.size(); ++axis) {
        const auto count = static_cast<int>(slab.count[axis]);
        const std::ptrdiff_t distance = partsPerValue * static_cast<std::ptrdiff_t>(strides[axis]);
        if (roles[axis] == Role::pulse) {
            packing.pulses = count;
            packing.toNextPulse = distance;
        } else if (roles[axis] == Role::channel) {
            packing.channels = count;
            packing.toNextChannel = distance;
        } else if (roles[axis] == Role::sample) {
            packing.samples = count;
            packing.conversion.toNextSample = distance;
        } else if (roles[axis] == Role::part) {
            packing.conversion.toImaginary = distance;
        }
    }
    return packing;
}

} // namespace cw::radar
