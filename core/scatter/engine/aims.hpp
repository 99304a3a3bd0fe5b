#pragma once

#include "core/run/kind.hpp"
#include "core/scatter/engine/stage.hpp"

namespace cw::scatter {

/// Pieces of surface and of edge on a back end, and those that each of some looks takes.
struct Targets {
    Targets(Panels allPanels, std::vector<EdgePiece> allEdges, std::vector<Share> allShares,
            Backend& backend);

    [[nodiscard]] const Share& shareOf(std::size_t look) const {
        return shares[std::min(look, shares.size() - 1)];
    }

    ResidentPanels panels;
    std::vector<EdgePiece> hostEdges;
    Resident<EdgePiece> edges;
    /// A single one is for every look.
    std::vector<Share> shares;
    /// What merging cost, as the time of one of the back end's nominal cores.
    double hostSeconds = 0;
};

/// Seconds on one nominal core.
struct PieceCost {
    double surface = 0;
    double edge = 0;

    /// With this many receivers times frequencies.
    static PieceCost of(double answers) {
        return {25e-9 + 0.6e-9 * answers, 15e-9 + 6e-9 * answers};
    }

    bool operator==(const PieceCost&) const = default;

    [[nodiscard]] double secondsOf(const Share& share) const {
        return surface * static_cast<double>(share.pieces.size()) +
               edge * static_cast<double>(share.edges.size());
    }
};

/// What the tubes of plane waves are aimed at. Large panels and long edges are looked at anew for
/// each wave, and pieces whose rays all fare alike are merged. That changes only the rounding.
class Aims {
public:
    Aims(const Stage& stage, Panels panels, std::span<const EdgePiece> edges, PieceCost cost,
         double wavelength);

    /// Those that are not worth merging.
    [[nodiscard]] const Targets& small() const { return *small_; }
    /// The rest. It throws Cancelled.
    [[nodiscard]] Targets large(std::span<const Look> looks, std::span<const Receiver> receivers,
                                bool needsSight, const RunContext& context) const;

private:
    const Stage* stage_;
    double wavelength_;
    /// The fewest that are worth a beam.
    std::int64_t leastPieces_;
    std::int64_t leastEdges_;
    std::vector<Panel> large_;
    std::vector<std::vector<EdgePiece>> lines_;
    std::unique_ptr<const Targets> small_;
};

} // namespace cw::scatter
