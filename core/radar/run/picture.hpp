#pragma once

#include "core/radar/files/outputs.hpp"
#include "core/radar/run/finds.hpp"
#include "core/radar/run/setup.hpp"

namespace cw::radar {

/// Which map of a frame is wanted. What is left open follows Finds::leader.
struct MapChoice {
    std::size_t frame = 0;
    std::size_t burst = 0;
    std::optional<std::size_t> beam{};
    std::optional<std::size_t> hypothesis{};
    /// A detection here goes before the leader, unless that would change the axes.
    std::optional<Marker::Place> cursor{};
};

MapIndex chooseMap(const Design& design, const Finds& finds, const MapChoice& choice);

/// Such as "Beam 2 at −3.5°" and "5 kHz".
std::string beamName(const Design& design, std::size_t beam);
std::string burstName(const Design& design, std::size_t burst);

/// Where a map has a detection of any beam or hypothesis, or a target of the simulation.
Marker::Place placeOf(const Design& design, const MapIndex& map, const Detection& detection);
Marker::Place placeOf(const Setup& setup, const MapIndex& map, std::size_t target);

/// A map's title, axes and markers.
RasterInfo describeMap(const Setup& setup, const Finds& finds, const MapIndex& map);

} // namespace cw::radar
