#pragma once

#include "core/sweep/results.hpp"

namespace cw {
class Journal;
namespace hdf5 {
class File;
}
} // namespace cw

namespace cw::sweep {

/// Writes the points that ran as one HDF5 file, whole or not at all, holding one sample at a time.
/// `rowsShift` is as in SweepSupport.
void writeDataset(const std::filesystem::path& path, const Results& results, Journal& journal,
                  const Scenario& base, const RunContext& context, bool rowsShift);

bool isDataset(const hdf5::File& file);

/// Nothing unless the file is a sweep's dataset.
std::optional<Description> describeDataset(const std::filesystem::path& path);

/// Throws InputError for a sweep's dataset, on behalf of those who expect a single run's.
void refuseDataset(const hdf5::File& file);

} // namespace cw::sweep
