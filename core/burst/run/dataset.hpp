#pragma once

// The HDF5 file of a search. docs/files.md has its layout.

#include "core/burst/detection/cutout.hpp"
#include "core/burst/run/findings.hpp"
#include "core/io/hdf5_writer.hpp"

#include <set>

namespace cw::burst {

/// What a candidate's cut-out in the file is made from.
CutoutRequest datasetRequest(const Setup& setup, const Candidate& candidate);

/// The candidates that get a cut-out or a figure: in the order of time, in which a scope reads the
/// least.
std::vector<std::size_t> chooseCutouts(const Scenario& scenario, const Findings& findings);

/// Writes and closes the file, and leaves it to be committed.
void fillDataset(hdf5::Writer& out, const Scenario& scenario, const Findings& findings,
                 const std::set<std::string>& products, const RunContext& context);

/// Nothing unless the file is one of these.
std::optional<Description> describeDataset(const std::filesystem::path& path);

} // namespace cw::burst
