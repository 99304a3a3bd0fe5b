#pragma once

#include "core/burst/detection/candidate.hpp"
#include "core/burst/engine/search.hpp"

namespace cw::burst {

/// The search loses some S/N that refinement wins back, so it runs at this share of the threshold.
inline constexpr double searchShare = 0.85;

/// What a storm of interference may cost.
struct ClusterLimits {
    /// Hits of like width, time and dispersion measure share a cell.
    std::size_t cells = std::size_t{1} << 19;
    std::size_t clusters = 50'000;
};

struct Clusters {
    /// The best hit of each, the strongest first. A width includes the sweep within a channel.
    std::vector<Candidate> strongest{};
    std::size_t hits = 0;
    /// Above 0 if a limit was reached: hits up to this S/N may have been left out.
    double lostBelow = 0;
};

/// Joins the hits of each burst. The result does not depend on their order.
class Clusterer {
public:
    explicit Clusterer(const Band& band, const ClusterLimits& limits = {});
    ~Clusterer();

    void add(std::span<const Hit> hits);
    /// Its hits so far, for another process's addPacked().
    [[nodiscard]] std::string pack() const;
    void addPacked(std::string_view bytes);
    /// Drops the hits that pass channel 0 before a sample.
    void forget(double sample);
    /// Of the hits so far.
    [[nodiscard]] Clusters clusters() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace cw::burst
