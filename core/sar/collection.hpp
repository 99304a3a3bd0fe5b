#pragma once

#include "core/base/axis.hpp"
#include "core/base/numbers.hpp"
#include "core/geometry/surface.hpp"
#include "core/signal/taper.hpp"

#include <span>
#include <string>
#include <vector>

namespace cw::sar {

/// Everything about a datacube but its samples. docs/files.md gives the signal model.
struct Collection {
    Frame frame = Frame::local;
    std::size_t receivers = 0;
    std::size_t transmitters = 0;
    std::size_t pulses = 0;
    Axis frequency;                     ///< hertz, absolute, ascending
    std::vector<Complex> waveform;      ///< [transmitter][frequency]
    std::vector<Vec3> txPosition;       ///< [transmitter][pulse]
    std::vector<Vec3> rxPosition;       ///< [receiver][pulse]
    std::vector<double> referenceDelay; ///< [receiver][pulse], seconds
    Vec3 sceneCenter;

    [[nodiscard]] std::size_t pairs() const { return receivers * transmitters; }
    [[nodiscard]] std::size_t samplesPerPulse() const { return receivers * frequency.count; }
};

/// For labels, which count from 1.
std::string pairName(std::size_t transmitter, std::size_t receiver);

/// Consecutive samples of the frequency axis.
struct FrequencyBand {
    std::size_t first = 0;
    std::size_t count = 0;
};

/// From the lowest to the highest frequency at which a waveform is within 10 dB of its own typical
/// power.
FrequencyBand occupiedBand(const Collection& collection);

/// The window over the occupied band, and zero outside. No window leaves every frequency in.
std::vector<double> rangeWeights(const Collection& collection, Taper window);

/// Consecutive pulses. Their samples lie as [receiver][pulse in the block][frequency].
struct PulseBlock {
    std::size_t first = 0;
    std::size_t count = 0;
};

/// A recorded cube, read a block at a time.
class CubeReader {
public:
    virtual ~CubeReader() = default;
    [[nodiscard]] virtual const Collection& collection() const = 0;
    /// Throws InputError for samples that are missing or not finite.
    virtual void read(PulseBlock block, std::span<Complex> samples) = 0;
};

} // namespace cw::sar
