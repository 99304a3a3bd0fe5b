#pragma once

#include "core/sar/files/output.hpp"

namespace cw::sar {

/// HDF5, and then the formats that need a body.
std::vector<Format> outputFormats();

/// Those that the context names, or the usual ones. Throws InputError.
Products chooseProducts(const RunContext& context, bool simulated, bool keepPairs);

/// Passes the cube of `job` through the engine and into the context's files. It adds the method and
/// the image's peak to the report. The job's focus comes from the subject. With a team in the
/// context, this is the run's one call to it. `keepsPairs` forms their images even if no file holds
/// them.
Images produce(const Subject& subject, Job job, Report& report, bool keepsPairs = false);

} // namespace cw::sar
