#pragma once

#include "core/sar/analysis/views.hpp"
#include "core/sar/refocus/refocus_fields.hpp"
#include "core/signal/coherence.hpp"

namespace cw::sar {

/// The interferograms between the pairs of one cube. Copies are cheap.
class Interferograms {
public:
    /// Throws FieldError for a pair that the collection lacks.
    Interferograms(const Scenario& scenario, const Collection& collection);

    /// Whether the scenario wants one as its main raster.
    [[nodiscard]] bool comesFirst() const { return first_ != second_; }
    /// Puts that and its coherence before the run's image, and adds the mean coherence.
    void addTo(RunResult& result, const PairImages& images, const RunContext& context) const;
    /// Of the first pair against each other one.
    [[nodiscard]] std::vector<LazyRaster> views(const PairImages& images) const;

private:
    [[nodiscard]] std::string suffix(std::size_t other) const;
    [[nodiscard]] Interference compare(const PairImages& images, std::size_t other,
                                       const RunContext& context) const;

    std::size_t transmitters_;
    std::size_t pairs_;
    std::size_t window_;
    FirstRaster show_;
    std::size_t first_;
    std::size_t second_;
};

} // namespace cw::sar
