#pragma once

#include "core/sar/collection.hpp"

namespace cw::lunar {

/// The distance from the receiver at which Sight::gain is 1 on the boresight.
inline constexpr double referenceRange = 100e3;

/// How the ground is lit and seen at one moment. Positions are Moon-fixed and allow for light time:
/// an echo from p has travelled |tx - p| + |rx - p|.
struct Sight {
    /// When the pulse arrives by the direct path, in seconds from the first sample.
    double time = 0;
    Vec3 tx;
    Vec3 rx;
    /// Where the boresight meets level ground.
    Vec3 aim;
    /// The receiving antenna's sides as vectors, in wavelengths.
    Vec3 apertureLength;
    Vec3 apertureHeight;
    /// The weights to focus with. Pulses hold the echoes of all ground inside it.
    sar::Beam beam;

    /// The amplitude of an echo from 1 m² at `place`, as a multiple of the collection's waveform:
    /// the antenna's pattern and the spreading. Its square is H's and V's power together.
    [[nodiscard]] double gain(Vec3 place) const {
        const double range = distance(place, rx);
        const Vec3 u = (1 / range) * (place - rx);
        return sinc(dot(u, apertureLength)) * sinc(dot(u, apertureHeight)) * referenceRange / range;
    }
};

} // namespace cw::lunar
