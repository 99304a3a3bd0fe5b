#pragma once

#include "core/base/axis.hpp"
#include "core/base/numbers.hpp"
#include "core/geometry/instant.hpp"
#include "core/geometry/surface.hpp"
#include "core/signal/taper.hpp"

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace cw::sar {

/// The ground that one pulse of one receiver is focused onto.
struct Beam {
    /// A unit vector.
    Vec3 boresight;
    /// At right angles to the boresight, each as long as 1 / sin(the angle to the beam's edge).
    /// Zero sets no edge.
    Vec3 along;
    Vec3 across;

    /// From 1 on the boresight down to 0 at the edge, close to a main lobe's amplitude.
    [[nodiscard]] CW_HOST_DEVICE double weight(Vec3 sight) const {
        const Vec3 u = unit(sight);
        const double inside = 1 - dot(u, along) * dot(u, along) - dot(u, across) * dot(u, across);
        return inside > 0 && dot(u, boresight) > 0 ? inside * inside : 0;
    }
};

/// What standard formats ask of a collection, and focusing does not need.
struct Circumstances {
    /// When each pulse left, in seconds after `start`. Empty if that is not known.
    std::vector<double> time{};
    std::optional<Instant> start{};
    std::string collector{};
    std::string coreName{};
    /// As the source marks it, such as "UNCLASSIFIED". Products keep it.
    std::string classification{};
    /// Such as "SPOTLIGHT" or "STRIPMAP".
    std::string mode{};
    /// Such as "V" or "RHC". Empty if they are not known.
    std::string txPolarisation{};
    std::string rxPolarisation{};
    /// What the reader had to mend, leave out or assume.
    std::vector<std::string> warnings{};
};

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
    /// Of level ground above the body's surface, in metres.
    double groundHeight = 0;
    /// Corners of the ground that the collection is meant to show. It may be empty.
    std::vector<Vec3> imageArea{};
    /// The pulses, after the first, at which another aperture begins. Each has its own window.
    std::vector<std::size_t> apertureStarts{};
    /// [receiver][pulse], or empty. A pulse adds to a pixel with its beam's weight there, and the
    /// image's scale takes no account of that.
    std::vector<Beam> beams{};
    Circumstances circumstances{};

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

/// `pulses`, cut wherever another aperture begins.
std::vector<PulseBlock> aperturesOf(const Collection& collection, PulseBlock pulses);

/// A weight for each of `pulses`: a window for each aperture, or none where beams take its place.
std::vector<double> azimuthWeights(const Collection& collection, PulseBlock pulses, Taper window);

/// A recorded cube, read a block at a time.
class CubeReader {
public:
    virtual ~CubeReader() = default;
    [[nodiscard]] virtual const Collection& collection() const = 0;
    /// Throws InputError for samples that are missing or not finite.
    virtual void read(PulseBlock block, std::span<Complex> samples) = 0;
};

} // namespace cw::sar
