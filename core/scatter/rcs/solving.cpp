#include "core/scatter/rcs/solving.hpp"

#include "core/io/packing.hpp"
#include "core/run/blocks.hpp"
#include "core/run/progress.hpp"
#include "core/run/team.hpp"

#include <fmt/format.h>

namespace cw::scatter::rcs {
namespace {

std::vector<Aspect> receiversOf(std::span<const AspectPair> pairs) {
    std::vector<Aspect> receivers(pairs.size());
    std::ranges::transform(pairs, receivers.begin(), &AspectPair::receiver);
    return receivers;
}

/// Past a right angle the receiver sees little of the lit side, and the forward lobe matters.
Echoes solveWidePairs(Solver& solver, const Setup& setup, std::span<const AspectPair> pairs,
                      const Axis& frequencies, const RunContext& context,
                      const Solver::OnEchoes& onEchoes) {
    Echoes all{pairs.size(), setup.tracing.orders(), frequencies.count};
    const std::size_t each = all.orders * all.frequencies;
    all.values.resize(pairs.size() * each);
    const double share = 1 / static_cast<double>(pairs.size());
    for (std::size_t index = 0; index < pairs.size(); ++index) {
        const double done = static_cast<double>(index) * share;
        const Echoes one = solver.bistatic(pairs[index].transmitter, {&pairs[index].receiver, 1},
                                           frequencies, partOf(context, done, done + share));
        std::ranges::copy(one.values, &all.values[index * each]);
        if (onEchoes) {
            onEchoes(all, index + 1);
        }
    }
    return all;
}

Echoes solveShare(Solver& solver, const Setup& setup, cw::Share share, const RunContext& context,
                  const Solver::OnEchoes& onEchoes = {}) {
    std::vector<AspectPair> pairs(share.count);
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        pairs[i] = setup.pairOf(share.first + i);
    }
    return solve(solver, setup, pairs, setup.frequency, context, onEchoes);
}

Echoes solveInTeam(Solver& solver, const Setup& setup, const RunContext& context) {
    Echoes all{setup.directions(), setup.tracing.orders(), setup.frequency.count};
    const std::size_t each = all.orders * all.frequencies;
    // The receivers of one transmitter share its rays, and every part traces those again.
    const std::vector<cw::Share> shares =
        sharesOf(*context.team, all.directions, largestFileBlock / (each * sizeof(Scattering)), 1,
                 setup.mode == Mode::fixedTransmitter ? 1 : 8);
    Parts parts;
    parts.plan = fmt::format("echoes of {} directions in {} parts, {} each", all.directions,
                             shares.size(), each);
    parts.count = shares.size();
    parts.compute = [&](std::size_t part, const RunContext& own) {
        return packed(solveShare(solver, setup, shares[part], own).values);
    };
    parts.take = [&](std::size_t part, std::string_view bytes) {
        std::vector<Scattering> values;
        unpackInto(bytes, values);
        all.values.resize(all.directions * each);
        std::ranges::copy(values, &all.values[shares[part].first * each]);
    };
    parts.inAnyOrder = true;
    context.team->share(parts, context);
    return all;
}

} // namespace

Echoes solveAll(Solver& solver, const Setup& setup, const RunContext& context,
                const Solver::OnEchoes& onEchoes) {
    if (context.team && setup.directions() > 1) {
        return solveInTeam(solver, setup, context);
    }
    if (context.team) {
        context.team->workAlone("processes share directions, and there is only one");
    }
    return solveShare(solver, setup, {0, setup.directions()}, context, onEchoes);
}

Echoes solve(Solver& solver, const Setup& setup, std::span<const AspectPair> pairs,
             const Axis& frequencies, const RunContext& context, const Solver::OnEchoes& onEchoes) {
    const AspectPair& first = pairs.front();
    if (setup.mode == Mode::monostatic) {
        return solver.monostatic(receiversOf(pairs), frequencies, context, onEchoes);
    }
    if (setup.mode == Mode::fixedTransmitter) {
        return solver.bistatic(first.transmitter, receiversOf(pairs), frequencies, context,
                               onEchoes);
    }
    if (dot(first.transmitter.outward(), first.receiver.outward()) > -1e-9) {
        return solver.pairs(pairs, frequencies, context, onEchoes);
    }
    return solveWidePairs(solver, setup, pairs, frequencies, context, onEchoes);
}

} // namespace cw::scatter::rcs
