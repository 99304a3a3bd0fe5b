#pragma once

// A job's processes as threads, with queues in place of MPI.

#include "core/cluster/member.hpp"

namespace cw::test {

/// Calls `work` in each process between begin() and end(), and gives the leader's tally. It throws
/// what the leader throws.
cluster::Tally runMembers(int processes, const cluster::Job& job,
                          const std::function<void(const std::shared_ptr<cluster::Member>&)>& work);

/// The leader's result. Each follower has a back end of the leader's type, with one thread.
RunResult runAsTeam(const Scenario& scenario, const RunContext& context, int processes);

} // namespace cw::test
