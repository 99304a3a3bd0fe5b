#pragma once

#include "core/run/kind.hpp"
#include "core/scatter/mesh/body_fields.hpp"

namespace cw::scatter {

/// All bodies of a scenario, in place, with curved shapes faceted finely enough for frequencies up
/// to `highest`; 0 will do for a picture. The same settings and files give the same pointer, at
/// once. Any thread may call it. Throws FieldError.
std::shared_ptr<const World> worldOf(const Scenario& scenario, const BodyFields& bodies,
                                     const std::optional<Ground>& ground, double highest);

/// One body, scaled and turned, but with its own origin left at the world's. The origin of a body
/// that stands is level with its lowest point. Kept likewise.
std::shared_ptr<const World> bodyOf(const Scenario& scenario, const BodyFields& bodies,
                                    std::size_t item, const std::optional<Ground>& ground,
                                    double highest);

/// Reads the mesh files of a scenario of any kind, so that its check and its run find them read.
/// Throws FieldError, also if they would not fit `memory`, unless that is 0, and Cancelled.
void readMeshFiles(const Scenario& scenario, std::size_t memory, const std::stop_token& stop = {});

std::optional<Ground> groundOf(const Scenario& scenario, const GroundFields& fields);

/// Adds the size in metres and the triangles, and warns of what is doubtful between these
/// frequencies, such as a body under a few wavelengths.
void reportBodies(const Scenario& scenario, const BodyFields& bodies, double lowest, double highest,
                  Report& report);

/// Warns of bodies that reach under the ground, and of a ground outside its material's band.
void reportGround(const World& world, double lowest, double highest, Report& report);

/// By its name, so that a damaged mesh gets the message of its reader.
bool isMeshFile(const std::filesystem::path& file);
std::optional<Description> describeMesh(const std::filesystem::path& file);

} // namespace cw::scatter
