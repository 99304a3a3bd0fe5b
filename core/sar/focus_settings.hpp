#pragma once

#include "core/sar/collection.hpp"
#include "core/sar/ground.hpp"
#include "core/sar/image_grid.hpp"

#include <memory>

namespace cw::sar {

/// In the order of the choices of `image.method`.
enum class Method { automatic, exact, factorized, omegaK };

struct FocusSettings {
    ImageGrid grid;
    /// Spans the band that the transmitters occupy together.
    Taper rangeWindow = Taper::none;
    Taper azimuthWindow = Taper::none;
    /// Also keep the image of each transmitter-receiver pair.
    bool keepPairs = false;
    /// Leaves out the pairs of the other transmitters. Not with `keepPairs`.
    std::optional<std::size_t> onlyTransmitter{};
    Method method = Method::exact;
    /// The relative L2 error allowed against the direct sum, in decibels.
    double tolerance = -60;
    /// Where the pixels lie, if not on the grid's surface. The grid's axes are then the ground's
    /// own, and its surface only gives their directions at the image's centre.
    std::shared_ptr<const Ground> ground{};
    /// The only pulses to focus. The azimuth window and the image's scale follow them.
    std::optional<PulseBlock> pulses{};
    /// [pair][pulse of the collection], or empty: radians to add to the phase of the samples.
    /// A pair is receiver * transmitters + transmitter.
    std::vector<double> corrections{};

    [[nodiscard]] Vec3 positionAt(double x, double y) const {
        return ground ? ground->at(x, y) : grid.surface.at(x, y);
    }
    [[nodiscard]] PulseBlock pulsesOf(const Collection& collection) const {
        return pulses.value_or(PulseBlock{0, collection.pulses});
    }
};

} // namespace cw::sar
