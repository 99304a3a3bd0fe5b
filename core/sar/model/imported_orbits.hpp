#pragma once

#include "core/geometry/ephemeris.hpp"
#include "core/scenario/scenario.hpp"
#include "core/scenario/section_builder.hpp"

#include <filesystem>

namespace cw::sar {

/// A table of state vectors is named .csv or .tsv; any other file holds element sets.
bool namesStateVectors(const std::filesystem::path& file);

/// Whether the satellite follows an imported orbit of its own, and so stands outside the formation.
bool hasOwnOrbit(const Scenario& scenario, std::size_t satellite);

/// The orbits that a scenario imports. Files are read again only when they change. Everything here
/// throws FieldError.
class ImportedOrbits {
public:
    explicit ImportedOrbits(const Scenario& scenario);

    /// The orbit of the formation's centre.
    [[nodiscard]] const Ephemeris& centre() const { return centre_; }
    /// Nothing for a satellite in the formation.
    [[nodiscard]] const std::optional<Ephemeris>& own(std::size_t satellite) const {
        return own_[satellite];
    }

    /// The time of the middle pulse: as given, or that of the next pass over `target` in which
    /// every orbit is above its horizon. The pulses last `duration` seconds.
    [[nodiscard]] Instant middle(Geodetic target, double duration) const;
    /// The seconds from `zero` that every orbit covers.
    [[nodiscard]] Span known(Instant zero) const;
    /// A place that the centre does see as asked, to a hundredth of a degree.
    [[nodiscard]] std::optional<Geodetic> placeInView() const;

private:
    [[nodiscard]] std::optional<Instant> timeIn(const Field& field) const;
    [[nodiscard]] PassRequest request(Geodetic target) const;
    [[nodiscard]] Instant checkedTime(Instant time, Geodetic target, double duration) const;
    [[nodiscard]] Instant nextPass(Geodetic target, double duration) const;
    /// The first satellite whose own orbit is below the target's horizon.
    [[nodiscard]] std::optional<std::size_t> absentAt(Instant time, Geodetic target) const;
    [[nodiscard]] std::string placeAdvice() const;

    Scenario scenario_;
    Ephemeris centre_;
    std::vector<std::optional<Ephemeris>> own_;
};

} // namespace cw::sar
