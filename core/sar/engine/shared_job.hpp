#pragma once

#include "core/sar/engine/pipeline.hpp"

namespace cw::sar {

/// As `process`, with the help of the context's team if it has one. The job must be the same in
/// every process, but only the leader's `onSamples` is called. A follower leaves by Dismissed.
Images processTogether(const Job& job, const RunContext& context);

} // namespace cw::sar
