#pragma once

#include "core/scatter/profile/field_solver.hpp"

namespace cw::scatter {

/// An HDF5 or CSV file that takes a profile's field as it is finished, and appears on commit().
class FieldFile {
public:
    virtual ~FieldFile() = default;

    /// Whole rows of observers, from `firstRow` on.
    virtual void write(const Excitation& excitation, std::size_t firstRow,
                       const LayeredField& field, const RunContext& context) = 0;
    virtual void commit() = 0;
};

/// One for each of the context's datasets, but none in a team's follower. The profile must outlive
/// them.
std::vector<std::unique_ptr<FieldFile>> createFieldFiles(const Scenario& scenario,
                                                         const Profile& profile,
                                                         const Layers& layers,
                                                         const RunContext& context);

} // namespace cw::scatter
