#pragma once

// What the commands do alike under mpirun. A null member stands for a lone process.

#include "app/options.hpp"
#include "app/printing.hpp"
#include "core/cluster/member.hpp"

namespace cw::app {

using Membership = std::shared_ptr<cluster::Member>;

/// Joins the launcher's job if the command takes part in one, and shares out the machine's cores.
Membership join(Options& options);

[[nodiscard]] inline bool leads(const Membership& member) {
    return !member || member->leads();
}

void beginJob(const Membership& member, const Scenario& scenario, const Options& options,
              const std::stop_token& stop);

/// The number of processes and of their parts.
void addSharing(Description& lines, const Membership& member);
void addSharing(Json& object, const Membership& member);
void warnOfSharing(Report& report, const Membership& member);

/// Tells the user of an error, once for the whole job, and ends that. Gives the exit status.
int fail(const Membership& member, const std::string& message, int status);

} // namespace cw::app
