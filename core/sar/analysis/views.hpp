#pragma once

#include "core/run/kind.hpp"
#include "core/sar/source.hpp"

namespace cw::sar {

/// The image of each pair of a run. Copies are cheap, and any thread may use one.
class PairImages {
public:
    /// `corrections` are the run's. Unless they are `kept`, each image is formed when it is wanted.
    PairImages(const Scenario& scenario, std::vector<double> corrections,
               std::vector<std::shared_ptr<const Raster>> kept);

    /// Uses the context as a run does, but writes no files.
    [[nodiscard]] std::shared_ptr<const Raster> of(std::size_t pair,
                                                   const RunContext& context) const;

private:
    struct Run {
        Scenario scenario;
        std::vector<double> corrections;
        std::vector<std::shared_ptr<const Raster>> kept;
    };

    std::shared_ptr<const Run> run_;
};

/// The pairs' images, if there are several.
std::vector<LazyRaster> pairViews(const PairImages& images, const Collection& collection);

/// The cube of `scenario` as raw echoes, compressed pulses and Doppler spectra. They hold no
/// samples: each makes its receiver's anew.
std::vector<LazyRaster> cubeViews(const Scenario& scenario, const Collection& collection);

} // namespace cw::sar
