#pragma once

#include "core/radar/sensor.hpp"
#include "core/run/report.hpp"
#include "core/scenario/scenario.hpp"
#include "core/signal/waveform.hpp"

namespace cw::radar {

struct World;

/// Where a target truly is. Velocity and acceleration are positive away, and azimuth is in radians.
/// A range of 0 or less means that it has reached the radar, and has no echo.
struct Truth {
    double range = 0;
    double velocity = 0;
    double acceleration = 0;
    double azimuth = 0;
};

/// A target as one beam has it in the middle of one burst.
struct Exposure {
    /// Less the whole pulse intervals that its echo takes.
    double foldedRange = 0;
    /// Ratios of powers after a matched filter and a coherent sum, without windows, and with the
    /// beam's gain and eclipsing. Both are 0 if the folded range lies outside the maps.
    double meanSnr = 0;
    /// With the fluctuation that was drawn.
    double snr = 0;
};

/// A simulated radar and what it looks at. Its noise has a variance of 1 in each sample. It is
/// quick to make and to copy, and does not refer to the scenario afterwards.
class Study final : public Source {
public:
    /// Throws FieldError.
    explicit Study(const Scenario& scenario);

    [[nodiscard]] const Sensor& sensor() const override;
    [[nodiscard]] std::size_t bytesPerStream() const override;
    [[nodiscard]] std::unique_ptr<Feed> open(Backend& backend) const override;

    /// Derived figures, warnings, and the cost of simulating every frame.
    [[nodiscard]] Report report() const;

    /// Where the maps end.
    [[nodiscard]] double lastRange() const;
    /// Between the one-way half-power edges, in radians.
    [[nodiscard]] double beamwidth() const;
    /// For FMCW, the sweep.
    [[nodiscard]] const Waveform& waveform() const;

    [[nodiscard]] std::size_t targets() const;
    /// From 0 to 4.
    [[nodiscard]] int swerling(std::size_t target) const;
    /// `time` is as Sensor::timeOf gives it.
    [[nodiscard]] Truth truth(std::size_t target, double time) const;
    [[nodiscard]] Exposure exposure(std::size_t target, std::size_t frame, std::size_t burst,
                                    std::size_t beam) const;
    /// The jammer's power in each sample of a beam; 0 without one.
    [[nodiscard]] double jamming(std::size_t beam) const;

private:
    std::shared_ptr<const World> world_;
};

} // namespace cw::radar
