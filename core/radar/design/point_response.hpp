#pragma once

#include "core/radar/design/design.hpp"
#include "core/radar/design/range_design.hpp"

namespace cw::radar {

/// What the maps of one burst make of a point.
struct PointResponse {
    std::shared_ptr<const RangeDesign> range;
    /// Over the pulses that the canceller leaves. Its squares sum to 1.
    std::vector<float> window;
    Lobe doppler;
    Envelope dopplerEnvelope;

    /// At the middle of the pulse's band.
    double wavelength = 0;
    double prf = 0;
    /// The range of one column, and the velocity of one row.
    double cell = 0;
    double row = 0;
    /// Cycles a sample for each metre a second; 0 if Doppler within a pulse is left out.
    double dopplerPerVelocity = 0;
    /// The bank's rows follow their own velocity up to this far from the middle row's.
    double follow = 0;
    /// The misses of velocity and acceleration that each cost the bank's tolerated loss.
    double velocityReach = 0;
    double accelerationReach = 0;
    /// About what noise alone exceeds at the false-alarm rate, in amplitudes of the noise.
    double threshold = 0;

    [[nodiscard]] double duration() const { return static_cast<double>(window.size()) / prf; }
    /// From the middle of the burst.
    [[nodiscard]] double timeOf(std::size_t pulse) const {
        return (static_cast<double>(pulse) - 0.5 * static_cast<double>(window.size() - 1)) / prf;
    }
    /// The velocity at which a hypothesis's row moves across the range cells.
    [[nodiscard]] double followed(const Hypothesis& hypothesis, double rowVelocity) const {
        const double middle = hypothesis.velocity.middle();
        return std::clamp(rowVelocity, middle - follow, middle + follow);
    }
    /// The share of its amplitude that a target keeps if it is this much faster, and accelerates
    /// this much more, than a filter follows; seen some columns and rows from its place.
    [[nodiscard]] double coherence(double velocity, double acceleration, double columns = 0,
                                   double rows = 0) const;
    /// The same for a velocity that the pulse's filter misses too.
    [[nodiscard]] double keptAtVelocity(double miss) const {
        return coherence(miss, 0) * range->detunedPeak(miss * dopplerPerVelocity);
    }
};

/// A hypothesis's gain between its rows.
double gainAt(const Hypothesis& hypothesis, double row);

/// The amplitude that a canceller passes at so many cycles a pulse.
inline double cancellerGain(int order, double cycles) {
    return std::pow(std::abs(2 * std::sin(pi * cycles)), order);
}

/// The covariance of white noise between a canceller's outputs `lag` pulses apart.
int cancellerCovariance(int order, int lag);

} // namespace cw::radar
