#pragma once

#include "core/io/hdf5_writer.hpp"
#include "core/scatter/rcs/isar.hpp"
#include "core/scatter/rcs/solving.hpp"

namespace cw::scatter::rcs {

// Each adds a group with the four polarisations and, if the echoes are split, their orders.
// docs/scatter/rcs.md gives the layout.

void storeCrossSections(hdf5::Writer& out, const Solution& solution, const RunContext& context);
void storeProfiles(hdf5::Writer& out, const Solution& solution, double reach,
                   const RunContext& context);
void storeImages(hdf5::Writer& out, const Solution& solution, const IsarPlan& plan,
                 const RunContext& context);

/// Nothing unless the file holds one of those groups.
std::optional<Description> describeDataset(const std::filesystem::path& path);

} // namespace cw::scatter::rcs
