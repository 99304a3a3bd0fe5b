#pragma once

#include "core/cluster/member.hpp"

namespace cw::cluster {

/// Starts MPI if a launcher has started several processes, and gives this one a GPU of its own.
/// Otherwise it gives null. Call it before any other thread starts.
std::shared_ptr<Member> joinLaunchedJob();

/// One entry of a list such as that of CUDA_VISIBLE_DEVICES, in turn.
std::string deviceFor(int localRank, std::string_view devices);

} // namespace cw::cluster
