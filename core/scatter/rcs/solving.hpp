#pragma once

#include "core/scatter/rcs/setup.hpp"

namespace cw::scatter::rcs {

/// The echoes of pairs that Setup::pairAt made, by the solver's call that suits them.
Echoes solve(Solver& solver, const Setup& setup, std::span<const AspectPair> pairs,
             const Axis& frequencies, const RunContext& context,
             const Solver::OnEchoes& onEchoes = {});

/// Those of all the setup's directions. A team shares them.
Echoes solveAll(Solver& solver, const Setup& setup, const RunContext& context,
                const Solver::OnEchoes& onEchoes);

/// A finished run, which its views share.
struct Solution {
    Setup setup;
    Echoes echoes{};
};

} // namespace cw::scatter::rcs
