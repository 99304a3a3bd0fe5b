#pragma once

#include "core/run/report.hpp"
#include "core/scatter/engine/tracing.hpp"
#include "core/scatter/profile/profile_fields.hpp"
#include "core/scatter/world.hpp"

#include <memory>

namespace cw::scatter {

/// The parts of a field, by their numbers. A split adds the edges' share of the scattered field,
/// and then that of each number of bounces.
inline constexpr std::size_t totalLayer = 0;
inline constexpr std::size_t scatteredLayer = 1;
inline constexpr std::size_t incidentLayer = 2;
inline constexpr std::size_t edgesLayer = 3;

using Layers = std::vector<std::size_t>;

/// In files and among the products, such as "total" or "bounce_2".
std::string layerKey(std::size_t layer);

/// One source, or the sum of all, at one frequency.
struct Excitation {
    std::size_t source = 0;
    std::size_t frequency = 0;

    bool operator==(const Excitation&) const = default;
};

/// A field profile with every "auto" settled.
struct Profile {
    std::shared_ptr<const World> world;
    Tracing tracing;
    std::vector<Source> sources;
    bool sumsSources = true;
    std::vector<double> frequencies;
    Plane plane;
    PlaneOrientation orientation = PlaneOrientation::xy;
    FieldComponent component = FieldComponent::magnitude;
    /// Whether a body encloses a source.
    bool hasRooms = false;

    [[nodiscard]] std::size_t sourcesApart() const { return sumsSources ? 1 : sources.size(); }
    /// Frequencies change fastest.
    [[nodiscard]] std::vector<Excitation> excitations() const;
    [[nodiscard]] std::span<const Source> sourcesIn(const Excitation& excitation) const;
    /// Of its source, counting from 1, or 0 for a sum of several.
    [[nodiscard]] std::size_t numberOf(const Excitation& excitation) const;
    [[nodiscard]] std::size_t layers() const;

    /// Of its field at some observers.
    [[nodiscard]] Cost cost(const Excitation& excitation, const Plane& observers) const;
};

/// Throws FieldError for a plane under the ground, or for work past the limits.
Profile profileOf(const Scenario& scenario);

/// All that is known before a run. Throws FieldError for a source in a bad place.
Report reportOf(const Scenario& scenario, const Profile& profile);

} // namespace cw::scatter
