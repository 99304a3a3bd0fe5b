#pragma once

#include "app/options.hpp"
#include "core/scenario/scenario.hpp"

namespace cw::cluster {
class Member;
}

namespace cw::app {

// Each throws InputError, Cancelled or another std::exception if it fails.

/// `run`, `focus`, `detect`, `search`, `rcs` and `decode`.
void runCommand(const Options& options, const std::shared_ptr<cluster::Member>& member = nullptr);
void replayCommand(const Options& options);
void sweepCommand(const Options& options, const std::shared_ptr<cluster::Member>& member);
void infoCommand(const Options& options);
void examplesCommand(const Options& options);
void benchCommand(const Options& options);
/// Returns the exit status.
int windowCommand(const Options& options);

/// Applies the command's own options, then `--set`.
void applySettings(Scenario& scenario, const Options& options);

/// A warning for each field that the file or `--set` changes to no effect.
std::vector<std::string> idleSettings(const Scenario& scenario);

} // namespace cw::app
