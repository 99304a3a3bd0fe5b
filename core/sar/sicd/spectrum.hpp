#pragma once

#include "core/sar/sicd/timeline.hpp"

namespace cw::sar::sicd {

/// The spatial frequencies in a point's image, in cycles a metre, from a sample of the pulses and
/// frequencies. Windows, waveforms and antennas weight them. It refers to its arguments.
class Spectrum {
public:
    /// The weighted means.
    struct Middle {
        Vec3 frequency;
        double time = 0;
    };

    /// The spectrum's projection onto a direction, which transforms into the cut along it.
    struct Profile {
        double center = 0;
        double extent = 0;
        /// Evenly over the extent. The largest is 1.
        std::vector<double> weights{};
        /// The extent of the line through the spectrum's middle. Squint makes it shorter.
        double chord = 0;
    };

    Spectrum(const Subject& subject, const Timeline& timeline);

    [[nodiscard]] Middle middleAt(Vec3 point) const;
    /// `across` is the image's other axis.
    [[nodiscard]] Profile profileAt(Vec3 point, Vec3 direction, Vec3 across) const;

private:
    /// A group of neighbouring frequencies.
    struct Line {
        double frequency = 0;
        double weight = 0;
    };
    struct Pulse {
        std::size_t index = 0;
        double window = 0;
    };
    /// One pair at one pulse.
    struct Sight {
        /// Cycles per metre and hertz.
        Vec3 direction;
        /// The antennas' amplitude.
        double gain = 0;
        const Pulse* pulse = nullptr;
        std::size_t transmitter = 0;
    };

    [[nodiscard]] std::vector<Line> linesOf(std::size_t transmitter) const;
    [[nodiscard]] std::vector<Sight> sightsOf(Vec3 point) const;

    const Subject* subject_;
    const Timeline* timeline_;
    std::vector<Pulse> pulses_;
    std::vector<std::size_t> transmitters_;
    std::vector<std::size_t> receivers_;
    /// For each of `transmitters_`: its lines, and those as one.
    std::vector<std::vector<Line>> lines_;
    std::vector<Line> meanLines_;
};

/// The half-power width of the transform of evenly spaced weights, times their extent.
double widthTimesExtent(const std::vector<double>& weights);

} // namespace cw::sar::sicd
