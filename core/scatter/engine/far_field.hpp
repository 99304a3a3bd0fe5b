#pragma once

#include "core/scatter/engine/aims.hpp"
#include "core/scatter/engine/solver.hpp"

namespace cw::scatter {

enum class Geometry { pairs, bistatic };

/// A stage's pieces as they were last cut. They serve every call with the same band and costs.
struct Pieces {
    Axis frequencies;
    PieceCost cost;
    std::optional<Aims> aims{};
    /// Of the sums.
    double scale = 1;
};

/// For `Geometry::bistatic`, all pairs have one transmitter.
Echoes farField(Stage& stage, Pieces& pieces, Geometry geometry, std::span<const AspectPair> pairs,
                const Axis& frequencies, const RunContext& context,
                const Solver::OnEchoes& onEchoes);

} // namespace cw::scatter
